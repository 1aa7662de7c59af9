"""A change to the meaning of real text changes its program, or makes it unsupported.

`make mutations` takes one of each shape of exact text. Otherwise it is a seeded sample.
"""

import os
import random
import re
from collections import Counter

import pytest
from msgspec.structs import replace

from weiss_server.cards import program as p
from weiss_server.cards.compiler import read_text
from weiss_server.cards.grammar.reminders import is_reminder
from weiss_server.cards.grammar.tokens import normalise
from weiss_server.cards.program.tree import rewrite

EVERY = bool(os.environ.get("WEISS_EVERY_CARD"))
pytestmark = pytest.mark.timeout(7200 if EVERY else 600)

ZONES = [
    "waiting room",
    "hand",
    "clock",
    "stock",
    "memory",
    "deck",
    "climax area",
    "center stage",
    "back stage",
]
NUMBERS = ["one", "two", "three", "four", "five", "six", "seven"]
SWAPS = {"or more": "or less", "or higher": "or lower", "higher than": "lower than", "top": "bottom"}
SWAPS |= {second: first for first, second in SWAPS.items()}


def following(words, word):
    return words[(words.index(word.lower()) + 1) % len(words)]


#: What each kind of mutation finds, and what it puts there.
MUTATIONS = {
    "number": (r"\b\d+\b", lambda word: str(int(word) + (500 if int(word) >= 500 else 1))),
    "number in words": (rf"\b(?:{'|'.join(NUMBERS)})\b", lambda word: following(NUMBERS, word)),
    "trait": (r"《[^》]+》", lambda _: "《Zork》"),
    "zone": (rf"\b(?:{'|'.join(ZONES)})\b", lambda word: following(ZONES, word)),
    "owner": (
        r"\byour opponent's\b|\byour\b(?! opponent)|\btheir\b(?! card names?| trigger)|\bhis or her\b",
        lambda word: "your opponent's" if word == "your" else "your",
    ),
    "duration": (
        r"until (?:the )?end of (?:turn|your opponent's next turn)",
        lambda words: (
            "until end of turn" if "next" in words else "until the end of your opponent's next turn"
        ),
    ),
    "comparison": (rf"\b(?:{'|'.join(SWAPS)})\b", SWAPS.get),
    "may": (r"\b[Yy]ou may (?!put (?:up to \d+|any number of) cards with the same)", lambda _: ""),
    "up to": (r"\bup to ", lambda _: ""),
    "other": (r"\bother ", lambda _: ""),
}


def meaning(card):
    """The program without its quotations of the text, or None if the card is unsupported."""
    program, unread = read_text(card)
    if unread:
        return None
    return rewrite(
        program.abilities,
        lambda part: replace(part, text="") if isinstance(part, p.Ability | p.Mode) else part,
    )


def without_reminders(text):
    return re.sub(
        r"\((?:[^()]|\([^()]*\))*\)", lambda match: "" if is_reminder(match[0][1:-1]) else match[0], text
    )


def mutants(text):
    for kind, (pattern, change) in MUTATIONS.items():
        for match in re.finditer(pattern, text):
            yield kind, text[: match.start()] + change(match[0]) + text[match.end() :], match


def distinct_texts(library):
    """A character's lines one at a time where they stand alone, and other cards whole."""
    shapes = {}
    for card in library.imported:
        lines = [without_reminders(normalise(line)) for line in card.text.split("\n")]
        apart = card.kind == "character" and all(
            line.startswith(("【AUTO", "【CONT", "【ACT")) for line in lines
        )
        for text in lines if apart else ["\n".join(lines)]:
            shapes.setdefault(re.sub(r'\d+|《[^》]*》|"[^"【.]*"', "", text), replace(card, text=text))
    return list(shapes.values())


def test_no_mutation_goes_unnoticed(real_cards):
    cards = distinct_texts(real_cards)
    made, unnoticed = Counter(), []
    for card in cards if EVERY else random.Random(0).sample(cards, 150):
        if original := meaning(card):
            for kind, text, match in mutants(card.text):
                made[kind] += 1
                if meaning(replace(card, text=text)) == original:
                    unnoticed.append(
                        f"{card.number}, {kind}: {text[max(0, match.start() - 60) : match.end() + 40]}"
                    )
    print(f"{made.total():,} mutations:", dict(made), *unnoticed, sep="\n")
    assert set(made) == set(MUTATIONS)
    assert len(unnoticed) == 0
