"""The rules' version rises when seeded games change."""

import hashlib
import itertools
import json
import re
from pathlib import Path

import weiss_client as wc
from weiss_client import replays
from weiss_server.cards import BUILTIN_DECKS

#: If this changes, games have: raise `RULES_VERSION`, and say in CHANGELOG.md what changed.
GAMES = {2: "4674089dd08f0506"}


def test_seeded_games_are_those_of_this_version(server):
    digest = hashlib.sha256()
    with server.pool(64, decks=list(itertools.product(BUILTIN_DECKS, repeat=2)), seed=1) as pool:
        pool.reset()
        for policy in ("random", "heuristic") * 3:
            batch = pool.rollout(100, policy)
            digest.update(batch.obs.tobytes() + batch.masks.tobytes())
            pool.fork(range(0, 64, 4), range(0, 64, 4), redeal=True)
    assert {wc.get_spec()["rules_version"]: digest.hexdigest()[:16]} == GAMES


def test_results_name_the_version(server, tmp_path):
    version = server.spec()["rules_version"]
    result = wc.match(["first", "random"], games=2, server=server)
    assert json.loads(result.to_json())["rules_version"] == version
    assert f"Rules version {version}," in str(result) and result.to_csv().splitlines()[1].endswith(
        f",{version}"
    )
    with server.pool(1, max_decisions=2, record=tmp_path) as pool:
        pool.reset(), pool.rollout(2, "first")
    assert replays.seen_by(*tmp_path.iterdir(), 0).rules_version == version
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    assert re.search(f"^#+ Rules version {version}$", changelog, re.MULTILINE)
