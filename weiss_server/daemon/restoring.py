"""Readying a snapshot's games in a pool."""

import asyncio
from collections.abc import Mapping

from msgspec.structs import replace

from weiss_client._shared import episodes, protocol
from weiss_client._shared.episodes import Episode, Opening
from weiss_client._shared.errors import DeckError, UsageError
from weiss_client._shared.inputs import printable
from weiss_client._shared.players import CALLER, FUNCTION, builtin_number, network_in

from ..cards import Card
from . import snapshots, version_1
from .networks import Networks
from .pool_cards import PoolCards, store
from .pools import HostedPool
from .snapshots import Opponent, Saved, SavedV1, Snapshot, SnapshotV1


async def load(pool: HostedPool, request: protocol.Load, networks: Networks) -> protocol.Loaded:
    """Stages every game, or none."""
    snapshot = await asyncio.to_thread(snapshots.decode, request.snapshot)
    snapshots.check_settings(snapshot, pool.options, pool.lineup)
    count = len(snapshot.games)
    picks = range(count) if request.picks is None else request.picks
    if len(picks) != len(request.envs) or not all(0 <= pick < count for pick in picks):
        raise UsageError(f"the snapshot holds {count:,} games, and {len(request.envs):,} envs are named")
    changed: dict[int, list[str]] = {}
    if isinstance(snapshot, SnapshotV1):
        snapshot = await _migrate(pool, snapshot, changed)
    keys: dict[int, int] = {}
    games: list[Saved] = []
    for start in range(0, count, snapshots.GAMES_A_PART):
        part = await asyncio.to_thread(_with_keys, pool.cards, snapshot, start, keys, changed)
        await pool.learn(set[int]().union(*(game.card_ids() for game in part)))
        games += await _playable(pool, part, start)
    await _seat_opponents(pool, games, snapshot.settings.get("opponent"), networks, changed)
    seeds = {game.seed for game in games}
    if not request.takes_seed:
        games = [replace(game, seed=None) for game in games]
    targets = list(zip(request.envs, picks, strict=True))
    await pool.stage([{"env": env, "saved": games[pick]} for env, pick in targets])
    changes = {env: "; ".join(changed[pick]) for env, pick in targets if pick in changed}
    return protocol.Loaded(changes, seeds.pop() if len(seeds) == 1 else None)


async def _seat_opponents(
    pool: HostedPool, games: list[Saved], setting: object, networks: Networks, changed: dict[int, list[str]]
) -> None:
    """Gives each game its own opponent, as this pool knows it. If that has gone, the game draws another."""
    labels, needed = {name: label for label, name in pool.lineup.names.items()}, {}
    for index, game in enumerate(games):
        default = Opponent(number, -1, str(setting)) if (number := builtin_number(setting)) else None
        stored = game.opponent or default or Opponent(CALLER, -1)
        name, player = stored.name, stored.player
        if network := networks.held.get(network_in(player) or 0):
            network.check_library([pool.cards.library], f"the opponent of game {index}", "the pool's")
            needed[network.player] = network
        elif number := builtin_number(name):
            player = number
        elif not (player == CALLER or (player == FUNCTION and name is not None and name in labels)):
            lacks = (
                "the pool has never had"
                if player == FUNCTION
                else "the daemon no longer holds that version of"
            )
            what = printable(name or "a network", 200)
            changed.setdefault(index, []).append(f"it draws a new opponent, since {lacks} {what}")
            game.opponent = None
            continue
        is_listed = name is not None or player == CALLER
        game.opponent = Opponent(player, labels.get(name, -1) if is_listed else -1)
    if needed.keys() - pool.lineup.networks.keys():
        await pool.set_lineup(pool.lineup, needed.values())


def _with_keys(
    cards: PoolCards, snapshot: Snapshot, start: int, keys: dict[int, int], changed: dict[int, list[str]]
) -> list[Saved]:
    """A part's games. Each has the cards that it carries, and its later episodes the library's.

    `keys` has the pool's key for each of the snapshot's ids that earlier parts have used.
    """
    part = snapshot.part(start)
    in_play = set[int]().union(*(game.episode.card_ids() for game in part.values()))
    keys |= {id: cards.key_of(snapshot.cards[id]) for id in sorted(in_play - keys.keys())}
    used = set[int]().union(*(game.card_ids() for game in part.values()))
    todays = {id: cards.find(snapshot.cards[id].number) for id in sorted(used)}
    games = []
    for index, game in part.items():
        decks = None
        if game.decks:
            try:
                first, second = (
                    sorted(cards.library.program(todays[id]).id for id in deck) for deck in game.decks
                )
                decks = first, second
            except DeckError as error:
                changed.setdefault(index, []).append(
                    f"its later episodes keep the env's decks, since {error}"
                )
        games.append(replace(game, episode=game.episode.renamed(keys), decks=decks))
    return games


async def _playable(pool: HostedPool, games: list[Saved], start: int) -> list[Saved]:
    """A game keeps its record if that still leads to its state. Otherwise a new one begins at the state."""
    problems = await pool.check(games)
    checked = [replace(game, state=None) for game in games]
    moved = [index for index, problem in enumerate(problems) if problem]
    for index in moved:
        if (game := games[index]).state:
            opening = Opening(game.episode.opening.decks, state=game.state)
            checked[index].episode = Episode(game.episode.seed, opening, 0, [], [])
    for index, problem in zip(moved, await pool.check([checked[index] for index in moved]), strict=True):
        if problem:
            raise UsageError(f"the snapshot is corrupt: its game {start + index} cannot be played: {problem}")
    return checked


async def _migrate(pool: HostedPool, old: SnapshotV1, changed: dict[int, list[str]]) -> Snapshot:
    """Version 1 has only records, so each game is played again, as far as it goes.

    It takes the facts that its library holds, unless it comes out the same only with corrected ones.
    """
    todays = {id: pool.cards.find(number) for id, number in old.cards.items()}
    records = [replace(game, episode=game.episode.from_version_1()) for game in old.games]
    held = await asyncio.to_thread(_held_cards, pool.cards, todays)
    cards: dict[int, episodes.Card] = {}
    games: dict[int, Saved] = {}
    wanted = list(range(len(records)))
    for attempt, facts in enumerate([held] if held == todays else [held, todays]):
        stored, blanked = await asyncio.to_thread(_compiled, pool, facts)
        ids = {id: len(cards) + place for place, id in enumerate(stored, 1)}
        cards |= {ids[id]: card for id, card in stored.items()}
        resimulations = await pool.resimulate(
            stored, [_to_resimulate(records[index]) for index in wanted], every_step=False
        )
        differing = []
        for index, resimulated in zip(wanted, resimulations, strict=True):
            game, changes = _resimulated(records[index], resimulated)
            if changes:
                differing.append(index)
            if not (changes and attempt):
                games[index] = game.renamed(ids)
                changed[index] = changes + _blanked(old.cards, blanked & game.episode.card_ids())
        wanted = differing
    for index in [index for index, changes in changed.items() if not changes]:
        del changed[index]
    return Snapshot(1, old.settings, cards, [game.packed() for game in games.values()])


def _compiled(pool: HostedPool, cards: Mapping[int, Card]) -> tuple[dict[int, episodes.Card], set[int]]:
    """The cards with programs, and those that lose an ability which the pool has not agreed to lose."""
    played = version_1.library_of(
        {id: replace(card, fault="") for id, card in cards.items()}, pool.cards.library
    )
    blanked = {id for id in cards if played.unread(played.by_id[id]) and not pool.options.allow_unsupported}
    return {id: store(played, played.by_id[id]) for id in cards}, blanked


def _held_cards(cards: PoolCards, todays: Mapping[int, Card]) -> dict[int, Card]:
    """Each without this release's corrections, unless only those make it playable."""
    held = {id: cards.library.stored(card) for id, card in todays.items()}
    played = version_1.library_of(held, cards.library)
    for id, card in todays.items():
        if played.unread(played.by_id[id]) and not cards.library.unread(card):
            held[id] = card
    return held


def _to_resimulate(old: SavedV1) -> Episode:
    """The record of a game that was thrown away may end in an action that brings a worker down."""
    return Episode(old.episode.seed, old.episode.opening, 0, [], []) if old.progress.failure else old.episode


def _resimulated(old: SavedV1, resimulated: protocol.Resimulated) -> tuple[Saved, list[str]]:
    """The game as far as it still plays, and how it has changed."""
    game = Saved(old.episode, old.progress, decks=old.decks)
    if old.progress.failure or (
        not resimulated.played and resimulated.marks[-1].fingerprint == old.fingerprint
    ):
        return game, []
    game.progress = replace(old.progress, reported=old.progress.reported if resimulated.outcome else 0)
    if not resimulated.played:
        return game, ["its decisions now lead to another position, and it goes on from there"]
    game.episode = resimulated.played
    stop = f"{resimulated.played.steps:,} of its {old.episode.steps:,} decisions"
    return game, [f"it no longer plays as it did, and goes on from after {stop}"]


def _blanked(numbers: Mapping[int, str], ids: set[int]) -> list[str]:
    return [f"an ability of {numbers[id]} is no longer supported, and does nothing" for id in sorted(ids)]
