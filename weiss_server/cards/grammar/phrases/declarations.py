"""What a player declares or says aloud, and the words that ask about it later."""

from weiss_client._shared.limits import LIMITS

from ... import program as p
from ..build import CHARACTER, ONE, every, where, without
from ..parser import Phrase, rule, series, words
from ..scope import Scope, require
from .choices import mention_together, remember
from .nouns import Location, Noun, Pick
from .quantities import Amount
from .sorts import Sort

_DECLARABLE: tuple[p.Zone, ...] = ("deck", "waiting_room")


series("numbers", "digits", "or")


@rule("effect", "<declare:by> [the number] <numbers>", "<choose:by> the number <numbers>")
def declare_number(scope: Scope, by: p.Who, numbers: tuple[int, ...]) -> p.Effects:
    require(
        not scope.declared and len(set(numbers)) == len(numbers) > 1, "there is no one declaration to make"
    )
    scope.declared = numbers
    return (
        p.Modal(tuple(p.Mode(f"Declare {number}", (p.Note(p.Number(number)),)) for number in numbers), by),
    )


@rule("effect", "declare [either] your deck or your waiting room")
def declare_zone(scope: Scope) -> p.Effects:
    require(not scope.declared, "there is no one declaration to make")
    scope.declared = _DECLARABLE
    names = enumerate(("Declare your deck", "Declare your waiting room"))
    return (p.Modal(tuple(p.Mode(text, (p.Note(p.Number(index)),)) for index, text in names)),)


@rule("condition", "you declared your <zone>")
def declared_zone(scope: Scope, zone: p.Zone) -> p.Condition:
    require(zone in scope.declared, "that zone could not be declared")
    return p.Compare(p.Noted(), "equal", p.Number(scope.declared.index(zone)))


@rule("effect", "search (your declared zone|the zone you declared) for <pick>")
def search_declared(scope: Scope, pick: Pick) -> p.Effects:
    require(pick.amount.up_to and pick.noun.location == Location(), 'a search is for "up to" some cards')
    deck, waiting_room = (pick.noun._replace(location=Location("you", zone)).cards() for zone in _DECLARABLE)
    count, into = pick.amount.number, remember(scope, pick, "you", None).index
    return (
        p.If(
            declared_zone(scope, "deck"),
            (p.Search("you", deck, count, into),),
            (p.Choose(waiting_room, count, into, True),),
        ),
    )


series("calls", "quoted", "or")


@rule("effect", "your opponent declares <calls>")
def declare_word(scope: Scope, calls: tuple[str, ...]) -> p.Effects:
    require(not scope.declared and len(set(calls)) == len(calls) > 1, "there is no one declaration to make")
    scope.declared = calls
    modes = (p.Mode(f"Declare {call}", (p.Note(p.Number(index)),)) for index, call in enumerate(calls))
    return (p.Modal(tuple(modes), "opponent"),)


@rule("declared_word", "your opponent declared <quoted:call>")
def declared_word(scope: Scope, call: str) -> p.Condition:
    require(call in scope.declared, "that could not be declared")
    return p.Compare(p.Noted(), "equal", p.Number(scope.declared.index(call)))


rule("guess", "<condition> and <declared_word>")(
    lambda condition, declared_word: every(condition, declared_word)
)
rule("test", "<guess:first> [, or <guess:second>]")(
    lambda first, second=None: p.AnyOf((first, second)) if second else first
)


@rule("effect", "declare any number, and deal <~number> damage to <victim>")
def damage_of_any_size(scope: Scope, number: Phrase, victim: p.Who) -> p.Effects:
    """No damage can turn over more cards than a deck has, so a greater number would make no difference."""
    declaration = declare_number(scope, "you", tuple(range(LIMITS.deck_size + 1)))
    require(number.read(scope) == p.Noted(), "the damage is not the number declared")
    return *declaration, p.Damage(victim, p.Noted())


@rule("effect", "declare any number equal to or less than <tally>")
def declare_up_to(scope: Scope, tally: p.Quantity) -> p.Effects:
    """The number is built up from 0, with one choice for each step that it could take."""
    require(not scope.declared, "there is no one declaration to make")
    scope.declared = (0,)
    more = p.Mode("Add 1 to the number", (p.Note(p.Sum((p.Noted(), ONE))),))
    steps = p.Repeat(tally, (p.Modal((more, p.Mode("Add nothing", ()))),))
    scope.quotation_ends.append(steps.effects[-1])
    return p.Note(p.Number(0)), steps


@rule("combination", "“ a <sort:first> and a <sort:second> ”")
def combination(first: Sort, second: Sort, text: str) -> tuple[str, Sort, Sort]:
    return text[1:-1], first, second


series("combinations", "combination", "")


@rule(
    "effect",
    "declare 1 of the following combinations <combinations>. "
    "search your deck for 1 of each character in the combination you declared",
)
def search_for_combination(scope: Scope, combinations: tuple[tuple[str, Sort, Sort], ...]) -> p.Effects:
    """A search of a deck need not find anything."""
    pick, deck = Pick(Amount(ONE), Noun(CHARACTER, True)), p.Pile("you", "deck")
    one, other = (remember(scope, pick, "you", "deck") for _ in range(2))
    mention_together(scope, 2)

    def mode(text: str, first: Sort, second: Sort) -> p.Mode:
        rest = without(where(deck, second.test), one)
        searches = (
            p.Search("you", where(deck, first.test), ONE, one.index),
            p.Search("you", rest, ONE, other.index),
        )
        return p.Mode(text, searches)

    return (p.Modal(tuple(mode(*combination) for combination in combinations)),)


words("speech", {"declare the name of this card": None})
rule("speech", "(say|declare) <quoted:_>")(lambda _: None)
rule("speech", "state <whose> own name")(lambda whose: whose)


@rule("effect", "<player> may <speech>")
def may_speak(player: p.Who, speech: p.Who | None) -> p.Effects:
    """The words change nothing, but later text can ask whether they were said."""
    require(speech in (None, player), "the name is another player's")
    return (p.May((), player),)
