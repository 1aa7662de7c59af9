"""Names, versions, and files as policies."""

import os

import numpy as np
import pytest
from client.batches import CONCEDE, GAME_FIELDS, differences, ended
from networks import network
from server.processes import run, wait_for

import weiss_client as wc
from weiss_server.cards import import_cards


def held(server):
    """How many versions the daemon holds."""
    folder = f"/proc/{server.status()['pid']}/fd"
    sizes = [os.stat(f"{folder}/{entry}") for entry in os.listdir(folder)]  # noqa: PTH116, PTH208
    return sum(size.st_nlink == 0 and size.st_size > 50_000 for size in sizes)


def test_an_opponent_plays_out_its_episode_and_the_next_has_the_latest_version(open_pool, publish):
    publish("old", 1), publish("new", 2), publish("changing", 1)
    pool, old, new = (
        open_pool(40, opponent=name, autoreset="disabled") for name in ("changing", "old", "new")
    )
    for each in (pool, old, new):
        each.reset(), each.rollout(20, "random")
    publish("changing", 2)
    for each in (pool, old):
        # The copy is in the other lane, whose own games have all begun anew.
        each.reset(range(20, 40), episode_seeds=range(20)), each.step_with("first"), each.fork([0], [39])
    running = [*range(20), 39]
    finished = pool.playout("random", running)
    assert not differences(finished, old.playout("random", running))
    assert differences(finished[:20], new.playout("random", range(20)))
    pool.reset(episode_seeds=range(40)), new.reset(episode_seeds=range(40))
    assert not differences(pool.playout("random"), new.playout("random"), GAME_FIELDS)


def test_the_callers_policy_is_the_latest_at_each_call(open_pool, publish):
    pool, _ = open_pool(64), publish("second", 2)
    pool.reset()
    publish("net", 1)
    first = pool.suggest("net")
    publish("net", 2)
    assert not np.array_equal(pool.suggest("net"), first)
    assert np.array_equal(pool.suggest("net"), pool.suggest("second"))


def test_a_withdrawn_name_is_refused_but_stays_an_opponent(server, open_pool, publish):
    publish("net"), publish("same")
    pool, twin = (open_pool(8, opponent=name, max_decisions=20) for name in ("net", "same"))
    pool.reset(), twin.reset(), pool.suggest("net")
    server.unpublish("net")
    pool.set_opponent(wc.Mix({"net": 2, "random": 0}))
    assert not differences(pool.rollout(50, "random"), twin.rollout(50, "random"))
    for call in (lambda: pool.step_with("net"), lambda: open_pool(1, opponent="net")):
        with pytest.raises(wc.UsageError, match=r"a published name \('same'\).*not 'net'"):
            call()
    with pytest.raises(wc.UsageError, match="no network is published as 'net'"):
        server.unpublish("net")


def test_a_name_serves_every_tenant_and_is_its_publishers_while_that_is_attached(server, table, publish):
    with wc.connect(server.address) as other:
        other.publish("theirs", network(table, 1))
        other.publish("theirs", network(table, 2), greedy=True)
        (entry,) = server.status()["published"]
        assert (entry["name"], entry["version"], entry["width"], entry["greedy"]) == ("theirs", 2, 64, True)
        for call in (lambda: publish("theirs"), lambda: server.unpublish("theirs")):
            with pytest.raises(wc.UsageError, match="still attached; choose another name"):
                call()
    assert "theirs" in run("status", "--address", server.address).stdout
    played = run("match", "theirs@control", "random", "--games=2", "--csv", "--address", server.address)
    assert "theirs@control,random@aggro,2," in played.stdout, played.stderr
    publish("theirs")


@pytest.mark.parametrize(
    "name", ["", "random", "a b", "a:b", "a@b", "x.safetensors", "\x1b[31m", "n" * 101, 7]
)
def test_a_name_that_could_be_mistaken_is_refused(publish, name):
    with pytest.raises(wc.UsageError, match="name"):
        publish(name)


def test_old_versions_are_freed_and_the_limits_hold(table, tmp_path, monkeypatch):
    (config := tmp_path / "weiss.toml").write_text("[limits]\nnetworks = 4\nnetwork_bytes = 200_000")
    monkeypatch.setenv("WEISS_CONFIG", str(config))
    with wc.launch(1) as server:
        server.publish("net", network(table))
        pool = server.pool(4, opponent="net", max_decisions=4)
        pool.reset()
        for seed in range(1, 12):
            server.publish("net", network(table, seed))
            assert ended(pool.rollout(6, "net")).any(0).all()
        assert held(server) == 2
        pool.close()
        wait_for(lambda: held(server) == 1)
        with pytest.raises(wc.CapacityError, match=r"limits.network_bytes is 200,000"):
            server.publish("wide", network(table, width=128))
        for seed in range(3):
            server.publish(f"more-{seed}", network(table, seed))
        with pytest.raises(wc.CapacityError, match=r"holds 4 networks, which is limits.networks"):
            server.publish("net", network(table, 20))
        assert [entry["version"] for entry in server.status()["published"]] == [12, 1, 1, 1]


def test_a_network_serves_only_pools_of_its_library(server, open_pool, publish, tmp_path):
    card = '[{"code": "TST/S01-001", "name": "X", "type": "Climax", "color": "RED", "ability": []}]'
    (tmp_path / "cards.json").write_text(card)
    import_cards(tmp_path / "cards.json", tmp_path / "cards.lib")
    publish("built-in")
    pool = open_pool(2, cards=tmp_path / "cards.lib")
    server.publish("own", network(pool.card_table()))
    pool.set_opponent("own"), pool.reset()
    for call in (
        lambda: pool.step_with("built-in"),
        lambda: open_pool(1, opponent="own"),
        lambda: publish("own"),
    ):
        with pytest.raises(wc.UsageError, match="another library"):
            call()
    assert len(pool.step_with("own")) == 2


def test_a_file_is_a_policy_and_is_read_again_when_it_changes(open_pool, publish, tmp_path):
    path, files = tmp_path / "net.safetensors", [publish(f"net-{seed}", seed) for seed in range(2)]
    path.write_bytes(files[0])
    pool, twin = open_pool(32, opponent=str(path)), open_pool(32, opponent="net-0")
    pool.reset(), twin.reset()
    for seed in range(2):
        path.write_bytes(files[seed])
        assert not differences(pool.rollout(20, path), twin.rollout(20, f"net-{seed}"))
    pool.set_opponent(path), pool.set_opponent(wc.Mix({path: 1, "first": 0})), twin.set_opponent("net-1")
    assert not differences(pool.reset(), twin.reset(), GAME_FIELDS)
    assert not differences(pool.playout("random"), twin.playout("random"), GAME_FIELDS)
    with pytest.raises(wc.UsageError, match=r"gone.safetensors: No such file"):
        pool.step_with(tmp_path / "gone.safetensors")


def test_a_match_keeps_the_version_that_it_began_with(server, publish, tmp_path):
    (path := tmp_path / "net.safetensors").write_bytes(publish("net", 1))

    def meddler(batch):
        publish("net", 2)
        assert batch.obs.shape[1] == 768 and len(batch.legal_actions) == len(batch.legal_ids)
        return [CONCEDE] * len(batch)

    options = {"games": 60, "server": server, "spec_version": 2, "rules": {"allow_concede": True}}
    by_name, by_file = (
        wc.match([meddler, "random", policy], **options).pairings[-1] for policy in ("net", path)
    )
    assert by_name.opponent == "random" and by_name.wins == by_file.wins
    assert wc.match(["random", "net"], **options).pairings[-1].wins != by_name.wins


def test_the_commands_take_a_file_with_no_pytorch(table, tmp_path):
    (path := tmp_path / "a@b.safetensors").write_bytes(network(table))
    (tmp_path / "torch.py").write_text("raise ImportError")
    played = run("match", f"{path}@control", "random", "--games=2", "--csv", PYTHONPATH=str(tmp_path))
    assert "a@b@control,random@aggro,2," in played.stdout, played.stderr
    refused = run("play", tmp_path / "torch.safetensors")
    assert refused.returncode and "No such file" in refused.stderr


def test_a_snapshot_keeps_its_opponents_version_while_the_daemon_does(server, open_pool, publish):
    publish("net", 1), publish("kept", 1)
    pool = open_pool(8, opponent="net", autoreset="disabled")
    pool.reset(), pool.rollout(10, "random")
    snapshot, expected = pool.snapshot(), pool.playout("random")
    publish("net", 2), pool.close()
    later = open_pool(8, opponent="net", autoreset="disabled")
    later.restore(None, snapshot)
    assert not differences(later.playout("random"), expected)
    later.close(), server.unpublish("kept")
    with pytest.warns(wc.ChangedGameWarning, match="env 7: it draws a new opponent.*that version of net"):
        assert (open_pool(8, opponent="net").restore(None, snapshot).opponent == 0).all()
