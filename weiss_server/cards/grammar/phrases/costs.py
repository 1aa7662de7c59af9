"""What stands in square brackets. No pronoun refers to a cost's cards, but text can name them."""

from ... import program as p
from ...program.tree import walk
from ..build import ONE, THIS, where
from ..parser import rule, same, series, words
from ..scope import Referent, Scope, Unreadable, require
from .destinations import Destination
from .nouns import Location, Noun, Pick
from .places import PileEnd
from .quantities import Amount
from .sorts import Sort

Costs = tuple[p.Cost, ...]
Payment = tuple[p.Cards, int]

series("cost_parts", "cost_part", "[&|,|[,] and|.]")
rule("cost", "{ <cost_parts> }")(lambda cost_parts: sum(cost_parts, ()))
words("cost_part", {"shuffle your deck [afterwards]": (p.ShuffleCost(),)})


def fixed(amount: Amount) -> int:
    if amount.up_to or not isinstance(amount.number, p.Number) or not 0 < amount.number.value <= 50:
        raise Unreadable("a cost's count is not a number from 1 to 50")
    return amount.number.value


def paid_to(destination: Destination) -> p.Place:
    require(destination.zone != "stage", "a cost puts a card on the stage")
    return destination.for_cards("you")


def _into(scope: Scope, zone: p.Zone, count: int, source: p.Cards | None = None) -> int:
    cards = scope.variable()
    scope.paid.append(Referent(cards, "you", zone, plural=count > 1))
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
def rest(payments: tuple[Payment, ...]) -> Costs:
    return tuple(p.RestCost(*payment) for payment in payments)


@rule("cost_part", "reveal <payment> [to your opponent]")
def reveal(payment: Payment) -> Costs:
    return (p.RevealCost(*payment),)


@rule("cost_part", "put <payments> [from face up to] face down")
def turn_face_down(payments: tuple[Payment, ...]) -> Costs:
    return tuple(p.FaceDownCost(*payment) for payment in payments)
