"""Phrases that name definite cards, and what pronouns refer to.

A `single` is one card and a `group` any number. Each is mentioned as it is read, for later pronouns.
"""

from ... import program as p
from ...program.tree import walk
from ..build import ANY_CARD, OTHER, THIS, any_filter, union, where, without
from ..parser import Phrase, rule, same, series, words
from ..scope import FalseStart, Referent, Scope, require
from .nouns import Location, Noun
from .players import acting
from .sorts import Sort

same("single", "<that_character:it>")
same("group", "<those:it>")
same("object", "<single:it>", "<group:it>")


def this(scope: Scope, cards: p.Cards = THIS) -> Referent:
    return scope.mention(Referent(cards, "you", None))


rule("single", "this (card|character)")(lambda scope: this(scope))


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


@rule("single", "the attacking character")
def attacker(scope: Scope) -> Referent:
    return scope.mention(Referent(p.Attacker(), None, "stage", character=True))


@rule("single", "<whose> (character in battle|battle character)")
def in_battle(scope: Scope, whose: p.Who) -> Referent:
    cards = where(p.InBattle(), p.Master(whose))
    return scope.mention(Referent(cards, whose, "stage", character=True, stored=False))


@rule("single", "that character's battle opponent")
def their_battle_opponent(scope: Scope) -> Referent:
    in_battle = [(trigger.event, trigger.other) for trigger in scope.triggers] == [("reversed", ANY_CARD)]
    that = that_character(scope)
    require(in_battle and (that.cards, that.who) == (p.Subject(), "you"), "that character is in no battle")
    return scope.mention(Referent(p.Other(), "opponent", "stage", character=True))


@rule("single", "the climax placed")
def climax_placed(scope: Scope) -> Referent:
    return scope.recall(lambda referent: (referent.cards, referent.zone) == (p.Subject(), "climax"))


@rule("single", "that attacking character")
def that_attacker(scope: Scope) -> Referent:
    that = that_character(scope)
    attacks = {trigger.event for trigger in scope.triggers} == {"attacks"}
    require(attacks and that.cards == p.Subject(), "that character is not attacking")
    return that


@rule("single", "it")
def it(scope: Scope) -> Referent:
    referent = scope.recall(lambda _: True)
    require(not referent.plural, '"it" follows several cards')
    return referent


@rule("those", "it")
def it_of_several(scope: Scope) -> Referent:
    """The text is loose with number. That does no harm where nothing else could be meant."""
    require(
        all(r.plural or r.cards == THIS or r.cards == p.Subject() for r in scope.mentioned),
        '"it" may mean one card',
        FalseStart,
    )
    require(scope.mentioned, "a pronoun refers to nothing")
    require(scope.mentioned[-1].plural, '"it" follows one card')
    return them(scope)


same("single", "<that_card:it>")


@rule("that_card", "that card")
def that_card(scope: Scope) -> Referent:
    referent = scope.recall(lambda referent: referent.cards != THIS)
    require(not referent.plural, '"that card" follows several cards')
    return referent


@rule("that_character", "that character")
def that_character(scope: Scope) -> Referent:
    """Of this card and one other, it is the other."""

    def is_pair_with_this(cards: p.Cards) -> bool:
        return isinstance(cards, p.Union) and len(cards.of) == 2 and THIS in cards.of

    referent = scope.recall(lambda referent: referent.character and not is_pair_with_this(referent.cards))
    require(not referent.plural, '"that character" follows several')
    require(not referent.contested, '"that character" could be either of two')
    return referent


@rule("that_name", "(that|the card named) <name:test>", "that <traits:test> character")
def that_name(scope: Scope, test: p.Filter) -> Referent:
    referent = scope.recall(lambda referent: test in walk(referent.test))
    require(not referent.plural, "the name follows several cards")
    return referent


same("single", "<that_name:it>")


@rule("single", "the (card|character) <location>")
def the_one_moved(scope: Scope, location: Location) -> Referent:
    found = [result for result in scope.results + scope.paid if result.cards == location.within]
    require(found and not found[0].plural, "no one card was put there")
    return scope.mention(found[0])


@rule("single", "the (card|character) [you] (put into|returned to) <whose> <zone>")
def the_one_put(scope: Scope, whose: p.Who, zone: p.Zone) -> Referent:
    require(not any(part.zone == zone for part in scope.paid), "the cost also puts cards there")
    return the_one_moved(scope, Location(within=scope.result_in(whose, zone).cards))


@rule("single", "the top card of <whose> clock")
def top_of_clock(scope: Scope, whose: p.Who) -> Referent:
    return scope.mention(Referent(p.Top(whose, "clock", p.Number(1)), whose, "clock", stored=False))


@rule("single", "the revealed (card|character)")
def revealed_card(scope: Scope) -> Referent:
    shown = [chosen for chosen in scope.chosen if chosen.revealed]
    if not scope.batches and [(chosen.zone, chosen.plural) for chosen in shown] == [("hand", False)]:
        return shown[0]
    batch = scope.last_batch()
    require(len(scope.batches) == 1 and not batch.plural, "no one card was revealed")
    return scope.mention(batch)


@rule("single", "<whose> (card [revealed by this effect]|revealed card)")
def revealed_by_one(scope: Scope, whose: p.Who) -> Referent:
    """After all players have revealed a card."""
    shown = {batch.who: batch for batch in scope.batches if batch.revealed and not batch.plural}
    require(len(shown) == len(scope.batches) == 2, "the players have not revealed a card each")
    return scope.mention(shown[whose])


same("single", "<the_chosen:it>")


@rule(
    "the_chosen",
    "the (card|character) (you chose|chosen) [by this [card's] effect]",
    "the chosen (card|character)",
)
def card_chosen(scope: Scope) -> Referent:
    require(len(scope.chosen) == 1 and not scope.chosen[0].plural, "no one card was chosen")
    return scope.mention(scope.chosen[0])


@rule("those", "them", "they", "those cards")
def them(scope: Scope) -> Referent:
    if scope.defining:
        return scope.recall(lambda referent: referent.plural)
    referent = scope.recall(lambda referent: referent.cards != THIS)
    require(referent.plural or not any(r.plural for r in scope.mentioned), '"them" follows one card')
    return referent


@rule("those", "([all of] those|both) characters")
def those_characters(scope: Scope) -> Referent:
    referent = scope.recall(lambda referent: referent.character)
    require(referent.plural or referent.repeated, '"those characters" follows one')
    return referent


def selection(scope: Scope, cards: p.Cards, who: p.Who | None, zone: p.Zone | None) -> Referent:
    return scope.mention(Referent(cards, who, zone, plural=True, stored=False))


@rule("group", "the rest [of the cards]", "the remaining cards")
def the_rest(scope: Scope) -> Referent:
    batch = scope.last_batch()
    require(scope.chosen_from_batch, "nothing was chosen to leave a rest")
    cards = without(batch.cards, *scope.chosen_from_batch)
    return selection(scope, cards, batch.who, batch.zone)


@rule("group", "all [of] [the] <owned> [except <object>]")
def all_of(scope: Scope, owned: Noun, object: Referent | None = None) -> Referent:
    noun = owned.narrowed(p.IsNot(p.Among(object.cards))) if object else owned
    if object and noun.location == Location() and not noun.character:
        noun = noun._replace(location=Location(object.who, object.zone))
    return selection(scope, noun.on_either_stage(), noun.location.who, noun.zone)


@rule("group", "all cards [<location:first>] except <object> <location>")
def all_but(scope: Scope, object: Referent, location: Location, first: Location | None = None) -> Referent:
    require(first in (None, location), "the cards are in two places")
    return all_of(scope, Noun(p.IsAll(()), False, location), object)


@rule("group", "all [of] [the] <sorts> <both_areas>")
def all_in_both(scope: Scope, sorts: Sort, both_areas: Location) -> Referent:
    return selection(scope, Noun(sorts.test, sorts.character, both_areas).cards(), both_areas.who, None)


@rule("group", "all players's <~noun>")
def of_all_players(scope: Scope, noun: Phrase) -> Referent:
    require(noun.has_word("their"), "it does not say where each player's cards are")
    halves = []
    for who in ("you", "opponent"):
        with acting(scope, "you", "you", who):
            halves.append(noun.read(scope).owned_by(who))
    require(halves[0].zone == "stage", "the cards are not characters")
    return selection(scope, union(*(half.cards() for half in halves)), None, "stage")


@rule("group", "all players's characters [except <single>]")
def all_characters(scope: Scope, single: Referent | None = None) -> Referent:
    return all_of(scope, Noun(p.IsKind("character"), True), single)


@rule("group", "all of your opponent's or your <plain_noun>")
def all_of_both(scope: Scope, plain_noun: Noun) -> Referent:
    require(plain_noun.location == Location(), "the cards are in two places")
    return all_of(scope, plain_noun)


@rule("group", "all of <whose> stock")
def whole_stock(scope: Scope, whose: p.Who) -> Referent:
    return selection(scope, p.Pile(whose, "stock"), whose, "stock")


@rule("group", "the cards <location>")
def the_ones_moved(scope: Scope, location: Location) -> Referent:
    require(isinstance(location.within, p.Var | p.Union), "it does not say which cards")
    return selection(scope, location.cards(), location.who, location.zone)


@rule(
    "group",
    "this card and the character facing (it|this card)",
    "the character facing this card and this card",
)
def this_and_facing(scope: Scope) -> Referent:
    return selection(scope, union(THIS, p.Facing(THIS)), None, "stage")


@rule("group", "this card and this card's battle opponent")
def this_and_its_opponent(scope: Scope) -> Referent:
    return selection(scope, union(THIS, p.BattleOpponent()), None, "stage")


@rule("group", "<that_character> and this card [both]", "this card and <that_character> [both]")
def that_and_this(scope: Scope, that_character: Referent) -> Referent:
    who: p.Who | None = "you" if that_character.who == "you" else None
    return selection(scope, union(that_character.on_stage(), THIS), who, "stage")


@rule("group", "<that_character> and the character facing that character")
def that_and_facing(scope: Scope, that_character: Referent) -> Referent:
    cards = that_character.on_stage()
    return selection(scope, union(cards, p.Facing(cards)), None, "stage")


@rule("group", "the character facing this card and all of <whose> <noun>")
def facing_and_all(scope: Scope, whose: p.Who, noun: Noun) -> Referent:
    require(noun.zone == "stage", "the cards are in two places")
    return selection(scope, union(p.Facing(THIS), noun.owned_by(whose).cards()), None, "stage")


series("names", "name", "(, | [,] and)")
words("others", {"other": OTHER})


@rule("group", "all of <whose> [<others>] [cards named] <name> (, | [,] and) <names>")
def all_named(
    scope: Scope, whose: p.Who, name: p.Filter, names: tuple[p.Filter, ...], others: p.Filter | None = None
) -> Referent:
    cards = where(p.Pile(whose, "stage"), any_filter(name, *names), *([others] if others else []))
    return selection(scope, cards, whose, "stage")


@rule("group", "all of <whose> [<others>] <name> and <traits> characters")
def all_named_and_of_trait(
    scope: Scope, whose: p.Who, name: p.Filter, traits: p.Filter, others: p.Filter | None = None
) -> Referent:
    return all_named(scope, whose, name, (traits,), others)


@rule("group", "(<whose>|the) <noun>")
def in_named_positions(scope: Scope, noun: Noun, whose: p.Who | None = None) -> Referent:
    """With no "all", the words must name each position that they mean, and not a whole row."""
    slots = [test.slots for test in noun.location.filters if isinstance(test, p.InSlot)]
    require(
        len(slots) == 1 and slots[0] not in (p.CENTER_STAGE, p.BACK_STAGE), "it does not say which character"
    )
    noun = noun.owned_by(whose)
    return selection(scope, noun.cards(), noun.location.who, "stage")
