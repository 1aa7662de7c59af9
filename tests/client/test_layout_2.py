"""Layout 2 holds all that layout 1 does, and more."""

import collections
import itertools

import numpy as np
import pytest
from client.batches import DECKS, ENUMS, ROW_FIELDS, cells, differences, ended, position

import weiss_client as wc

SPEC, FLAT_FIELDS = wc.get_spec(2), wc.get_spec()["fields"]
KINDS, PLACES, PILES = (SPEC["enums"][name] for name in ("effect_kind", "place", "hiding_place"))
HAND, CLOCK, UNSEEN = map(PLACES.index, ("hand", "clock", "unseen"))
TOKEN = ("card", "place", "detail")
CARDS = [f"WSV/B01-{number:03}" for number in range(1, 51)]
SIDES = ("own", "opponent")
PAIRS = list(itertools.product(DECKS, DECKS))


def effects(row, more=()):
    """The cards and values of a row's effects, by target and kind."""
    inside = zip(*(row[f"effect_{name}"] for name in ("target", "kind", "card", "value")), strict=True)
    listed = [
        *list(inside)[: row["effect_count"]],
        *(one[["target", "kind", "card", "value"]] for one in more),
    ]
    assert len(listed) == row["effect_count"]
    found = collections.defaultdict(list)
    for target, kind, card, value in listed:
        found[target, KINDS[kind]].append((int(card), int(value)))
    return found


def padded(values, length):
    return (list(values) + [0] * length)[:length]


def as_layout_1(row, more, records, ids, printed):
    """The fields of layout 1, from nothing but layout 2 and the card table."""
    found, fields = effects(row, more), {}
    for name in SPEC["fields"]:
        for section in ("game", "choice"):
            if f"{section}.{name}" in FLAT_FIELDS:
                fields[f"{section}.{name}"] = [row[name]]
    for side, prefix in enumerate(SIDES):
        own = {name: row[name][side] for name in SPEC["fields"] if name.startswith(("stage_", "pile_"))}
        del own["stage_soul_this_turn"], own["stage_level_this_turn"]
        own["waiting_room_climaxes"] = [row["waiting_room_climaxes"][side]]
        tokens = list(zip(row["card"][side], row["place"][side], row["detail"][side], strict=True))
        assert not np.any(tokens[row["card_count"][side] :])
        tokens = tokens[
            row["pile_sizes"][0][ENUMS["zone"].index("hand")] * (side == 0) : row["card_count"][side]
        ]
        placed = [token for token in tokens if token[1] != UNSEEN]
        unseen = sorted((card, place, 0) for card, place, _ in tokens if place == UNSEEN)
        own |= {
            name: [token[at] for token in placed + unseen]
            for at, name in enumerate(("cards", "places", "depths"))
        }
        own["climax"] = [card for card, *where in placed if where == [PLACES.index("climax"), 1]]
        slots = [lambda kind, slot=slot: found[slot, kind] for slot in range(5 * side, 5 * side + 5)]
        flags = [sum(1 << flag for _, flag in of("flag")) for of in slots]
        own |= {
            "stage_flags": [bits % 2**15 for bits in flags],
            "stage_more_flags": [bits >> 15 for bits in flags],
            "stage_used": [sum({1 << max(number - 1, 0) for _, number in of("used")}) for of in slots],
            "stage_grant_count": [len(of("grant")) for of in slots],
            "stage_label_count": [len(of("label")) for of in slots],
            "stage_label_card": [padded((card for card, _ in of("label")[::-1]), 1)[0] for of in slots],
            "pending_count": [len(pending := found[10 + side, "pending"])],
        }
        for at, name in enumerate(("card", "ability")):
            own[f"stage_grant_{name}"] = [
                n for of in slots for n in padded((one[at] for one in of("grant")), 2)
            ]
            own[f"pending_{name}"] = [one[at] for one in pending]
        fields |= {f"{prefix}.{name}": values for name, values in own.items()}
    hand = row["card"][0][row["place"][0] == HAND]
    fields |= {"hand.card": hand, "hand.flags": row["detail"][0][: len(hand)]}
    for name in ("level", "cost"):
        changed = (found[12 + index, name] or [(0, printed[name][card])] for index, card in enumerate(hand))
        fields[f"hand.{name}"] = [value for ((_, value),) in changed]
    picked = [card for card, _ in found[10, "picked"]]
    fields |= {"choice.picked": picked, "choice.picked_count": [len(picked)]}
    actions = (SPEC["actions"][id] for id in ids)
    options = {
        action["index"]: record
        for action, record in zip(actions, records, strict=True)
        if action["family"] in ("choice_select", "trigger_order")
    }
    if row["decision"] == 1 + ENUMS["decision_kind"].index("level_up"):
        clock = [token for token in zip(*(row[name][0] for name in TOKEN), strict=True) if token[1] == CLOCK]
        options = [
            {"card": card, "place": CLOCK, "index": depth, "detail": 0} for card, _, depth in clock[::-1]
        ]
    for name in ("card", "place", "index", "detail"):
        fields[f"choice.option_{name}"] = [options[index][name] for index in range(row["option_count"])]
    obs = np.zeros(1088, np.int32)
    for name, values in fields.items():
        cells(obs, name)[:] = padded(values, len(cells(obs, name)))
    return obs


def assert_says_the_same(flat, compact, printed):
    rest = [name for name in (*ROW_FIELDS, "legal_ids", "legal_offsets") if name != "obs"]
    assert not differences(flat, compact, rest)
    starts, ends = compact.legal_offsets[..., :-1].ravel(), compact.legal_offsets[..., 1:].ravel()
    spans = [slice(*span) for span in zip(starts, ends, strict=True)]
    parts = [
        (flat.obs, compact.obs, compact.more_effects, spans),
        (flat.final_obs, compact.final_obs, compact.final_more_effects, itertools.repeat(slice(0))),
    ]
    for expected, obs, more, legal in parts:
        rows = zip(expected.reshape(-1, 1088), wc.obs_fields(obs).ravel(), legal, strict=False)
        for index, (wanted, row, span) in enumerate(rows):
            records, ids = compact.legal_actions[span], compact.legal_ids[span]
            rebuilt = as_layout_1(row, more[more["row"] == index], records, ids, printed)
            if not np.array_equal(rebuilt, wanted):
                names = FLAT_FIELDS
                assert [name for name in names if (cells(rebuilt, name) != cells(wanted, name)).any()] == []


def both(server, envs, **options):
    options |= {"seed": 3, "legal": "both"}
    return server.pool(envs, obs_dtype="int32", **options), server.pool(envs, spec_version=2, **options)


def test_the_spec_describes_the_row():
    assert (SPEC["version"], SPEC["obs_length"], SPEC["actions"]) == (2, 768, wc.get_spec()["actions"])
    obs = np.zeros((3, 2, 768), np.uint8)
    fields = wc.obs_fields(obs)
    assert {name: fields.dtype.fields[name][1] for name in fields.dtype.names} == {
        name: field["offset"] for name, field in SPEC["fields"].items()
    }
    assert fields["stage_power"].shape == (3, 2, 2, 5) and np.shares_memory(fields["card"], obs)
    with pytest.raises(wc.UsageError, match="spec_version 2"):
        wc.obs_fields(np.zeros((3, 1088), np.int16))
    with pytest.raises(wc.UsageError, match="version"):
        wc.get_spec(3)


@pytest.mark.parametrize(("visibility", "policy"), [("public", "random"), ("full", "heuristic")])
def test_layout_1_can_be_rebuilt_from_it(server, visibility, policy):
    pools = both(server, 4, decks=PAIRS[1::4], visibility=visibility)
    assert_says_the_same(*(pool.reset() for pool in pools), server.card_table(abilities=False))
    flat, compact = (pool.rollout(260, policy) for pool in pools)
    assert ended(flat).any()
    assert_says_the_same(flat, compact, server.card_table(abilities=False))


def test_that_holds_for_the_reference_decks(server, real_library, reference_deck):
    decks = [reference_deck(f"quintuplets-{name}") for name in ("yotsuba", "aggro")]
    pools = both(server, 4, decks=decks, cards=real_library)
    [pool.reset() for pool in pools]
    flat, compact = (pool.rollout(260, "random") for pool in pools)
    assert_says_the_same(flat, compact, pools[0].card_table(abilities=False))
    kinds = {KINDS[kind] for kind in np.unique(wc.obs_fields(compact.obs)["effect_kind"])}
    assert (
        kinds >= {"grant", "pending", "picked"} and wc.obs_fields(compact.obs)["stage_power_this_turn"].any()
    )


def test_a_record_names_its_actions_card_and_slots(server):
    pool = server.pool(16, decks=PAIRS, spec_version=2, legal="ids", seed=0)
    pool.reset()
    batch, families = pool.rollout(200, "random"), set()
    rows = np.repeat(wc.obs_fields(batch.obs).ravel(), np.diff(batch.legal_offsets).ravel())
    for row, id, record in list(zip(rows, batch.legal_ids, batch.legal_actions, strict=True))[::3]:
        action = SPEC["actions"][id]
        families.add(family := SPEC["enums"]["family"][record["family"]])
        assert family == action["family"]
        moves_to = action.get("to_slot", action["slot"] if family == "main_play_character" else -1)
        assert record["to_slot"] == 1 + moves_to
        named = (
            record["card"],
            PLACES[record["place"] % 16],
            record["index"] - 1 if record["index"] else None,
        )
        if "hand_index" in action:
            assert named == (row["card"][0][action["hand_index"]], "hand", action["hand_index"])
        elif family in ("attack", "main_move"):
            slot = action.get("slot", action.get("from_slot"))
            assert named == (row["stage_card"][0][slot], "stage", slot)
        elif family == "level_up":
            clock = row["card"][0][row["place"][0] == PLACES.index("clock")]
            assert named[:2] == (clock[::-1][action["index"]], "clock")
        elif family.startswith("encore") or family == "main_activate_ability":
            assert named[0] and named[1:] == ("stage", action["slot"])
    assert len(families) >= 14


def crowded(server, envs=3, **options):
    """Pools at a position with a hand of 42, where the hand limit has dozens of options."""
    side = {"deck": CARDS[:5], "level": CARDS[5:8], "hand": CARDS[8:]}
    rules = wc.Rules(enforce_color_requirement=False, enforce_cost_requirement=False)
    pools = both(server, envs, rules=rules, **options)
    return pools, [pool.reset(positions=[position(side, side)] * envs) for pool in pools]


@pytest.mark.parametrize("copy", [True, False])
def test_a_huge_hand_and_all_its_actions_are_there(server, copy):
    pools, batches = crowded(server, copy=copy)
    assert np.diff(batches[1].legal_offsets).min() > 100
    assert_says_the_same(*batches, server.card_table(abilities=False))
    for _ in range(5):
        assert_says_the_same(
            *(pool.step_with("random") for pool in pools), server.card_table(abilities=False)
        )
    assert_says_the_same(*(pool.rollout(60, "random") for pool in pools), server.card_table(abilities=False))


def test_after_a_refresh_the_unseen_cards_have_their_piles(server):
    side = {"deck": CARDS[:1], "stock": CARDS[1:3], "hand": CARDS[3:5], "waiting_room": CARDS[10:30]}
    pool = server.pool(1, spec_version=2, skip_forced=False, seed=0)
    row = wc.obs_fields(pool.reset(positions=[position(side, side, phase="draw")]).obs)[0]

    def unseen(side):
        is_unseen = row["place"][side] == UNSEEN
        bits = zip(row["card"][side][is_unseen], row["detail"][side][is_unseen], strict=True)
        return [{pile for bit, pile in enumerate(PILES) if piles >> bit & 1} for _, piles in bits]

    # The deck is now the old waiting room, so the two cards never seen are in the stock.
    assert unseen(0) == [{"stock"}] * 2
    clock = next(
        id for id, action in enumerate(SPEC["actions"]) if action and action["family"] == "clock_from_hand"
    )
    batch = pool.step([clock])
    while batch.actor[0] == 0:
        batch = pool.step([51 if batch.masks[0, 51] else batch.masks[0].argmax()])
    row = wc.obs_fields(batch.obs)[0]
    # Seat 1 saw what went into seat 0's deck, which has been drawn from since. Nothing has gone to the stock.
    assert len(unseen(1)) > 10 and all(piles == {"deck", "hand"} for piles in unseen(1))


def test_a_soul_trigger_is_shown_to_end_with_the_turn(server):
    pool = server.pool(8, spec_version=2, seed=0)
    pool.reset()
    rows = wc.obs_fields(pool.rollout(200, "heuristic").obs).ravel()
    brief = rows["stage_soul_this_turn"]
    is_bare = rows["stage_soul"] - brief == server.card_table(abilities=False)["soul"][rows["stage_card"]]
    assert is_bare[brief != 0].sum() > 20


def test_a_snapshot_passes_between_layouts(server):
    flat, compact = both(server, 2)
    flat.reset(), flat.rollout(150, "random")
    assert_says_the_same(
        flat.fork([0, 1], [0, 1]), compact.restore(None, flat.snapshot()), server.card_table(abilities=False)
    )


def test_options_of_the_other_layout_are_refused(server):
    with pytest.raises(wc.UsageError, match="obs_dtype"):
        server.pool(1, spec_version=2, obs_dtype="int32")
    with pytest.raises(wc.UsageError, match="spec_version=2"):
        server.pool(1).observe(more_effects=True)
