import copy
import gc
import pickle
from time import monotonic

import numpy as np
import pytest

import weiss_client as wc

pytestmark = pytest.mark.slow


@pytest.fixture
def jax():
    import jax

    import weiss_client.jax  # noqa: F401

    return jax


@pytest.mark.parametrize("autoreset", ["same_step", "next_step", "disabled"])
def test_a_jitted_scan_plays_the_pools_games(jax, server, autoreset):
    options = {"seed": 4, "autoreset": autoreset, "max_decisions": 150, "opponent": "heuristic"}
    env, pool = wc.jax.Env(300, server=server, final_obs=True, **options), server.pool(300, **options)

    def play(step, key):
        actions = jax.random.categorical(key, jax.numpy.where(step.masks, 0.0, -1e9))
        step = env.step(actions)
        return step, (actions, step)

    @jax.jit
    def run(key):
        return jax.lax.scan(play, env.reset(), jax.random.split(key, 90))[1]

    for key in range(2):
        actions, steps = jax.device_get(run(jax.random.key(key)))
        pool.reset()
        for time, taken in enumerate(actions):
            batch = pool.step(taken)
            for name in steps._fields[:-1]:
                assert np.array_equal(getattr(steps, name)[time], getattr(batch, name)), name
            final = steps.final_obs[time]
            rows = final.any(axis=(1, 2))
            assert np.array_equal(final[rows], batch.final_obs)
            assert (batch.terminated | batch.truncated)[rows].all()
        assert steps.terminated.any() and steps.truncated.any()
    env.close()


def test_a_step_whose_result_is_unused_is_still_taken(jax, server):
    env = wc.jax.Env(2, server=server, seed=0, obs_dtype="int32")
    first = env.reset()
    assert first.final_obs is None and first.obs.dtype == np.int32
    jax.jit(lambda actions: env.step(actions) and None)(first.masks.argmax(axis=1))
    jax.effects_barrier()
    pool = server.pool(2, seed=0)
    pool.step(pool.reset().masks.argmax(axis=1))
    assert env.pool.view(0) == pool.view(0)


def test_steps_outside_jit_are_compiled_once(jax, server, caplog):
    env = wc.jax.Env(2, server=server)
    with jax.log_compiles():
        step = env.step(np.asarray(env.reset().masks).argmax(axis=1))
        assert "Compiling" in caplog.text
        caplog.clear()
        for _ in range(20):
            step = env.step(np.asarray(step.masks).argmax(axis=1))
        env.reset().obs.block_until_ready()
    assert "Compiling" not in caplog.text


@pytest.mark.parametrize("jitted", [False, True])
def test_a_dropped_env_frees_its_pool(jax, jitted):
    def play():
        env = wc.jax.Env(2, server=server)

        def unroll(step):
            return jax.lax.scan(lambda step, _: (env.step(step.masks.argmax(1)), None), step, length=50)[0]

        assert len(server.status()["pools"]) == 1
        return jax.jit(unroll)(env.reset()) if jitted else env.step(env.reset().masks.argmax(axis=1))

    with wc.launch(workers=1) as server:
        assert play().masks.any()
        gc.collect()
        deadline = monotonic() + 10
        while server.status()["pools"]:
            assert monotonic() < deadline


def test_a_copy_goes_on_as_the_original_does(jax, server):
    env = wc.jax.Env(4, server=server, max_decisions=10, final_obs=True)
    step = env.step(env.reset().masks.argmax(axis=1))
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    for _ in range(30):
        actions = step.masks.argmax(axis=1)
        step = env.step(actions)
        assert all(all(map(np.array_equal, each.step(actions), step)) for each in copies)


def test_mistakes_are_named(jax, server):
    with pytest.raises(wc.UsageError, match="spec_version=1, not 2"):
        wc.jax.Env(2, server=server, spec_version=2)
    env = wc.jax.Env(2, server=server)
    env.reset()
    for actions in (np.zeros(3, int), np.zeros(2)):
        with pytest.raises(wc.UsageError, match="must be 2 integers"):
            jax.jit(env.step)(actions)
    with pytest.raises(jax.errors.JaxRuntimeError, match="524"):
        jax.block_until_ready(jax.jit(env.step)(np.full(2, 524)))
    assert env.step(np.zeros(2, int)).masks.any()
    env.close()
