"""The exact real cards in seeded games, and how many of their AUTO and ACT abilities resolve there.

`make every-card` plays them all. Otherwise it is the cards of a few titles.
"""

import itertools
import os
import random
from collections import defaultdict

import pytest

from weiss_server.cards import Library
from weiss_server.cards import program as p
from weiss_server.cards.program.tree import walk

EVERY = bool(os.environ.get("WEISS_EVERY_CARD"))
pytestmark = pytest.mark.timeout(7200 if EVERY else 600)

#: Cards that a deck is built round, and games for each pair of decks. The first round has every card and
#: the leak checks. Later ones take the cards that still have an ability to resolve.
ROUNDS = [(7, 3), (4, 30), (1, 60), (1, 120)] if EVERY else [(7, 2), (3, 12), (1, 25)]


class Title:
    """The exact cards of one title, which are those that can meet the cards that they name."""

    def __init__(self, library, cards, draw):
        self._library, self._draw, self.cards = library, draw, cards
        climaxes = [card for card in cards if card.kind == "climax"]
        self._climaxes = climaxes or [card for card in Library.builtin().cards if card.kind == "climax"]

    def _partners(self, card):
        for part in walk(self._library.program(card).abilities):
            match part:
                case p.Named(name):
                    found = [other for other in self.cards if other.name == name]
                case p.NameHas(words):
                    found = [other for other in self.cards if words in other.name]
                case p.HasTrait(name):
                    found = [other for other in self.cards if name in other.traits and other.level < 2]
                case p.HasIcon(icon):
                    found = [other for other in self._climaxes if icon in other.triggers]
                case p.Trigger(event="played") | p.IsKind("event"):
                    found = [other for other in self.cards if other.kind == "event"]
                case p.Trigger(keyword=str(keyword)) | p.HasKeyword(keyword):
                    found = [other for other in self.cards if keyword.title() in other.text]
                case _:
                    continue
            yield from self._draw.sample(found, min(len(found), 1))

    def deck(self, core):
        """Up to four each of the core and its partners, and the rest at random."""
        named = [partner for card in core for partner in self._partners(card)]
        wanted = list(
            dict.fromkeys([*core, *named, *(other for card in named for other in self._partners(card))])
        )
        climaxes = [card for card in wanted if card.kind == "climax"]
        climaxes = (climaxes * 4 + self._draw.choices(self._climaxes, k=8))[:8]
        others = [card for card in wanted if card.kind != "climax"]
        fillers = [card for card in self.cards if card.kind == "character"] or Library.builtin().cards[:1]
        return climaxes + (others[:14] * 4 + self._draw.choices(fillers, k=42))[:42]


def exact_titles(library, draw):
    names = sorted({card.title for card in library.imported})
    names = names if EVERY else draw.sample(names, 4)
    cards = defaultdict(list)
    for card in library.imported:
        if card.title in names and not library.unread(card):
            cards[card.title].append(card)
    return [Title(library, exact, draw) for exact in cards.values()]


def test_every_card_is_played_and_most_abilities_resolve(run_example, real_library):
    library, draw = Library.load(real_library), random.Random(0)
    titles = exact_titles(library, draw)
    exact = {card.id: card for title in titles for card in title.cards}
    waiting, abilities, resolved, games = set(exact), {}, set(), 0
    for number, (size, games_each) in enumerate(ROUNDS):
        decks = []
        for title in titles:
            cards = [card for card in title.cards if card.id in waiting]
            draw.shuffle(cards)
            decks += [title.deck(cards[at : at + size]) for at in range(0, len(cards), size)]
        dealt = set(itertools.chain(*decks))
        assert waiting <= {card.id for card in dealt}
        pairs = list(itertools.zip_longest(decks[::2], decks[1::2], fillvalue=decks[0]))
        job = {
            "cards": [library.program(card) for card in dealt],
            "pairs": [[[card.id for card in deck] for deck in pair] for pair in pairs],
            "games": games_each * len(pairs),
            "seed": number,
            "quick": number > 0,
        }
        report = run_example("audit", job)
        for failure in report["failures"][:20]:
            pair = pairs[int(failure.split()[1].rstrip(","))] if failure.startswith("pair") else ()
            print(failure, *sorted({card.number for deck in pair for card in deck}))
        assert (len(report["failures"]), report["games"]) == (0, job["games"])
        games += report["games"]
        abilities |= {
            (card, at): (text, printed) for card, at, text, printed in report["abilities"] if card in exact
        }
        resolved |= set(map(tuple, report["resolved"]))
        waiting = {card for card, _ in abilities.keys() - resolved}

    for card, at in sorted(abilities.keys() - resolved):
        print("never resolved:", exact[card].number, abilities[card, at][0][:150])
    print(f"{len(exact):,} cards in {games:,} games")
    for label, printed, floor in (("printed", True, 0.95), ("granted and delayed", False, 0.75)):
        group = {key for key, (_, is_printed) in abilities.items() if is_printed == printed}
        print(f"{label} AUTO and ACT abilities: {len(group & resolved):,} of {len(group):,} resolved")
        assert len(group & resolved) >= floor * len(group) > 0
