"""Matching the names and traits in a card's text to those that cards really have.

The data often spells a name differently on the card that has it and on the card that asks for it. Left alone,
the second card would compile and never work. So would one that looks for a card where it cannot be.
"""

import difflib
from collections.abc import Sequence

from msgspec.structs import replace

from . import program as p
from .card import Card
from .compiler import Reading, Unread
from .grammar.scope import Unreadable
from .program.terms import KIND_IN
from .program.tree import rewrite, walk
from .typography import letters_of

_NEAR = 0.85


def respell(reading: Reading, relatives: Sequence[Card]) -> Reading:
    """`relatives` are the cards of the same title. A name that none of them comes near is left as it is."""
    program = reading.program
    parts = list(walk(program))
    asked = [part for part in parts if isinstance(part, (p.Named, p.HasTrait))]
    is_sound = all(_is_found(part, relatives) for part in asked) and not any(
        _misplaced(part, relatives) for part in parts
    )
    if not program or is_sound:
        return reading
    names = {card.name for card in relatives}
    traits = {trait for card in relatives for trait in card.traits}

    def change(part: p.Part) -> p.Part:
        if isinstance(part, p.Named):
            return _spelt(p.Named, part.name, names)
        if isinstance(part, p.HasTrait):
            return _spelt(p.HasTrait, part.name, traits)
        if name := _misplaced(part, relatives):
            raise Unreadable(f'its text looks for a card where it cannot be: "{name}"')
        return part

    abilities, unread = [], list(reading.unread)
    for ability in program.abilities:
        try:
            _check_quoted_traits(ability, traits)
            abilities.append(rewrite(ability, change))
        except Unreadable as error:
            unread.append(Unread.of(error, ability.text))
    return Reading(replace(program, abilities=tuple(abilities)), tuple(unread))


def _check_quoted_traits(ability: p.Ability, traits: set[str]) -> None:
    for part in walk(ability):
        if isinstance(part, p.HasTrait) and f'"{part.name}" char' in ability.text and part.name not in traits:
            raise Unreadable(f'its text quotes a trait that no card has: "{part.name}"')


def _is_found(test: p.Named | p.HasTrait, cards: Sequence[Card]) -> bool:
    if isinstance(test, p.Named):
        return any(test.name == card.name for card in cards)
    return any(test.name in card.traits for card in cards)


def _misplaced(part: p.Part, cards: Sequence[Card]) -> str | None:
    """A name that only other kinds have, where it must be an event, on the stage or in the climax area."""
    if isinstance(part, p.Where) and isinstance(part.cards, p.Pile) and part.cards.zone in KIND_IN:
        tests, kind = walk(part.filter, skip=(p.Among, p.Namesake, p.HasStat)), KIND_IN[part.cards.zone]
    elif isinstance(part, p.Trigger) and part.event == "played":
        tests, kind = walk(part.subject), "event"
    else:
        return None
    for test in tests:
        if isinstance(test, p.Named):
            kinds = {card.kind for card in cards if card.name == test.name}
            if kinds and kind not in kinds:
                return test.name
    return None


def _words_of(text: str) -> list[str]:
    return sorted(map(letters_of, text.split()))


def _spelt(test: type[p.Named | p.HasTrait], wanted: str, known: set[str]) -> p.Filter:
    if wanted in known:
        return test(wanted)
    letters = letters_of(wanted)
    alike = [spelling for spelling in known if letters and letters_of(spelling) == letters]
    if len(alike) == 1:
        return test(alike[0])
    alike += [spelling for spelling in known if _words_of(spelling) == _words_of(wanted)]
    if near := sorted(alike) or difflib.get_close_matches(wanted, known, 1, _NEAR):
        raise Unreadable(f'its text names what no card has: "{wanted}", which may mean "{near[0]}"')
    return test(wanted)
