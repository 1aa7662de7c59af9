"""The network that the workers run."""

import numpy as np
import pytest
import safetensors.numpy
from client.batches import CONCEDE, DECKS, differences, position
from networks import chosen, file_of, forward, network, tensors_for
from table import side

import weiss_client as wc
from weiss_client._core import features

PAIRS = list(zip(DECKS, DECKS[::-1], strict=True))


def test_every_set_of_vector_instructions_gives_the_same_bits_and_the_right_ones(launch_with, table):
    files, found = [network(table, width=width) for width in (1, 100, 128)], []
    for vectors in ("none", "avx2", "avx512"):
        with launch_with(vectors=vectors) as server:
            pool = server.pool(8, decks=PAIRS, seed=0, spec_version=2, legal="ids")
            pool.reset()
            found.append([])
            for file in files:
                server.publish("net", file)
                found[-1].append(pool.collect(150, "net"))
    for file, plain, *others in zip(files, *found, strict=True):
        logp, values = forward(file, plain)
        assert np.allclose(plain.logp, chosen(plain, logp, plain.actions), rtol=0, atol=1e-4)
        assert np.allclose(plain.values, values, rtol=0, atol=1e-4)
        assert not any(differences(plain, other, ["actions", "logp", "values"]) for other in others)
    assert plain.logp.std() > 0.5 and plain.values.std() > 0.1


def test_actions_are_drawn_with_their_probabilities_or_else_the_best_is_taken(open_pool, publish):
    file, pool = publish("net"), open_pool(2000)
    publish("best", greedy=True)
    pool.reset([0])
    root = pool.rollout(12, "heuristic", [0])[-1]
    chances = np.exp(forward(file, root)[0])
    pool.fork([0] * 2000, range(2000))
    shares = (pool.suggest("net")[:, None] == root.legal_ids).mean(0)
    assert len(chances) > 4 and np.abs(shares - chances).max() < 0.02 < np.ptp(chances) / 2
    best = pool.step_with("best")
    assert set(best.actions) == {root.legal_ids[chances.argmax()]} and not best.logp.any()


@pytest.mark.parametrize("options", [{"spec_version": 1}, {"visibility": "full"}, {"legal": "none"}])
def test_it_plays_alike_in_any_pool_and_by_any_call(open_pool, publish, options):
    publish("net")
    pool, twin = open_pool(20), open_pool(20, **options)
    pool.reset(), twin.reset()
    rolled = pool.rollout(60, "net")
    for step in range(60):
        suggested, batch = twin.suggest("net"), twin.step_with("net")
        assert np.array_equal(suggested, batch.actions)
        assert not differences(batch, rolled[step], ["actions", "logp", "values", "rewards"])
    assert not differences(pool.playout("net"), twin.playout("net"), ["actions", "winner", "values"])


def test_it_goes_by_what_its_seat_knows(open_pool, publish):
    publish("net")
    pool = open_pool(64, visibility="full")
    pool.reset(), pool.rollout(70, "random")
    pool.fork(range(32), range(32), seeds=range(32))
    pool.fork(range(32), range(32, 64), seeds=range(32), redeal=True)
    assert (pool.observe()[:32] != pool.observe()[32:]).any(1).all()
    batch = pool.step_with("net")
    assert not differences(batch[:32], batch[32:], ["actions", "logp", "values"])


def test_it_never_concedes_and_survives_overflow(open_pool, server, table, publish):
    tensors = tensors_for(table)
    server.publish("wild", file_of({name: 1e30 * array for name, array in tensors.items()}, table))
    publish("net")
    pool = open_pool(32, rules={"allow_concede": True})
    pool.reset()
    for name in ("net", "wild"):
        rows = pool.rollout(50, name)
        assert CONCEDE in rows.legal_ids and CONCEDE not in rows.actions
        assert np.isfinite(rows.logp).all() and not rows.engine_status.any()


def test_it_takes_a_decision_with_hundreds_of_actions(open_pool, publish):
    file, cards = publish("net"), [f"WSV/B01-{number:03}" for number in range(1, 51)]
    pool = open_pool(2, rules=wc.Rules(enforce_color_requirement=False, enforce_cost_requirement=False))
    crowded = {"deck": cards[:5], "level": cards[5:8], "hand": cards[8:]}
    pool.reset(positions=[position(crowded, side())] * 2)
    played = pool.collect(3, "net")
    assert np.diff(played.legal_offsets)[0].min() > 100
    assert np.allclose(played.logp, chosen(played, forward(file, played)[0], played.actions), atol=1e-4)


def test_features_take_any_bytes_and_refuse_rows_that_do_not_fit(open_pool, table):
    facts, batch = features.card_facts(table), open_pool(300).reset()
    draw = np.random.default_rng(0)
    batch.obs[:] = draw.integers(0, 256, batch.obs.shape) >> draw.integers(0, 8, (300, 1))
    records = batch.legal_actions.view(np.uint8)
    records[:] = draw.integers(0, 20, records.shape)
    batch.legal_actions["card"] %= len(facts)
    found = features.encode(batch, facts)
    assert np.abs(found.state).max() <= 4 >= np.abs(found.action).max()
    batch.obs = batch.obs[:10]
    with pytest.raises(wc.UsageError, match="do not belong together"):
        features.encode(batch, facts)
    with pytest.raises(wc.UsageError, match="spec_version=2 and legal='ids'"):
        features.encode(open_pool(1, legal="mask").reset(), facts)


def test_the_features_of_a_battle_say_who_wins_it(open_pool, table):
    strong, weak = "WSV/B01-039", "WSV/B01-001"
    pool, facts = open_pool(2), features.card_facts(table)
    starts = [
        position(side(stage=[own]), side(stage={2: other}), "attack")
        for own, other in [(strong, weak), (weak, strong)]
    ]
    batch = pool.reset(positions=starts)
    found = features.encode(batch, facts)
    frontal = found.action[batch.legal_ids == 472]
    # After the family, the card and the option: no opponent, a loss, a tie, a win, the back stage.
    assert frontal[:, 37:42].tolist() == [[0, 0, 0, 1, 0], [0, 1, 0, 0, 0]]
    assert table["number"][found.cards[found.named[batch.legal_ids == 472]]].tolist() == [strong, weak]


def changed(name, change):
    return lambda tensors: tensors | {name: change(tensors[name])}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (
            changed("second.weight", lambda array: array[:, 1:].copy()),
            r"second.weight has the shape \[64, 63\], and needs \[64, 64\]",
        ),
        (changed("value.bias", lambda array: array * np.nan), "value.bias holds NaN"),
        (changed("card_vectors", lambda array: array - np.inf), "card_vectors holds -inf"),
        (changed("action.weight", lambda array: array.astype(np.float16)), "action.weight has the dtype F16"),
        (
            changed("first.bias", lambda array: np.zeros(1025, np.float32)),
            "width is 1025, and must be from 1 to 1024",
        ),
        (
            lambda tensors: {name: tensors[name] for name in tensors if name != "heads.bias"},
            "no tensor heads.bias",
        ),
        (
            lambda tensors: tensors | {name: tensors[name][:5] for name in ("card_facts", "card_vectors")},
            "has 5 card ids",
        ),
    ],
)
def test_wrong_weights_are_refused(server, table, spoil, cause):
    with pytest.raises(wc.UsageError, match=f"the network 'net' cannot be used: .*{cause}"):
        server.publish("net", file_of(spoil(tensors_for(table)), table))
    assert server.status()["published"] == []


def test_a_file_of_another_kind_version_or_library_is_refused(server, table, tmp_path):
    tensors = tensors_for(table)
    for file, cause in [
        (b"", "not a whole safetensors file"),
        (network(table)[:-1], "not a whole safetensors file"),
        (safetensors.numpy.save(tensors), "not saved by weiss_client.torch.PolicyNet"),
        (file_of(tensors, table, version=9), "network version 9, and this release runs 1"),
        (file_of(tensors, {"digest": "0123456789abcdef"}), r"another library \(0123456789ab.*PolicyNet.load"),
    ]:
        (path := tmp_path / "net.safetensors").write_bytes(file)
        with pytest.raises(wc.UsageError, match=cause):
            server.publish("net", file)
        with pytest.raises(wc.UsageError, match=f"net.safetensors.*{cause}"):
            server.pool(1, opponent=path)
    with pytest.raises(wc.UsageError, match=r"PolicyNet.*not dict"):
        server.publish("net", tensors)
