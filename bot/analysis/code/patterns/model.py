"""A linear model with two questions: what kind of file this is, and which pattern it has if it is a scanner.

`benchmarks/code_patterns_training.py` makes `weights.json`.
"""

from functools import cache
from operator import mul
from pathlib import Path
from typing import Literal

import msgspec

from bot.analysis.code.patterns.clues import Clues
from bot.model.code import Pattern

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Answer = Literal["scanner"] | Pattern
# Each clue has a weight for each of these, in hundredths.
WEIGHED: tuple[Answer, ...] = ("scanner", "backtest", "model-b", "model-c")
Weights = dict[str, tuple[int, int, int, int]]


@cache
def weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)


def score(clues: Clues) -> dict[Answer, float]:
    """Log-odds: of a scanner and a backtest against `other`, and of b and c against `model-a`."""
    table = weights()
    known = [name for name in clues if name in table]
    values = [clues[name] for name in known]
    scores: dict[Answer, float] = {"other": 0, "model-a": 0}
    for answer, column in zip(WEIGHED, zip(*map(table.__getitem__, known), strict=True), strict=True):
        scores[answer] = sum(map(mul, values, column)) / 100
    return scores
