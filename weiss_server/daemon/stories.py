"""Having an episode told as a replay."""

from typing import Any

import msgspec

from weiss_client import protocol
from weiss_client.episodes import Episode
from weiss_client.replays import schema

from ..release import RELEASE
from .pools import HostedPool

_SETTINGS = ("spec_version", "rules", "first_player", "max_decisions", "allow_unsupported")


async def tell(pool: HostedPool, request: protocol.Tell) -> dict[str, Any]:
    """A `Replay`, as plain values."""
    episode = request.episode
    if episode is None:
        (saved,) = await pool.ask_each("save", [request.env])
        episode = msgspec.convert(saved["episode"], Episode)
    story: dict[str, Any] = await pool.ask("tell", request.env, episode=episode)
    cards = (pool.library.by_id[id] for id in sorted(episode.card_ids()))
    return story | {
        "release": RELEASE,
        "settings": {name: getattr(pool.options, name) for name in _SETTINGS},
        "episode": episode,
        "cards": {
            card.id: {name: getattr(card, name) for name in schema.Card.__struct_fields__} for card in cards
        },
    }
