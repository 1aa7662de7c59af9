"""A seat's rows hold all that it can see, and nothing that it cannot."""

import copy
import random

import numpy as np
import pytest
from client.batches import DECKS, ENUMS, PASS, ROW_FIELDS, cells, differences, ended, position
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, side

import weiss_client as wc

#: A level 1 character with Backup, and a level 1 event with the counter icon.
BACKUP, COUNTER_EVENT = "WSV/B01-022", "WSV/B01-054"
#: When the caller plays both seats, the others describe the step just taken, which may be either seat's.
OWN_FIELDS = [name for name in ROW_FIELDS if name not in ("actions", "logp", "rewards")]


def permuted(view, seat, generator):
    """The view with the cards that `seat` cannot know dealt again to the same places."""
    view = copy.deepcopy(view)
    for owner, player in enumerate(view["players"]):
        piles = ["deck", "stock"] + ["hand"] * (owner != seat)
        cards = [card for pile in piles for card in player[pile]]
        generator.shuffle(cards)
        for pile in piles:
            player[pile] = [cards.pop() for _ in player[pile]]
    return view


@pytest.mark.parametrize("deck", DECKS)
def test_permuting_unknown_cards_changes_no_field(open_pool, deck):
    source = open_pool(1, decks=(deck, deck), visibility="full")
    pool, twin, full = (open_pool(1, legal="both", visibility=v) for v in ("public", "public", "full"))
    source.reset()
    generator, seats = random.Random(0), []
    for _ in range(160):
        if ENUMS["decision_kind"][source.step_with("heuristic").decision_kind[0]] != "main":
            continue
        view = source.view(0)
        other = permuted(view, seat := view["seat"], generator)
        first = pool.reset(positions=[view], episode_seeds=[1])
        assert differences(twin.reset(positions=[other], episode_seeds=[2]), first) == []
        assert pool.view(0, seat) == twin.view(0, seat)
        assert pool.step_with("heuristic").actions[0] == twin.step_with("heuristic").actions[0]
        assert "obs" in differences(full.reset(positions=[view]), full.reset(positions=[other]))
        seats.append(seat)
    assert len(seats) > 10 and set(seats) == {0, 1}


def attackers_rows(pool, held, fields=OWN_FIELDS):
    """All that seat 0 is given while it attacks three times and seat 1, holding `held`, always passes."""
    hidden = [BACKUP, COUNTER_EVENT, PLAIN]
    hidden.remove(held)
    defender = side(
        stage=[PLAIN] * 3, hand=[held], level=[LEVEL_1], clock=[BLUE], stock=3, deck=[PLAIN] * 15 + hidden
    )
    batch = pool.reset(positions=[position(side(stage=[LEVEL_2] * 3), defender, "attack")], episode_seeds=[1])
    rows, offered, reward = [], False, np.zeros(2)
    while True:
        reward += batch.rewards[0]
        if batch.actor[0] != 1:
            row = {name: getattr(batch, name).tolist() for name in fields}
            row["labels"] = batch.labels[:, 1:].tolist()  # The episode's number counts these calls.
            rows.append(row | {"reward": reward.tolist(), "final": batch.final_obs[:, 0].tolist()})
        view = pool.view(0)
        if ended(batch)[0] or view["phase"] != "attack":
            return rows, offered
        offered |= any(action["family"] == "counter_play" for action in view["legal_actions"])
        frontal = [action["id"] for action in view["legal_actions"] if action.get("attack_type") == "frontal"]
        batch = pool.step(frontal[:1] or [PASS if batch.masks[0, PASS] else batch.masks[0].argmax()])


@pytest.mark.parametrize("skip_forced", [True, False])
@pytest.mark.parametrize("held", [BACKUP, COUNTER_EVENT])
def test_a_declined_counter_leaves_no_trace(open_pool, held, skip_forced):
    pool = open_pool(1, skip_forced=skip_forced, reward={"damage_reward": 1}, autoreset="disabled")
    (with_counter, offered), (without, offered_without) = (
        attackers_rows(pool, held),
        attackers_rows(pool, PLAIN),
    )
    assert offered and not offered_without
    assert len(without) >= 3 and with_counter == without


@pytest.mark.parametrize("skip_forced", [True, False])
def test_a_counter_that_a_built_in_opponent_declines_leaves_no_trace(open_pool, skip_forced):
    pool = open_pool(1, opponent="first", skip_forced=skip_forced, reward={"damage_reward": 1})
    with_counter, without = (attackers_rows(pool, held, ROW_FIELDS)[0] for held in (BACKUP, PLAIN))
    assert len(without) >= 3 and with_counter == without


def observe(pool, seat=0, **changes):
    piles = {pile: [PLAIN] for pile in ("hand", "clock", "level", "stock", "waiting_room", "memory", "stage")}
    players = [side(**piles | (changes if owner == seat else {})) for owner in (0, 1)]
    return pool.reset(positions=[position(*players)]).obs[0]


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("pile", ["waiting_room", "clock", "level", "memory", "stage"])
def test_every_open_card_is_observed(open_pool, pile, seat):
    pool = open_pool(1)
    size = {"waiting_room": 25, "clock": 6, "level": 3, "memory": 10, "stage": 5}[pile]
    variants = [
        [PLAIN] * size,
        *([PLAIN] * index + [RED] + [PLAIN] * (size - index - 1) for index in (0, size - 1)),
    ]
    plain, first, last = (observe(pool, seat, **{pile: cards}) for cards in variants)
    assert (plain != first).any() and (plain != last).any()
    assert (first != last).any() or pile not in ("clock", "stage")


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("pile", ["deck", "hand", "stock"])
def test_a_hidden_pile_shows_its_size_and_only_its_owner_knows_its_cards(open_pool, pile, seat):
    pool = open_pool(1)
    plain, longer, other = (
        observe(pool, seat, **{pile: cards}) for cards in ([PLAIN] * 2, [PLAIN] * 3, [PLAIN, RED])
    )
    assert (plain != longer).any()
    assert (plain != other).any() == (seat == 0)


@pytest.mark.parametrize(("seat", "whose"), [(0, "own"), (1, "opponent")])
def test_current_numbers_are_observed(open_pool, seat, whose):
    character = {"card": LEVEL_2, "state": "rest", "markers": [RED, BLUE]}
    obs = observe(open_pool(1), seat, stage=[character], climax=["WSV/B01-060"])
    shown = [
        cells(obs, f"{whose}.stage_{name}")[0] for name in ("power", "soul", "level", "state", "markers")
    ]
    assert shown[0] == 9000 + 1000 and shown[2:] == [2, 1 + ENUMS["state"].index("rest"), 2]
    assert shown[1] == 1 + cells(observe(open_pool(1), seat, stage=[character]), f"{whose}.stage_soul")[0]


def test_a_card_seen_going_into_stock_stays_known_to_the_opponent(server, open_pool):
    pool, ids = open_pool(1), server.card_table()["number"].tolist()
    for card in (RED, BLUE):
        pool.reset(positions=[position(side(top=[card], stage=[PLAIN]), side(top=[CX], hand=1), "attack")])
        batch = pool.step_with("heuristic")
        while batch.actor[0] != 1:
            batch = pool.step([PASS])
        in_stock = cells(batch.obs, "opponent.places") == ENUMS["place"].index("stock")
        assert cells(batch.obs, "opponent.cards")[in_stock].tolist() == [ids.index(card)]


def test_a_public_view_is_no_position(open_pool):
    pool = open_pool(1)
    pool.reset()
    with pytest.raises(wc.UsageError, match=r"hidden.*visibility"):
        pool.reset(positions=[pool.view(0)])
