"""What test_ray.py runs in its namespace."""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

import psutil
from networks import network
from server.processes import wait_for

import weiss_client as wc
from weiss_server.cards import import_cards
from weiss_server.cards.builtin import builtin_deck

SET_FLAGS, UP = 0x8914, 1
MARKS = Path(os.environ["MARKS"])


def node_id():
    """None outside Ray."""
    ray = sys.modules.get("ray")
    return ray.get_runtime_context().get_node_id() if ray and ray.is_initialized() else None


def highest(batch):
    return batch.legal_ids[batch.legal_offsets[1:] - 1]


def on_both(batch):
    """On Ray, it goes on only once it has been called on two nodes."""
    if node := node_id():
        (MARKS / node).touch()
        wait_for(lambda: len(list(MARKS.iterdir())) == 2)
    return highest(batch)


def spoiler(batch):
    for name in ("mine.txt", "cards.lib"):
        (MARKS.parent / name).write_text("")
    return highest(batch)


def run(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=400)


def running(argument):
    """The processes with this on their command line. The namespace has only the test's."""
    return [each for each in psutil.process_iter(["cmdline"]) if argument in (each.info["cmdline"] or ())]


def add_node(cluster, cpus=1):
    return cluster.add_node(
        num_cpus=cpus, include_dashboard=False, object_store_memory=100 << 20, node_ip_address="127.0.0.1"
    )


def start_cluster(head_cpus):
    from ray.cluster_utils import Cluster

    with socket.socket() as control:
        fcntl.ioctl(control, SET_FLAGS, struct.pack("16sH14x", b"lo", UP))
    add_node(cluster := Cluster(), head_cpus)
    return cluster


def main():
    card = {"code": "TST/S01-001", "name": "Extra", "type": "Event", "color": "RED", "level": 0, "cost": 0}
    Path("set.json").write_text(json.dumps([card | {"ability": []}]))
    import_cards(Path("set.json"), Path("cards.lib"))
    lines = builtin_deck("memory").decode().splitlines()
    first = next(index for index, line in enumerate(lines) if line[:1].isdigit())
    lines[first] = f"{lines[first].split()[0]} TST/S01-001"
    Path("mine.txt").write_text("\n".join(lines))

    add_node(cluster := start_cluster(head_cpus=1))
    match = ["-m", "weiss_server", "match", "--json", "--games=600", "--cards=cards.lib"]
    entrants = ["heuristic@mine.txt", "random", "two_nodes:on_both"]
    local, spread = run(*match, *entrants), run(*match, *entrants, "--ray", cluster.address)
    assert (local.returncode, spread.returncode) == (0, 0), local.stderr + spread.stderr
    assert json.loads(local.stdout) == json.loads(spread.stdout)
    assert len(list(MARKS.iterdir())) == 2

    with wc.launch(1, "cards.lib") as server:
        Path("net.safetensors").write_bytes(network(server.card_table()))
    compare = [
        "-m",
        "weiss_server",
        "compare",
        "mine.txt",
        "memory",
        "--field=aggro",
        "--games=220",
        "--json",
    ]
    for command in (
        [*compare, "--cards=cards.lib", "--pilot=search:2"],
        [*match, "--games=20", "net.safetensors", "search:2:net.safetensors"],
    ):
        here, there = run(*command), run(*command, "--ray", cluster.address)
        assert json.loads(here.stdout) == json.loads(there.stdout or "0"), there.stderr

    # A file that is spoilt during the match, or has the name of a built-in deck, changes nothing.
    Path("aggro").write_text("not a deck")
    entrants[2] = "two_nodes:spoiler"
    spoilt = run(*match, *entrants, "--ray", cluster.address)
    assert spoilt.stdout.replace("spoiler", "on_both") == local.stdout, spoilt.stderr
    assert not Path("mine.txt").read_text()
    import_cards(Path("set.json"), Path("other.lib"))
    Path("other.lib").replace("cards.lib")

    wrong = run(*match, "random", "nowhere:act", "--ray", cluster.address)
    assert wrong.returncode == 1 and "Error: cannot load nowhere" in wrong.stderr, wrong.stderr
    assert "Traceback" not in wrong.stderr, wrong.stderr
    example = run(Path(wc.__file__).parents[1] / "examples" / "ray_rollouts.py", cluster.address)
    assert "iteration 4: 16,384 steps" in example.stdout and "2 nodes" in example.stdout, example.stderr
    assert not [path for path in Path("/proc").glob("[0-9]*/cmdline") if b"weiss_server" in path.read_bytes()]
    cluster.shutdown()
    print("all is well")


if __name__ == "__main__":
    main()
