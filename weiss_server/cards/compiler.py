"""From a card to its program."""

from itertools import accumulate, pairwise

from . import program as p
from .card import Card
from .grammar.parser import Parser
from .grammar.scope import Scope, Unreadable
from .grammar.tokens import ABILITY_TAGS, Token, normalise, tokenise

MAX_ABILITY_LENGTH = 4_000
MAX_TEXT_LENGTH = 4 * MAX_ABILITY_LENGTH


class Unsupported(Exception):
    """The card cannot be played exactly. There is one reason for each ability that failed."""

    def __init__(self, *reasons: str) -> None:
        super().__init__("; ".join(reasons))
        self.reasons = reasons


def compile_card(card: Card) -> p.CardProgram:
    """The card's exact program, or `Unsupported`."""
    if card.fault:
        raise Unsupported(f"its data is faulty: {card.fault}")
    if len(card.text) > MAX_TEXT_LENGTH:
        raise Unsupported(f"its text is over {MAX_TEXT_LENGTH:,} characters")
    lines = [normalise(line) for line in card.text.split("\n")]
    source = " ".join(lines)
    try:
        tokens = tokenise(source)
    except Unreadable as error:
        raise Unsupported(str(error)) from None

    abilities: list[p.Ability] = []
    reasons = []
    counter = False
    for run in _split(tokens, set(accumulate(len(line) + 1 for line in lines)), card.kind):
        is_event_text = card.kind == "event" and run[0].word not in ABILITY_TAGS
        if is_event_text and run[0].word == "@counter":
            counter, run = True, run[1:]
        try:
            abilities += _read(source, run, is_event_text, card.color)
        except Unreadable as error:
            reasons.append(str(error))
    if not reasons and sum(isinstance(ability.body, p.Event) for ability in abilities) > 1:
        reasons.append("the event has two texts")
    if card.kind == "event":
        idle = (
            a for a in abilities if not a.zones and isinstance(a.body, p.Cont | p.Act | p.Encore | p.Auto)
        )
        reasons += [f"an event's ability does not say where it works: {ability.text}" for ability in idle]
    if reasons:
        raise Unsupported(*reasons)
    facts = (
        card.id,
        card.number,
        card.name,
        card.kind,
        card.color,
        card.level,
        card.cost,
        card.power,
        card.soul,
    )
    return p.CardProgram(*facts, card.triggers, card.traits, counter, tuple(abilities))


def _split(tokens: list[Token], line_starts: set[int], kind: p.Kind) -> list[list[Token]]:
    """The tokens of each ability. A line may hold several, and one may run on to the next line."""
    openers = (*ABILITY_TAGS, "@counter") if kind == "event" else ABILITY_TAGS
    starts = [0] if tokens else []
    depth = 0
    for at, (previous, token) in enumerate(pairwise(tokens), 1):
        depth += (previous.word == "“") - (previous.word == "”")
        if depth or token.word not in openers or previous.word in ("@cxcombo", *ABILITY_TAGS):
            continue
        if token.start in line_starts or previous.word in (".", "}", "”", "performance"):
            starts.append(at)
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def _read(source: str, tokens: list[Token], is_event_text: bool, color: p.Color) -> tuple[p.Ability, ...]:
    if not tokens:
        return ()
    if max(token.end for token in tokens) - tokens[0].start > MAX_ABILITY_LENGTH:
        raise Unreadable(f"an ability is over {MAX_ABILITY_LENGTH:,} characters")
    try:
        meaning = Parser(source, tokens).meaning(
            "event_text" if is_event_text else "ability", lambda: Scope(color)
        )
    except RecursionError:
        raise Unreadable("an ability has too many clauses") from None
    return tuple(meaning) if is_event_text else (meaning,)
