"""Phrases that name definite cards, and what pronouns refer to.

A `single` is one card and a `group` any number. Each is mentioned as it is read, for later pronouns.
"""

from .. import program as p
from .build import OTHER, THIS, any_filter, union, where
from .nouns import Noun
from .parser import rule, same, series, words
from .scope import Referent, Scope, require

same("single", "<that_character:it>")
same("group", "<those:it>")
same("object", "<single:it>", "<group:it>")


def this(scope: Scope, cards: p.Cards = THIS) -> Referent:
    return scope.mention(Referent(cards, "you", None))


rule("single", "this card")(lambda scope: this(scope))


@rule("single", "(this card's|its) battle opponent", "(that|the) battle opponent")
def battle_opponent(scope: Scope, text: str) -> Referent:
    if text.lower().startswith("its"):
        require(it(scope).cards == THIS, "it is not this card's battle opponent")
    elif not text.lower().startswith("this"):
        return scope.recall(lambda referent: referent.cards == p.BattleOpponent())
    return scope.mention(Referent(p.BattleOpponent(), "opponent", "stage", character=True))


@rule("single", "the character facing this card")
def facing(scope: Scope) -> Referent:
    return scope.mention(Referent(p.Facing(THIS), "opponent", "stage", character=True))


@rule("single", "it")
def it(scope: Scope) -> Referent:
    referent = scope.recall(lambda _: True)
    require(not referent.plural, '"it" follows several cards')
    return referent


@rule("single", "that card")
def that_card(scope: Scope) -> Referent:
    referent = scope.recall(lambda referent: referent.cards != THIS)
    require(not referent.plural, '"that card" follows several cards')
    return referent


@rule("that_character", "that character")
def that_character(scope: Scope) -> Referent:
    referent = scope.recall(lambda referent: referent.character)
    require(not referent.plural, '"that character" follows several')
    require(not referent.contested, '"that character" could be either of two')
    return referent


@rule("single", "the revealed card")
def revealed_card(scope: Scope) -> Referent:
    batch = scope.last_batch()
    require(scope.batches == 1 and not batch.plural, "no one card was revealed")
    return scope.mention(batch)


@rule("single", "the (card|character) you chose")
def card_chosen(scope: Scope) -> Referent:
    require(len(scope.chosen) == 1 and not scope.chosen[0].plural, "no one card was chosen")
    return scope.mention(scope.chosen[0])


@rule("those", "them", "they", "those cards")
def them(scope: Scope) -> Referent:
    referent = scope.recall(lambda referent: referent.cards != THIS)
    require(referent.plural, '"them" follows one card')
    return referent


@rule("those", "those characters")
def those_characters(scope: Scope) -> Referent:
    referent = scope.recall(lambda referent: referent.character)
    require(referent.plural, '"those characters" follows one')
    return referent


def selection(scope: Scope, cards: p.Cards, who: p.Who | None, zone: p.Zone | None) -> Referent:
    return scope.mention(Referent(cards, who, zone, plural=True, stored=False))


@rule("group", "the rest")
def the_rest(scope: Scope) -> Referent:
    batch = scope.last_batch()
    require(scope.chosen_from_batch, "nothing was chosen to leave a rest")
    cards = where(batch.cards, p.IsNot(p.Among(union(*scope.chosen_from_batch))))
    return selection(scope, cards, batch.who, batch.zone)


@rule("group", "all [of] [the] <owned> [except <single>]")
def all_of(scope: Scope, owned: Noun, single: Referent | None = None) -> Referent:
    noun = owned.narrowed(p.IsNot(p.Among(single.cards))) if single else owned
    return selection(scope, noun.cards(), noun.location.who, noun.zone)


series("names", "name", "(, | [,] and)")
words("others", {"other": OTHER})


@rule("group", "all of <whose> [<others>] [cards named] <name> (, | [,] and) <names>")
def all_named(
    scope: Scope, whose: p.Who, name: p.Filter, names: tuple[p.Filter, ...], others: p.Filter | None = None
) -> Referent:
    cards = where(p.Pile(whose, "stage"), any_filter(name, *names), *([others] if others else []))
    return selection(scope, cards, whose, "stage")


@rule("group", "<whose> <noun>")
def in_the_middle(scope: Scope, whose: p.Who, noun: Noun) -> Referent:
    """With no "all", the words must leave room for one character alone."""
    require(noun.location.filters == (p.InSlot(p.MIDDLE),), "it does not say which character")
    return selection(scope, noun.owned_by(whose).cards(), whose, "stage")
