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
  $("log").scrollTop = $("log").scrollHeight;
}

function lookThrough(chosen) {
  const now = viewpoint.scenes[$("slider").valueAsNumber].at;
  viewpoint = chosen;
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
document.onkeydown = ({ key, target }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by && target !== $("slider") && target !== $("viewpoint")) step(by);
};
$("slider").value = 0;
lookThrough(viewpoint);
