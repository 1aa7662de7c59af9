"""Who can play in a pool: the opponents that its episodes draw, and the networks that act for its caller."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from weiss_client._shared import protocol
from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import printable
from weiss_client._shared.players import (
    BUDGETS,
    BUILTIN,
    CALLER,
    FUNCTION,
    NETWORK_SUFFIX,
    builtin_number,
    network_in,
    search_of,
)

from ..cards import Library
from .networks import Network, Networks

#: What a snapshot's settings say of a pool that has had any opponent but one built-in policy, or none.
MIXED = "mixed"
_MOST_LISTED = 10


class Player(NamedTuple):
    number: int
    network: Network | None = None
    #: The published name that it goes by, and follows to later versions.
    follows: str | None = None


class Opponent(NamedTuple):
    player: Player
    label: int
    weight: float


@dataclass(frozen=True)
class Lineup:
    opponents: tuple[Opponent, ...] = ()
    #: Those that the client has asked to act for it, since it was last told of new versions.
    policies: tuple[Player, ...] = ()
    #: Other networks, which episodes that are under way began with.
    kept: tuple[Network, ...] = ()
    #: The name of every opponent that the pool has had, by label. The caller's is None.
    names: Mapping[int, str | None] = field(default_factory=dict)

    @property
    def _players(self) -> list[Player]:
        return [*(opponent.player for opponent in self.opponents), *self.policies]

    @property
    def networks(self) -> dict[int, Network]:
        networks = (*(player.network for player in self._players), *self.kept)
        return {network.player: network for network in networks if network}

    @property
    def setting(self) -> str | None:
        """The option `opponent`, as a snapshot has it."""
        first, *others = self.names.values() or [None]
        return first if not others and (first is None or builtin_number(first)) else MIXED

    def follows(self, name: str) -> bool:
        return any(player.follows == name for player in self._players)

    def plays_against(self, name: str) -> bool:
        return any(opponent.player.follows == name for opponent in self.opponents)

    def for_workers(self) -> dict[str, Any]:
        return {
            "networks": [
                {"player": number, "image": str(network.image), "greedy": network.greedy}
                for number, network in self.networks.items()
            ],
            "opponents": [
                ({"player": player.number, "label": label}, weight)
                for player, label, weight in self.opponents
            ],
        }


class Casting:
    """Finds the players that a pool's client names."""

    def __init__(self, networks: Networks, library: Library, lineup: Lineup) -> None:
        self._networks, self._library, self._lineup = networks, library, lineup

    async def with_opponents(self, wanted: list[protocol.Opponent]) -> Lineup:
        weights = [opponent.weight for opponent in wanted]
        if wanted and not (min(weights) >= 0 and 0 < sum(weights) < math.inf):
            raise UsageError("the opponents' weights must be finite, not negative, and not all zero")
        # Files take a while, so names are looked up after them, and none can be out of date on return.
        files = [await self._load(opponent.policy, "the opponent") for opponent in wanted]
        opponents = tuple(
            Opponent(self._find(opponent.policy, file, "opponent"), opponent.label, opponent.weight)
            for opponent, file in zip(wanted, files, strict=True)
        )
        names = {**self._lineup.names, **{opponent.label: opponent.policy.name for opponent in wanted}}
        return replace(self._lineup, opponents=opponents, names=names if wanted else names | {-1: None})

    async def with_policy(self, policy: protocol.Policy) -> Lineup:
        player = self._find(policy, await self._load(policy, "the policy"), "policy")
        return replace(self._lineup, policies=(*self._lineup.policies, player))

    def renewed(self) -> Lineup:
        """With the latest version of each name, and no policy of the caller's."""
        opponents = (
            opponent._replace(player=self._latest(opponent.player)) for opponent in self._lineup.opponents
        )
        return replace(self._lineup, opponents=tuple(opponents), policies=())

    def _latest(self, player: Player) -> Player:
        """A name that has been withdrawn keeps its last version."""
        if player.follows and (network := self._networks.named(player.follows)):
            what, budget = f"the network {player.follows!r}", player.number % BUDGETS
            return self._checked(network, what, budget)._replace(follows=player.follows)
        return player

    async def _load(self, policy: protocol.Policy, role: str) -> Network | None:
        if policy.file is None:
            return None
        return await self._networks.load(policy.file, False, f"{role} {printable(policy.name or '', 300)}")

    def _checked(self, network: Network, what: str, budget: int) -> Player:
        """With a budget, it is the search that the network guides."""
        network.check_library([self._library], what, "the pool's")
        return Player(network.player + budget, network)

    def _find(self, policy: protocol.Policy, file: Network | None, role: str) -> Player:
        name, given = policy.name, printable(repr(policy.name), 300)
        if policy.player == FUNCTION:
            return Player(FUNCTION)
        budget, guide = search_of(name) or (0, name)
        if file or network_in(policy.player):
            if not (network := file or self._networks.held.get(network_in(policy.player) or 0)):
                raise UsageError(f"the daemon no longer holds that version of {given}")
            return self._checked(network, f"the {role} {given}", budget if file else policy.player % BUDGETS)
        if name is None or guide is None or name in BUILTIN:
            return Player(builtin_number(name) or CALLER)
        if network := self._networks.named(guide):
            return self._checked(network, f"the network {given}", budget)._replace(follows=guide)
        if role == "opponent":
            for opponent in self._lineup.opponents:
                if (opponent.player.follows, opponent.player.number % BUDGETS) == (guide, budget):
                    return opponent.player
        published = self._networks.names()
        listed = ", ".join(map(repr, published[:_MOST_LISTED])) + ", ..." * (len(published) > _MOST_LISTED)
        raise UsageError(
            f"{role} must be one of {', '.join(map(repr, BUILTIN))}, a published name "
            f"({listed or 'there is none'}) or a {NETWORK_SUFFIX} file, not {given}"
        )
