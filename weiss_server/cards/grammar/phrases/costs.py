"""What stands in square brackets. No pronoun refers to a cost's cards, but text can name them."""

from ... import program as p
from ...program.tree import walk
from ..build import ONE, OTHER, THIS, union, where
from ..parser import rule, same, series, words
from ..scope import Referent, Scope, Unreadable, require
from .destinations import Destination
from .nouns import Location, Noun, Pick
from .places import Area, PileEnd
from .pronouns import selection
from .quantities import Amount, few
from .sorts import Sort

Costs = tuple[p.Cost, ...]
CostChoices = tuple[tuple[str, Costs], ...]
Payment = tuple[p.Cards, int]

series("cost_parts", "cost_part", "[&|,|[,] and|.]")
rule("cost", "{ <cost_parts> }")(lambda cost_parts: sum(cost_parts, ()))
rule("named_cost", "<cost_part>")(lambda cost_part, text: (text, cost_part))
rule("cost_choice", "{ <named_cost:first> or <named_cost:second> }")(lambda first, second: (first, second))
words("cost_part", {"draw (a|1) card": (p.TakeCost("deck", 1, p.ToTop("hand")),)})
words("cost_part", {"shuffle your deck [afterwards]": (p.ShuffleCost(),)})


def fixed(amount: Amount) -> int:
    if amount.up_to or not isinstance(amount.number, p.Number):
        raise Unreadable("a cost's count is not a fixed number")
    return few(amount.number.value)


def paid_to(destination: Destination) -> p.Place:
    require(destination.zone != "stage", "a cost puts a card on the stage")
    return destination.for_cards("you")


def _into(scope: Scope, zone: p.Zone, count: int | None, source: p.Cards | None = None) -> int:
    cards = scope.variable()
    scope.paid.append(Referent(cards, "you", zone, plural=count != 1))
    scope.paid[-1].came_from = "markers" if isinstance(source, p.Markers) else None
    scope.paid[-1].was_on_stage = p.Pile("you", "stage") in walk(source)
    return cards.index


@rule("cost_part", "<stock>")
def pay_stock(scope: Scope, stock: int) -> Costs:
    count = fixed(Amount(p.Number(stock)))
    return (p.TakeCost("stock", count, p.ToTop("waiting_room"), _into(scope, "waiting_room", count)),)


@rule("cost_part", "put <pile_end> <destination>")
def from_pile(scope: Scope, pile_end: PileEnd, destination: Destination) -> Costs:
    require(pile_end.who == "you", "a cost's cards are not yours")
    count = fixed(pile_end.amount)
    if pile_end.bottom:
        require(pile_end.zone == "stock" and count == 1, "a cost takes from the bottom of no other pile")
        return move(scope, ((pile_end.cards(), count),), destination)
    return (p.TakeCost(pile_end.zone, count, paid_to(destination), _into(scope, destination.zone, count)),)


@rule("payment", "<pick>")
def picked(pick: Pick) -> Payment:
    """Only your own cards can pay."""
    require(pick.noun.location.who != "opponent", "a cost's cards are not yours")
    require(pick.noun.zone not in ("deck", "stock"), "a cost picks among hidden cards")
    return pick.noun.owned_by("you").cards(), fixed(pick.amount)


@rule("this_payment", "this [<adjective>] (card|character)")
def this_card(adjective: p.Filter | None = None) -> Payment:
    return (where(THIS, adjective) if adjective else THIS), 1


same("payment", "<this_payment:it>")
rule("payment", "<this_in_zone>")(lambda this_in_zone: (this_in_zone, 1))
rule("payments", "<payment>")(lambda payment: (payment,))


@rule("payments", "<this_payment:first> and <payment:second>", "<payment:first> and <this_payment:second>")
def with_this(first: Payment, second: Payment) -> tuple[Payment, ...]:
    return first, second


@rule("payments", "<pick:first> and <picks:others>")
def several(first: Pick, others: tuple[Pick, ...]) -> tuple[Payment, ...]:
    """A place that is given only at the end covers them all."""
    last = others[-1].noun.location
    require(last.zone, "it does not say where the cards are")
    picks = [
        pick if pick.noun.location.zone else pick._replace(noun=pick.noun._replace(location=last))
        for pick in (first, *others)
    ]
    return tuple(map(picked, picks))


@rule("payment", "1 <sort:first> or 1 <sort:second> <location>")
def either(first: Sort, second: Sort, location: Location) -> Payment:
    return picked(Pick(Amount(ONE), Noun(p.IsAny((first.test, second.test)), False, location)))


@rule("cost_part", "(put|return) <payments> <destination>")
def move(scope: Scope, payments: tuple[Payment, ...], destination: Destination) -> Costs:
    to, zone = paid_to(destination), destination.zone
    return tuple(p.MoveCost(cards, count, to, _into(scope, zone, count, cards)) for cards, count in payments)


@rule("cost_part", "choose <payment> and put it <destination>")
def choose_and_move(scope: Scope, payment: Payment, destination: Destination) -> Costs:
    return move(scope, (payment,), destination)


@rule("cost_part", "reveal <payment> [to your opponent] (&|[,] and) put (it|them) <destination>")
def reveal_and_move(scope: Scope, payment: Payment, destination: Destination) -> Costs:
    return (
        p.MoveCost(*payment, paid_to(destination), _into(scope, destination.zone, payment[1]), reveal=True),
    )


@rule("cost_part", "@rest <payments> [from @stand]")
def rest(scope: Scope, payments: tuple[Payment, ...]) -> Costs:
    rested = [scope.variable() for _ in payments]
    scope.rested_for_cost += rested
    return tuple(p.RestCost(*payment, into.index) for payment, into in zip(payments, rested, strict=True))


@rule("cost_part", "in <area>, @rest <pick> and this card")
def rest_in(scope: Scope, area: Area, pick: Pick) -> Costs:
    require((area.who, area.zone) == ("you", "stage"), "only a character of yours can be rested")
    other = picked(pick._replace(noun=pick.noun.located(area)))
    return rest(scope, (other, (where(THIS, *area.filters()), 1)))


@rule("group", "all characters facing the characters put to @rest by this ability's cost")
def facing_the_rested(scope: Scope) -> Referent:
    require(scope.rested_for_cost, "the cost rests nothing")
    return selection(scope, p.Facing(union(*scope.rested_for_cost)), "opponent", "stage")


@rule("cost_part", "reveal <payment> [to your opponent]")
def reveal(payment: Payment) -> Costs:
    return (p.RevealCost(*payment),)


@rule("cost_part", "put <payments> [from face up to] face down")
def turn_face_down(payments: tuple[Payment, ...]) -> Costs:
    return tuple(p.FaceDownCost(*payment) for payment in payments)


@rule("everything", "all [of] [the] <owned>")
def all_of(owned: Noun) -> p.Cards:
    require(owned.location.who != "opponent", "a cost's cards are not yours")
    require(owned.zone not in ("deck", "stock"), "a cost picks among hidden cards")
    return owned.owned_by("you").cards()


@rule("everything", "all cards <both_areas>")
def all_in_both(both_areas: Location) -> p.Cards:
    require(both_areas.who == "you", "a cost's cards are not yours")
    return both_areas.cards()


@rule("everything", "all cards in your stock except the bottom [<digits>] cards")
def nearly_all_stock(digits: int = 1) -> p.Cards:
    return p.Top("you", "stock", p.Sum((p.Count(p.Pile("you", "stock")), p.Number(-digits))))


@rule("cost_part", "put <everything> <destination>")
def move_all(scope: Scope, everything: p.Cards, destination: Destination) -> Costs:
    return (
        p.MoveAllCost(everything, paid_to(destination), _into(scope, destination.zone, None, everything)),
    )


@rule("cost_part", "reveal any number of <noun>")
def reveal_any(scope: Scope, noun: Noun) -> Costs:
    require((noun.location.who, noun.zone) == ("you", "hand"), "the cards to reveal are not in your hand")
    shown = scope.variable()
    scope.shown_for_cost.append(shown)
    return (p.RevealAnyCost(noun.cards(), shown.index),)


@rule("tally", "the number of cards [you] revealed")
def number_revealed(scope: Scope) -> p.Quantity:
    others = any(referent.revealed for referent in scope.mentioned)
    require(len(scope.shown_for_cost) == 1 and not others, "it is not clear which cards were revealed")
    return p.Count(scope.shown_for_cost[0])


@rule(
    "tally",
    "the number of markers put (into|at the bottom of) (your|the) <zone> "
    "(by this ability's cost|for the cost of this ability)",
)
def markers_paid(scope: Scope, zone: p.Zone) -> p.Quantity:
    paid = [part.cards for part in scope.paid if (part.came_from, part.zone) == ("markers", zone)]
    require(paid, "the cost puts no markers there")
    return p.Count(union(*paid))


rule("bearer", "(a|your) <noun>")(lambda noun: noun)
rule("bearer", "<name>")(lambda name: Noun(name, True))


@rule(
    "cost_part",
    "put this card [<face>] underneath <bearer> as a marker",
    "put this card underneath <bearer> <face> as a marker",
)
def become_a_marker(scope: Scope, bearer: Noun, face: bool = False) -> Costs:
    """Only a character on the stage has markers."""
    require(bearer.location.zone in (None, "stage"), "only a character on the stage has markers")
    hosts, host = bearer._replace(character=True).owned_by("you").narrowed(OTHER).cards(), scope.variable()
    return p.PickCost(hosts, host.index), p.MoveCost(THIS, 1, p.ToMarker(host, face))


@rule("cost_part", "exchange <pick> and this card")
def exchange(pick: Pick) -> Costs:
    cards, count = picked(pick)
    require(count == 1 and pick.noun.zone == "stage", "a cost exchanges this card with no one character")
    return (p.ExchangeCost(cards),)
