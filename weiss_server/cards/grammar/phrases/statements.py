"""The sentences of a CONT."""

from msgspec.structs import replace

from ... import program as p
from ...program.tree import walk
from ..build import ANY_CARD, EVERYWHERE, IN_BATTLE, THIS, any_filter, both, where
from ..checks import check
from ..parser import Phrase, rule, same, words
from ..scope import Referent, Scope, Unreadable, require
from .changes import Alteration, Changes, Clauses, flags, for_each
from .nouns import Noun
from .pronouns import this
from .sorts import Sort


@rule("claim", "<alteration> [while (on|in) [the|your] stage]")
def continuous(alteration: Alteration) -> Clauses:
    subject = alteration.subject
    own_hand = (subject.who, subject.zone) == ("you", "hand") and not subject.stored
    return (p.Clause(subject.cards if own_hand else subject.on_stage(), alteration.changes),)


@rule("claim", "[your] <sorts> <predicate> while in <whose> hand", "<sorts> in <whose> hand <predicate>")
def in_hand(sorts: Sort, predicate: Changes, whose: p.Who) -> Clauses:
    return (p.Clause(where(p.Pile(whose, "hand"), sorts.test), predicate),)


@rule("claim", "your <sorts> <play_rule>")
def played_so(sorts: Sort, play_rule: Changes) -> Clauses:
    return in_hand(sorts, play_rule, "you")


@rule("claim", "your <sort:first> and <sort:second> <play_rule>")
def both_played_so(first: Sort, second: Sort, play_rule: Changes) -> Clauses:
    """A climax has no trait, and a part of a name follows its noun, so neither reaches the second sort."""
    require(second.test == p.IsKind("climax") and not first.adjectives, "a word may cover one sort or both")
    return played_so(first, play_rule) + played_so(second, play_rule)


@rule("claim", "you can play <sort> from your hand without fulfilling color requirements")
def you_ignore_color(sort: Sort) -> Clauses:
    return played_so(sort, flags("ignores_color"))


rule("kinds", "<sorts>")(lambda sorts: sorts.test)
rule("kinds", "<name> (, | [,] and) <names>")(lambda name, names: any_filter(name, *names))


@rule("claim", "[all of] your [<others>] <kinds> in all of your zones <predicate>")
def all_everywhere(kinds: p.Filter, predicate: Changes, others: p.Filter = ANY_CARD) -> Clauses:
    return (p.Clause(where(EVERYWHERE, kinds, others), predicate),)


@rule("claim", "during this card's attack, perform a trigger check 2 times on the trigger step")
def always_triggers_twice() -> Clauses:
    return (p.Clause(THIS, flags("triggers_twice")),)


@rule("lasting", "during <period>, <~claim>")
def during_battles(scope: Scope, period: p.Condition, claim: Phrase, text: str) -> Alteration:
    """What holds only in this card's battles ends if the card leaves, so the card can carry it."""
    require(period == IN_BATTLE, "it could outlast this card")
    clauses = provided(period, claim.read(Scope()))
    require(
        all(isinstance(change, p.AddFlag) for clause in clauses for change in clause.changes), "it is no ban"
    )
    return Alteration(this(scope), (p.AddAbility(check(p.Ability(p.Cont(clauses), text))),))


@rule("claim", "this card gets all the colors of the <noun>")
def colors_of(noun: Noun) -> Clauses:
    found = ((p.IsColor(color), noun.narrowed(p.IsColor(color)).cards()) for color in p.COLORS)
    return tuple(p.Clause(THIS, (p.AddLabel(color),), p.Exists(cards)) for color, cards in found)


@rule("claim", "for <each>, this card gets <gains>")
def for_each_first(each: p.Quantity, gains: Changes) -> Clauses:
    return (p.Clause(THIS, for_each(gains, each)),)


@rule("claim", "this card gets the following ability <granted> for <each>")
def ability_for_each(granted: p.AddAbility, each: p.Quantity) -> Clauses:
    """So many copies of a CONT that adds to a number are one copy that adds so many times as much."""
    body = granted.ability.body
    if not isinstance(body, p.Cont):
        raise Unreadable('"for each" covers something that is not a number')
    clauses = tuple(replace(clause, changes=for_each(clause.changes, each)) for clause in body.clauses)
    return (p.Clause(THIS, (p.AddAbility(check(replace(granted.ability, body=p.Cont(clauses)))),)),)


@rule("claim", "<object:subject> (cannot|does not) @stand during <whose> stand phase")
def never_stands(subject: Referent, whose: p.Who) -> Clauses:
    require(subject.who == whose, "the character does not stand in that phase")
    return (p.Clause(subject.on_stage(), flags("cannot_stand_in_stand_phase")),)


@rule("claim", "<alteration> [,] and cannot @stand during <whose> stand phase")
def also_never_stands(alteration: Alteration, whose: p.Who) -> Clauses:
    return continuous(alteration) + never_stands(alteration.subject, whose)


@rule(
    "own_claim",
    "this card <predicate> [while [it is]] in your <zone>",
    "this card in your <zone> <predicate>",
)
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


@rule("own_claims", "<own_claim> [,] and <play_rule>")
def and_played_so(scope: Scope, own_claim: Clauses, play_rule: Changes) -> Clauses:
    return own_claim + hand_rule(scope, play_rule)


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


@rule("statement", "if <test>, <own_claims:first>. otherwise, <own_claims:second>")
def statement_either_way(test: p.Condition, first: Clauses, second: Clauses) -> Clauses:
    return provided(test, first) + provided(p.Not(test), second)


@rule("statement", "[if <test>,] <claim> during <period>")
def statement_then_period(claim: Clauses, period: p.Condition, test: p.Condition | None = None) -> Clauses:
    return provided(both(test, period), claim)


@rule(
    "statement",
    "[if <test>,] [during <period:first>,] <claim:one>, and during <period:second>, <claim:other>",
)
def statement_by_periods(
    one: Clauses,
    second: p.Condition,
    other: Clauses,
    test: p.Condition | None = None,
    first: p.Condition | None = None,
) -> Clauses:
    """The "if" covers both claims, and each period its own."""
    require(
        first is None or (isinstance(first, p.Turn) and isinstance(second, p.Turn)),
        "a period may cover both claims",
    )
    return provided(test, provided(first, one) + provided(second, other))


@rule("statements", "<statement> [. <~definition:_>] [. <statements>]")
def statements(scope: Scope, statement: Clauses, _: object = None, statements: Clauses = ()) -> Clauses:
    require(not (statements and scope.zones), "its sentences may work in different zones")
    return statement + statements
