"""The network that the workers can run, as a PyTorch module. It needs the `torch` extra."""

import json
import os
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ._adapters.extras import needs
from ._core import features
from ._core.arguments import Array
from ._core.batch import Batch
from ._core.features import SIZES
from ._core.networks import content_of
from ._core.trajectory import Trajectory
from ._shared import native
from ._shared.errors import UsageError
from ._shared.files import write_atomically
from ._shared.inputs import integer, printable, user_path
from ._shared.spec import SPEC

with needs("torch"):
    import torch
    from torch import Tensor, nn

    # isort: split
    import safetensors.torch

__all__ = ["Evaluation", "PolicyNet"]

Rows = Batch | Trajectory

_BAG, _ACTION = SIZES["bag_width"], SIZES["action_width"]
#: The width of what is learned of each card by its id.
_ID_WIDTH = 16
_CONCEDE = SPEC["actions"].index({"family": "concede"})
#: The logit of conceding. Its probability is exactly 0, and unlike with -inf, so is its share of the entropy.
_NEVER = -1e9


class Evaluation(NamedTuple):
    """Each has the leading axes of the rows."""

    logp: Tensor
    entropy: Tensor
    values: Tensor


def _described(table: dict[str, Any]) -> dict[str, Array]:
    """What each card prints and what its abilities do, by name, at about unit size."""
    enums = SPEC["enums"]
    columns = {
        f"{name}:{value}": table[name] == code
        for name in ("kind", "color")
        for code, value in enumerate(enums[name])
    }
    columns |= {f"level:{level}": (table["level"] == level) & table["present"] for level in range(4)}
    columns |= {"cost": table["cost"] / 2, "power": table["power"] / 5000, "soul": table["soul"] / 2}
    columns |= {f"trigger:{icon}": table["triggers"][:, code] for code, icon in enumerate(enums["icon"])}
    abilities = np.sign(table["abilities"]) * np.log1p(np.abs(table["abilities"]))
    return columns | {
        f"ability:{name}": abilities[:, code] for code, name in enumerate(table["ability_names"])
    }


def _rows_of(matrix: Tensor, indices: Tensor) -> Tensor:
    """`matrix[indices]`, whose gradient a CPU works out several times as fast."""
    return matrix.gather(0, indices[:, None].expand(-1, matrix.shape[1]))


def _rounded(layer: nn.Linear) -> tuple[Tensor, Tensor]:
    """Its weight and bias in the 16 bits that workers keep of them. The gradient goes to all 32."""
    weight, bias = (full + (full.bfloat16() - full).detach() for full in (layer.weight, layer.bias))
    return weight, bias


class PolicyNet(nn.Module):
    """Scores each legal action of a row of layout 2, and values the row for the seat that acts.

    A card's vector is made from its printed facts, what its abilities do, and what has been learned of its
    id. The last starts at zero, so a card that was never trained on goes by the other two.

    Args:
        card_table: From `Pool.card_table` or `Server.card_table`.
        width: That of the two hidden layers.
    """

    card_features: Tensor

    def __init__(self, card_table: dict[str, Any], width: int = 128) -> None:
        super().__init__()
        if not (isinstance(card_table, dict) and "abilities" in card_table):
            raise UsageError("card_table must be what Pool.card_table() returns, with its abilities")
        self.width = integer(width, "width", 1, SIZES["max_width"])
        self._library, self._numbers = card_table["digest"], card_table["number"].tolist()
        self._facts, described = features.card_facts(card_table), _described(card_table)
        self._feature_names = list(described)
        matrix = np.column_stack(list(described.values())).astype(np.float32)
        self.register_buffer("card_features", torch.from_numpy(matrix), persistent=False)

        self.card_ids = nn.Parameter(torch.zeros(len(matrix), _ID_WIDTH))
        self.from_id = nn.Linear(_ID_WIDTH, _BAG + _ACTION, bias=False)
        self.from_features = nn.Linear(matrix.shape[1], _BAG + _ACTION, bias=False)
        self.first = nn.Linear(SIZES["state_features"] + SIZES["bags"] * _BAG, self.width)
        self.second = nn.Linear(self.width, self.width)
        self.heads = nn.Linear(self.width, 2 * _ACTION)
        self.value = nn.Linear(self.width, 1)
        self.action = nn.Linear(SIZES["action_features"], _ACTION, bias=False)
        with torch.no_grad():
            # Few of the inputs are not zero, so these start larger than PyTorch would have them.
            for layer, spread in ((self.from_features, 0.1), (self.first, 0.12), (self.action, 0.3)):
                layer.weight.normal_(0, spread)
            # Every action starts out about as likely.
            self.heads.weight[_ACTION:] *= 0.1
            self.heads.bias[_ACTION:] *= 0.1

    def card_vectors(self, ids: Tensor) -> Tensor:
        """A vector for each card id. That of 0, which is no card, is zero."""
        vectors: Tensor = self.from_id(_rows_of(self.card_ids, ids)) + self.from_features(
            self.card_features[ids]
        )
        return vectors * (ids > 0)[:, None]

    def forward(self, rows: Rows) -> tuple[Tensor, Tensor]:
        """A logit for each of `rows.legal_ids`, and the rows' values, with their leading axes."""
        logits, values, _, _ = self._forward(rows)
        return logits, values

    def _forward(self, rows: Rows) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Also the flat index of each legal action's row, and its id."""
        arrays, device = features.encode(rows, self._facts), self.card_ids.device
        state, bag_starts, _, bagged, action, named, cards = (
            torch.from_numpy(array).to(device) for array in arrays
        )
        owners = torch.from_numpy(np.arange(len(state)).repeat(arrays.action_counts)).to(device)
        ids = torch.from_numpy(np.array(rows.legal_ids, np.int64)).to(device)

        for_bags, for_actions = self.card_vectors(cards).float().tensor_split([_BAG], 1)
        bags = nn.functional.embedding_bag(bagged, for_bags.contiguous(), bag_starts, mode="sum")
        # In two parts, since the features need no gradient.
        (weight, bias), inputs = _rounded(self.first), state.shape[1]
        hidden = torch.addmm(bias, state, weight[:, :inputs].T)
        hidden = torch.addmm(
            hidden, bags.view(len(state), SIZES["bags"] * _BAG), weight[:, inputs:].T
        ).relu_()
        hidden = nn.functional.linear(hidden, *_rounded(self.second)).relu_()
        context, query = nn.functional.linear(hidden, *_rounded(self.heads)).chunk(2, 1)
        vectors = _rows_of(context, owners) + _rows_of(for_actions, named)
        vectors = torch.addmm(vectors, action, self.action.weight.T).relu_()
        logits = (vectors * _rows_of(query, owners)).sum(1).float().masked_fill(ids == _CONCEDE, _NEVER)
        return logits, self.value(hidden).float().view(rows.actor.shape), owners, ids

    def _log_softmax(self, logits: Tensor, owners: Tensor, rows: int) -> Tensor:
        highest = logits.new_zeros(rows).scatter_reduce_(
            0, owners, logits.detach(), "amax", include_self=False
        )
        below = logits - highest.gather(0, owners)
        return below - below.new_zeros(rows).scatter_add(0, owners, below.exp()).gather(0, owners).log()

    def evaluate(self, rows: Rows, actions: ArrayLike | None = None) -> Evaluation:
        """The log-probability of an action in each row, the entropy of the row's policy, and its value.

        `actions` defaults to a trajectory's own. A row with no legal action has zeros but for its value.
        """
        if actions is None and not isinstance(rows, Trajectory):
            raise UsageError("a Batch's own actions led to its rows, so give the ones to evaluate")
        logits, values, owners, ids = self._forward(rows)
        taken = np.array(rows.actions if actions is None else actions, np.int64)
        if taken.shape != rows.actor.shape:
            raise UsageError(f"actions must have the shape {rows.actor.shape}, not {taken.shape}")
        is_taken = ids == torch.from_numpy(taken.ravel()).to(ids.device).gather(0, owners)
        if int(is_taken.sum()) != (rows.actor >= 0).sum():
            raise UsageError("an action is not legal in its row")
        logp, zeros = self._log_softmax(logits, owners, taken.size), values.new_zeros(taken.size)
        chosen, entropy = (
            zeros.scatter_add(0, owners, logp * is_taken),
            zeros.scatter_add(0, owners, -logp * logp.exp()),
        )
        return Evaluation(chosen.view_as(values), entropy.view_as(values), values)

    @torch.no_grad()
    def act(self, rows: Rows, greedy: bool = False) -> Array:
        """An action for each row, drawn by PyTorch's generator unless `greedy`. A finished row gets -1."""
        logits, values, owners, ids = self._forward(rows)
        if not greedy:
            logits = logits - torch.rand_like(logits).clamp_(min=1e-20).log_().neg_().log_()
        best = values.new_zeros(values.numel()).scatter_reduce_(0, owners, logits, "amax", include_self=False)
        candidates = torch.where(logits == best.gather(0, owners), ids, SPEC["num_actions"])
        actions = ids.new_full(best.shape, -1).scatter_reduce_(
            0, owners, candidates, "amin", include_self=False
        )
        found: Array = actions.view(values.shape).cpu().numpy()
        return found

    @torch.no_grad()
    def to_safetensors(self) -> bytes:
        """The content of its file, which workers run and `load` reads."""
        tensors = dict(self.state_dict())
        with torch.autocast(self.card_ids.device.type, enabled=False):
            tensors["card_vectors"] = self.card_vectors(
                torch.arange(len(self.card_ids), device=self.card_ids.device)
            )
        tensors = {name: tensor.float().cpu().contiguous() for name, tensor in tensors.items()}
        tensors["card_facts"] = torch.from_numpy(self._facts)
        # These let `load` carry the weights over to another library, or to a release that has other features.
        names = json.dumps({"numbers": self._numbers, "features": self._feature_names}).encode()
        tensors["card_names"] = torch.frombuffer(bytearray(names), dtype=torch.uint8)
        metadata = {"weiss_network": f"{SIZES['version']} {self._library}"}
        return bytes(safetensors.torch.save(tensors, metadata))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes its file, whole or not at all. To serve as a policy, the name must end in `.safetensors`."""
        write_atomically(user_path(path, "path"), self.to_safetensors())

    @classmethod
    def load(cls, file: str | os.PathLike[str] | bytes, card_table: dict[str, Any]) -> Self:
        """The network of a file or its bytes, for a library that need not be the one it was saved with.

        Cards are matched by number. One that is new goes by its printed facts and its abilities.
        """
        content, what = content_of(file), "the file" if isinstance(file, bytes) else printable(str(file), 300)
        try:
            reply = native.exchange(
                native.lib.weiss_network_pack, content, len(content), os.fsencode(os.devnull)
            )
            width = native.unwrap(reply)["width"]
        except UsageError as error:
            raise UsageError(f"{what} cannot be used: {printable(str(error), 300)}") from None
        net, tensors = cls(card_table, width), safetensors.torch.load(content)
        try:
            names = json.loads(tensors["card_names"].numpy().tobytes())
            tensors["card_ids"] = _rekeyed(tensors["card_ids"], names["numbers"], net._numbers)
            weights = _rekeyed(tensors["from_features.weight"].T, names["features"], net._feature_names)
            tensors["from_features.weight"] = weights.T
            net.load_state_dict({name: tensors[name] for name in net.state_dict()})
        except (LookupError, TypeError, ValueError, RuntimeError) as error:
            raise UsageError(f"{what} lacks what training needs: {printable(repr(error), 300)}") from None
        return net


def _rekeyed(rows: Tensor, old: list[str], new: list[str]) -> Tensor:
    """A row for each of the new names, which is zero for one that is not among the old."""
    places = {name: place for place, name in enumerate(old)}
    padded = torch.cat([rows, torch.zeros_like(rows[:1])])
    return padded[[places.get(name, -1) for name in new]]
