"""The exact real cards in play: no part of an ability is dead, and no game breaks an invariant or leaks.

`make every-card` plays them all. Otherwise it is the cards of a few titles.
"""

import itertools
import os
import random
from collections import Counter

import pytest
from engine.casting import Casting
from engine.needs import needs_of
from engine.props import PROPS
from engine.scenes import GAMES, faults, play_scenes

from weiss_server.cards import Library

EVERY = bool(os.environ.get("WEISS_EVERY_CARD"))
pytestmark = pytest.mark.timeout(7200 if EVERY else 600)

#: Cards that a deck is built round, and games for each pair of decks.
CORE, PAIR_GAMES = 7, 3 if EVERY else 2
#: The full run plays on after an ability has been used, to try the invariants further.
SCENE_GAMES = GAMES | {"fewest": 20} if EVERY else GAMES


@pytest.fixture(scope="module")
def titles(real_cards):
    """The exact cards of each title."""
    names = sorted({card.title for card in real_cards.imported})
    titles = {name: [] for name in (names if EVERY else random.Random(0).sample(names, 4))}
    for card in real_cards.imported:
        if card.title in titles and not real_cards.unread(card):
            titles[card.title].append(card)
    return titles


def test_every_part_of_every_ability_is_used(run_example, real_cards, titles):
    cards = list(itertools.chain(*titles.values()))
    scenes = play_scenes(run_example, real_cards, cards, SCENE_GAMES)
    helped = [scene for scene in scenes if scene.lacking]
    for scene in helped:
        print(scene.card.number, "needs", " and ".join(scene.lacking))
    parts = Counter(part["role"] for scene in scenes for part in scene.parts if part["used"])
    hardest = max(scenes, key=lambda scene: scene.games)
    print(
        f"{len(cards):,} cards, {len(scenes):,} printed abilities, of which {len(helped):,} needed a stand-in"
    )
    print("used:", ", ".join(f"{count:,} {role}s" for role, count in parts.items()))
    print(
        f"{sum(scene.games for scene in scenes):,} games, {hardest.games:,} of them for {hardest.card.number}"
    )
    assert not faults(scenes), "\n".join(faults(scenes))
    assert parts.total() > len(cards)


def deck_round(core, title, library, casting, draw):
    """Up to four each of the core and of the real cards that it needs, and the rest at random."""
    programs = [library.program(card) for card in core]
    abilities = [(program, index) for program in programs for index in range(len(program.abilities))]
    needs = [need for ability in abilities for need in needs_of(casting, core[0].title, *ability)]
    partners = (library.by_id[id] for id in dict.fromkeys(need.cards[0] for need in needs) if id not in PROPS)
    wanted, spare = list(dict.fromkeys([*core, *partners])), Library.builtin().cards

    def of_kind(cards, kind):
        return [card for card in cards if card.kind == kind]

    climaxes = of_kind(wanted, "climax") * 4 + draw.choices(
        of_kind(title, "climax") or of_kind(spare, "climax"), k=8
    )
    others = [card for card in wanted if card.kind != "climax"][:14] * 4
    return climaxes[:8] + (others + draw.choices(of_kind(title, "character") or spare[:1], k=42))[:42]


def test_every_card_is_in_whole_games_that_leak_nothing(run_example, real_cards, titles):
    casting, draw, decks = Casting(real_cards), random.Random(0), []
    for title in titles.values():
        cards = draw.sample(title, len(title))
        cores = (cards[at : at + CORE] for at in range(0, len(cards), CORE))
        decks += [deck_round(core, title, real_cards, casting, draw) for core in cores]
    dealt = set(itertools.chain(*decks))
    assert dealt.issuperset(itertools.chain(*titles.values()))
    pairs = list(itertools.zip_longest(decks[::2], decks[1::2], fillvalue=decks[0]))
    job = {
        "cards": [real_cards.program(card) for card in dealt],
        "pairs": [[[card.id for card in deck] for deck in pair] for pair in pairs],
        "games": PAIR_GAMES * len(pairs),
        "seed": 0,
    }
    report = run_example("audit", job)
    for failure in report["failures"][:20]:
        pair = pairs[int(failure.split()[1].rstrip(","))] if failure.startswith("pair") else ()
        print(failure, *sorted({card.number for deck in pair for card in deck}))
    print(f"{report['games']:,} whole games")
    assert (len(report["failures"]), report["games"]) == (0, job["games"])
