"""What a player cannot do. The ban is a flag on each card that it covers."""

from ... import program as p
from ..build import ANY_CARD, THIS, union, where
from ..parser import rule, series, words
from ..scope import Scope, require
from .changes import OPPOSING_AUTOS, Clauses, flags

#: The zones, which of their cards, and the flag.
Ban = tuple[tuple[p.Zone, ...], p.Filter, p.Flag]
#: Those of one phrase, and whose cards it says that they are.
Bans = tuple[tuple[Ban, ...], p.Who | None]

words(
    "playable",
    {f"{kind} [card]": (("hand",), p.IsKind(kind), "cannot_be_played") for kind in ("event", "climax")},
)
series("playables", "playable", "(, | [,] or | [,] and)")


rule("playable", "<name>")(lambda name: (("hand",), name, "cannot_be_played"))


@rule("playable", "<quoted>")
def backup(quoted: str) -> Ban:
    require(quoted == "Backup", "it is not Backup")
    return ("hand",), ANY_CARD, "cannot_use_backup"


rule("player_ban", "play <playables> from [<whose>] hand")(lambda playables, whose=None: (playables, whose))
rule("player_ban", "use <quoted> from [<whose>] hand")(lambda quoted, whose=None: ((backup(quoted),), whose))
words(
    "player_ban",
    {
        # An Encore may be waiting already, with its card in the waiting room.
        "use “ @auto encore ”": (((("stage", "waiting_room"), ANY_CARD, "cannot_encore"),), None),
        "use [any] @act of characters on their stage": (
            ((("stage",), ANY_CARD, "cannot_use_act"),),
            "opponent",
        ),
    },
)
series("player_bans", "player_ban", "or")


@rule("prohibition", "<players> cannot <player_bans>")
def prohibition(players: tuple[p.Who, ...], player_bans: tuple[Bans, ...]) -> Clauses:
    require(all(whose in (None, players[-1]) for _, whose in player_bans), "the cards are another player's")
    return tuple(
        p.Clause(where(union(*(p.Pile(who, zone) for who in players for zone in zones)), test), flags(flag))
        for bans, _ in player_bans
        for zones, test, flag in bans
    )


rule("claim", "<prohibition>")(lambda prohibition: prohibition)


@rule("claim", "you cannot (receive|take) damage (by|from) " + OPPOSING_AUTOS)
def no_auto_damage(scope: Scope) -> Clauses:
    require(not scope.zones, "only a character on the stage can stop damage")
    return (p.Clause(THIS, flags("stops_auto_damage")),)
