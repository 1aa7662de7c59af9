"""Networks' files, and their forward pass, with no PyTorch."""

import numpy as np
import safetensors.numpy

from weiss_client._core import features

#: The layers whose weights the workers keep in 16 bits.
ROUNDED = ("first", "second", "heads")


def tensors_for(table, seed=0, width=64):
    """Random weights, large enough for actions to differ a good deal in their chances."""
    draw, facts = np.random.default_rng(seed), features.card_facts(table)
    shapes = sorted(features.describe(width, len(facts))["shapes"].items())
    spread = {"second.weight": width**-0.5, "heads.weight": width**-0.5, "first.weight": 0.15}
    tensors = {
        name: draw.normal(0, spread.get(name, 0.2), shape).astype(np.float32) for name, shape in shapes
    }
    return tensors | {"card_facts": facts}


def file_of(tensors, table, version=features.SIZES["version"]):
    return safetensors.numpy.save(tensors, {"weiss_network": f"{version} {table['digest']}"})


def network(table, seed=0, width=64):
    return file_of(tensors_for(table, seed, width), table)


def _bfloat16(array):
    mantissa, exponent = np.frexp(array.astype(np.float64))
    return np.ldexp(np.rint(mantissa * 256) / 256, exponent)


def forward(file, rows):
    """The log-probability of each legal action, and each row's value, in double precision."""
    tensors = safetensors.numpy.load(file)
    weights = {
        name: _bfloat16(array) if name.startswith(ROUNDED) else array for name, array in tensors.items()
    }
    given = features.encode(rows, tensors["card_facts"])

    def layer(name, inputs):
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    vectors = tensors["card_vectors"][given.cards].astype(np.float64) * (given.cards > 0)[:, None]
    running = np.vstack([np.zeros(16), vectors[given.bagged, :16].cumsum(0)])
    bags = np.diff(running[[*given.bag_starts, len(given.bagged)]], axis=0).reshape(len(given.state), -1)
    hidden = layer("second", layer("first", np.hstack([given.state, bags])).clip(0)).clip(0)
    owners = np.arange(len(hidden)).repeat(given.action_counts)
    context, query = np.hsplit(layer("heads", hidden)[owners], 2)
    logits = (
        (given.action @ weights["action.weight"].T + vectors[given.named, 16:] + context).clip(0) * query
    ).sum(1)
    logp = logits - np.log(np.bincount(owners, np.exp(logits), len(hidden)))[owners]
    return logp, layer("value", hidden).reshape(rows.actor.shape)


def chosen(rows, of_legal, actions):
    """Of an entry for each legal action, those of the actions."""
    taken = actions.ravel().repeat(np.diff(rows.legal_offsets).ravel())
    return of_legal[rows.legal_ids == taken].reshape(actions.shape)
