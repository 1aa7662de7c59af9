"""The sentences of a CONT."""

from msgspec.structs import replace

from ... import program as p
from ...program.tree import walk
from ..build import THIS, both, where
from ..parser import rule, same, words
from ..scope import Referent, Scope, require
from .changes import Alteration, Changes, Clauses, flags, for_each
from .sorts import Sort


@rule("claim", "<alteration> [while (on|in) [the|your] stage]")
def continuous(alteration: Alteration) -> Clauses:
    subject = alteration.subject
    own_hand = (subject.who, subject.zone) == ("you", "hand") and not subject.stored
    return (p.Clause(subject.cards if own_hand else subject.on_stage(), alteration.changes),)


@rule("claim", "<sorts> <predicate> while in <whose> hand", "<sorts> in <whose> hand <predicate>")
def in_hand(sorts: Sort, predicate: Changes, whose: p.Who) -> Clauses:
    return (p.Clause(where(p.Pile(whose, "hand"), sorts.test), predicate),)


@rule("claim", "your <sorts> <play_rule>")
def played_so(sorts: Sort, play_rule: Changes) -> Clauses:
    return in_hand(sorts, play_rule, "you")


@rule("claim", "for <each>, this card gets <gains>")
def for_each_first(each: p.Quantity, gains: Changes) -> Clauses:
    return (p.Clause(THIS, for_each(gains, each)),)


@rule("claim", "<object:subject> cannot @stand during <whose> stand phase")
def never_stands(subject: Referent, whose: p.Who) -> Clauses:
    require(subject.who == whose, "the character does not stand in that phase")
    return (p.Clause(subject.on_stage(), flags("cannot_stand_in_stand_phase")),)


@rule("own_claim", "this card <predicate> [while] in your <zone>", "this card in your <zone> <predicate>")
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


same("hand_rule", "this card <play_rule:it>")
words("hand_rule", {"you cannot play this card from your hand": flags("cannot_be_played")})


@rule("own_claim", "<hand_rule>")
def hand_rule(scope: Scope, hand_rule: Changes) -> Clauses:
    return while_in(scope, hand_rule, "hand")


rule("own_claims", "<own_claim> [[,] and <own_claims>]")(
    lambda own_claim, own_claims=(): own_claim + own_claims
)


@rule("claims", "<claim> [[,] and <claims>]")
def claims(claim: Clauses, claims: Clauses = ()) -> Clauses:
    require(_counts(claim) or not _counts(claims), 'a closing "for each" may cover one claim or both')
    return claim + claims


def _counts(clauses: Clauses) -> bool:
    changes = tuple(clause.changes for clause in clauses)
    return any(isinstance(part, p.Count) for part in walk(changes, (p.Ability,)))


def provided(condition: p.Condition | None, clauses: Clauses) -> Clauses:
    return tuple(replace(clause, condition=both(condition, clause.condition)) for clause in clauses)


@rule("statement", "[<premises>] (<claims:clauses>|<own_claims:clauses>)")
def statement(clauses: Clauses, premises: p.Condition | None = None) -> Clauses:
    return provided(premises, clauses)


@rule("statements", "<statement> [. <~definition:_>] [. <statements>]")
def statements(scope: Scope, statement: Clauses, _: object = None, statements: Clauses = ()) -> Clauses:
    require(not (statements and scope.zones), "its sentences may work in different zones")
    return statement + statements
