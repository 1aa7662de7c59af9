"""Making a replay of an episode, and playing stored episodes again."""

import asyncio
from typing import Any

import msgspec
from msgspec.structs import replace

from weiss_client._shared import protocol
from weiss_client._shared.episodes import Card, Episode
from weiss_client._shared.errors import UsageError
from weiss_client._shared.release import RELEASE
from weiss_client._shared.spec import RULES_VERSION

from . import version_1
from .pool_cards import PoolCards
from .pools import HostedPool
from .snapshots import Progress, Saved

_SETTINGS = ("rules", "first_player", "max_decisions", "allow_unsupported")


async def make_replay(pool: HostedPool, request: protocol.MakeReplay) -> dict[str, Any]:
    """A `Replay`, as plain values."""
    episode = request.episode
    if episode is None:
        (saved,) = await pool.ask_each("save", [request.env])
        episode = msgspec.convert(saved["episode"], Episode)
    replay: dict[str, Any] = await pool.ask("make_replay", request.env, episode=episode)
    ids = {key: pool.cards.id_of(key) for key in sorted(episode.card_ids())}
    return replay | {
        "release": RELEASE,
        "rules_version": RULES_VERSION,
        "settings": {name: getattr(pool.options, name) for name in _SETTINGS},
        "episode": episode.renamed(ids),
        "cards": {id: pool.cards.card(key) for key, id in ids.items()},
    }


async def resimulate(pool: HostedPool, request: protocol.Resimulate) -> list[protocol.Resimulated]:
    if request.envs is not None and len(request.envs) != sum(len(group) for _, group in request.groups):
        raise UsageError("each episode must have an env")
    resimulations, openings = [], []
    for cards, group in request.groups:
        if not all(episode.card_ids() <= cards.keys() for episode in group):
            raise UsageError("the replay does not say what all of its cards are")
        doubtful: list[str] = []
        if any(card.program is None for card in cards.values()):
            cards, doubtful = await asyncio.to_thread(version_1.cards_of_replay, cards, pool.cards.library)
        played = await pool.resimulate(cards, group, every_step=not request.at_end)
        if request.envs is not None:
            starts = [
                (one.played or episode, one.damage_taken)
                if request.at_end
                else (Episode(episode.seed, episode.opening, 0, [], []), (0, 0))
                for episode, one in zip(group, played, strict=True)
            ]
            openings += await asyncio.to_thread(_saved, pool.cards, cards, starts)
        resimulations += [replace(one, doubtful=doubtful) for one in played]
    if request.envs is not None:
        await pool.learn(set[int]().union(*(game.card_ids() for game in openings)))
        await pool.stage(
            [{"env": env, "saved": game} for env, game in zip(request.envs, openings, strict=True)]
        )
    return resimulations


def _saved(
    pool_cards: PoolCards, cards: dict[int, Card], starts: list[tuple[Episode, tuple[int, int]]]
) -> list[Saved]:
    """Each episode comes with the damage that its seats have taken, which is not to be rewarded again."""
    keys = {id: pool_cards.key_of(card) for id, card in cards.items()}
    return [
        Saved(
            episode.renamed(keys),
            Progress(
                episodes=1,
                policy_seed=episode.seed,
                answered=(0, 0),
                rewarded=damage,
                last_mover=0,
                reported=0,
                failure=0,
            ),
        )
        for episode, damage in starts
    ]
