"""Rules of the game that a CONT bends: the hand limit, the cost of a play, counters and who may attack."""

from ... import program as p
from ..build import THIS, this_is, where
from ..parser import rule, same
from ..scope import Scope, require
from .changes import Clauses, flags
from .costs import move, picked
from .destinations import Destination
from .nouns import Pick


@rule("claim", "you get + 1 to the limit on the number of cards in your hand")
def larger_hand(scope: Scope) -> Clauses:
    require(not scope.zones, "only a character on the stage can raise the hand limit")
    return (p.Clause(THIS, flags("raises_hand_limit")),)


@rule("claim", "<name> (events|event cards) get @counter while in your hand")
def counter_icon(name: p.Filter) -> Clauses:
    return (p.Clause(where(p.Pile("you", "hand"), p.IsKind("event"), name), flags("has_counter_icon")),)


same("standing", "this card is @stand <in_the_back:it>", "this @stand card is <in_the_back:it>")
rule("in_the_back", "(in|on) your back stage")(lambda: this_is(p.InSlot(p.BACK_STAGE)))
rule("standing", "this card is @stand")(lambda: this_is(p.InState("stand")))


@rule(
    "statement",
    "if <standing>, you may choose this card as the character that performs a attack. "
    "if you do, this card direct attacks",
)
def attacks_from_the_back(standing: p.Condition) -> Clauses:
    """The flag works only for a character that stands on the back stage."""
    return (p.Clause(THIS, flags("attacks_from_back_stage"), standing),)


@rule(
    "cont",
    "when (this card is played|you play this card) from your hand, you may choose <pick>, and put it "
    "<destination>. if you do, you may play this card (with|for) 0 cost [.]",
)
def other_cost(scope: Scope, pick: Pick, destination: Destination) -> p.Body:
    require(pick.noun.zone == "stage", "the card that is played could pay for itself")
    scope.works_in("hand")
    return p.OtherCost(move(scope, (picked(pick),), destination))
