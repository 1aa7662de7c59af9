"""Recording replays, reading them, and playing them again."""

import gzip
import json
import os
import random
from pathlib import Path

import msgspec
import numpy as np
import pytest
from client.batches import CONCEDE, DECKS, ended

import weiss_client as wc
import weiss_client.compat as weiss_sim
from weiss_client import replays
from weiss_client._replay_format.schema import PILES, tables
from weiss_server.cards import Library, resolve_deck

SAMPLE = Path(__file__).parents[1] / "stored" / "data" / "version-1.replay"
SHORT = {"max_decisions": 8, "seed": 1}


def names(folder):
    return sorted(path.name.split("-", 3)[3] for path in folder.iterdir())


def test_all_episodes_or_a_sample_that_depends_on_the_seed_alone(server, tmp_path):
    with server.pool(40, record=tmp_path / "all", **SHORT) as pool:
        pool.reset()
        assert ended(pool.rollout(24, "first")).sum() == len(names(tmp_path / "all")) > 100
    with server.pool(40, record=wc.Record(str(tmp_path / "some"), 0.25), **SHORT) as pool:
        pool.reset(), pool.rollout(24, "first")
    record = {"directory": tmp_path / "sent", "rate": 0.25, "compress": False}
    with wc.launch(1) as other, other.pool(40, record=record, **SHORT) as pool:
        batch = pool.reset()
        for _ in range(24):
            pool.send(batch.masks.argmax(1))
            batch = pool.recv()
    assert names(tmp_path / "some") == names(tmp_path / "sent") and 15 < len(names(tmp_path / "some")) < 45
    some, sent = (min((tmp_path / name).iterdir()) for name in ("some", "sent"))
    assert replays.load(some) == replays.load(sent) and json.loads(sent.read_text())["version"] == 2


def test_a_directory_that_cannot_be_written(server, tmp_path):
    (tmp_path / "file").touch()
    for record, cause in (
        (tmp_path / "file" / "x", "cannot record to"),
        ({"directory": "x", "rate": 2}, "record: rate"),
        ({"dir": "x"}, "unknown key 'dir'"),
        (3, "record: Expected `object`"),
    ):
        with pytest.raises(wc.UsageError, match=cause):
            server.pool(1, record=record)


def test_arrays_are_the_rows_that_were_played(server, tmp_path):
    """With deals, a position, redeals, a concession and a forfeit."""
    options = {"autoreset": "disabled", "on_illegal": "lose", "rules": {"allow_concede": True}, "seed": 1}
    side, rows = {"deck": ["WSV/B01-001", "WSV/B01-002"] * 20}, []
    with server.pool(5, decks=[DECKS[:2], DECKS[2:]], record=tmp_path, **options) as pool:
        batch = pool.reset(positions=[None, {"players": [side, side]}, None, None, None])
        for step in range(2000):
            if step in (20, 45):
                pool.fork([0, 1], [0, 1], redeal=True)
            if step == 30:
                pool.step([400], [4])
                actions = np.r_[batch.masks[:3].argmax(1), CONCEDE, 0]
                batch.actor[4] = -1
            after = pool.step(actions) if step == 30 else pool.step_with("heuristic")
            rows += [(env, batch.obs[env], after.actions[env]) for env in np.flatnonzero(batch.actor >= 0)]
            if ended(batch := after).all():
                break
    files = sorted(tmp_path.iterdir())
    envs, obs, actions = map(np.array, zip(*sorted(rows, key=lambda row: row[0]), strict=True))
    data = replays.to_arrays(files, server=server)
    assert np.array_equal(data["obs"], obs) and np.array_equal(data["actions"], actions)
    assert np.array_equal(data["replay"], envs) and np.array_equal(data["winner"], batch.winner[envs])
    assert (
        len(replays.to_arrays(files[0], server=server, forced=True)["obs"])
        == len(replays.load(files[0]).frames) - 1
    )
    assert [replays.load(file).outcome.reason for file in files[3:]] == ["concede", "illegal_action"]
    assert [replays.verify(file, server=server) for file in files] == [None] * 5


def test_verify_names_the_first_decision_that_differs(server, record):
    (file,) = record()
    frames = replays.load(file).frames
    index = next(at for at, frame in enumerate(frames) if at > 40 and 102 <= frame.decision.action < 352)
    unforced = sum(not frame.decision.forced for frame in frames[:index])

    def difference(action=None, **frame):
        replay = replays.load(file)
        replay.frames[index] = msgspec.structs.replace(replay.frames[index], **frame)
        if action:
            replay.frames[index].decision.action = replay.episode.actions[unforced] = action
        return replays.verify(replay, server=server)

    assert difference(51).decision == index + 1
    for found, words in (
        (difference(644), "not legal"),
        (difference(observation=1), "does not observe the same"),
        (difference(fingerprint=1), "legal actions are not the same"),
    ):
        assert found.description.startswith(f"decision {index} (turn ") and words in found.description


def test_one_seats_replay_shows_what_its_views_did(server, tmp_path):
    views = [[], []]
    with server.pool(
        2,
        decks=[DECKS[:2], DECKS[2:]],
        seed=2,
        autoreset="disabled",
        skip_forced=False,
        record={"directory": tmp_path, "seats": [1]},
    ) as pool:
        batch = pool.reset()
        while (batch.actor >= 0).any():
            for env in np.flatnonzero(batch.actor == 1):
                views[env].append(pool.view(env))
            batch = pool.step_with("random")
        known = [pool.view(env, 1)["names"] for env in range(2)]
    for file, seen, named in zip(sorted(tmp_path.iterdir()), views, known, strict=True):
        replay, text = replays.load(file), gzip.decompress(file.read_bytes())
        assert b"seed" not in text and b"fingerprint" not in text and replay.episode is None
        assert {card.number for card in replay.cards.values()} <= set(named)
        assert {frame.decision.seat for frame in replay.frames if frame.decision} == {1}
        own = [
            sides for frame, sides in zip(replay.frames, tables(replay.frames), strict=True) if frame.decision
        ]
        for sides, view in zip(own, seen, strict=True):
            for side, player in zip(sides, view["players"], strict=True):
                for name in PILES:
                    numbers = [
                        replay.cards[abs(card)].number if card else None for card in getattr(side, name)
                    ]
                    assert numbers == [
                        entry["card"] if isinstance(entry, dict) else entry for entry in player[name]
                    ]
        with pytest.raises(wc.UsageError, match="has no seed"):
            replays.verify(replay)
        with pytest.raises(wc.UsageError, match="only what seat 1 saw"):
            replays.seen_by(replay, 0)


def test_worlds_that_a_seat_cannot_tell_apart_give_it_the_same_replay(server, tmp_path):
    """In one, the opponent holds a counter and declines it. Their stock and face-down cards differ too."""
    plain, backup = "WSV/B01-001", "WSV/B01-007"

    def game(hidden, seed):
        down = {"card": hidden, "face_down": True}
        you = {
            "deck": [plain] * 20,
            "stage": [None, plain, None, {"card": plain, "markers": [hidden]}],
            "stock": [hidden],
        }
        other = you | {"deck": [plain] * 19 + [hidden], "hand": [hidden], "level": [plain], "memory": [down]}
        options = {"autoreset": "disabled", "rules": {"allow_concede": True}, "record": tmp_path / str(seed)}
        with server.pool(1, seed=seed, **options) as pool:
            pool.reset(positions=[{"phase": "attack", "players": [you, other]}])
            asked = pool.step([475]).decision_kind[0]
            while pool.view(0)["decision"]["kind"] != "clock":
                pool.step_with("first")
            pool.step([CONCEDE])
        return asked, replays.load(*(tmp_path / str(seed)).iterdir())

    (kind, one), (other_kind, other) = game(plain, 1), game(backup, 2)
    assert kind != other_kind and replays.seen_by(one, 1) != replays.seen_by(other, 1)
    assert replays.seen_by(one, 0) == replays.seen_by(other, 0)
    assert replays.to_html(replays.seen_by(one, 0)) == replays.to_html(replays.seen_by(other, 0))


def test_a_damaged_file_gets_a_clear_error(tmp_path):
    good, file = SAMPLE.read_bytes(), tmp_path / "game.replay"
    text = gzip.decompress(good)
    for data, cause in (
        (b"", "not a replay"),
        (b"[1]", "not a replay"),
        (b'{"format": 3}', "not a replay"),
        (good[:-5], "cut off"),
        (text[:-500], "cut off"),
        (good[:900] + bytes([good[900] ^ 1]) + good[901:], "corrupt"),
        (text.replace(b'"version":1', b'"version":3', 1), "format version 3"),
        (text.replace(b'"turn":1,', b'"turn":"1",'), r"corrupt: Expected `int`"),
        (text.replace(b'"hand":[', b'"hand":[999,', 1), "what card 999 is"),
    ):
        file.write_bytes(data)
        with pytest.raises(wc.UsageError, match=cause):
            replays.load(file)


def test_no_change_to_a_file_gives_more_than_a_clear_error(server, record, tmp_path):
    text, draw, loaded = gzip.decompress(record(max_decisions=25)[0].read_bytes()), random.Random(0), 0

    def change(node):
        key = draw.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and draw.random() < 0.9:
            change(node[key])
        else:
            node[key] = draw.choice([0, 1, -1, 7, 65535, 2**64, "x", None, [], {}, True])

    for number in range(400):
        change(content := json.loads(text))
        (file := tmp_path / "changed").write_text(json.dumps(content))
        try:
            replays.to_html(replays.load(file))
            loaded += 1
            if number % 4 == 0:
                replays.verify(file, server=server)
        except wc.UsageError:
            pass
    assert 50 < loaded < 350


@pytest.mark.parametrize(
    ("options", "files"), [({}, 2), ({"visibility_mode": "public", "compress": True}, 4)]
)
def test_compat_samples_replays(server, tmp_path, monkeypatch, options, files):
    monkeypatch.setenv("WEISS_ADDRESS", server.address)
    monkeypatch.chdir(tmp_path)
    deck = [card.id for card in resolve_deck(Library.builtin(), "aggro", "")]
    pool, buffers = weiss_sim.make_eval_pool(2, None, [deck, deck], max_decisions=6)
    for rate in (0, 1):
        assert not list(tmp_path.iterdir())
        pool.enable_replay_sampling(rate, **options)
        buffers.reset()
        for _ in range(10):
            buffers.step_first_legal()
    saved = [replays.load(path) for path in (tmp_path / "replays").iterdir()]
    assert [replay.episode is None for replay in saved] == [bool(options)] * files


def test_an_episode_that_ends_again_after_a_restore_keeps_both_replays(server, tmp_path):
    with server.pool(1, seed=1, autoreset="disabled", record=tmp_path) as pool:
        pool.reset()
        start, lengths = pool.snapshot(), []
        for policy in ("heuristic", "random"):
            pool.restore(None, start)
            lengths.append((pool.rollout(2000, policy).actions >= 0).sum())
    again, first = sorted(tmp_path.iterdir())
    assert again.stem == f"{first.stem}-take2" and lengths[0] != lengths[1]
    assert [len(replays.to_arrays(file, server=server)["obs"]) for file in (first, again)] == lengths


def test_a_path_serves_as_a_replay_and_an_address_as_a_server(server, record, tmp_path):
    (file,) = record()
    replay = replays.load(file)
    assert replays.seen_by(file, 0) == replays.seen_by(replay, 0)
    assert replays.to_html(file) == replays.to_html(replay)
    replays.save(file, longest := tmp_path / ("n" * 255))
    assert replays.load(longest) == replay
    assert replays.verify(file, server=server.address) is None
    for call in (replays.to_arrays, replays.to_html):
        with pytest.raises(wc.UsageError, match="must be a path, not NoneType"):
            call(None)
    with pytest.raises(wc.UsageError, match="record: directory"):
        server.pool(1, record="")


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    replay = replays.load(SAMPLE)
    replay.frames = replay.frames[:1]
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replays.save(replay, pipe)
        assert pipe.is_fifo() and gzip.decompress(reader.read()) == msgspec.json.encode(replay)


@pytest.mark.parametrize("sign", [0, -1])
def test_a_replay_with_a_hidden_character_is_corrupt(tmp_path, sign):
    replay = replays.load(SAMPLE)
    stages = (side.stage or () for frame in replay.frames for side in frame.sides)
    next(one for stage in stages for one in stage if one).card *= sign
    replays.save(replay, tmp_path / "odd.replay")
    with pytest.raises(wc.UsageError, match="is corrupt"):
        replays.load(tmp_path / "odd.replay")
