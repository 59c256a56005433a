"""A network with one hidden layer, run in whole numbers."""

from collections.abc import Mapping, Sequence
from math import copysign, log1p
from operator import mul
from struct import unpack

import msgspec

from bot.analysis.scope.sketch import Features

INPUT_SCALE = 256
WEIGHT_SCALE = 2048
_LANE_BITS = 32
_ZERO = 1 << (_LANE_BITS - 1)  # added to each lane, so that a negative sum does not borrow from the next

_CATEGORIES = ("role", "partner's role", "anchor's role", "status")
_TELLING_ZEROS = (
    "familiarity",
    "branch's familiarity",
    "commits",
    "its commits",
    "commits after it",
    "depth",
    "additions",
    "deletions",
    "characters in",
    "named by others",
)


class Input(msgspec.Struct, frozen=True, array_like=True):
    # The range seen in training. Past it, a network's answer would grow without bound.
    lowest: float
    highest: float
    weights: bytes  # packed: one for each hidden unit


class NetworkWeights(msgspec.Struct, frozen=True):
    inputs: dict[str, Input]
    hidden_bias: bytes  # packed
    outputs: list[tuple[float, list[float]]]  # for each answer, its bias and the hidden units' weights


def inputs_of(features: Features) -> Features:
    """Damped, and without the zeros."""
    inputs = {name: copysign(log1p(abs(value)), value) for name, value in features.items() if value}
    inputs |= {f"{name} {features[name]:.0f}": 1.0 for name in _CATEGORIES}
    return inputs | {f"no {name}": 1.0 for name in _TELLING_ZEROS if not features[name]}


def packed(numbers: Sequence[int]) -> bytes:
    """Side by side in one long integer, one multiplication serves every hidden unit: ten times faster."""
    whole = sum(number << (_LANE_BITS * lane) for lane, number in enumerate(numbers))
    return whole.to_bytes(len(numbers) * _LANE_BITS // 8, signed=True)


class Network:
    def __init__(self, weights: NetworkWeights) -> None:
        self._outputs = weights.outputs
        self._units = len(weights.hidden_bias) * 8 // _LANE_BITS
        zeros = int.from_bytes(_ZERO.to_bytes(_LANE_BITS // 8) * self._units)
        self._bias = zeros + INPUT_SCALE * int.from_bytes(weights.hidden_bias, signed=True)
        self._inputs = {
            name: (known.lowest, known.highest, int.from_bytes(known.weights, signed=True))
            for name, known in weights.inputs.items()
        }

    def answers(self, inputs: Mapping[str, float]) -> list[float]:
        total = self._bias
        for name in inputs.keys() & self._inputs.keys():
            lowest, highest, weights = self._inputs[name]
            total += round(INPUT_SCALE * min(max(inputs[name], lowest), highest)) * weights
        lanes = unpack(f"<{self._units}I", total.to_bytes(self._units * _LANE_BITS // 8, "little"))
        hidden = [lane - _ZERO if lane > _ZERO else 0 for lane in lanes]
        scale = INPUT_SCALE * WEIGHT_SCALE
        return [bias + sum(map(mul, hidden, weights)) / scale for bias, weights in self._outputs]
