"""The input of the shard's example programs, which step a pool with no daemon."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from weiss_client import Reward, Rules
from weiss_client._shared import native
from weiss_server.cards import Card, Library


def job(
    folder: Path,
    library: Library,
    pairs: Sequence[Sequence[list[Card]]],
    envs: int,
    masks: bool,
    rules: Rules,
    spec_version: int = 1,
) -> dict[str, Any]:
    """Makes the files that stand for shared memory in `folder`. They serve one run."""
    shape = native.Shape(
        envs,
        lanes=1,
        obs="tokens" if spec_version == 2 else "int16",
        legal_ids=True,
        masks=masks,
        records=False,
        max_decisions=2000,
    )
    sizes = {
        "ring": native.ring_layout(shape).size,
        "records": native.records_layout(shape).size,
        "bells": native.bell_size(),
        "pulse": 8,
    }
    for name, size in sizes.items():
        (folder / name).write_bytes(bytes(size))
    cards = sorted({card for pair in pairs for deck in pair for card in deck}, key=lambda card: card.id)
    config = {
        "shape": shape,
        "settings": {"rules": rules, "max_decisions": shape.max_decisions},
        "seed": 0,
        "autoreset": "same_step",
        "skip_forced": True,
        "on_illegal": "raise",
        "visibility": "public",
        "reward": Reward(),
    }
    command = {
        "config": config,
        "lane": 0,
        "workers": [0],
        "ring": str(folder / "ring"),
        "records": str(folder / "records"),
        "cards": [(card.id, library.program(card)) for card in cards],
        "decks": {
            "era": 1,
            "lists": [[card.id for card in deck] for pair in pairs for deck in pair],
            "labels": list(range(2 * len(pairs))),
            "mixes": [],
            "pairs": [(2 * index, 2 * index + 1) for index in range(len(pairs))],
        },
        "players": {"networks": [], "opponents": []},
        "staged": [],
    }
    return {"open": command, "paths": [str(folder / "bells"), str(folder / "pulse")]}
