"""Finding the cards that can play the parts which an ability asks for."""

import operator
import random
import re
from collections import defaultdict
from functools import cache

from engine.props import ANY_SLOT, BLANKS, REST_THIS, moving
from msgspec.structs import replace

from weiss_server.cards import program as p
from weiss_server.cards.card import LAST_ID
from weiss_server.cards.program.tree import walk

NAMING = (p.Named, p.NameHas, p.HasTrait)
#: How many different cards are cast in one part.
VARIETY = 6
COMPARISONS = {
    "less": operator.lt,
    "at_most": operator.le,
    "equal": operator.eq,
    "at_least": operator.ge,
    "more": operator.gt,
}


@cache
def _as_words(part):
    return re.compile(rf"(?<![^\W_](?=[^\W_])){re.escape(part)}(?!(?<=[^\W_])[^\W_])", re.IGNORECASE)


def passes(sort, card):
    """Whether the card's printed facts pass the filter, or None if that depends on more."""
    match sort:
        case p.IsAll(of) | p.IsAny(of):
            decisive, answers = isinstance(sort, p.IsAny), [passes(part, card) for part in of]
            return decisive if decisive in answers else None if None in answers else not decisive
        case p.IsNot(inner):
            return {True: False, False: True, None: None}[passes(inner, card)]
        case p.IsKind(kind):
            return card.kind == kind
        case p.HasTrait(name):
            return name in card.traits
        case p.Named(name):
            return card.name == name
        case p.NameHas(part, also, never):
            return card.number in also or (
                card.number not in never and bool(_as_words(part).search(card.name))
            )
        case p.IsColor(color):
            return card.color == color
        case p.HasIcon(icon):
            return icon in card.triggers
        case p.HasIcons(icon, count):
            return card.triggers.count(icon) >= count
        case p.HasStat(stat, comparison, p.Number(value)):
            return COMPARISONS[comparison](getattr(card, stat), value)
    return None


def fits(sort, card):
    return passes(sort, card) is not False


class Casting:
    """Casts exact cards, from a card's own title if it has any.

    With `stand_ins`, a part that no exact card can play goes to an invented one. `lacking` then says what is
    missing, by the stand-in's id.
    """

    def __init__(self, library, stand_ins=False):
        self._library, self._may_stand_in = library, stand_ins
        self._titles, self._found = defaultdict(list), {}
        self.stand_ins, self.lacking = {}, {}
        for card in library.imported:
            self._titles[card.title].append(card)
        for title, cards in self._titles.items():
            random.Random(title).shuffle(cards)

    def _exact(self, cards):
        return (self._library.program(card) for card in cards if not self._library.unread(card))

    def of_title(self, title):
        """The exact cards of the title, in a random order."""
        return list(self._exact(self._titles[title]))

    def cast(self, title, sort):
        """Some cards that pass the filter."""
        if (title, sort) not in self._found:
            self._found[title, sort] = self._search(title, sort)
        return self._found[title, sort]

    def _search(self, title, sort):
        parts = list(walk(sort, skip=(p.Among, p.Namesake, p.HasStat)))
        keywords = {part.keyword for part in parts if isinstance(part, p.HasKeyword)}
        blanks = [card for card in BLANKS if fits(sort, card) and not keywords]
        if blanks and not any(isinstance(part, NAMING) for part in parts):
            return blanks
        for cards in (self._titles[title], self._library.imported):
            passing = self._exact(card for card in cards if fits(sort, card))
            able = (card for card in passing if keywords <= {k for a in card.abilities for k in a.keywords})
            if found := [card for card, _ in zip(able, range(VARIETY), strict=False)]:
                return found
        return blanks or self._stand_in(title, sort, parts)

    def _stand_in(self, title, sort, parts):
        """There is none if the library has every name and trait, but no card of the sort: that is a fault."""
        if not self._may_stand_in:
            return []
        cards = self._library.imported
        for card in cards:
            if fits(sort, card):
                facts = {fact: getattr(card, fact) for fact in p.CardProgram.__struct_fields__[:11]}
                return [self._invent(p.CardProgram(**facts), f"{card.number}, which is unsupported")]
        naming = [part for part in parts if isinstance(part, NAMING)]
        absent = [part for part in naming if not any(fits(part, card) for card in cards)]
        if not absent or any(self.givers(title, part) for part in absent):
            return []
        words = {part: part.part if isinstance(part, p.NameHas) else part.name for part in naming}
        traits = tuple(words[part] for part in naming if isinstance(part, p.HasTrait))
        names = [words[part] for part in naming if not isinstance(part, p.HasTrait)] or ["Stand-in"]
        invented = (replace(blank, name=name, traits=traits) for name in names for blank in BLANKS)
        lack = f'"{words[absent[0]]}", which no card has'
        return [self._invent(card, lack) for card in invented if fits(sort, card)][:1]

    def _invent(self, card, lack):
        id = LAST_ID - len(self.stand_ins)
        self.stand_ins[id], self.lacking[id] = replace(card, id=id), lack
        return self.stand_ins[id]

    def givers(self, title, label):
        """Cards, each with its ability that gives a trait or a name which no card of the title prints."""
        if any(fits(label, card) for card in self._titles[title]):
            return []
        held = ((card, ability) for card in self.of_title(title) for ability in card.abilities)
        return [(card, ability) for card, ability in held if p.AddLabel(label) in walk(ability)][:VARIETY]

    def causes(self, title, card, trigger):
        """Cards, each with its ability that can set off a trigger which names a keyword or a source."""
        places = trigger.event == "placed"
        source = trigger.other if places else None
        cards = self.cast(title, source) if source else self.of_title(title)
        found = [
            (cause, ability)
            for cause in cards
            for ability in cause.abilities
            if any(trigger.keyword in (None, *a.keywords) for a in walk(ability) if isinstance(a, p.Ability))
            and (not places or _may_place(ability, card if trigger.subject == p.IsThis() else None))
        ]
        if found or not self._may_stand_in:
            return found[:VARIETY]
        if source and not (cards and cards[0].id in self.stand_ins):
            return []
        cause = cards[0] if source else BLANKS[0]
        lack = (
            self.lacking[cause.id] if source else f"a {trigger.keyword} that no exact card of its title has"
        )
        ability = _cause(trigger)
        return [(self._invent(replace(cause, abilities=(ability,)), lack), ability)]


def _may_place(ability, card):
    """Whether the ability puts cards on the stage, and any names that it asks for include the card's."""
    parts = list(walk(ability))
    names = [part for part in parts if isinstance(part, p.Named)]
    name_parts = [part for part in parts if isinstance(part, p.NameHas)]
    is_named = not card or not names or any(fits(name, card) for name in names + name_parts)
    return is_named and any(isinstance(part, (p.ToStage, p.Exchange, p.Perform)) for part in parts)


def _cause(trigger):
    effects, keywords = moving("waiting_room", ANY_SLOT), tuple(filter(None, [trigger.keyword]))
    if trigger.by == "auto":
        return p.Ability(p.Auto((p.Trigger("begins", phase="climax"),), effects), keywords=keywords)
    return p.Ability(p.Act(REST_THIS, effects), keywords=keywords)
