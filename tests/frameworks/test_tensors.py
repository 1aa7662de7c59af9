"""A batch's arrays reach PyTorch and JAX without a copy."""

import numpy as np
import pytest
from client.batches import FIELDS, LAYOUT_2_FIELDS

pytestmark = pytest.mark.slow


@pytest.fixture(params=["int16", "int32"])
def arrays(request, server):
    """Every field of a step, a received batch and a rollout, at a size that aligns nothing by luck."""
    with server.pool(7, legal="both", obs_dtype=request.param, max_decisions=1, seed=0) as pool:
        pool.reset()
        pool.send(pool.step_with("first").masks.argmax(axis=1))
        batches = [pool.recv(), pool.step_with("random"), pool.rollout(3, "random")]
    # Neither framework has arrays of records.
    names = [name for name in FIELDS if name not in (*LAYOUT_2_FIELDS, "final_games")]
    found = [getattr(batch, name) for batch in batches for name in names]
    assert all(array.size for array in found)
    return found


@pytest.mark.filterwarnings("error")
def test_pytorch_shares_the_memory(arrays):
    import torch

    for array in arrays:
        for convert in (torch.from_numpy, torch.as_tensor, torch.from_dlpack):
            assert convert(array).data_ptr() == array.ctypes.data


def test_jax_shares_the_memory(arrays):
    import jax

    cpu = jax.devices("cpu")[0]
    for array in arrays:
        for shared in (jax.device_put(array, cpu), jax.numpy.from_dlpack(array)):
            assert shared.unsafe_buffer_pointer() == array.ctypes.data
    # It is the alignment that allows this.
    unaligned = np.ravel(arrays[0])[1:]
    assert jax.device_put(unaligned, cpu).unsafe_buffer_pointer() != unaligned.ctypes.data
