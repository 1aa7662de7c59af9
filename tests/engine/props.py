"""Invented cards that make ordinary things happen in a scene. They have the ids of the built-in cards."""

import itertools

from weiss_server.cards import program as p
from weiss_server.cards.program.terms import COLORS, ICONS

#: Every prop, by id.
PROPS = {}
ANY_SLOT = p.ToStage(p.SlotsAmong((0, 1, 2, 3, 4)))
REST_THIS = (p.RestCost(p.This(), 1),)


def _prop(kind, color="yellow", level=0, cost=0, power=0, triggers=(), body=None, keywords=()):
    id, soul = len(PROPS) + 1, int(kind == "character")
    facts = (id, f"PROP/P01-{id:03}", f"Prop{id}", kind, color, level, cost, power, soul, triggers)
    PROPS[id] = p.CardProgram(*facts, abilities=(p.Ability(body, keywords=keywords),) if body else ())
    return PROPS[id]


def moving(zone, place):
    """Effects that move one of your characters from the zone."""
    cards = p.Where(p.Pile("you", zone), p.IsKind("character"))
    pick = p.Search("you", cards, p.Number(1), 0) if zone == "deck" else p.Choose(cards, p.Number(1), 0)
    return (pick, p.Move(p.Var(0), place))


#: Cards without text, which fill the positions.
BLANKS = [
    *(
        _prop("character", color, level, cost, power, ("soul",) * (level > 1))
        for color in COLORS
        for level, cost, power in [
            (0, 0, 500),
            (0, 0, 3000),
            (1, 0, 1000),
            (1, 1, 7000),
            (2, 1, 2000),
            (3, 2, 15_000),
        ]
    ),
    *(_prop("character", level=level, cost=level, power=500) for level in (3, 4, 5)),
    *(_prop("climax", color, triggers=(icon,)) for color, icon in zip(itertools.cycle(COLORS), ICONS)),
    *(_prop("event", color) for color in COLORS[:2]),
]
#: A character with an ACT.
ACTOR = _prop("character", power=1000, body=p.Act(REST_THIS, ()))
#: Events that move a character, by the zones that it goes from and to.
MOVERS = {
    (start, end): _prop("event", body=p.Event(moving(start, ANY_SLOT if end == "stage" else p.ToTop(end))))
    for zone in ("waiting_room", "deck", "clock", "level", "memory", "markers")
    for start, end in [(zone, "stage"), ("stage", zone)]
    if end != "markers"
}
TWO_SOULS = _prop("climax", triggers=("soul", "soul"))
#: The same, for moves that neither begin nor end on the stage.
MOVERS |= {
    route: _prop("event", body=p.Event(moving(route[0], p.ToTop(route[1]))))
    for route in [("clock", "waiting_room"), ("waiting_room", "hand")]
}
_HOST = p.Choose(p.Pile("you", "stage"), p.Number(1), 0)
#: An event that puts a marker underneath a character.
MARKER = _prop("event", body=p.Event((_HOST, p.Take("you", "deck", p.Number(1), p.ToMarker(p.Var(0))))))
_MILL = p.Take("you", "deck", p.Number(4), p.ToTop("waiting_room"))
THINKER = _prop("character", power=1000, body=p.Act(REST_THIS, (_MILL,)), keywords=("brainstorm",))
_TURNS = (p.SetState(p.Pile("you", "stage"), "rest"), p.SetState(p.Pile("you", "stage"), "stand"))
#: A character that rests and stands all of its master's in the climax phase.
TURNER = _prop("character", power=1000, body=p.Auto((p.Trigger("begins", phase="climax"),), _TURNS))
