"""Two questions: what kind of file this is, and which pattern it has if it is a scanner.

A linear model and a network each answer both. `benchmarks/patterns/train.py` makes `weights.msgpack`.
"""

from functools import cache
from operator import mul
from pathlib import Path
from typing import Literal

import msgspec

from bot.analysis.code.patterns.clues import Clues
from bot.analysis.code.patterns.lines import Line
from bot.analysis.code.patterns.network import Network
from bot.model.code import Pattern

WEIGHTS_FILE = Path(__file__).with_name("weights.msgpack")

Answer = Literal["scanner"] | Pattern
# What both models give log-odds for, in order, and what is added to those. Helpers are a larger share of
# the sample than of the files whose pattern matters.
LEANINGS: dict[Answer, float] = {"scanner": 0.8, "backtest": 0.8, "model-b": 0.25, "model-c": 0.15}
# The network was fitted on shorter files, and would take long over such a one.
_MAX_NETWORK_LINES = 2000

LinearWeights = dict[str, tuple[int, int, int, int]]  # in hundredths


class Weights(msgspec.Struct):
    linear: LinearWeights
    network: Network


@cache
def weights() -> Weights:
    return msgspec.msgpack.decode(WEIGHTS_FILE.read_bytes(), type=Weights)


def score(clues: Clues, lines: list[Line]) -> dict[Answer, float]:
    """Log-odds: of a scanner and a backtest against `other`, and of b and c against `model-a`."""
    opinions = [_linear_answers(weights().linear, clues)]
    if len(lines) <= _MAX_NETWORK_LINES:
        opinions.append(weights().network.answers(lines))
    scores: dict[Answer, float] = {"other": 0, "model-a": 0}
    for (answer, leaning), *odds in zip(LEANINGS.items(), *opinions, strict=True):
        scores[answer] = leaning + sum(odds) / len(odds)
    return scores


def _linear_answers(table: LinearWeights, clues: Clues) -> list[float]:
    known = [name for name in clues if name in table]
    values = [clues[name] for name in known]
    return [
        sum(map(mul, values, column)) / 100 for column in zip(*map(table.__getitem__, known), strict=True)
    ]
