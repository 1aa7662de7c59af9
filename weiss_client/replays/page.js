"use strict";
// Everything from the replay goes into the page as text, never as markup.
const $ = (id) => document.getElementById(id);
const game = JSON.parse($("game").textContent);
const opened = new Set();
let viewpoint = game.viewpoints[0];

// Many systems have no font for the brackets of card text.
const legible = (text) => text.replace(/[【】《》]/g, (mark) => "[]«»"["【】《》".indexOf(mark)]);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.map((child) => (typeof child === "string" ? legible(child) : child)));
  return made;
}

function showText(target, card) {
  const text = $("text"), box = target.getBoundingClientRect();
  text.replaceChildren(...card.lines.map((line) => element("p", "", line)));
  text.hidden = false;
  const fitsBelow = box.bottom + text.offsetHeight + 8 < innerHeight;
  text.style.top = `${fitsBelow ? box.bottom + 4 : Math.max(0, box.top - text.offsetHeight - 4)}px`;
  text.style.left = `${Math.max(0, Math.min(box.left, innerWidth - text.offsetWidth - 8))}px`;
}

function card(shown, ...details) {
  const printed = game.cards[Math.abs(shown)];
  if (!printed) return element("span", "card hidden");
  const made = element("span", `card ${printed.color}`, element("span", "", printed.lines[0]), ...details);
  made.classList.toggle("face-down", shown < 0);
  made.tabIndex = 0;
  made.onmouseenter = made.onfocus = () => showText(made, printed);
  made.onmouseleave = made.onblur = () => ($("text").hidden = true);
  return made;
}

function slot(character, isFighting) {
  if (!character) return element("div", "slot");
  const numbers = element("b", "", `L${character.level} · ${character.power} · ${character.soul} soul`);
  const markers = character.markers.length ? ` · ${character.markers.length} markers` : "";
  const made = card(character.card, numbers, element("small", "", character.state + markers));
  made.classList.add(character.state);
  made.classList.toggle("fighting", isFighting);
  return element("div", "slot", made);
}

function pile(name, cards) {
  return element("div", `pile ${name}`, element("b", "", `${name} ${cards.length}`), ...cards.map((id) => card(id)));
}

// A long pile, top card first, stays folded until it is asked for.
function folded(seat, name, cards) {
  const key = `${seat} ${name}`, list = element("div", "pile", ...cards.map((id) => card(id)).reverse());
  const made = element("details", name, element("summary", "", `${name.replace("_", " ")} ${cards.length}`), list);
  made.open = opened.has(key);
  made.ontoggle = () => (made.open ? opened.add(key) : opened.delete(key));
  return made;
}

function drawSide(target, scene, seat) {
  const side = scene.sides[seat], role = seat === scene.turn_player ? "attacker" : "defender";
  const row = (slots) => element("div", "row", ...slots.map((at) => slot(side.stage[at], scene.attack?.[role] === at)));
  const markers = side.stage.flatMap((character) => character?.markers ?? []);
  const occasional = { climax: side.climax, resolution: side.resolution, memory: side.memory, markers };
  target.replaceChildren(
    row([0, 1, 2]),
    row([3, 4]),
    ...Object.entries(occasional).filter(([, cards]) => cards.length).map((entry) => pile(...entry)),
    ...["level", "clock", "hand"].map((name) => pile(name, side[name])),
    element("div", "pile", ...["deck", "stock", "waiting_room"].map((name) => folded(seat, name, side[name]))),
    element("h2", "", `Seat ${seat}`),
  );
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const points = (share) => (100 * share).toFixed(1);
// The scenes that have been analysed, each with its index.
const analysed = () => viewpoint.scenes.map((scene, index) => ({ ...scene, index })).filter((scene) => scene.analysis);

function drawAnalysis(moment) {
  const parts = [];
  if (moment) {
    const { played, best, others, is_mistake } = moment, isBest = best.action === played.action;
    const row = (option, kind, lead) =>
      element("div", `option ${kind}`, element("b", "", percent(option.chance)), element("span", "", lead + option.label));
    parts.push(element("h2", "", "Chance to win"), row(played, is_mistake ? "mistake" : isBest ? "best" : "", "Played: "));
    if (!isBest) parts.push(row(best, is_mistake ? "best" : "", is_mistake ? "Better: " : ""));
    parts.push(...others.map((option) => row(option, "", "")));
    if (is_mistake) parts.push(element("p", "", `The move loses ${points(moment.loss)} ± ${points(moment.uncertainty)} points.`));
  }
  const mistakes = analysed().filter(({ analysis }) => analysis.is_mistake).sort((a, b) => b.analysis.loss - a.analysis.loss);
  if (mistakes.length) parts.push(element("h2", "", "Costliest mistakes"));
  for (const { analysis, turn, index } of mistakes.slice(0, 5)) {
    const label = element("span", "", `Turn ${turn}: ${analysis.played.label}`);
    const button = element("button", "option", element("b", "", `−${points(analysis.loss)}`), label);
    parts.push(Object.assign(button, { onclick: () => show(index) }));
  }
  $("analysis").replaceChildren(...parts);
}

function drawGraph(now) {
  const graph = $("graph"), moments = analysed(), { scenes } = viewpoint;
  graph.classList.toggle("empty", !moments.length);
  if (!moments.length) return;
  const { width, height, left } = graph.getBoundingClientRect();
  const x = (index) => 44 + (width - 58) * index / Math.max(1, scenes.length - 1), y = (chance) => 8 + (height - 28) * (1 - chance);
  const shape = (tag, attributes, text = "") => {
    const made = document.createElementNS(graph.namespaceURI, tag);
    Object.entries(attributes).forEach((entry) => made.setAttribute(...entry));
    return Object.assign(made, { textContent: text });
  };
  const upright = (index, kind, from, to) => shape("line", { class: kind, x1: x(index), x2: x(index), y1: y(from), y2: y(to) });
  graph.replaceChildren(
    ...[0, 0.5, 1].flatMap((chance) => [
      shape("line", { class: "grid", x1: x(0), x2: x(scenes.length - 1), y1: y(chance), y2: y(chance) }),
      shape("text", { x: 38, y: y(chance) + 4, "text-anchor": "end" }, `${100 * chance}%`),
    ]),
    ...turnStarts().flatMap((index) => [upright(index, "grid", 0, 1), shape("text", { x: x(index) + 2, y: height - 6 }, scenes[index].turn)]),
    shape("polyline", { class: "curve", points: moments.map(({ index, analysis }) => `${x(index)},${y(analysis.best.chance)}`).join(" ") }),
    ...moments.filter(({ analysis }) => analysis.is_mistake).flatMap(({ index, analysis: { best, played } }) => [
      upright(index, "mistake", best.chance, played.chance),
      shape("circle", { class: "mistake", cx: x(index), cy: y(played.chance), r: 2.5 }),
    ]),
    upright(now, "now", 0, 1),
  );
  graph.onclick = ({ clientX }) => {
    const distance = ({ index }) => Math.abs(left + x(index) - clientX);
    show(moments.reduce((nearest, moment) => (distance(moment) < distance(nearest) ? moment : nearest)).index);
  };
}

const turnStarts = () => viewpoint.scenes.flatMap(({ turn }, index, all) => (turn === all[index - 1]?.turn ? [] : [index]));

function show(index) {
  $("slider").value = index;
  index = $("slider").valueAsNumber;
  const scene = viewpoint.scenes[index], near = viewpoint.seat ?? 0, { attack, decision } = scene;
  $("count").value = `${index + 1} / ${viewpoint.scenes.length}`;
  $("heading").textContent = `Turn ${scene.turn}, seat ${scene.turn_player}'s ${scene.phase} phase` +
    (attack ? `: ${attack.type} attack, ${attack.step} step` : "");
  $("question").textContent = decision ? legible(`Seat ${decision.seat} is asked: ${decision.question}`) : "";
  $("text").hidden = true;
  drawSide($("near"), scene, near);
  drawSide($("far"), scene, 1 - near);
  [...$("log").children].forEach((entry, at) => {
    entry.hidden = at > index;
    entry.classList.toggle("now", at === index);
  });
  $("turn").selectedIndex = turnStarts().findLastIndex((start) => start <= index);
  $("link").href = `#moment=${scene.at}` + (viewpoint.seat === null ? "" : `&seat=${viewpoint.seat}`);
  drawAnalysis(scene.analysis);
  drawGraph(index);
  $("log").scrollTop = $("log").scrollHeight;
}

function lookThrough(chosen, now = viewpoint.scenes[$("slider").valueAsNumber].at) {
  viewpoint = chosen;
  $("viewpoint").selectedIndex = game.viewpoints.indexOf(chosen);
  $("turn").replaceChildren(...turnStarts().map((index) => element("option", "", `${viewpoint.scenes[index].turn}`)));
  $("slider").max = viewpoint.scenes.length - 1;
  $("log").replaceChildren(...viewpoint.scenes.map((scene, index) =>
    Object.assign(element("li", "", scene.log.join("\n")), { onclick: () => show(index) })));
  show(Math.max(0, viewpoint.scenes.findLastIndex((scene) => scene.at <= now)));
}

const step = (by) => show($("slider").valueAsNumber + by);
$("viewpoint").append(...game.viewpoints.map(({ seat }) => element("option", "", seat === null ? "All cards" : `Seat ${seat}`)));
$("viewpoint").onchange = () => lookThrough(game.viewpoints[$("viewpoint").selectedIndex]);
$("slider").oninput = () => step(0);
$("back").onclick = () => step(-1);
$("next").onclick = () => step(1);
$("turn").onchange = () => show(turnStarts()[$("turn").selectedIndex]);
document.onkeydown = (event) => {
  const { key, target } = event, now = $("slider").valueAsNumber, by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (target.tagName === "SELECT" || event.altKey || event.ctrlKey || event.metaKey) return;
  if (by && target !== $("slider")) step(by);
  if (key === "[") show(turnStarts().findLast((start) => start < now) ?? 0);
  if (key === "]") show(turnStarts().find((start) => start > now) ?? viewpoint.scenes.length - 1);
};
window.onresize = () => step(0);

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  lookThrough(game.viewpoints.find(({ seat }) => `${seat}` === link.get("seat")) ?? game.viewpoints[0], Number(link.get("moment")));
}
window.onhashchange = followLink;
followLink();
