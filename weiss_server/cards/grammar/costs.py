"""What stands in square brackets. No pronoun refers to a cost's cards."""

from .. import program as p
from .build import THIS
from .nouns import Pick
from .parser import rule, same, series
from .places import Destination, PileEnd
from .quantities import Amount
from .scope import Unreadable, require

series("cost_parts", "cost_part", "[&|,]")
same("cost", "{ <cost_parts:it> }")


def fixed(amount: Amount) -> int:
    if amount.up_to or not isinstance(amount.number, p.Number) or not 0 < amount.number.value <= 50:
        raise Unreadable("a cost's count is not a number from 1 to 50")
    return amount.number.value


def paid_to(destination: Destination) -> p.Place:
    require(destination.zone != "stage", "a cost puts a card on the stage")
    return destination.for_cards("you")


@rule("cost_part", "<stock>")
def pay_stock(stock: int) -> p.Cost:
    return p.TakeCost("stock", fixed(Amount(p.Number(stock))), p.ToTop("waiting_room"))


@rule("cost_part", "put <pile_end> <destination>")
def from_pile(pile_end: PileEnd, destination: Destination) -> p.Cost:
    require(pile_end.who == "you" and not pile_end.bottom, "a cost takes only from the top of your pile")
    return p.TakeCost(pile_end.zone, fixed(pile_end.amount), paid_to(destination))


@rule("payment", "<pick>")
def picked(pick: Pick) -> tuple[p.Cards, int]:
    require(pick.noun.location.who == "you", "a cost's cards are not yours")
    require(pick.noun.zone not in ("deck", "stock"), "a cost picks among hidden cards")
    return pick.noun.cards(), fixed(pick.amount)


@rule("payment", "this [<state>] card")
def this_card(state: p.State | None = None) -> tuple[p.Cards, int]:
    return (p.Where(THIS, p.InState(state)) if state else THIS), 1


rule("payment", "<this_in_zone>")(lambda this_in_zone: (this_in_zone, 1))


@rule("cost_part", "(put|return) <payment> <destination>")
def move(payment: tuple[p.Cards, int], destination: Destination) -> p.Cost:
    return p.MoveCost(*payment, paid_to(destination))


@rule("cost_part", "@rest <payment>")
def rest(payment: tuple[p.Cards, int]) -> p.Cost:
    return p.RestCost(*payment)


@rule("cost_part", "reveal <payment> [to your opponent]")
def reveal(payment: tuple[p.Cards, int]) -> p.Cost:
    return p.RevealCost(*payment)
