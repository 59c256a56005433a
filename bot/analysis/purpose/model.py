"""A small network that scores each purpose: a linear part, and one hidden layer beside it.

`weights.msgpack` is written by `benchmarks.purpose.train`. It holds checksums of feature names, not the names,
so loading builds no dictionary.
"""

import os
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache
from operator import mul
from struct import unpack
from zlib import crc32

import msgspec

from bot.analysis.purpose.features import FeatureGroup
from bot.model.files import Purpose

WEIGHTS_PATH = os.path.join(os.path.dirname(__file__), "weights.msgpack")


class Weights(msgspec.Struct, frozen=True):
    """A feature's row has a column for each purpose, then one for each hidden unit."""

    purposes: tuple[Purpose, ...]
    keys: bytes  # sorted little-endian 32-bit checksums
    rows: bytes  # signed bytes, a row for each key
    scale: float  # what one step of a row's byte stands for
    bias: list[float]
    output: list[list[float]]  # for each purpose, the weights of the hidden units


def feature_key(name: str) -> int:
    return crc32(name.encode(errors="replace"))


class Model:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._keys = memoryview(weights.keys).cast("I")  # hyperscan runs on no big-endian machine either
        self._row_of = lru_cache(maxsize=65_536)(self._find_row)

    def scores(self, groups: Iterable[FeatureGroup]) -> dict[Purpose, float]:
        """Log-odds, up to a constant."""
        weights = self._weights
        sums = weights.bias
        for group in groups:
            if rows := list(filter(None, map(self._row_of, group.names))):
                step = weights.scale * group.weight_of_each
                columns = map(sum, zip(*rows, strict=True))
                sums = [total + step * column for total, column in zip(sums, columns, strict=True)]
        hidden = [max(total, 0.0) for total in sums[len(weights.purposes) :]]
        return {
            purpose: sums[index] + sum(map(mul, hidden, weights.output[index]))
            for index, purpose in enumerate(weights.purposes)
        }

    def _find_row(self, name: str) -> tuple[int, ...]:
        key, width = feature_key(name), len(self._weights.bias)
        index = bisect_left(self._keys, key)
        if index == len(self._keys) or self._keys[index] != key:
            return ()
        return unpack(f"{width}b", self._weights.rows[index * width : (index + 1) * width])


@cache
def shipped_model() -> Model:
    with open(WEIGHTS_PATH, "rb") as file:
        return Model(msgspec.msgpack.decode(file.read(), type=Weights))
