"""What test_ray.py runs in its namespace: matches on a cluster whose actors, daemons and nodes die."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from server.processes import COMMAND, wait_for
from two_nodes import MARKS, add_node, highest, node_id, run, running, start_cluster

import weiss_client as wc

MATCH = ["match", "--json", "--games=600", "heuristic", "random"]


def is_first(event):
    try:
        (MARKS / event).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def unlucky(batch):
    """On Ray it loses its actor, then its daemon, and then holds its games until its node is taken away."""
    if node_id():
        if is_first("actor"):
            os.kill(os.getpid(), signal.SIGKILL)
        elif is_first("daemon"):
            for daemon in running("--private"):
                daemon.kill()
            wait_for(lambda: not running("weiss_server.worker"))
        elif is_first("node"):
            signal.pause()
    return highest(batch)


def fatal(_):
    os.kill(os.getpid(), signal.SIGKILL)


def outlast_every_loss(cluster):
    """The head has no CPU, so the match has no node at all when it starts, and again later."""
    expected = run(*COMMAND[1:], *MATCH, "changing_nodes:unlucky")
    assert expected.returncode == 0, expected.stderr
    output, log = Path("output"), Path("log")
    with output.open("w") as stdout, log.open("w") as stderr:
        command = [*COMMAND, *MATCH, "changing_nodes:unlucky", "--ray", cluster.address]
        match = subprocess.Popen(command, stdout=stdout, stderr=stderr)

    def until(condition):
        wait_for(lambda: condition() or match.poll() is not None, 240)
        assert match.poll() is None, log.read_text()

    until(lambda: "waiting up to 300 s" in log.read_text())
    node = add_node(cluster)
    until((MARKS / "node").exists)
    cluster.remove_node(node, allow_graceful=False)
    until(lambda: log.read_text().count("waiting up to 300 s") == 2)
    add_node(cluster)
    assert match.wait(240) == 0, log.read_text()
    assert json.loads(output.read_text()) == json.loads(expected.stdout)
    assert log.read_text().count("will be played again") == 3, log.read_text()


def give_up_on_a_policy_that_always_crashes(cluster):
    done = run(*COMMAND[1:], *MATCH, "changing_nodes:fatal", "--ray", cluster.address)
    assert done.returncode == 1 and "Error: 4 Ray actors were lost while playing" in done.stderr, done.stderr


def follow_the_nodes(cluster):
    import ray

    from weiss_client.ray import Cluster

    class Reporter:
        def __init__(self, address):
            self.address = address

        def report(self):
            return node_id(), wc.connect(self.address).status()["address"]

    ray.init(cluster.address)
    with pytest.raises(wc.CapacityError, match=r"CPUs on 1 nodes .* of at least 2"):
        Cluster(nodes=2, timeout=0)
    with Cluster() as ours:
        (old,) = ours.addresses
        add_node(cluster)
        ours.wait(2)
        (new,) = ours.addresses.keys() - {old}
        (actor,) = ours.spawn(Reporter, node=new)
        address = ours.addresses[new]
        assert ray.get(actor.report.remote()) == (new, address)
        ours.drop(new)
        with pytest.raises(wc.UsageError, match="key of `addresses`"):
            ours.spawn(Reporter, node=new)
        ours.wait(2)
        assert ours.addresses[new] != address
        wait_for(lambda: not Path(address).exists())
    ray.shutdown()


def main():
    cluster = start_cluster(head_cpus=0)
    outlast_every_loss(cluster)
    give_up_on_a_policy_that_always_crashes(cluster)
    follow_the_nodes(cluster)
    assert not running("--private")
    cluster.shutdown()
    print("all is well")


if __name__ == "__main__":
    main()
