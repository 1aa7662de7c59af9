"""The sentences of a CONT."""

from msgspec.structs import replace

from .. import program as p
from ..program.tree import walk
from .build import THIS, both, union, where
from .changes import Alteration, Changes, flags
from .parser import rule, series, words
from .scope import Referent, Scope, require

Clauses = tuple[p.Clause, ...]


@rule("claim", "<alteration> [while (on|in) [the|your] stage]")
def continuous(alteration: Alteration) -> Clauses:
    return (p.Clause(alteration.subject.on_stage(), alteration.changes),)


@rule("claim", "<object:subject> cannot @stand during <whose> stand phase")
def never_stands(subject: Referent, whose: p.Who) -> Clauses:
    require(subject.who == whose, "the character does not stand in that phase")
    return (p.Clause(subject.on_stage(), flags("cannot_stand_in_stand_phase")),)


@rule("own_claim", "this card <predicate> while in your <zone>", "this card in your <zone> <predicate>")
def while_in(scope: Scope, predicate: Changes, zone: p.Zone) -> Clauses:
    scope.works_in(zone)
    return (p.Clause(THIS, predicate),)


@rule("own_claim", "this card in all of your zones <predicate>")
def everywhere(scope: Scope, predicate: Changes) -> Clauses:
    scope.works_in(*p.ZONES)
    return (p.Clause(THIS, predicate),)


words(
    "play_rule",
    {
        "cannot be played from [your] hand": flags("cannot_be_played"),
        "can be played from your hand without fulfilling [the] color requirements": flags("ignores_color"),
    },
)


@rule("own_claim", "this card <play_rule>")
def play_rule(scope: Scope, play_rule: Changes) -> Clauses:
    return while_in(scope, play_rule, "hand")


words("players", {"you": ("you",), "your opponent": ("opponent",), "all players": ("you", "opponent")})
words("playable", {f"{kind} [card]": (p.IsKind(kind), "cannot_be_played") for kind in ("event", "climax")})
series("playables", "playable", "(, | [,] or | [,] and)")


@rule("playable", "<quoted>")
def backup(quoted: str) -> tuple[p.Filter, p.Flag]:
    require(quoted == "Backup", "only Backup can be forbidden by name")
    return p.IsAll(()), "cannot_use_backup"


@rule("claim", "<players> cannot play <playables> from [your|their] hand")
def cannot_play(players: tuple[p.Who, ...], playables: tuple[tuple[p.Filter, p.Flag], ...]) -> Clauses:
    hands = union(*(p.Pile(who, "hand") for who in players))
    return tuple(p.Clause(where(hands, test), flags(flag)) for test, flag in playables)


@rule("claims", "<claim> [[,] and <claims>]")
def claims(claim: Clauses, claims: Clauses = ()) -> Clauses:
    require(_counts(claim) or not _counts(claims), 'a closing "for each" may cover one claim or both')
    return claim + claims


def _counts(clauses: Clauses) -> bool:
    changes = tuple(clause.changes for clause in clauses)
    return any(isinstance(part, p.Count) for part in walk(changes, (p.Ability,)))


def provided(condition: p.Condition | None, clauses: Clauses) -> Clauses:
    return tuple(replace(clause, condition=both(condition, clause.condition)) for clause in clauses)


@rule("statement", "[<premises>] (<claims:clauses>|<own_claim:clauses>)")
def statement(clauses: Clauses, premises: p.Condition | None = None) -> Clauses:
    return provided(premises, clauses)


@rule("statements", "<statement> [. <~definition:_>] [. <statements>]")
def statements(scope: Scope, statement: Clauses, _: object = None, statements: Clauses = ()) -> Clauses:
    require(not (statements and scope.zones), "its sentences may work in different zones")
    return statement + statements
