"""Single instructions: choose, search, look, move, and the like."""

from .. import program as p
from .build import ONE, THIS, union
from .nouns import Location, Pick, other
from .parser import Phrase, rule, same, series, words
from .places import Destination, Opening, PileEnd
from .pronouns import this
from .quantities import Amount
from .scope import Referent, Scope, require

# A verb means who does it: only "your opponent" takes the third person.
for verb in ("choose", "draw", "shuffle", "exchange"):
    words(verb, {f"[you] {verb}": "you", f"[your opponent] {verb}s": "opponent"})
words("put", {"(put|return)": "you", "[your opponent] (puts|returns)": "opponent"})


def choice(scope: Scope, by: p.Who, pick: Pick) -> p.Choose:
    noun, into = pick.noun, scope.variable()
    who, cards = noun.location.who, noun.cards()
    if scope.batch and noun.location.within == scope.batch.cards:
        require(by == "you", "the opponent may not have seen the cards")
        if scope.chosen_from_batch:
            cards = p.Where(cards, p.IsNot(p.Among(union(*scope.chosen_from_batch))))
        scope.chosen_from_batch.append(into)
    else:
        hidden = noun.zone in ("deck", "stock") or (noun.zone == "hand" and who != by)
        require(not hidden, "a choice is made among hidden cards")
    plural = pick.amount.number != ONE
    scope.chosen.append(scope.mention(Referent(into, who, noun.zone, plural, noun.character)))
    return p.Choose(cards, pick.amount.number, into.index, pick.amount.up_to, by)


@rule("effect", "<choose:by> <pick>")
def choose(scope: Scope, by: p.Who, pick: Pick) -> p.Effects:
    return (choice(scope, by, pick),)


def mention_pair(scope: Scope) -> None:
    first, second = scope.chosen[-2:]
    who = first.who if first.who == second.who else None
    zone = first.zone if first.zone == second.zone else None
    characters = all(referent.character or referent.cards == THIS for referent in (first, second))
    scope.mention(Referent(union(first.cards, second.cards), who, zone, plural=True, character=characters))


@rule("effect", "<choose:by> <pick:first> and <pick:second>")
def choose_two(scope: Scope, by: p.Who, first: Pick, second: Pick) -> p.Effects:
    require(first.noun.zone != second.noun.zone, "one card might be chosen twice")
    effects = choice(scope, by, first), choice(scope, by, second)
    mention_pair(scope)
    return effects


@rule("effect", "choose this card and <pick>", "choose <pick> and this card")
def choose_with_this(scope: Scope, pick: Pick) -> p.Effects:
    scope.chosen.append(this(scope))
    effect = choice(scope, "you", pick._replace(noun=other(pick.noun)))
    mention_pair(scope)
    return (effect,)


@rule("effect", "search your deck for <pick>")
def search(scope: Scope, pick: Pick) -> p.Effects:
    require(pick.amount.up_to and pick.noun.location == Location(), 'a search is for "up to" some cards')
    noun, into = pick.noun._replace(location=Location("you", "deck")), scope.variable()
    referent = Referent(into, "you", "deck", pick.amount.number != ONE, noun.character)
    scope.chosen.append(scope.mention(referent))
    return (p.Search("you", noun.cards(), pick.amount.number, into.index),)


words("look", {"look at": False, "reveal": True})


@rule("effect", "<look:reveal> <pile_end>")
def look(scope: Scope, reveal: bool, pile_end: PileEnd) -> p.Effects:
    require(pile_end.zone == "deck" and not pile_end.bottom, "only the top of a deck can be looked at")
    if reveal and "brainstorm" in scope.keywords and scope.batch is None:
        # Early cards print Brainstorm's "flip over" as "reveal"; KW-7 gives the procedure for both.
        return flip(scope, pile_end)
    count, up_to = pile_end.amount
    return (p.Look(pile_end.who, count, scope.open_batch(pile_end.who, "deck", count), up_to, reveal),)


@rule("effect", "reveal <object> [to your opponent]")
def reveal(object: Referent) -> p.Effects:
    return (p.Reveal(object.cards),)


@rule("effect", "reveal <pick> [to your opponent]")
def reveal_from_hand(scope: Scope, pick: Pick) -> p.Effects:
    require(pick.noun.zone == "hand", "the cards to reveal are not in hand")
    effect = choice(scope, "you", pick)
    return effect, p.Reveal(p.Var(effect.into))


def take(scope: Scope, by: p.Who, source: PileEnd, zone: p.Zone, to: p.Place) -> p.Effects:
    count, up_to = source.amount
    into = scope.open_batch(source.who, zone, count)
    return (p.Take(source.who, source.zone, count, to, into, source.bottom, up_to, by),)


@rule("effect", "flip over <pile_end>")
def flip(scope: Scope, pile_end: PileEnd) -> p.Effects:
    require(pile_end.zone == "deck", "only cards of a deck are flipped over")
    return take(scope, "you", pile_end, "resolution", p.ToTop("resolution"))


@rule("effect", "<put:by> <pile_end> <destination>")
def put_from_pile(scope: Scope, by: p.Who, pile_end: PileEnd, destination: Destination) -> p.Effects:
    require(destination.zone not in ("stage", pile_end.zone), "cards of a pile cannot be taken there")
    require("any order" not in destination.text, "cards taken from a pile keep their order")
    return take(scope, by, pile_end, destination.zone, destination.for_cards(pile_end.who))


@rule("effect", "<draw:by> <amount> cards")
def draw(scope: Scope, by: p.Who, amount: Amount) -> p.Effects:
    return take(scope, by, PileEnd(by, "deck", False, amount), "hand", p.ToTop("hand"))


same("moved", "<object:it>")
rule("moved", "<this_in_zone>")(lambda scope, this_in_zone: this(scope, this_in_zone))


@rule("moved", "<that_character> from <whose> <zone>")
def from_where_it_went(that_character: Referent, whose: p.Who, zone: p.Zone) -> Referent:
    require((that_character.who, that_character.zone) == (whose, zone), "the character is not there")
    return that_character


@rule("effect", "<put:by> <moved> <destination>")
def move(by: p.Who, moved: Referent, destination: Destination) -> p.Effects:
    place = destination.for_cards(moved.who, moved.cards)
    if moved.cards != THIS:
        moved.zone = destination.zone
    return (p.Move(moved.cards, place, by=by),)


@rule("effect", "put <single> <destinations>")
def move_to_either(single: Referent, destinations: tuple[Destination, ...]) -> p.Effects:
    modes = (p.Mode(f"Put it {to.text}", move("you", single, to)) for to in destinations)
    modal = p.Modal(tuple(modes))
    single.zone = None
    return (modal,)


@rule("effect", "<exchange:_> them")
def exchange(scope: Scope, _: p.Who) -> p.Effects:
    require(len(scope.chosen) >= 2, "two cards were not chosen")
    first, second = scope.chosen[-2:]
    require(first.who == second.who and not first.plural and not second.plural, "they cannot change places")
    first.zone, second.zone = second.zone, first.zone
    return (p.Exchange(first.cards, second.cards),)


@rule("effect", "move <single> to <opening>")
def reposition(single: Referent, opening: Opening) -> p.Effects:
    require(single.who == opening.who, "a character would move to the other stage")
    return (p.Reposition(single.on_stage(), opening.slots),)


@rule("effect", "<shuffle:_> <whose> deck [afterwards]")
def shuffle(_: p.Who, whose: p.Who) -> p.Effects:
    return (p.Shuffle(whose),)


@rule("effect", "<state> <object>")
def set_state(state: p.State, object: Referent) -> p.Effects:
    return (p.SetState(object.on_stage(), state),)


@rule("effect", "deal <number> damage to <player:victim> [<digits> times]")
def damage(number: p.Quantity, victim: p.Who, digits: int | None = None) -> p.Effects:
    effects = (p.Damage(victim, number),)
    if digits is None:
        return effects
    require(isinstance(number, p.Number), "X might change between the times")
    return (p.Repeat(p.Number(digits), effects),)


@rule("effect", "perform the <icon> effect")
def perform(icon: p.Icon) -> p.Effects:
    require(icon not in ("soul", "shot", "treasure"), "that icon's effect needs a trigger check")
    return (p.Perform(icon),)


@rule("effect", "you may pay the cost")
def pay(scope: Scope) -> p.Effects:
    require(scope.cost, "there is no cost to pay")
    cost, scope.cost = scope.cost, ()
    return (p.Pay(cost),)


@rule("effect", "perform the following action “ <script> ” [<number> times]")
def perform_action(script: p.Effects, number: p.Quantity = ONE) -> p.Effects:
    require(isinstance(number, p.Number), "X might refer to the action itself")
    return script if number == ONE else (p.Repeat(number, script),)


@rule("mode", "“ <~script> ”")
def mode(scope: Scope, script: Phrase, text: str) -> p.Mode:
    mentioned = len(scope.mentioned)
    effects = script.read(scope)
    del scope.mentioned[mentioned:]
    return p.Mode(text[1:-1], effects)


series("modes", "mode", "")


@rule("effect", "choose 1 of the following [<digits>] effects <modes> [,] and perform it")
def modal(modes: tuple[p.Mode, ...], digits: int | None = None) -> p.Effects:
    require(len(modes) > 1 and digits in (None, len(modes)), "the count of effects is wrong")
    return (p.Modal(modes),)
