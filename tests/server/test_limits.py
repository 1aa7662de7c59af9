"""What a daemon refuses, and whom."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from server.processes import PATIENCE, family, run, segments

import weiss_client as wc
from weiss_server.daemon.cores import usable_cores

NOBODY, GROUP = 65_534, 54_321


@pytest.fixture
def own_shm():
    """A command's prefix that gives it a /dev/shm of its own, of 8 MB."""
    prefix = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o size=8m tmpfs /dev/shm && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot make a mount namespace")
    return prefix


def test_limits_on_pools_messages_and_rollouts(serve, config):
    limits = "[limits]", "pools_per_client = 2", "message_bytes = 5000", "rollout_steps = 10"
    server = serve(*config(*limits)).server
    pool, other = server.pool(100), server.pool(1)
    pool.reset()
    for call, cause in (
        (lambda: server.pool(1), "2 pools open, which is limits.pools_per_client"),
        (lambda: pool.restore(None, bytes(5000)), "limits.message_bytes is 5,000"),
        (lambda: pool.rollout(11, "first"), "limits.rollout_steps is 10"),
    ):
        with pytest.raises(wc.CapacityError, match=cause):
            call()
    other.close()
    assert len(pool.rollout(10, "first")) == 10 and server.pool(1) and wc.connect().pool(1)


def test_too_little_shared_memory_and_memory_that_is_not_shared(serve, own_shm):
    daemon = serve(wrapper=own_shm)
    with pytest.raises(
        wc.CapacityError, match=r"needs \d\d\.\d MB of shared memory.*has 8.0 MB free.*shm_size"
    ):
        daemon.server.pool(1024)
    with pytest.raises(wc.ServerLost, match=r"not visible in /dev/shm.*`memory` volume"):
        daemon.server.pool(4)
    assert daemon.pools() == []


def as_stranger(address, groups):
    """What comes of a step by another user. The child has its modules loaded already."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.setgroups(groups), os.setgid(NOBODY), os.setuid(NOBODY)
            os.write(writer, f"{len(wc.connect(address).pool(2).reset())} rows".encode())
        except Exception as error:
            os.write(writer, repr(error).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        return pipe.read(), os.waitpid(child, 0)[1]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize("has_group", [False, True])
def test_only_the_daemons_user_or_its_group_can_attach(serve, has_group):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        address = Path(folder, "new", "address")
        daemon = serve("--workers=1", "--address", address, *[f"--group={GROUP}"] * has_group, at=address)
        assert "closed to this user" in as_stranger(address, [])[0]
        assert ("2 rows" if has_group else "closed to this user") in as_stranger(address, [GROUP])[0]
        with daemon.server.pool(1):
            assert all(
                path.stat().st_mode & 0o077 == 0 for path in segments(daemon.bells) if "records" in path.name
            )
        daemon.process.terminate()
        assert daemon.process.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    ("flag", "cause"),
    [("--group=no-such-group", "no group called 'no-such-group'"), ("--pin-from=5000", "cores 5000 to 5000")],
)
def test_a_setting_that_cannot_work_here(flag, cause):
    result = run("serve", "--workers=1", flag)
    assert result.returncode == 1 and cause in result.stderr and "Traceback" not in result.stderr


def test_workers_are_pinned_only_on_request():
    cores = os.sched_getaffinity(0)
    with wc.launch(1, pin_from=max(cores)) as pinned, wc.launch(1) as free:
        for server, expected in ((pinned, {max(cores)}), (free, cores)):
            server.pool(4).reset()
            threads = Path(f"/proc/{server.status()['workers'][0]['pid']}/task").iterdir()
            assert [os.sched_getaffinity(int(thread.name)) for thread in threads] == [expected] * 2


def test_nothing_listens_on_the_network(serve):
    pids = family(serve().process.pid)
    sockets = {link.readlink().name for pid in pids for link in Path(f"/proc/{pid}/fd").iterdir()}
    tables = [path for path in Path("/proc/net").iterdir() if path.name in ("tcp", "tcp6", "udp", "udp6")]
    inodes = {line.split()[9] for table in tables for line in table.read_text().splitlines()[1:]}
    assert tables and any(name.startswith("socket:") for name in sockets)
    assert not sockets & {f"socket:[{inode}]" for inode in inodes}


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/", {"cpu.max": "max 100000\n"}, 16),
        ("0::/a/b", {"a/b/cpu.max": "800000 100000\n", "a/cpu.max": "400000 100000\n"}, 4),
        ("2:cpu,cpuacct:/docker/x", {"cpu,cpuacct/cpu.cfs_quota_us": "50000\n"}, 1),
        ("2:cpu,cpuacct:/", {"cpu,cpuacct/cpu.cfs_quota_us": "-1\n"}, 16),
        ("0::/", {"cpu.max": "6400000 100000\n"}, 16),
    ],
)
def test_workers_default_to_the_cores_that_a_quota_leaves(tmp_path, monkeypatch, membership, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16))
    for name, text in (files | {"self": membership, "cpu,cpuacct/cpu.cfs_period_us": "100000\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path / "self", tmp_path) == expected
