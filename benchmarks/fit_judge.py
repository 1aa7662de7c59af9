"""Fits the judge of `search` anew, and writes its weights into the engine's source.

It learns from the built-in decks and from decks drawn from the card data, and sees none of the decks that
`strength.py` measures with but the built-in ones.
"""

import random
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import click
import msgspec
from contenders import data_option

from weiss_server.cards import BUILTIN_DECKS, Card, Library, import_cards, resolve_deck

ENGINE = Path(__file__).parents[1] / "engine"
#: How many different cards a drawn deck has of each kind and level, and how many copies of each.
CURVE = {0: (4, 4), 1: (3, 4), 2: (3, 2), 3: (2, 4), "climax": (2, 4)}


def draw_deck(library: Library, cards: list[Card], generator: random.Random) -> list[Card] | None:
    """Two colours of one set, with the climaxes that its characters name, where there are any."""
    colors = sorted({card.color for card in cards})
    colors = generator.sample(colors, min(2, len(colors)))
    deck: list[Card] = []
    for part, (kinds, copies) in CURVE.items():
        fitting = [
            card
            for card in generator.sample(cards, len(cards))
            if card.color in colors and part == ("climax" if card.kind == "climax" else card.level)
        ]
        if part == "climax":
            fitting.sort(key=lambda climax: not any(climax.name in card.text for card in deck))
        picked = [card for card in fitting[: 2 * kinds] if not library.unread(card)][:kinds]
        deck += picked * copies
    return deck if len(deck) == 50 else None


@click.command(help=__doc__)
@data_option
@click.option("--decks", "count", default=300, show_default=True)
@click.option("--games", default=400_000, show_default=True)
def main(data: Path, count: int, games: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        import_cards(data / "cards" / "DB", path := Path(folder, "cards.lib"))
        library = Library.load(path)
    sets, generator = defaultdict(list), random.Random(0)
    for card in library.cards:
        sets[card.set].append(card)
    decks = [resolve_deck(library, name, name) for name in BUILTIN_DECKS] * (count // 30)
    while len(decks) < count:
        if deck := draw_deck(library, generator.choice(list(sets.values())), generator):
            decks.append(deck)
    job = {
        "cards": [library.program(card) for card in {card for deck in decks for card in deck}],
        "decks": [[card.id for card in deck] for deck in decks],
        "games": games,
    }
    command = [
        "cargo",
        "run",
        "--quiet",
        "--release",
        "--locked",
        "--package=weiss-rules",
        "--example=fit_judge",
    ]
    weights = "rules/src/search/judge.weights"
    subprocess.run([*command, weights], input=msgspec.json.encode(job), cwd=ENGINE, check=True)


if __name__ == "__main__":
    main()
