"""How instructions combine, and how far "if", "you may" and "for each" reach.

Within a sentence each of them covers all that follows. A later sentence is covered where the wording or its
pronouns show that it is; where nothing shows either way, the text is refused.
"""

from functools import reduce

from msgspec.structs import replace

from .. import program as p
from ..program.tree import walk
from .parser import Phrase, rule, same, words
from .scope import Scope, Unreadable, require
from .variables import delay, read, written

DONE = p.Done()
NOT_DONE = p.Not(DONE)

same("clauses", "<effect:it>")


@rule("clauses", "<effect> (, | [,] and | , [and] then) <clauses>")
def in_order(effect: p.Effects, clauses: p.Effects) -> p.Effects:
    return effect + clauses


@rule("clauses", "you may <clauses>")
def may(clauses: p.Effects) -> p.Effects:
    return (p.May(clauses),)


words("outcome", {"you do": DONE, "you do not": NOT_DONE})


@rule("clauses", "if <outcome>, <clauses>")
def if_done(outcome: p.Condition, clauses: p.Effects) -> p.Effects:
    return (p.If(outcome, clauses),)


@rule("clauses", "if <test>, <clauses>")
def conditional(test: p.Condition, clauses: p.Effects) -> p.Effects:
    *before, last = clauses
    if before and isinstance(last, p.If) and last.condition != DONE:
        require(read((last,)) & written(tuple(before)), 'a second "if" may or may not depend on the first')
        _require_one_subject(p.If(test, tuple(before)), last.condition)
    return (p.If(test, clauses),)


def _require_one_subject(first: p.If, second: p.Condition) -> None:
    """In "If that card is..., draw 1 card. If that card is...", the card drawn may not be the one meant."""
    rivals = read(first.condition) and read(second) & written(first.then)
    require(not rivals, 'a second "if" could test either of two cards')


@rule("clauses", "for <each>, <clauses>")
def for_each(each: p.Quantity, clauses: p.Effects) -> p.Effects:
    return (p.Repeat(each, clauses),)


@rule("clauses", "at the end of (the|this) turn, <clauses>", "at [the] end of turn, <clauses>")
def at_end_of_turn(clauses: p.Effects) -> p.Effects:
    return (delay(p.Trigger("begins", phase="end"), clauses, this_turn=True),)


@rule("clauses", "at the beginning of (<whose>|the) next <phase>, <clauses>")
def at_next_phase(phase: p.Phase, clauses: p.Effects, whose: p.Who | None = None) -> p.Effects:
    return (delay(p.Trigger("begins", whose, phase=phase), clauses, this_turn=False),)


same("sentence", "[then [,]] <clauses:it>")


@rule("sentences", "<sentence> [. <~definition:_>] [. <sentences>]")
def sentences(
    sentence: p.Effects, _: object = None, sentences: tuple[p.Effects, ...] = ()
) -> tuple[p.Effects, ...]:
    return sentence, *sentences


@rule("script", "<sentences> [.]")
def script(sentences: tuple[p.Effects, ...]) -> p.Effects:
    return reduce(_attach, sentences)


def triggered_script(scope: Scope, phrase: Phrase, test: p.Condition | None) -> p.Effects:
    """The sentences after a trigger, where an opening "if" governs the plain sentences that follow."""
    first, *rest = phrase.read(scope)
    effects: p.Effects = conditional(test, first) if test else first
    governs = len(effects) == 1 and isinstance(effects[0], p.If)
    for sentence in rest:
        effects = _attach(effects, sentence, governs)
    return effects


def _attach(effects: p.Effects, sentence: p.Effects, governs: bool = False) -> p.Effects:
    before, last = effects[:-1], effects[-1]
    condition = sentence[0].condition if isinstance(sentence[0], p.If) else None
    asks_outcome = condition in (DONE, NOT_DONE)
    if not isinstance(last, p.If | p.May | p.Repeat | p.Delay):
        return effects + sentence
    depends = bool(read(sentence) & written((last,))) or all(isinstance(e, p.Shuffle) for e in sentence)

    if isinstance(last, p.If) and not last.otherwise:
        if condition:
            _require_one_subject(last, condition)
        asked_again = any(isinstance(part, p.May | p.Pay) for part in walk(last.then, (p.Ability,)))
        if last.condition == DONE and isinstance(sentence[0], p.If) and condition == NOT_DONE:
            require(not asked_again, '"if you do not" may answer either of two choices')
            return (*before, replace(last, otherwise=sentence[0].then))
        paid = any(isinstance(part, p.Pay) for part in walk((*before[-1:], last), (p.Ability,)))
        if asks_outcome or depends or paid or (governs and condition is None):
            return (*before, replace(last, then=_attach(last.then, sentence)))
        if condition and not governs and last.condition != DONE:
            return effects + sentence
    elif isinstance(last, p.May):
        if asks_outcome and not isinstance(last.effects[-1], p.If | p.May | p.Repeat | p.Modal | p.Delay):
            return effects + sentence
        if depends and not asks_outcome:
            return (*before, replace(last, effects=_attach(last.effects, sentence)))
    elif isinstance(last, p.Repeat) and depends and not asks_outcome:
        return (*before, replace(last, effects=_attach(last.effects, sentence)))
    raise Unreadable("a sentence may or may not depend on the one before")
