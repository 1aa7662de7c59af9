"""How instructions combine, and how far "if", "you may" and "for each" reach.

Within a sentence each of them covers all that follows. A later sentence is covered where the wording or its
pronouns show that it is; where nothing shows either way, the text is refused.
"""

from msgspec.structs import replace

from ... import program as p
from ...program.tree import walk
from ..build import OTHERWISE, THIS, exclude_each_other
from ..parser import Phrase, rule, same, words
from ..scope import Scope, Unreadable, require
from ..variables import delay, read, written
from .costs import Costs

DONE = p.Done()
NOT_DONE = p.Not(DONE)
_CLIMAX_AREA = p.Pile("you", "climax")

same("clauses", "<effect:it>")


@rule("clauses", "<effect> (, | [,] and | , [and] then) <clauses>")
def in_order(effect: p.Effects, clauses: p.Effects) -> p.Effects:
    return effect + clauses


@rule("clauses", "you may <clauses>")
def may(clauses: p.Effects) -> p.Effects:
    return (p.May(clauses),)


words(
    "outcome", {"(you|your opponent|they|he or she) do | you do so | you did | so | you paid the cost": DONE}
)
words("outcome", {"(you|your opponent|they) do not | you do not pay the cost": NOT_DONE})


@rule("clauses", "if <outcome>, <clauses>")
def if_done(outcome: p.Condition, clauses: p.Effects) -> p.Effects:
    return (p.If(outcome, clauses),)


@rule("clauses", "if <outcome>, ([and] if|and) <test>, <clauses>")
def if_done_and(outcome: p.Condition, test: p.Condition, clauses: p.Effects) -> p.Effects:
    return if_done(outcome, conditional(test, clauses))


@rule("clauses", "if <test>, <clauses> , [and] otherwise [,] <effect:otherwise>")
def either_way(test: p.Condition, clauses: p.Effects, otherwise: p.Effects) -> p.Effects:
    """A further clause could belong to the second way or to both, so none may follow."""
    require(not any(isinstance(part, p.If) for part in clauses), '"otherwise" may answer either of two tests')
    return (p.If(test, clauses, otherwise),)


@rule("sentence", "(otherwise|if (it is not|there is none)), <clauses>")
def otherwise(clauses: p.Effects) -> p.Effects:
    return (p.If(OTHERWISE, clauses),)


words("beyond", {"higher": "more", "lower": "less"})


@rule("sentence", "if it is <beyond>, <~clauses>")
def the_other_way(scope: Scope, beyond: p.Comparison, clauses: Phrase) -> p.Effects:
    if not scope.compared or {scope.compared[1].is_, beyond} != {"more", "less"}:
        raise Unreadable("no card was found to be higher or lower")
    cards, test = scope.compared
    return otherwise((p.If(p.Exists(p.Where(cards, replace(test, is_=beyond))), clauses.read(scope)),))


@rule("sentence", "when this damage is canceled, <clauses>")
def when_canceled(clauses: p.Effects) -> p.Effects:
    return (p.If(p.Canceled(), (delay(None, clauses, this_turn=False),)),)


@rule("clauses", "if <test>, <clauses>")
def conditional(test: p.Condition, clauses: p.Effects) -> p.Effects:
    require(clauses, "nothing is done")
    *before, last = clauses
    if before and isinstance(last, p.If) and last.condition != DONE:
        if exclude_each_other(test, last.condition):
            return (p.If(test, tuple(before), (last,)),)
        depends = _is_setting(test, last.condition) or read((last,)) & written(tuple(before))
        require(depends, 'a second "if" may or may not depend on the first')
        _require_one_subject(p.If(test, tuple(before)), last.condition)
    return (p.If(test, clauses),)


def _is_setting(first: p.Condition, second: p.Condition) -> bool:
    """A combo's climax, or this card's zone, governs the whole ability and is no case beside another."""

    def settings(condition: p.Condition) -> bool:
        return any(part == _CLIMAX_AREA or isinstance(part, p.InZone) for part in walk(condition))

    return settings(first) and not settings(second)


def _require_one_subject(first: p.If, second: p.Condition) -> None:
    """In "If that card is..., draw 1 card. If that card is...", the card drawn may not be the one meant."""
    rivals = read(first.condition) and read(second) & written(first.then)
    require(
        not rivals or isinstance(first.condition, p.Compare), 'a second "if" could test either of two cards'
    )


@rule("clauses", "for <each>, <~clauses>")
def for_each(scope: Scope, each: p.Quantity, clauses: Phrase) -> p.Effects:
    before = len(scope.chosen)
    effects = clauses.read(scope)
    for chosen in scope.chosen[before:]:
        chosen.repeated = True
    return (p.Repeat(each, effects),)


@rule("clauses", "of the cards revealed by this effect, <clauses>")
def of_the_revealed(scope: Scope, clauses: p.Effects) -> p.Effects:
    require({batch.who for batch in scope.batches} == {"you", "opponent"}, "the players revealed nothing")
    return clauses


@rule("sentence", "[then [,]|after that,] <~clauses>", "<cost> <~clauses>")
def sentence(scope: Scope, clauses: Phrase, cost: Costs = ()) -> p.Effects:
    require(not (cost and scope.cost), "there are two costs to pay")
    scope.cost = cost or scope.cost
    effects: p.Effects = clauses.read(scope)
    require(effects, "nothing is done")
    if clauses.opens_line:
        scope.paragraphs.append(effects)
    if cost:
        scope.costed.append(effects)
    return effects


@rule("sentences", "<sentence> [. <~definition:_>] [. <sentences>]")
def sentences(
    sentence: p.Effects, _: object = None, sentences: tuple[p.Effects, ...] = ()
) -> tuple[p.Effects, ...]:
    return sentence, *sentences


@rule("script", "<sentences> [.]")
def script(scope: Scope, sentences: tuple[p.Effects, ...]) -> p.Effects:
    effects, *rest = sentences
    for sentence in rest:
        effects = (
            effects + sentence
            if scope.is_event and _stands_alone(scope, effects[-1], sentence)
            else attach(scope, effects, sentence)
        )
    return effects


def _stands_alone(scope: Scope, last: p.Effect, sentence: p.Effects) -> bool:
    """In an event, a sentence does if it has its own cost.

    So does a plain one that begins a line, follows a "may" or sends the card somewhere.
    """
    if any(sentence is other for other in scope.costed) and not read(sentence) & written((last,)):
        return True
    if read(sentence) & written((last,)) or isinstance(sentence[0], p.If | p.Shuffle):
        return False
    sends_this = len(sentence) == 1 and isinstance(sentence[0], p.Move) and sentence[0].cards == THIS
    return sends_this or isinstance(last, p.May) or any(sentence is other for other in scope.paragraphs)


def triggered_script(scope: Scope, phrase: Phrase, test: p.Condition | None) -> p.Effects:
    """The sentences after a trigger, where an opening "if" governs the plain sentences that follow."""
    first, *rest = phrase.read(scope)
    effects: p.Effects = conditional(test, first) if test else first
    governs = len(effects) == 1 and isinstance(effects[0], p.If)
    for sentence in rest:
        effects = attach(scope, effects, sentence, governs)
    return effects


def attach(scope: Scope, effects: p.Effects, sentence: p.Effects, governs: bool = False) -> p.Effects:
    before, last = effects[:-1], effects[-1]
    condition = sentence[0].condition if isinstance(sentence[0], p.If) else None
    asks_outcome = condition in (DONE, NOT_DONE)
    if condition == OTHERWISE and isinstance(last, p.If) and isinstance(sentence[0], p.If):
        require(not last.otherwise, '"otherwise" follows another')
        if isinstance(inner := last.then[-1], p.If):
            require(
                inner.condition != DONE or isinstance(inner.then[-1], p.If),
                '"otherwise" may answer either of two tests',
            )
            return (*before, replace(last, then=attach(scope, last.then, sentence)))
        asks = any(isinstance(part, p.May | p.Pay) for part in walk(last.then, (p.Ability,)))
        require(last.condition != DONE and not (governs and asks), '"otherwise" follows no "if"')
        return (*before, replace(last, otherwise=sentence[0].then))
    if not isinstance(last, p.If | p.May | p.Repeat | p.Delay):
        return effects + sentence
    if not isinstance(last, p.Repeat | p.Delay) and _clears_up(before, sentence):
        return effects + sentence
    depends = bool(read(sentence) & written((last,)))
    depends |= condition == p.Canceled() and any(
        isinstance(part, p.Damage) for part in walk(last, (p.Ability,))
    )
    depends |= (
        bool(condition)
        and p.Noted() in walk(condition)
        and any(isinstance(part, p.Note) for part in walk(last))
    )
    if _is_closed(scope, last):
        require(
            not (depends or asks_outcome), "a sentence looks into a quotation or a repetition that has ended"
        )
        return effects + sentence
    depends |= all(isinstance(effect, p.Shuffle) and disturbs(last, effect) for effect in sentence)

    if isinstance(last, p.If) and not last.otherwise:
        if condition:
            _require_one_subject(last, condition)
        asked_again = any(isinstance(part, p.May | p.Pay) for part in walk(last.then, (p.Ability,)))
        if last.condition == DONE and isinstance(sentence[0], p.If) and condition == NOT_DONE:
            unquoted = walk(last.then, (p.Ability, p.Modal))
            require(
                not any(isinstance(part, p.May | p.Pay) for part in unquoted),
                '"if you do not" may answer either of two choices',
            )
            return (*before, replace(last, otherwise=sentence[0].then))
        require(asked_again or condition != NOT_DONE, '"if you do not" may answer a test or an instruction')
        paid = any(isinstance(part, p.Pay) for part in walk((*before[-1:], last), (p.Ability,)))
        is_governed = governs and (condition is None or _is_setting(last.condition, condition))
        if asks_outcome or depends or paid or is_governed:
            return (*before, replace(last, then=attach(scope, last.then, sentence)))
        if (
            condition
            and last.condition != DONE
            and (not governs or exclude_each_other(last.condition, condition))
        ):
            return effects + sentence
    elif isinstance(last, p.May):
        end = last.effects[-1] if last.effects else None
        if asks_outcome and not isinstance(end, p.If | p.May | p.Repeat | p.Modal | p.Delay):
            return effects + sentence
        ends_with_cost = isinstance(end, p.If) and isinstance(end.then[-1], p.Pay)
        if ends_with_cost if asks_outcome else depends:
            return (*before, replace(last, effects=attach(scope, last.effects, sentence)))
    elif isinstance(last, p.Repeat) and depends and not asks_outcome:
        return (*before, replace(last, effects=attach(scope, last.effects, sentence)))
    elif isinstance(last, p.Repeat) and condition and read(condition) & written(before):
        # It looks again at cards from before the "for each".
        return effects + sentence
    raise Unreadable("a sentence may or may not depend on the one before")


def _is_closed(scope: Scope, effect: p.Effect) -> bool:
    """Whether quotation marks, or "2 times", show where the effect ends."""
    if isinstance(effect, p.Repeat):
        return isinstance(effect.times, p.Number) or effect.effects[-1] in scope.quotation_ends
    return effect in scope.quotation_ends


def _clears_up(before: p.Effects, sentence: p.Effects) -> bool:
    """A closing "Put the rest..." belongs to the look that turned the cards up, even if none was chosen."""
    looked_at = {p.Var(effect.into) for effect in before if isinstance(effect, p.Look)}
    first = sentence[0]
    return (
        isinstance(first, p.Move)
        and isinstance(first.cards, p.Where)
        and first.cards.cards in looked_at
        and any(isinstance(part, p.Among) for part in walk(first.cards.filter))
    )


def disturbs(effect: p.Effect | p.Effects, shuffle: p.Shuffle) -> bool:
    """Whether the effect gives cause for the shuffle: it looks into the pile, or puts cards there."""
    return any(
        (isinstance(part, p.Search | p.ToTop | p.ToBottom) and part.zone == shuffle.zone)
        or (isinstance(part, p.Look | p.ToDeck) and shuffle.zone == "deck")
        for part in walk(effect, (p.Ability,))
    )
