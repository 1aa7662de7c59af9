"""Reading from an ability's program which cards it needs, and in which zones."""

from typing import NamedTuple

from engine.props import ACTOR, BLANKS, MARKER, MOVERS, THINKER, TURNER, TWO_SOULS

from weiss_server.cards import program as p
from weiss_server.cards.program.terms import KIND_IN
from weiss_server.cards.program.tree import walk

SEATS = {"you": 0, "opponent": 1}
ANYTHING = p.IsAll(())
#: Where a card can be played from or waits, besides the zone that an ability looks in.
ON_THE_WAY = {"stage": ("stage", "stage", "hand"), "climax": ("climax", "hand"), "resolution": ("deck",)}
#: The props that set off a trigger, by its event.
CAUSES = {"brainstormed": THINKER, "turned": TURNER, "markers": MARKER}


class Need(NamedTuple):
    """See `Need` in engine/rules/examples/scenes/layout.rs."""

    seat: int
    zones: tuple
    counts: tuple
    cards: tuple
    percent: int


def needs_of(casting, title, card, index):
    """The card itself comes first. Its other abilities get a small share, as they may prepare the way."""
    ability = card.abilities[index]
    needs = [_presence(card, ability, 100), *_Reader(casting, title, card, ability).needs(80)]
    if any(isinstance(part, p.AddAbility) for part in walk(ability)):
        # The opponent may be "you" to a granted ability.
        needs += [need._replace(seat=1 - need.seat, percent=need.percent // 3) for need in needs[1:]]
    for other in card.abilities[:index] + card.abilities[index + 1 :]:
        needs += _Reader(casting, title, card, other).needs(15)
    return list(dict.fromkeys(needs))


def _presence(card, ability, percent):
    """Has the card where its ability works, or on its way there."""
    parts = list(walk(ability))
    zones = ability.zones or {"character": ("stage", "stage"), "climax": ("climax",), "event": ()}[card.kind]
    zones += tuple(part.zone for part in parts if isinstance(part, p.InZone))
    arrivals = [part for part in parts if isinstance(part, p.Trigger) and part.event == "placed"]
    starts = (part.from_zone or "waiting_room" for part in arrivals if part.subject == p.IsThis())
    return Need(0, (*zones, *starts, "hand"), (1,), (card.id,), percent)


class _Reader:
    def __init__(self, casting, title, card, ability):
        self._casting, self._title, self._card = casting, title, card
        self._parts = list(walk(ability))
        self._groups = set(filter(None, map(_group_of, self._parts)))
        numbers = [part.value for part in self._parts if isinstance(part, p.Number)]
        numbers += [part.count for part in self._parts if isinstance(part, p.Cost) and hasattr(part, "count")]
        self._counts = (1, 1, 2, *sorted({n + more for n in numbers if 1 < n < 45 for more in (0, 1)}))

    def needs(self, percent, follow=True):
        for part in self._parts:
            match part:
                case p.Where() if part in self._groups:
                    pass
                case p.Where(cards, sort):
                    yield from self._among(self._piles(cards), sort, percent)
                case p.Count(cards) | p.Exists(cards) | p.Colors(cards) | p.Names(cards) | p.Total(_, cards):
                    if isinstance(cards, p.Pile | p.Markers):
                        yield from self._among(self._piles(cards), ANYTHING, percent // 2)
                case p.Choose(p.Pile() | p.Markers() as cards):
                    yield from self._among(self._piles(cards), ANYTHING, percent // 4)
                case p.TakeCost() | p.MoveCost() | p.RestCost() | p.RevealCost() | p.FaceDownCost():
                    # There are some to spare, since cards get played on the way.
                    cards, counts = _source(part), (part.count, part.count + 2, part.count + 4)
                    sort = cards.filter if isinstance(cards, p.Where) else ANYTHING
                    needs = self._among(self._piles(cards), sort, percent // 2)
                    yield from (need._replace(counts=counts) for need in needs)
                case p.HasTrait() | p.Named() if follow:
                    yield from self._for_helpers(self._casting.givers(self._title, part), "you", percent)
                case p.Icons(p.Subject(), "soul"):
                    yield self._need("you", "deck", [TWO_SOULS], percent)
                case p.Compare(p.Noted(), comparison, p.Number() as value):
                    yield from self._for_noted(comparison, value, percent)
                case p.Marked():
                    yield self._need("you", "markers", BLANKS, percent)
                case p.Trigger():
                    yield from self._for_trigger(part, percent, follow)

    def _need(self, who, zone, cards, percent):
        ids = tuple(card.id for card in cards)
        return Need(SEATS[who], ON_THE_WAY.get(zone, (zone,)), self._counts, ids, percent)

    def _among(self, piles, sort, percent):
        """Cards of the sort and, for "if all of them are", cards of the sort that it rules out."""
        parts = list(walk(sort, skip=(p.Among, p.Namesake, p.HasStat)))
        masters = {part.who for part in parts if isinstance(part, p.Master)}
        ruled_out = [part.filter for part in parts if isinstance(part, p.IsNot) and part.filter != p.IsThis()]
        # "A, B and C" can be a test of each card for any of them, with a count of the names.
        choices = [choice for part in parts if isinstance(part, p.IsAny) for choice in part.of]
        shares = [(sort, percent // (1 + 2 * bool(ruled_out)))]
        shares += [(other, percent) for other in ruled_out] + [(other, percent // 4) for other in choices]
        for who, zone in dict.fromkeys(pile for pile in piles if not masters or pile[0] in masters):
            for wanted, share in shares:
                wanted = p.IsAll((p.IsKind(KIND_IN[zone]), wanted)) if zone in KIND_IN else wanted
                if cards := self._casting.cast(self._title, wanted):
                    yield self._need(who, zone, cards, share)

    def _piles(self, cards, depth=0):
        """The players and zones that the cards may come from."""
        match cards:
            case p.Pile(who, zone) | p.Top(who, zone) | p.Bottom(who, zone):
                return [(who, zone)]
            case p.Where(inner):
                return self._piles(inner, depth)
            case p.Union(of):
                return [pile for inner in of for pile in self._piles(inner, depth)]
            case p.Markers():
                return [("you", "markers")]
            case p.Facing() | p.BattleOpponent():
                return [("opponent", "stage")]
            case p.InFront() | p.Behind():
                return [("you", "stage")]
            case p.Var(index):
                sources = (part for part in self._parts if getattr(part, "into", None) == index and depth < 3)
                return [pile for source in sources for pile in self._piles(_source(source), depth + 1)]
            case p.This():
                return []
        return [(who, "stage") for who in SEATS]

    def _for_noted(self, comparison, value, percent):
        """Cards to choose, where the number of the chosen one is noted and then tested."""
        totals = (part.value for part in self._parts if isinstance(part, p.Note))
        for total in (total for total in totals if isinstance(total, p.Total)):
            for choice in self._parts:
                if isinstance(choice, p.Choose) and p.Var(choice.into) == total.cards:
                    sort = choice.cards.filter if isinstance(choice.cards, p.Where) else ANYTHING
                    wanted = p.IsAll((sort, p.HasStat(total.stat, comparison, value)))
                    yield from self._among(self._piles(choice.cards), wanted, percent)

    def _for_trigger(self, trigger, percent, follow):
        players = [trigger.whose] if trigger.whose else list(SEATS)
        arrives, is_this = trigger.event == "placed", trigger.subject == p.IsThis()
        start = {"trigger_check": "deck", "played": "hand"}.get(trigger.event, "stage")
        start = (trigger.from_zone or "hand") if arrives else trigger.from_zone or start
        if prop := CAUSES.get("markers" if trigger.to_zone == "markers" else trigger.event):
            zone = "hand" if prop.kind == "event" else "stage"
            yield from (self._need(who, zone, [prop], percent) for who in players)
        if trigger.subject and not is_this:
            kinds = [p.IsKind(KIND_IN[trigger.to_zone])] if arrives and trigger.to_zone in KIND_IN else []
            yield from self._among(
                [(who, start) for who in players], p.IsAll((*kinds, trigger.subject)), percent
            )
        for sort in (trigger.host, None if arrives else trigger.other):
            if sort not in (None, p.IsThis(), ANYTHING):
                yield from self._among([(who, "stage") for who in SEATS], sort, percent)
        if (arrives and trigger.other) or (trigger.keyword and (arrives or not is_this)):
            # The trigger comes once for each zone that the card may arrive from, and the causes are the same.
            if follow and (not arrives or trigger.from_zone in (None, "waiting_room")):
                causes = self._casting.causes(self._title, self._card, trigger)
                yield from self._for_helpers(causes, trigger.whose or "you", percent)
            return
        route = (start if trigger.from_zone or not arrives else "stage", trigger.to_zone)
        route = ("waiting_room", "stage") if route == ("stage", "stage") else route
        for who in ["you"] if is_this else players:
            if route in MOVERS:
                yield self._need(who, "hand", [MOVERS[route]], percent // 2)
            elif trigger.event == "used" and not is_this:
                yield self._need(who, "stage", [ACTOR], percent)
            elif trigger.event == "played":
                yield from self._among([(who, "hand")], p.IsKind("event"), percent)

    def _for_helpers(self, helpers, who, percent):
        """Other cards, each with an ability that has to be used first, and what that one needs."""
        for card, ability in helpers:
            share = percent // min(len(helpers), 3)
            reader = _Reader(self._casting, self._title, card, ability)
            needs = [_presence(card, ability, share), *reader.needs(share, follow=False)]
            yield from (need._replace(seat=need.seat ^ SEATS[who]) for need in needs)


def _source(part):
    """The cards that an effect or a cost stores some of."""
    if hasattr(part, "cards"):
        return part.cards
    return p.Pile(getattr(part, "who", "you"), getattr(part, "zone", "deck"))


def _group_of(part):
    """The cards of a test that N sorts have N cards among them. Each sort is also tested for alone."""
    match part:
        case p.Compare(p.Count(p.Where(_, p.IsAny(sorts)) as cards), "at_least", p.Number(least)):
            has_parts = all(any(isinstance(test, p.NameHas) for test in walk(sort)) for sort in sorts)
            return (
                cards
                if has_parts and all(isinstance(s, p.IsAll) for s in sorts) and least == len(sorts)
                else None
            )
    return None
