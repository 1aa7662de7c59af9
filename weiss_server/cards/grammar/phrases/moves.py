"""Instructions that move cards."""

from msgspec.structs import replace

from ... import program as p
from ..build import ONE, THIS, union
from ..parser import Phrase, rule, same
from ..scope import Referent, Scope, Unreadable, require
from .destinations import Destination, Position, as_marker
from .nouns import Noun
from .places import PileEnd
from .pronouns import this
from .quantities import Amount


def take(scope: Scope, by: p.Who, source: PileEnd, zone: p.Zone, to: p.Place) -> p.Effects:
    count, up_to = source.amount
    into = scope.open_batch(source.who, zone, count)
    batch = scope.last_batch()
    batch.revealed = zone in ("waiting_room", "resolution", "clock")
    scope.results.append(Referent(batch.cards, batch.who, zone, batch.plural))
    return (p.Take(source.who, source.zone, count, to, into, source.bottom, up_to, by),)


@rule("effect", "flip over <pile_end>")
def flip(scope: Scope, pile_end: PileEnd) -> p.Effects:
    require(pile_end.zone == "deck", "only cards of a deck are flipped over")
    return take(scope, scope.agent, pile_end, "resolution", p.ToTop("resolution"))


@rule("effect", "<put:by> <pile_end> <destination>")
def put_from_pile(scope: Scope, by: p.Who, pile_end: PileEnd, destination: Destination) -> p.Effects:
    require(
        destination.zone not in ("stage", "climax", pile_end.zone), "cards of a pile cannot be taken there"
    )
    require("any order" not in destination.text, "cards taken from a pile keep their order")
    return take(scope, by, pile_end, destination.zone, destination.for_cards(pile_end.who))


@rule("effect", "put the top <number> cards of your deck or your opponent's deck into the waiting room")
def mill_either(number: p.Quantity) -> p.Effects:
    def mode(who: p.Who, deck: str) -> p.Mode:
        return p.Mode(deck, (p.Take(who, "deck", number, p.ToTop("waiting_room")),))

    return (p.Modal((mode("you", "Your deck"), mode("opponent", "Your opponent's deck"))),)


@rule("effect", "put the top <number> cards of all players's decks into the waiting room")
def mill_both(number: p.Quantity) -> p.Effects:
    yours, theirs = ((p.Take(who, "deck", number, p.ToTop("waiting_room")),) for who in p.PLAYERS)
    return (p.InTurn(yours, theirs),)


@rule("effect", "<draw:by> <amount> cards")
def draw(scope: Scope, by: p.Who, amount: Amount) -> p.Effects:
    return take(scope, by, PileEnd(by, "deck", False, amount), "hand", p.ToTop("hand"))


same("moved", "<object:it>")
rule("moved", "<this_in_zone>")(lambda scope, this_in_zone: this(scope, this_in_zone))


@rule("moved", "(<that_character:cards>|<that_card:cards>|<those:cards>) (from|in) <whose> <zone>")
def from_where_it_went(cards: Referent, whose: p.Who, zone: p.Zone) -> Referent:
    require((cards.who, cards.zone) == (whose, zone), "the character is not there")
    return cards


def _is_empty(slots: p.Slots, text: str) -> bool:
    """Whether the words name open positions, or one that a character has left."""
    return slots.open if isinstance(slots, p.SlotsAmong) else " was " in text


@rule("effect", "<put:by> <moved> <destination>")
def move(scope: Scope, by: p.Who, moved: Referent, destination: Destination) -> p.Effects:
    require(not isinstance(moved.cards, p.Top), "cards of a pile are taken one at a time")
    require(
        moved.plural or "separate" not in destination.text, '"separate" would reach beyond the one card moved'
    )
    if moved.zone == destination.zone == "stage":
        slots = destination.place.slots if isinstance(destination.place, p.ToStage) else None
        if not (slots and _is_empty(slots, destination.text)) or by != "you" or " as " in destination.text:
            raise Unreadable("the character is on the stage already")
        return reposition(scope, moved, Position(destination.who, slots))
    if isinstance(moved.cards, p.Union) and moved.who is None and destination.text.startswith("into their"):
        # Of both players' cards, "their" means each owner's.
        destination = destination._replace(who=None)
    place, into = destination.for_cards(moved.who, moved.cards), scope.variable()
    result = Referent(into, moved.who, destination.zone, moved.plural, moved.character)
    result.came_from = moved.zone
    result.was_on_stage |= moved.zone == "stage"
    scope.results.append(result)
    if moved.zone == "stage" and moved.plural and not moved.stored:
        scope.mention(replace(result, character=True))
    if moved.cards != THIS:
        moved.zone = destination.zone
    elif isinstance(place, p.ToMarker) and [chosen.cards for chosen in scope.chosen] == [place.under]:
        scope.stacked = place.under
    if destination.zone == "stage":
        moved.was_on_stage, moved.contested = moved.cards != THIS, False
    effect = p.Move(moved.cards, place, into.index, by)
    return (effect, p.Defend(into)) if destination.defends else (effect,)


@rule(
    "effect",
    "put this card and all [of the] markers [from] underneath this card <destination>",
    "put all markers [from] underneath this card and this card <destination>",
)
def move_with_markers(destination: Destination) -> p.Effects:
    """The markers go first, or they would be lost as their character leaves."""
    require(destination.zone == "markers", "the cards do not become markers")
    place = destination.for_cards("you", THIS)
    return p.Move(p.Markers(THIS), place), p.Move(THIS, place)


@rule("hosts", "(your|1 of your) <noun> [or <host>]")
def hosts(noun: Noun, host: Referent | None = None) -> p.Cards:
    require(noun.zone == "stage", "only a character on the stage has markers")
    return union(noun.owned_by("you").cards(), *([host.on_stage()] if host else []))


same("effect", "<marking:it>", "<repositioning:it>")


@rule("marking", "put <moved> [<face>] [in any order] underneath <hosts> as [a] marker")
def move_under_chosen(
    scope: Scope, moved: Referent, hosts: p.Cards, text: str, face: bool = False
) -> p.Effects:
    host = scope.variable()
    destination = as_marker(Referent(host, "you", "stage"), text, face)
    return p.Choose(hosts, ONE, host.index), *move(scope, "you", moved, destination)


@rule("effect", "(put|return) <single> <destination> or (<~marking:other>|<~repositioning:other>)")
def move_or_else(scope: Scope, single: Referent, destination: Destination, other: Phrase) -> p.Effects:
    second = p.Mode(other.text.capitalize(), other.read(scope))
    first = p.Mode(f"Put it {destination.text}", move(scope, "you", single, destination))
    single.zone = None
    return (p.Modal((first, second)),)


@rule("effect", "(put|return) <single> <destinations> [afterwards]")
def move_to_either(scope: Scope, single: Referent, destinations: tuple[Destination, ...]) -> p.Effects:
    modal = p.Modal(tuple(p.Mode(f"Put it {to.text}", move(scope, "you", single, to)) for to in destinations))
    single.zone = None
    if len({to.zone for to in destinations}) == 1:
        ways = [scope.results.pop() for _ in destinations]
        scope.results.append(replace(ways[0], cards=union(*(way.cards for way in ways))))
    return (modal,)


@rule("effect", "[your opponent] puts <single> <destinations>")
def opponent_moves_to_either(
    scope: Scope, single: Referent, destinations: tuple[Destination, ...]
) -> p.Effects:
    require(
        scope.they == single.who == single.viewer == "opponent", "the opponent has not looked at the card"
    )
    modes = tuple(p.Mode(f"Put it {to.text}", move(scope, "opponent", single, to)) for to in destinations)
    single.zone = None
    return (p.Modal(modes, "opponent"),)


@rule("effect", "return <single> to its original place")
def put_back(scope: Scope, single: Referent) -> p.Effects:
    require(single is scope.batch and single.revealed, "it is not a card that was revealed")
    return (p.Move(single.cards, p.ToTop("deck")),)


@rule("effect", "<put:_> <those> (on|at) [the] top of <whose> deck in the original order")
def leave_in_place(scope: Scope, _: p.Who, those: Referent, whose: p.Who) -> p.Effects:
    """Cards that are looked at never leave the deck (3.2.3.3), so there is nothing to do."""
    untouched = those is scope.batch and not scope.chosen_from_batch
    require(untouched and (those.who, those.zone) == (whose, "deck"), "the cards are not where they were")
    return ()


@rule("effect", "put <object> <face>")
def turn_over(object: Referent, face: bool) -> p.Effects:
    require(object.zone in ("level", "memory"), "only cards of the level zone and memory are turned over")
    return (p.Face(object.cards, face),)


@rule("effect", "<exchange:_> (them|those (characters|cards)) [as <state>]")
def exchange(scope: Scope, _: p.Who, state: p.State | None = None) -> p.Effects:
    if scope.stacked and len(scope.chosen) == 1:
        return (p.Exchange(scope.stacked, THIS, state),)
    require(len(scope.chosen) >= 2, "two cards were not chosen")
    first, second = scope.chosen[-2:]
    require(first.who == second.who and not first.plural and not second.plural, "they cannot change places")
    require(not state or {first.zone, second.zone} & {"stage", None}, "a card off the stage has no state")
    first.zone, second.zone = second.zone, first.zone
    return (p.Exchange(first.cards, second.cards, state),)


@rule("effect", "exchange <single> with this card <defending>")
def exchange_with_defender(single: Referent, defending: bool) -> p.Effects:
    require((single.who, single.zone) == ("you", "hand"), "the card is not in your hand")
    single.zone = "stage"
    return p.Exchange(single.cards, THIS), p.Defend(single.cards)


@rule("repositioning", "move <single> to <opening> as <state>", "<state> and move <single> to <opening>")
def reposition_in_state(scope: Scope, single: Referent, opening: Position, state: p.State) -> p.Effects:
    require(not scope.zones, "a card off the stage has no state")
    return p.SetState(single.on_stage(), state), *reposition(scope, single, opening)


@rule("effect", "move <single> to <position> [<defending>]")
def move_to_vacancy(
    scope: Scope, single: Referent, position: Position, text: str, defending: bool = False
) -> p.Effects:
    require(isinstance(position.slots, p.SlotOf) and _is_empty(position.slots, text), "no one has left it")
    defend = (p.If(p.Done(), (p.Defend(single.cards),)),) if defending else ()
    return reposition(scope, single, position) + defend


@rule("repositioning", "move <single> to <opening>")
def reposition(scope: Scope, single: Referent, opening: Position) -> p.Effects:
    require(single.who == opening.who, "a character would move to the other stage")
    if single.cards == THIS and scope.zones:
        return (p.Move(THIS, p.ToStage(opening.slots)),)
    return (p.Reposition(single.on_stage(), opening.slots),)


@rule("effect", "<shuffle:_> <whose> <zone> [afterwards]")
def shuffle(_: p.Who, whose: p.Who, zone: p.Zone) -> p.Effects:
    require(zone in ("deck", "stock"), "only a deck or a stock is shuffled")
    return (p.Shuffle(whose, zone),)


@rule("effect", "<put:by> <moved> <destination> and <shuffle:again> it")
def move_and_shuffle(
    scope: Scope, by: p.Who, moved: Referent, destination: Destination, again: p.Who
) -> p.Effects:
    require(by == again and destination.who and destination.place == p.ToDeck(), '"it" is not a deck')
    return *move(scope, by, moved, destination), p.Shuffle(destination.who or by)
