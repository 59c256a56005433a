"""The learned part: four small sets of boosted trees, and how common words are.

`benchmarks/scope/train.py` makes `weights.json`.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import exp, inf, log1p
from pathlib import Path
from typing import Any

import msgspec

from bot.analysis.scope.features import Features, Measurer
from bot.analysis.scope.roles import Role
from bot.analysis.scope.sketch import Sketch
from bot.analysis.scope.standing import NO_LINK, Links, Pairs, standings
from bot.model.files import Context

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
# In log-odds that two files are of the same work.
SURE_LINK = 4.0
SAME_UNIT = 2.5
SEPARATE = 1.0

SCALE = 1000  # leaves are whole numbers, which keeps the file small


class Forest(msgspec.Struct, frozen=True):
    features: tuple[str, ...]
    bias: float
    # A node is [feature, threshold, node if at most, node if above], or a leaf.
    trees: list[Any]

    def log_odds(self, features: Features) -> float:
        values = [features[name] for name in self.features]
        total = 0
        for node in self.trees:
            while type(node) is list:
                node = node[2] if values[node[0]] <= node[1] else node[3]
            total += node
        return self.bias + total / SCALE


class Weights(msgspec.Struct, frozen=True):
    terms: dict[float, str]  # by weight, the terms that have it
    doubt: Forest  # is a file a stray, judged by itself and the stated purpose?
    link: Forest  # are two files of the same work?
    stray: Forest  # is a file from other work, given those answers for all files?
    slip: Forest  # is it the kind of file that authors take back out?
    uncertain_from: float
    out_of_context_from: float

    def context_of(self, score: float, can_be_certain: bool) -> Context:
        if can_be_certain and score >= self.out_of_context_from:
            return "out-of-context"
        return "uncertain" if score >= self.uncertain_from else "in-context"


@cache
def load_weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_PATH.read_bytes(), type=Weights)


@cache
def term_weights() -> dict[str, float]:
    return {term: weight for weight, terms in load_weights().terms.items() for term in terms.split()}


def measure_pairs(sketches: Sequence[Sketch], measurer: Measurer) -> Pairs:
    positions = combinations(range(len(sketches)), 2)
    return {(n, m): measurer.of_pair(sketches[n], sketches[m]) for n, m in positions}


def link_table(count: int, scores: dict[tuple[int, int], float]) -> Links:
    table = [[-NO_LINK] * count for _ in range(count)]
    for (n, m), score in scores.items():
        table[n][m] = table[m][n] = score
    return table


def combined(stray: float, slip: float) -> float:
    """The log-odds of either kind of misplaced file."""
    return max(stray, slip) + log1p(exp(-abs(stray - slip)))


def suspicions(own: Sequence[Features], pairs: Pairs, links: Links) -> list[float]:
    """For each file, a score to hold against the two thresholds."""
    weights = load_weights()
    doubts = [weights.doubt.log_odds(features) for features in own]
    scores = []
    for row in standings(own, pairs, doubts, links):
        stray = weights.stray.log_odds(row)
        scores.append(combined(stray, weights.slip.log_odds({**row, "stray": stray})))
    return scores


def inseparable(
    paths: Sequence[str], link_scores: Iterable[float], least: float = SURE_LINK
) -> list[list[str]]:
    """The pairs that are all but surely the same work. Scores are in the order of `measure_pairs`."""
    return [
        list(pair) for pair, score in zip(combinations(paths, 2), link_scores, strict=True) if score >= least
    ]


def cleared(scores: Mapping[str, float], units: Iterable[Sequence[str]]) -> dict[str, float]:
    """Clear the file that the others are held against, and give counterparts the best of their scores."""
    result = {**scores, min(scores, key=scores.__getitem__): -inf}
    for unit in units:
        best = min(result.get(path, -inf) for path in unit)
        result |= {path: best for path in unit if path in result}
    return result


def is_never_certain(own: Features) -> bool:
    """Files that come with so much honest work, and for reasons so hard to see, that they earn no warning."""
    is_settings = own["role"] in (Role.MANIFEST, Role.BUILD, Role.TOOL_SETTINGS) and not own["depth"]
    if own["new in root"] or own["local"] or own["only layout"]:
        return own["role"] == Role.CHANGELOG
    return is_settings or own["role"] == Role.CHANGELOG or bool(own["usual companion"] or own["submodule"])
