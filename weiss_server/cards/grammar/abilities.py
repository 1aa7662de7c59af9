"""Whole abilities: CONT, AUTO, ACT, and the text of an event."""

from msgspec.structs import replace

from .. import program as p
from .build import ON_TOP_OF_CLOCK, both, this_is
from .checks import check
from .keywords import Costs
from .parser import Phrase, rule, words
from .scope import Scope, require
from .sentences import triggered_script
from .statements import Clauses, provided
from .triggers import IS_THIS, Triggers
from .variables import renumber

_LABEL_CONDITIONS: dict[p.Keyword, p.Condition] = {
    "assist": this_is(p.InSlot(p.BACK_STAGE)),
    "alarm": ON_TOP_OF_CLOCK,
}


@rule(
    "ability",
    "[<labels:_>] @cont [<labels:__>] <~cont:phrase>",
    "[<labels:_>] @auto [<labels:__>] <~auto:phrase>",
    "[<labels:_>] @act [<labels:__>] <~act:phrase>",
)
@rule("event_ability", "[<labels:_>] <~event:phrase>")
def ability(scope: Scope, phrase: Phrase, text: str, _: None = None, __: None = None) -> p.Ability:
    definitions = list(phrase.find("definition", outside="ability"))
    require(len(definitions) <= 1, "X is defined twice")
    scope.definition = definitions[0].read if definitions else None
    body: p.Body = phrase.read(scope)
    require(scope.definition is None, "X is defined but not used")
    require(not scope.cost, "the cost is never paid")

    if "alarm" in scope.keywords:
        scope.works_in("clock")
    for keyword in scope.keywords:
        if condition := _LABEL_CONDITIONS.get(keyword):
            body = _only_while(condition, body)
    if isinstance(body, p.Auto | p.Act | p.Event):
        body = replace(body, effects=renumber(body.effects))
    if isinstance(body, p.Auto) and all(trigger.subject == IS_THIS for trigger in body.triggers):
        scope.zones = ()
    elif isinstance(body, p.Event | p.Encore):
        require(not scope.zones, "it names a zone that this card is not in")
    return check(p.Ability(body, text, tuple(scope.keywords), scope.zones))


def _only_while(condition: p.Condition, body: p.Body) -> p.Body:
    if isinstance(body, p.Cont):
        return p.Cont(provided(condition, body.clauses))
    if isinstance(body, p.Auto):
        return replace(body, during=both(condition, body.during))
    require(isinstance(body, p.Act), "the label does not fit this kind of ability")
    return replace(body, condition=both(condition, getattr(body, "condition", None)))


@rule("cont", "<statements> [.]")
def cont(statements: Clauses) -> p.Body:
    return p.Cont(statements)


@rule("limit", "this ability activates up to <digits> times per turn.")
def limit(digits: int) -> int:
    require(0 < digits < 256, "the limit is out of range")
    return digits


@rule("auto", "[<cost>] [<limit>] [<premises>] <trigger>, [and <test>,] <~sentences> [.]")
def auto(
    scope: Scope,
    trigger: Triggers,
    sentences: Phrase,
    cost: Costs = (),
    limit: int | None = None,
    premises: p.Condition | None = None,
    test: p.Condition | None = None,
) -> p.Body:
    scope.cost, scope.triggers = cost, trigger
    return p.Auto(trigger, triggered_script(scope, sentences, test), premises, limit)


words("counter", {"@counter": True})


@rule("act", "[<counter>] <cost> <script>")
def act(cost: Costs, script: p.Effects, counter: bool = False) -> p.Body:
    return p.Act(cost, script, counter)


@rule("event", "[<cost>] <~script>")
def event(scope: Scope, script: Phrase, cost: Costs = ()) -> p.Body:
    scope.cost = cost
    return p.Event(script.read(scope))


@rule("restriction", "<premises> this card <play_rule>.")
def restriction(premises: p.Condition, play_rule: tuple[p.Change, ...], text: str) -> p.Ability:
    """An event prints the conditions of playing it with no CONT tag."""
    return check(p.Ability(p.Cont((p.Clause(p.This(), play_rule, premises),)), text, zones=("hand",)))


@rule("event_text", "[<restriction>] <~event_ability>")
def event_text(
    scope: Scope, event_ability: Phrase, restriction: p.Ability | None = None
) -> tuple[p.Ability, ...]:
    played: p.Ability = event_ability.read(Scope(scope.color))
    return (restriction, played) if restriction else (played,)
