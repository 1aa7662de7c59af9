"""Text of our own wording, and the programs that it must become."""

import msgspec
import pytest

from weiss_server.cards import program as p

THIS, V0, V1 = p.This(), p.Var(0), p.Var(1)
ONE, TWO = p.Number(1), p.Number(2)
STAGE, WAITING_ROOM = p.Pile("you", "stage"), p.Pile("you", "waiting_room")
TO_HAND, TO_WAITING_ROOM = p.ToTop("hand"), p.ToTop("waiting_room")
PAY_ONE = p.TakeCost("stock", 1, TO_WAITING_ROOM)
DRAW = p.Take("you", "deck", ONE, TO_HAND)
OWL = p.HasTrait("Owl")
OTHER = p.IsNot(p.IsThis())
SELF = p.IsThis()


def power(amount):
    return (p.AddPower(p.Number(amount)),)


@pytest.fixture
def ability(compiled):
    def only_ability(text, **fields):
        (found,) = compiled(text, **fields).abilities
        return found

    return only_ability


EFFECTS = {
    "Draw a card.": (DRAW,),
    "Your opponent draws two cards.": (p.Take("opponent", "deck", TWO, TO_HAND, by="opponent"),),
    "Put up to 2 cards from the bottom of your opponent's stock into their waiting room.": (
        p.Take("opponent", "stock", TWO, TO_WAITING_ROOM, bottom=True, up_to=True),
    ),
    "You may choose 1 《Owl》 card in your waiting room, and return it to your hand.": (
        p.May((p.Choose(p.Where(WAITING_ROOM, OWL), ONE, 0), p.Move(V0, TO_HAND))),
    ),
    "Search your deck for up to 2 《Owl》 cards, and put them into your hand. Shuffle your deck.": (
        p.Search("you", p.Where(p.Pile("you", "deck"), OWL), TWO, 0),
        p.Move(V0, TO_HAND),
        p.Shuffle("you"),
    ),
    "Look at 2 cards from the top of your deck, choose 1 card from among them, put it into your hand, and "
    "put the rest into your waiting room.": (
        p.Look("you", TWO, 0),
        p.Choose(V0, ONE, 1),
        p.Move(V1, TO_HAND),
        p.Move(p.Where(V0, p.IsNot(p.Among(V1))), TO_WAITING_ROOM),
    ),
    "Choose 1 of your characters, that character gets -1000 power until end of turn, and that character "
    "gets +2000 power until the end of your next turn.": (
        p.Choose(STAGE, ONE, 0),
        p.Modify(V0, power(-1000), "end_of_turn"),
        p.Modify(V0, power(2000), "end_of_your_next_turn"),
    ),
    "Choose 1 of your characters, draw 1 card, and 【STAND】 that character.": (
        p.Choose(STAGE, ONE, 0),
        DRAW,
        p.SetState(V0, "stand"),
    ),
    "Flip over 2 cards from the top of your deck, and put them into your waiting room. For each 《Owl》 card "
    "revealed among those cards, draw 1 card.": (
        p.Take("you", "deck", TWO, p.ToTop("resolution"), 0),
        p.Move(V0, TO_WAITING_ROOM),
        p.Repeat(p.Count(p.Where(V0, OWL)), (DRAW,)),
    ),
    "Reveal the top card of your deck, and deal X damage to your opponent. X is equal to that card's level "
    "+1. (Climax are regarded as level 0. Damage may be canceled)": (
        p.Look("you", ONE, 0, reveal=True),
        p.Damage("opponent", p.Sum((p.Total("level", V0), ONE))),
    ),
    "You may draw 1 card. If you do, deal 1 damage to your opponent. If you do not, shuffle your deck.": (
        p.May((DRAW,)),
        p.If(p.Done(), (p.Damage("opponent", ONE),), (p.Shuffle("you"),)),
    ),
    "Draw 1 card, choose 1 of your characters, and at the end of the turn, return it to your hand.": (
        DRAW,
        p.Choose(STAGE, ONE, 0),
        p.Delay(p.Trigger("begins", phase="end"), (p.Move(V0, TO_HAND),), V0, this_turn=True),
    ),
    "Choose 1 card in your clock and 1 card in your waiting room, and exchange them.": (
        p.Choose(p.Pile("you", "clock"), ONE, 0),
        p.Choose(WAITING_ROOM, ONE, 1),
        p.Exchange(V0, V1),
    ),
    'Choose 1 of the following effects, and perform it. "Draw 1 card." "Perform the 【POOL】 effect."': (
        p.Modal(
            (p.Mode("Draw 1 card.", (DRAW,)), p.Mode("Perform the 【POOL】 effect.", (p.Perform("pool"),)))
        ),
    ),
}


@pytest.mark.parametrize("text", EFFECTS)
def test_effect(ability, text):
    assert ability(text, type="Event").body == p.Event(EFFECTS[text])


TRIGGERS = {
    "When this card is placed on the stage from your hand": p.Trigger(
        "placed", subject=SELF, from_zone="hand", to_zone="stage"
    ),
    "When this card becomes 【REVERSE】 in battle": p.Trigger("reversed", subject=SELF, other=p.IsAll(())),
    "When this card's battle opponent becomes 【REVERSE】": p.Trigger("reversed", other=SELF),
    "When this card is frontal attacked": p.Trigger("attacks", other=SELF, attack="frontal"),
    'When your other "Ada" side attacks': p.Trigger(
        "attacks", "you", p.IsAll((p.Named("Ada"), OTHER)), attack="side"
    ),
    "When a climax is placed on your opponent's climax area": p.Trigger(
        "placed", "opponent", p.IsKind("climax"), to_zone="climax"
    ),
    "When damage dealt by this card is not canceled": p.Trigger("damage", subject=SELF, canceled=False),
    'When you use this card\'s "Backup"': p.Trigger("used", subject=SELF, keyword="backup"),
    "At the beginning of the encore step": p.Trigger("begins", phase="encore"),
    "At the end of your turn": p.Trigger("begins", "you", phase="end"),
}


@pytest.mark.parametrize("text", TRIGGERS)
def test_trigger(ability, text):
    assert ability(f"【AUTO】 {text}, draw 1 card.").body == p.Auto((TRIGGERS[text],), (DRAW,))


CONDITIONS = {
    "If you have two or more other 《Owl》 characters": p.Compare(
        p.Count(p.Where(STAGE, p.IsAll((OWL, OTHER)))), "at_least", TWO
    ),
    'If you do not have a character with "Ada(エイダ)" in its card name': p.Not(
        p.Exists(p.Where(STAGE, p.NameHas("Ada")))
    ),
    'If ""Night" Ada (Encore)" is in your memory': p.Exists(
        p.Where(p.Pile("you", "memory"), p.Named('"Night" Ada (Encore)'))
    ),
    "If the level of this card's battle opponent is 1 or lower": p.Exists(
        p.Where(p.BattleOpponent(), p.HasStat("level", "at_most", ONE))
    ),
    "During your opponent's turn, if there is a marker underneath this card": p.All(
        (p.Turn("opponent"), p.Exists(p.Markers(THIS)))
    ),
}


@pytest.mark.parametrize("text", CONDITIONS)
def test_condition(ability, text):
    body = ability(f"【CONT】 {text}, this card gets +500 power.").body
    assert body == p.Cont((p.Clause(THIS, power(500), CONDITIONS[text]),))


def test_a_cost_is_paid_within_the_if_and_covers_later_sentences(ability):
    body = ability(
        "【AUTO】 [(1) 【REST】 this card] This ability activates up to 1 time per turn. During your turn, "
        "when you level up, if you have a card in your memory, you may pay the cost. If you do, draw 1 "
        "card. Deal 1 damage to your opponent."
    ).body
    paid = p.Pay((PAY_ONE, p.RestCost(THIS, 1))), p.If(p.Done(), (DRAW, p.Damage("opponent", ONE)))
    effects = (p.If(p.Exists(p.Pile("you", "memory")), paid),)
    assert body == p.Auto((p.Trigger("level_up", "you"),), effects, p.Turn("you"), 1)


def test_that_character_is_the_battle_opponent(ability):
    body = ability(
        "【AUTO】 When this card becomes 【REVERSE】, put this card's battle opponent at the bottom of your "
        "opponent's deck."
    ).body
    assert body.effects == (p.Move(p.BattleOpponent(), p.ToBottom("deck")),)


def test_one_arrival_fires_one_trigger(ability):
    triggers = ability(
        '【AUTO】 When this card is placed on the stage from your hand or by a "Change" effect, draw 1 card.'
    ).body.triggers
    assert [trigger.keyword for trigger in triggers if trigger.from_zone in ("hand", None)] == [None]
    assert [trigger.keyword for trigger in triggers if trigger.from_zone == "waiting_room"] == ["change"]


def test_assist_works_from_the_back_stage_and_reads_each_target(ability):
    assist = ability(
        "【CONT】 Assist All of your characters in front of this card get +X soul. X is equal to that "
        "character's cost ×2."
    )
    change = p.AddSoul(p.Product((TWO, p.Total("cost", p.Target()))))
    assert assist.keywords == ("assist",)
    assert assist.body.clauses == (
        p.Clause(p.InFront(THIS), (change,), p.Exists(p.Where(THIS, p.InSlot((3, 4))))),
    )


def test_backup(ability):
    backup = ability(
        "【ACT】 【COUNTER】 Backup 700, Level 2 [Put this card from your hand into your waiting room]"
    )
    assert backup.zones == ("hand",)
    assert backup.body == p.Act(
        (p.MoveCost(p.Where(THIS, p.InZone("hand")), 1, TO_WAITING_ROOM),),
        (p.Modify(p.Where(p.Defender(), p.Master("you")), power(700), "end_of_turn"),),
        counter=True,
        condition=p.Compare(p.Count(p.Pile("you", "level")), "at_least", TWO),
    )


def test_shift_takes_the_colour_of_its_card(ability):
    shift = ability("【AUTO】 【CLOCK】 Shift, Level 1", color="GREEN")
    choose, exchange = shift.body.effects[0].then[0].effects
    assert shift.zones == ("clock",)
    assert choose.cards == p.Where(p.Pile("you", "hand"), p.IsColor("green"))
    assert exchange == p.Exchange(THIS, V0)


@pytest.mark.parametrize(
    ("text", "zones"),
    [
        ("【CONT】 This card gets -1 level while in your hand.", ("hand",)),
        ("【CONT】 Alarm All of your characters get +1 soul.", ("clock",)),
        ("【AUTO】 When you level up, if this card is in your memory, draw 1 card.", ("memory",)),
        ("【AUTO】 When you level up, if this card is in your back stage, draw 1 card.", ()),
    ],
)
def test_zones(ability, text, zones):
    assert ability(text).zones == zones


def test_a_granted_ability_keeps_its_words_and_variables(ability):
    inner = "【AUTO】 When this card attacks, choose 1 of your characters, and 【STAND】 it."
    outer = ability(
        "【ACT】 [(1)] Choose 1 of your characters, and that character gets the following ability until end "
        f'of turn. "{inner}"'
    )
    granted = outer.body.effects[1].changes[0].ability
    assert granted.text == inner
    assert granted.body.effects == (p.Choose(STAGE, ONE, 0), p.SetState(V0, "stand"))


def test_a_counter_event_with_a_condition_of_play(compiled):
    card = compiled(
        "【COUNTER】 If you do not have an 《Owl》 character, this card cannot be played from your hand.",
        "Draw 1 card.",
        type="Event",
    )
    ban, event = card.abilities
    assert card.counter
    assert ban.zones == ("hand",)
    assert ban.body.clauses[0].changes == (p.AddFlag("cannot_be_played"),)
    assert event.body == p.Event((DRAW,))


def test_layout_and_tags_do_not_change_the_meaning(compiled):
    tidy = compiled("【AUTO】 Encore [(2)]", "【ACT】 [【REST】 this card] Draw 1 card.")
    messy = compiled("-", "[AUTO]Encore ［（2）］ ACT@ [[REST] this card]", "Draw one card")
    assert [a.body for a in messy.abilities] == [a.body for a in tidy.abilities]


def test_json_is_what_the_engine_reads(ability):
    body = ability("【CONT】 If your level is 2 or higher, this card cannot side attack.").body
    level = {"type": "count", "cards": {"type": "zone", "who": "you", "zone": "level"}}
    two = {"type": "number", "value": 2}
    assert msgspec.json.decode(msgspec.json.encode(body)) == {
        "type": "cont",
        "clauses": [
            {
                "targets": {"type": "this"},
                "changes": [{"type": "flag", "flag": "cannot_side_attack"}],
                "condition": {"type": "compare", "left": level, "is": "at_least", "right": two},
            }
        ],
    }
