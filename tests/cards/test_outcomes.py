"""Phrases that are built from several parts of a program, by what they do in a game."""

import pytest
from rules.conftest import game, invented_library  # noqa: F401
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, event, facing, lying, side


@pytest.fixture
def start(game):  # noqa: F811
    return game


@pytest.fixture
def cast(start):
    def play(card, hand=(), **position):
        t = start("main", hand=[card, *hand], **position)
        t.play(card)
        return t

    return play


NEWCOMER = character(
    "Keen Newcomer",
    '【AUTO】 During the turn that this card is placed on the stage from your hand or by a "Change" effect, '
    "when this card attacks, draw 2 cards.",
)
FETCH = "Choose 1 character in your waiting room, and put it on the middle position of your center stage."
CHANGER = character("Keen Changer", f"【ACT】 Change [【REST】 this card] {FETCH}")
FETCHER = character("Keen Fetcher", f"【ACT】 [【REST】 this card] {FETCH}")


@pytest.mark.parametrize(("way", "drawn"), [(None, 2), (CHANGER, 2), (FETCHER, 0)])
def test_an_ability_for_the_turn_of_arrival_asks_how_the_card_came(start, way, drawn):
    if way:
        t = start("main", stage={3: way}, waiting_room=[NEWCOMER])
        t.use(3)
    else:
        t = start("main", hand=[NEWCOMER])
        t.play(NEWCOMER, 1)
    t.skip_to("attack")
    t.attack(1)
    assert len(t.you.hand) == drawn


def test_an_ability_for_the_turn_of_arrival_ends_with_the_turn(start):
    t = start("main", hand=[NEWCOMER])
    t.play(NEWCOMER, 1)
    t.skip_to("attack", turn=5)
    held = len(t.you.hand)
    t.attack(1)
    assert len(t.you.hand) == held


SHRINKER = character("Shrinker", "【CONT】 This card gets -1 level while in your hand.", level=2)
RECALL = event(
    "Proud Recall",
    "Choose 1 character in your waiting room, and return it to your hand. If that card is level 2 or higher, "
    "deal 1 damage to your opponent.",
)


@pytest.mark.parametrize(("card", "damage"), [(SHRINKER, [1]), (LEVEL_1, [])])
def test_a_level_is_read_before_the_card_reaches_the_hand(cast, card, damage):
    t = cast(RECALL, waiting_room=[card])
    assert t.opponent.damage == damage


LATE_FEE = character(
    "Late Fee",
    "【AUTO】 [(1)] When this card is placed on the stage from your hand, at the beginning of your climax "
    "phase, you may pay the cost. If you do, deal 1 damage to your opponent.",
)


@pytest.mark.parametrize("pays", [True, False])
def test_if_you_do_is_delayed_with_its_cost(start, pays):
    t = start("main", hand=[LATE_FEE], stock=1)
    t.play(LATE_FEE, 0)
    assert t.asks == "main"
    t.decline()
    t.pay() if pays else t.decline()
    assert (len(t.you.stock), t.opponent.damage) == ((0, [1]) if pays else (1, []))


TWO_LINES = event(
    "Two Lines", "If your level is 1 or higher, draw 1 card.", "Deal 1 damage to your opponent."
)


def test_a_new_line_of_an_event_is_outside_the_if(cast):
    t = cast(TWO_LINES)
    assert (t.you.hand, t.opponent.damage) == ([], [1])


DRILL = event(
    "Pair Drill",
    "Choose 2 of your 【STAND】 characters, and 【REST】 them. If you 【REST】 2 characters, draw 1 card.",
)


@pytest.mark.parametrize(("second", "drawn"), [("stand", 1), ("rest", 0)])
def test_rested_characters_are_counted(cast, second, drawn):
    t = cast(DRILL, stage=[RED, lying(BLUE, second)])
    assert len(t.you.hand) == drawn


WINGS = character(
    "Wing Coach",
    "【CONT】 Your characters in the left and right positions of your center stage get +500 power.",
)


def test_the_left_and_right_positions(start):
    t = start("main", stage=[PLAIN, PLAIN, PLAIN, WINGS])
    assert [t.you.power(slot) for slot in range(4)] == [3500, 3000, 3500, 3000]


DUEL = event(
    "Even Duel",
    "Choose 1 of your characters, and that character and the character facing that character get +500 power "
    "until end of turn.",
)


def test_a_character_and_the_one_facing_it(cast):
    t = cast(DUEL, stage=[RED], opponent=side(stage=[PLAIN, PLAIN, PLAIN]))
    assert [t.you.power(0), *map(t.opponent.power, range(3))] == [3500, 3000, 3000, 3500]


SHARE = event("Share", "All players draw 1 card, and you put the top card of your deck into your stock.")


def test_a_clause_with_its_own_subject_is_not_for_all_players(cast):
    t = cast(SHARE)
    assert (t.you.count("hand", "stock"), t.opponent.count("hand", "stock")) == ((1, 1), (1, 0))


TWIN_SOULS = character(
    "Twin Souls",
    "【AUTO】 When this card's trigger check reveals a card, if that card's trigger icon is "
    "【SOUL】【SOUL】, "
    "draw 1 card.",
)


@pytest.mark.parametrize(("top", "drawn"), [(CX, 1), (LEVEL_2, 0)])
def test_two_soul_icons(start, top, drawn):
    t = start("attack", stage=[TWIN_SOULS], top=[top])
    t.attack(0)
    assert len(t.you.hand) == drawn


BIG_HITS = character(
    "Big Hits",
    "【AUTO】 When damage dealt by this card or the character facing this card is not canceled, if that "
    "damage "
    "is 2 or more, draw 1 card.",
)


@pytest.mark.parametrize(("attack", "opponent", "drawn"), [("direct", side(), 1), ("side", facing(RED), 0)])
def test_the_size_of_the_damage(start, attack, opponent, drawn):
    t = start("attack", stage=[BIG_HITS], opponent=opponent)
    t.attack(0, attack)
    assert len(t.you.hand) == drawn


FAN = character(
    "Duel Fan", '【AUTO】 When you play "Two Lines", this card gets +500 power until end of turn.'
)


@pytest.mark.parametrize(("played", "power"), [(TWO_LINES, 3500), (SHARE, 3000)])
def test_playing_a_named_event(cast, played, power):
    assert cast(played, stage=[FAN]).you.power(0) == power


DOUBLER = character(
    "Always Twice", "【CONT】 During this card's attack, perform a trigger check 2 times on the trigger step."
)


def test_a_cont_that_checks_twice(start):
    t = start("attack", stage=[DOUBLER])
    t.attack(0)
    assert len(t.you.stock) == 2


ENDS = event("Both Ends", "Look at the top and bottom cards of your opponent's deck.")


def test_looking_at_both_ends(cast):
    t = cast(ENDS, opponent=side(deck=[RED, PLAIN, PLAIN, BLUE]), visibility="public")
    assert {card for card, _, _ in t.known(by=0, of=1)} == {RED, BLUE}


HEAL = event(
    "Thrifty Heal",
    "Put the top card of your clock into your waiting room. If you have a red character, you may put that "
    "card into your stock instead of into your waiting room.",
)


def test_another_pile_instead(cast):
    t = cast(HEAL, clock=[BLUE], stage=[RED])
    t.choose("into your stock")
    assert (t.you.clock, t.you.stock, t.you.waiting_room) == ([], [BLUE], [HEAL])
    assert cast(HEAL, clock=[BLUE]).you.waiting_room == [BLUE, HEAL]


CHEER = event(
    "Red Cheer",
    "Choose 1 of your characters, and that character gets +500 power until end of turn. If that character is "
    "red, that character gets +2000 power until end of turn instead.",
)


@pytest.mark.parametrize(("card", "power"), [(RED, 5000), (BLUE, 3500)])
def test_another_gain_instead(cast, card, power):
    assert cast(CHEER, stage=[card]).you.power(0) == power


DREDGE = event(
    "Dredge",
    "Look at up to 3 cards from the bottom of your opponent's deck, choose up to 1 climax from among them, "
    "put it into their clock, and put the rest into their waiting room.",
)


def test_a_look_from_the_bottom_can_stop_early(cast):
    t = cast(DREDGE, opponent=side(deck=[PLAIN, PLAIN, BLUE, CX, RED]))
    t.accept()
    t.accept()
    t.decline()
    t.pick(CX)
    assert (t.opponent.deck, t.opponent.clock, t.opponent.waiting_room) == ([PLAIN, PLAIN, BLUE], [CX], [RED])


SHUNT = event(
    "Shunt",
    "Choose 1 of your opponent's characters, and move it to another open position of their stage as "
    "【STAND】, or choose another of your opponent's characters and exchange them as 【STAND】.",
)


@pytest.mark.parametrize("way", ["Move", "Exchange"])
def test_a_move_or_an_exchange(cast, way):
    t = cast(SHUNT, opponent=side(stage=[lying(RED, "rest"), lying(BLUE, "rest")]))
    t.pick(RED)
    t.choose(way)
    if way == "Move":
        t.choose("back left")
    placed = {slot: (card, t.opponent.state(slot)) for slot, card in t.opponent.stage.items()}
    moved, exchanged = {1: (BLUE, "rest"), 3: (RED, "stand")}, {0: (BLUE, "stand"), 1: (RED, "stand")}
    assert placed == (moved if way == "Move" else exchanged)


SCATTER = event(
    "Scatter",
    "You may put all of your opponent's characters into their memory. If you do, put those characters on "
    "separate positions of their stage.",
)


def test_those_characters_are_all_that_were_moved(cast):
    t = cast(SCATTER, opponent=side(stage=[RED, BLUE], memory=[PLAIN]))
    t.accept()
    t.choose("back left")
    t.choose("back right")
    assert (set(t.opponent.stage), t.opponent.memory) == ({3, 4}, [PLAIN])


TUCK = event(
    "Tuck",
    "Put this card into your memory or put this card face up underneath your red character as a marker.",
)


def test_the_character_that_gets_a_marker_is_chosen(cast):
    t = cast(TUCK, stage=[RED, BLUE, RED])
    t.choose("underneath")
    t.pick_at(2)
    assert [len(t.you.at(slot)["markers"]) for slot in range(3)] == [0, 0, 1]


SPILL = character(
    "Spill",
    "【ACT】 [【REST】 this card] Put all markers underneath this card into your waiting room. For each "
    "climax "
    "among those cards, draw 1 card.",
)


def test_those_cards_are_the_markers_that_were_moved(start):
    t = start("main", stage=[lying(SPILL, markers=[CX, RED])], waiting_room=[CX])
    t.use(0)
    assert len(t.you.hand) == 1


SPLIT = event(
    "Split",
    "Choose 2 characters in your waiting room, choose 1 card from among them, put it into your hand, and put "
    "the rest into your stock.",
)


def test_a_choice_among_chosen_cards(cast):
    t = cast(SPLIT, waiting_room=[RED, BLUE, CX])
    t.pick(BLUE)
    assert (t.you.hand, t.you.stock) == ([BLUE], [RED])


OFFER = event(
    "Keen Offer",
    "Reveal the top 3 cards of your deck, your opponent chooses 1 card from among them, you put it into your "
    "hand, you choose 1 of the revealed cards except the card put into your hand, put it into your stock, "
    "and "
    "put the rest into your waiting room.",
)


def test_a_second_choice_among_the_revealed_cards(cast):
    t = cast(OFFER, top=[RED, BLUE, CX])
    t.pick(RED)
    assert t.options == {BLUE, CX}
    t.pick(CX)
    assert (t.you.hand, t.you.stock, t.you.waiting_room) == ([RED], [CX], [BLUE, OFFER])


ERRANDS = event(
    "Errands",
    'Perform the following effects 1 time each in any order. "Draw 1 card." "Put the top card of your deck '
    'into your stock." "Put the top card of your deck into your clock."',
)


def test_three_effects_in_any_order(cast):
    t = cast(ERRANDS, top=[RED, BLUE, LEVEL_1])
    t.choose("into your clock")
    t.choose("into your stock")
    assert (t.you.clock, t.you.stock, t.you.hand) == ([RED], [BLUE], [LEVEL_1])


ONE_OR_BOTH = character(
    "One or Both",
    "【AUTO】 [(1)] When this card is placed on the stage from your hand, you may pay the cost. If you do, "
    "perform the following effects in any order. If you do not, your opponent chooses 1 of the following "
    'effects, and you perform it. "Draw 1 card." "Deal 1 damage to your opponent."',
)


@pytest.mark.parametrize("pays", [True, False])
def test_two_sentences_share_one_list_of_effects(start, pays):
    t = start("main", hand=[ONE_OR_BOTH], stock=1)
    t.play(ONE_OR_BOTH, 0)
    t.pay() if pays else t.decline()
    assert t.actor == (0 if pays else 1)
    t.choose("Draw")
    assert (len(t.you.hand), t.opponent.damage) == (1, [1] * pays)


SIPS = event("Sips", 'Perform the following action up to 3 times. "Draw 1 card."')


def test_an_action_up_to_some_times(cast):
    t = cast(SIPS)
    t.accept()
    t.accept()
    t.decline()
    assert (len(t.you.hand), t.asks) == (2, "main")


ECHO = event(
    "Keen Echo",
    "Deal X damage to your opponent 2 times. X is equal to the number of cards in your opponent's clock.",
)


def test_x_is_fixed_for_all_the_times(cast):
    assert cast(ECHO, opponent=side(clock=1)).opponent.damage == [1, 1]


STEPS = event(
    "Steps",
    "Draw X cards. X is equal to 1 if the number of cards in your clock is 1 or less, X is equal to 2 if the "
    "number is 2, and X is equal to 4 if the number is 3 or more.",
)


@pytest.mark.parametrize(("clock", "drawn"), [(1, 1), (2, 2), (3, 4)])
def test_x_in_three_cases(cast, clock, drawn):
    assert len(cast(STEPS, clock=clock).you.hand) == drawn


FORK = event(
    "Keen Fork",
    "Reveal the top card of your deck. If that card is level 1 or higher, put it into your stock, and if it "
    "is "
    "level 0 or lower, put it into your hand.",
)


@pytest.mark.parametrize(("top", "counts"), [(LEVEL_1, (1, 0)), (RED, (0, 1))])
def test_ifs_that_exclude_each_other_are_cases(cast, top, counts):
    assert cast(FORK, top=[top]).you.count("stock", "hand") == counts


CONTEST = event(
    "Contest",
    "All players reveal the top card of their deck. If your card revealed by this effect has level higher "
    "than your opponent's card revealed by this effect, draw 1 card.",
)


@pytest.mark.parametrize(("yours", "theirs", "drawn"), [(LEVEL_2, LEVEL_1, 1), (LEVEL_1, LEVEL_2, 0)])
def test_the_players_cards_are_compared(cast, yours, theirs, drawn):
    assert len(cast(CONTEST, top=[yours], opponent=side(top=[theirs])).you.hand) == drawn


PAIRING = event("Pairing", "If your clock has 1 green card and 1 other level 1 card, draw 1 card.")


@pytest.mark.parametrize(
    ("clock", "drawn"), [([LEVEL_1, RED], 0), ([LEVEL_1, LEVEL_2], 1), ([LEVEL_2] * 2, 0)]
)
def test_one_card_cannot_stand_for_two_sorts(cast, clock, drawn):
    assert len(cast(PAIRING, clock=clock).you.hand) == drawn


PICKY = character(
    "Picky Guest",
    "【CONT】 If you do not have a red card and a blue card in your level, this card cannot be played from "
    "your "
    "hand.",
)


@pytest.mark.parametrize(("level", "playable"), [([RED, BLUE], True), ([RED, RED], False)])
def test_not_having_a_list_is_lacking_any_of_it(start, level, playable):
    assert (PICKY in start("main", hand=[PICKY], level=level).playable) == playable


CENSUS = event("Census", "Draw X cards. X is equal to the number of characters in your clock and your stage.")


def test_a_count_over_two_areas(cast):
    assert len(cast(CENSUS, clock=[RED, CX], stage=[BLUE], memory=[RED]).you.hand) == 2


LAST_CARD = event("Last Card", "Put all cards in your deck except the bottom card into your waiting room.")


def test_all_but_the_bottom_card(cast):
    assert cast(LAST_CARD, deck=[PLAIN, BLUE, RED]).you.deck == [RED]


CHORUS = character(
    "Chorus",
    '【CONT】 This card gets the following ability for each card in your memory. "【CONT】 All of your other '
    'characters get +500 power."',
)


def test_an_ability_for_each(start):
    t = start("main", stage=[CHORUS, PLAIN], memory=3)
    assert (t.you.power(0), t.you.power(1)) == (3000, 4500)


GILDER = character(
    "Gilder",
    '【CONT】 If you do not have another "Gilder", all of your climax with 【SOUL】 in the trigger icon in '
    "all of "
    "your zones get 【SOUL】 in the trigger icon.",
)


def test_an_icon_in_every_zone(start):
    t = start("attack", stage=[GILDER], top=[CX])
    t.attack(0)
    assert t.opponent.damage == [5]


STAND_IN = character(
    "Stand-in",
    "【AUTO】 When this card is frontal attacked, choose 1 character in your hand, and exchange it with this "
    "card as the defending character.",
)


def test_the_card_that_is_exchanged_in_defends(start):
    t = start("attack", stage=[PLAIN], opponent=facing(STAND_IN, hand=[LEVEL_2]))
    t.attack(0, "frontal")
    assert (t.you.state(0), t.opponent.stage, t.opponent.hand) == ("reverse", {2: LEVEL_2}, [STAND_IN])


RELIEF = event(
    "Keen Relief",
    "【COUNTER】 Choose 1 of your characters in battle, return it to your hand, choose 1 character in your "
    "back "
    "stage, and move it to the stage position that the character in battle was on as the defending "
    "character.",
)


def test_a_character_moves_in_to_defend(start):
    t = start("attack", stage=[PLAIN], opponent=side(stage={2: RED, 3: LEVEL_2}, hand=[RELIEF]))
    t.attack(0, "frontal")
    t.play(RELIEF)
    assert (t.you.state(0), t.opponent.stage) == ("reverse", {2: LEVEL_2})


WARD = character(
    "Battle Ward",
    "【ACT】 [【REST】 this card] Until the end of your opponent's next turn, during this card's battle, you "
    "cannot receive damage by the 【AUTO】 effects of your opponent's characters.",
)
BURNER = character("Burner on Attack", "【AUTO】 When this card attacks, deal 3 damage to your opponent.")


@pytest.mark.parametrize(("attack", "damage"), [("frontal", [1]), ("side", [3, 1])])
def test_a_ward_for_this_cards_battles(start, attack, damage):
    t = start("main", stage=[WARD], opponent=facing(BURNER))
    t.use(0)
    t.skip_to("attack", turn=4)
    t.attack(2, attack)
    assert t.you.damage == damage


NOVICE = character(
    "Novice",
    "【AUTO】 If your level is 1 or higher, this ability does not activate. When this card attacks, draw 1 "
    "card.",
)


@pytest.mark.parametrize("level", [0, 1])
def test_an_ability_that_does_not_activate(start, level):
    t = start("attack", stage=[NOVICE], level=level)
    t.attack(0)
    assert len(t.you.hand) == 1 - level


AVENGER = character(
    "Avenger",
    "【AUTO】 When your other character becomes 【REVERSE】 in battle, 【REVERSE】 that character's battle "
    "opponent.",
)


def test_the_battle_opponent_of_another_character(start):
    t = start("attack", stage=[PLAIN, AVENGER], opponent=facing(LEVEL_2))
    t.attack(0, "frontal")
    assert t.opponent.state(2) == "reverse"


SURVIVOR = character(
    "Keen Survivor", "【AUTO】 At the end of this card's battle opponent's attack, draw 1 card."
)


@pytest.mark.parametrize(("attack", "drawn"), [("frontal", 1), ("side", 0)])
def test_the_end_of_a_battle_opponents_attack(start, attack, drawn):
    t = start("attack", stage=[PLAIN, PLAIN], opponent=facing(SURVIVOR))
    t.attack(0, attack)
    assert t.opponent.count("hand") == (drawn,)


ONLOOKER = character(
    "Onlooker",
    "【AUTO】 When another of your or your opponent's characters becomes 【REVERSE】, this card gets +500 "
    "power "
    "until end of turn.",
)


@pytest.mark.parametrize(("attacker", "defender"), [(LEVEL_2, RED), (RED, LEVEL_2)])
def test_a_trigger_on_either_players_character(start, attacker, defender):
    t = start("attack", stage=[attacker, ONLOOKER], opponent=facing(defender))
    t.attack(0, "frontal")
    assert t.you.power(1) == 3500


GLOOM = character("Gloom", "【CONT】 All players' characters in their back stage get -500 power.")


def test_all_players_characters_in_a_row(start):
    t = start("main", stage={0: GLOOM, 3: PLAIN}, opponent=side(stage={0: PLAIN, 3: PLAIN}))
    assert [player.power(slot) for player in (t.you, t.opponent) for slot in (0, 3)] == [3000, 2500] * 2


SHAPESHIFT = character(
    "Shapeshift",
    "【ACT】 [Put this card into your memory] Choose 1 character in your hand, put it on the stage position "
    "that this card was on, and at the beginning of the encore step, return that character to your hand, "
    "choose 1 character in your memory, and put it on the stage position that that character was on.",
)


def test_a_delayed_move_finds_the_position_that_a_character_had_last(start):
    t = start("main", stage=[SHAPESHIFT], hand=[RED])
    t.use(0)
    t.move(0, 4)
    t.skip_to("main", turn=4)
    assert (t.you.stage, t.you.hand) == ({4: SHAPESHIFT}, [RED])


MAKE_WAY = character(
    "Make Way",
    "【ACT】 [Put this card into your clock] Choose 1 of your characters, and put it in the stage position "
    "that this card was in.",
)


def test_a_character_moves_to_where_this_card_was(start):
    t = start("main", stage={1: MAKE_WAY, 3: lying(RED, "rest")})
    t.use(1)
    assert (t.you.stage, t.you.state(1)) == ({1: RED}, "rest")


DEMOTE = event(
    "Demote",
    "Choose 1 of your opponent's characters, and put it into their clock. Your opponent chooses 1 character "
    "in their waiting room, and puts it on the stage position that their character was on.",
)
REPLACE = event(
    "Replacement",
    "Choose 1 of your characters, and put it into your clock. Choose 1 character in your hand, and put it in "
    "the stage position the character put into your clock by this effect was in.",
)


def test_the_position_of_a_character_that_the_effect_moved(cast):
    assert cast(DEMOTE, opponent=side(stage={4: RED}, waiting_room=[BLUE])).opponent.stage == {4: BLUE}
    assert cast(REPLACE, hand=[BLUE], stage={2: RED}).you.stage == {2: BLUE}


ONCE = event("Just Once", 'You cannot play "Just Once" from your hand until end of turn.')


def test_a_ban_on_one_name(cast):
    assert cast(ONCE, hand=[ONCE, RED]).playable == {RED}


STOCKTAKE = event("Stocktake", "Look at all of your stock.")


def test_a_look_at_the_stock_shows_its_order(cast):
    t = cast(STOCKTAKE, stock=[RED, BLUE], visibility="public")
    assert t.known(by=0, of=0) == sorted([(BLUE, "stock", 1), (RED, "stock", 2)], key=str)
    assert t.known(by=1, of=0) == []


GATHER = character(
    "Gatherer",
    "【ACT】 [【REST】 this card] Put all red cards in your marker areas and waiting room face up underneath "
    "this card as markers.",
)
HOARD = character(
    "Keen Hoarder",
    "【ACT】 [【REST】 this card] Choose 1 card in your hand, and put it face up underneath this card as a "
    "marker.",
)


def test_all_the_cards_of_two_areas(start):
    t = start("main", stage=[GATHER, HOARD], hand=[RED], waiting_room=[RED, BLUE])
    t.use(1)
    t.use(0)
    assert ([len(t.you.at(slot)["markers"]) for slot in (0, 1)], t.you.waiting_room) == ([2, 0], [BLUE])


FREEZE = event(
    "Group Freeze",
    "For each card in your clock, choose 1 of your characters. Those characters get +500 power until end of "
    "turn.",
)


def test_those_characters_are_one_from_each_round(cast):
    t = cast(FREEZE, clock=2, stage=[RED, BLUE, PLAIN])
    t.pick(RED, BLUE)
    assert [t.you.power(slot) for slot in range(3)] == [3500, 3500, 3000]


MOURNER = character(
    "Keen Mourner", "【AUTO】 When your opponent's card is put into their memory, draw 1 card."
)
BANISH = event("Banish", "Put the top card of your opponent's deck into their memory.")
TUCK_AWAY = event("Tuck Away", "Put this card into your memory.")


def test_a_card_in_the_opponents_memory(cast):
    assert len(cast(BANISH, stage=[MOURNER]).you.hand) == 1
    assert cast(TUCK_AWAY, stage=[MOURNER]).you.hand == []


NICKNAMES = character(
    "Nicknames",
    '【CONT】 The card names of all of your other red characters are also regarded as "Pal".',
    '【CONT】 All of your "Pal" get +500 power.',
)


def test_a_name_for_several_characters(start):
    t = start("main", stage=[NICKNAMES, RED, BLUE])
    assert [t.you.power(slot) for slot in range(3)] == [3000, 3500, 3000]


PUT_BACK = event(
    "Put Back",
    "Reveal the top card of your deck. If that card is level 1 or higher, put it into your stock, and if it "
    "is "
    "level 0 or lower, return it to its original place.",
)


def test_a_card_goes_back_to_its_place(cast):
    assert cast(PUT_BACK, deck=[RED, BLUE]).you.deck == [RED, BLUE]


TRAP = event(
    "Soul Trap",
    "Choose 1 of your opponent's characters, return it to their hand, and deal X damage to your opponent. X "
    "is "
    "equal to that character's level.",
)


def test_a_character_that_went_to_the_hand_is_read_as_it_was_on_the_stage(cast):
    assert cast(TRAP, opponent=facing(SHRINKER)).opponent.damage == [2]


FAREWELL = character(
    "Keen Farewell",
    "【ACT】 [Put this card into your memory] Shuffle your deck.",
    "【AUTO】 When this card is put into your memory, draw 1 card.",
)


def test_this_card_arrives_in_memory(start):
    t = start("main", stage=[FAREWELL, FAREWELL])
    t.use(0)
    assert len(t.you.hand) == 1


WALLFLOWER = character(
    "Wallflower",
    "【CONT】 If this card is not in the middle position of your center stage, this card gets +500 power.",
)


def test_not_in_a_position(start):
    t = start("main", stage=[WALLFLOWER, WALLFLOWER])
    assert (t.you.power(0), t.you.power(1)) == (3500, 3000)


HELPER = character(
    "Small Helper",
    "【ACT】 【COUNTER】 Backup 500, Level 0 [Put this card from your hand into your waiting room]",
)
HECKLER = character("Heckler", '【AUTO】 When your opponent uses "Backup", draw 1 card.')


def test_the_opponents_backup(start):
    t = start("attack", stage=[HECKLER], opponent=facing(HECKLER, hand=[HELPER]))
    t.attack(0, "frontal")
    t.play(HELPER)
    assert (t.you.count("hand"), t.opponent.count("hand")) == ((1,), (0,))


PAIRS = event("Pairs", 'Perform the following action for every 2 cards in your clock. "Draw 1 card."')


@pytest.mark.parametrize(("clock", "drawn"), [(1, 0), (4, 2), (5, 2)])
def test_for_every_two(cast, clock, drawn):
    assert len(cast(PAIRS, clock=clock).you.hand) == drawn


PURGE = event("Keen Purge", "Choose any number of red cards in your hand, and put them into your stock.")


def test_any_number(cast):
    t = cast(PURGE, hand=[RED, RED, RED, BLUE])
    t.pick(RED, RED)
    t.decline()
    assert (t.you.stock, t.you.count("hand")) == ([RED, RED], (2,))


BUDGET = event(
    "Budget",
    "Look at the top 4 cards of your deck, choose up to 3 characters with 8500 or lower total power from "
    "among "
    "them, put them into your hand, and put the rest into your waiting room.",
)


def test_a_choice_within_a_total(cast):
    t = cast(BUDGET, top=[RED, BLUE, LEVEL_1, LEVEL_2])
    assert t.options == {RED, BLUE, LEVEL_1}
    t.pick(LEVEL_1)
    assert t.options == {RED, BLUE}
    t.pick(RED)
    assert (t.asks, set(t.you.hand), set(t.you.waiting_room)) == (
        "main",
        {LEVEL_1, RED},
        {BLUE, LEVEL_2, BUDGET},
    )


SCALES = character(
    "Scales",
    "【ACT】 [【REST】 this card] Choose 1 of your opponent's characters, and if the level of that character "
    "is "
    "lower than your level, draw 1 card. If it is higher, put the top card of your deck into your stock.",
)


@pytest.mark.parametrize(("card", "counts"), [(RED, (1, 0)), (LEVEL_1, (0, 0)), (LEVEL_2, (0, 1))])
def test_if_it_is_higher(start, card, counts):
    t = start("main", stage=[SCALES], level=1, opponent=facing(card))
    t.use(0)
    assert t.you.count("hand", "stock") == counts


BARTER = event(
    "Barter",
    "Choose 1 card in your clock, choose 1 card in your memory, and if those cards have different card "
    "names, "
    "draw 1 card.",
)


@pytest.mark.parametrize(("memory", "drawn"), [([BLUE], 1), ([RED], 0), ([], 0)])
def test_two_different_names(cast, memory, drawn):
    assert len(cast(BARTER, clock=[RED], memory=memory).you.hand) == drawn


MASK = character(
    "Mask",
    "【ACT】 [【REST】 this card] Choose 1 character in your waiting room, put it in the stage position that "
    "this "
    "card is in, put this card face up underneath that character as a marker, and at the end of the turn, "
    "exchange those characters.",
)


def test_a_character_changes_places_with_this_card_beneath_it(start):
    t = start("main", stage=[MASK], waiting_room=[RED])
    t.use(0)
    assert t.you.stage == {0: RED}
    t.skip_to("main", turn=4)
    assert (t.you.stage, len(t.you.at(0)["markers"])) == ({0: MASK}, 1)


ROTATE = character(
    "Rotate",
    "【ACT】 [Put this card into your stock & Put the bottom card of your stock into your waiting room] Draw "
    "1 "
    "card.",
)


@pytest.mark.parametrize(("stock", "left", "spent"), [([RED, BLUE], [BLUE, ROTATE], RED), ([], [], ROTATE)])
def test_a_cost_from_the_bottom_of_the_stock(start, stock, left, spent):
    t = start("main", stage=[ROTATE], stock=stock)
    t.use(0)
    assert (t.you.stock, t.you.waiting_room) == (left, [spent])


RECAST = character(
    "Recast",
    "【ACT】 [(1) Put 1 red character from your stage into your waiting room] Choose 1 character in your "
    "hand, "
    "and put it in the position that the character put into your waiting room by this ability's cost was in.",
)


def test_the_position_of_the_character_that_paid(start):
    t = start("main", stage={0: RECAST, 4: RED}, hand=[BLUE], stock=1)
    t.use(0)
    assert t.you.stage == {0: RECAST, 4: BLUE}


HEIR = character(
    "Heir",
    '【ACT】 [【REST】 this card] Put a marker from underneath your "Spill" underneath this card as a '
    "marker.",
)


def test_a_marker_from_a_named_character(start):
    t = start("main", stage=[HEIR, lying(SPILL, markers=[RED, BLUE]), lying(PLAIN, markers=[RED])])
    t.use(0)
    t.do("choice_select")
    assert [len(t.you.at(slot)["markers"]) for slot in range(3)] == [1, 1, 1]
