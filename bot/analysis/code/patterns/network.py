"""A small network that reads a file line by line, where the linear model sees only a heap of words.

Each unit learns to respond to some kind of line, in the light of the lines that enclose it. How strongly
each has responded over the whole file goes through one hidden layer to the answers.
"""

from functools import lru_cache
from math import hypot, log1p, sqrt
from operator import mul
from struct import Struct as Layout

from msgspec import Struct

from bot.analysis.code.patterns.lines import Line

UNITS = 32
INHERITED = 0.5  # the share of its parent's signal that a line takes on
ZERO_BYTE = 128

# Side by side in one long integer, one addition serves every unit.
_LANES = Layout(f"<{UNITS}I")

Layer = list[tuple[float, list[float]]]  # for each of its units, a bias and the weights of the inputs


class Network(Struct, frozen=True):
    clues: dict[str, bytes]  # a weight for each unit, in steps from `ZERO_BYTE`
    step: float
    bias: list[float]
    hidden: Layer
    output: Layer

    def answers(self, lines: list[Line]) -> list[float]:
        signals: list[list[float]] = []
        for line in lines:
            above = [0.0] * UNITS if line.parent is None else signals[line.parent]
            signals.append(self._signal(line, above))
        strengths = [
            log1p(hypot(*[signal + bias for signal in column if signal > -bias]))
            for bias, *column in zip(self.bias, *signals, strict=True)
        ]
        return _apply(self.output, [max(value, 0) for value in _apply(self.hidden, strengths)])

    def _signal(self, line: Line, above: list[float]) -> list[float]:
        clues = line.clues
        known = list(filter(None, map(self.clues.get, clues)))
        sums = _LANES.unpack(sum(map(_widened, known)).to_bytes(_LANES.size, "little"))
        zero, scale = ZERO_BYTE * len(known), self.step * clue_value(len(clues))
        return [(own - zero) * scale + INHERITED * outer for own, outer in zip(sums, above, strict=True)]


def clue_value(clues_in_line: int) -> float:
    """A long line weighs little more than a short one."""
    return 1 / sqrt(clues_in_line + 3)


@lru_cache(maxsize=16384)
def _widened(weights: bytes) -> int:
    return int.from_bytes(_LANES.pack(*weights), "little")


def _apply(layer: Layer, inputs: list[float]) -> list[float]:
    return [bias + sum(map(mul, weights, inputs)) for bias, weights in layer]
