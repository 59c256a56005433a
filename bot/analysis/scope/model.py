"""The learned part: boosted trees, a network on top of them, and how common words are.

`benchmarks/scope/train.py` makes `weights.msgpack`.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, combinations
from math import exp, inf, log1p
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from bot.analysis.scope.network import Network, NetworkWeights, inputs_of
from bot.analysis.scope.oddities import is_odd
from bot.analysis.scope.pair_features import Pairs
from bot.analysis.scope.roles import Role
from bot.analysis.scope.sketch import Features
from bot.analysis.scope.standing import NO_LINK, Links, standings
from bot.model.files import Context

WEIGHTS_PATH = Path(__file__).with_name("weights.msgpack")
# In log-odds that two files are of the same work.
SURE_LINK = 4.0
SAME_UNIT = 2.5
SEPARATE = 1.0
SECOND_OPINION_SHARE = 0.4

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


class Score(NamedTuple):
    """What is held against each of the two thresholds."""

    for_warning: float
    for_doubt: float

    @classmethod
    def of(cls, score: float, ceiling: float, own: Features, *, has_excuse: bool) -> "Score":
        """Mere doubt does not outweigh an excuse, unless the file is odd in itself."""
        return cls(min(score, ceiling), -inf if has_excuse and not is_odd(own) else score)


class Weights(msgspec.Struct, frozen=True):
    terms: dict[float, str]  # by weight, the terms that have it
    doubt: Forest  # is a file a stray, judged by itself and the stated purpose?
    link: Forest  # are two files of the same work?
    suspicion: NetworkWeights  # given those answers for all files, a file's `Suspicion`
    slip: Forest  # a second opinion on a slip, from the same measurements
    uncertain_from: float
    out_of_context_from: float

    def context_of(self, score: Score) -> Context:
        if score.for_warning >= self.out_of_context_from:
            return "out-of-context"
        return "uncertain" if score.for_doubt >= self.uncertain_from else "in-context"


class Suspicion(NamedTuple):
    """In log-odds."""

    stray: float  # that the file is from other work
    slip: float  # that it is the kind of file which authors take back out

    @classmethod
    def of(cls, stray: float, slip: float, second_opinion: float) -> "Suspicion":
        return cls(stray, slip + SECOND_OPINION_SHARE * (second_opinion - slip))

    def score(self, *, has_excuse: bool) -> float:
        """Of either. A file with an excuse is not from other work, but may still be a slip."""
        if has_excuse:
            return self.slip
        return max(self) + log1p(exp(-abs(self.stray - self.slip)))


@cache
def load_weights() -> Weights:
    return msgspec.msgpack.decode(WEIGHTS_PATH.read_bytes(), type=Weights)


@cache
def _network() -> Network:
    return Network(load_weights().suspicion)


@cache
def term_weights() -> dict[str, float]:
    return {term: weight for weight, terms in load_weights().terms.items() for term in terms.split()}


def link_table(count: int, scores: dict[tuple[int, int], float]) -> Links:
    table = [[-NO_LINK] * count for _ in range(count)]
    for (n, m), score in scores.items():
        table[n][m] = table[m][n] = score
    return table


def suspicions(own: Sequence[Features], pairs: Pairs, links: Links) -> list[Suspicion]:
    doubts = [load_weights().doubt.log_odds(features) for features in own]
    found = []
    for row in standings(own, pairs, doubts, links):
        stray, slip = _network().answers(inputs_of(row))
        found.append(Suspicion.of(stray, slip, load_weights().slip.log_odds(row)))
    return found


def inseparable(
    paths: Sequence[str], link_scores: Iterable[float], least: float = SURE_LINK
) -> list[list[str]]:
    """The pairs that are all but surely the same work. Scores are in the order of `measure_pairs`."""
    return [
        list(pair) for pair, score in zip(combinations(paths, 2), link_scores, strict=True) if score >= least
    ]


def cleared(
    scores: Mapping[str, float],
    units: Sequence[Sequence[str]],
    close: Sequence[Sequence[str]],
    own: Sequence[Features],
    slips: Sequence[float],
) -> dict[str, float]:
    """Clear the file that the others are held against, and give tied files the best of their scores.

    A file's slip is kept, since a stray copy of the work is as close to it as anything can be. A counterpart
    is trusted more: it takes something odd to part a test from its module.
    """
    alone = {**scores, min(scores, key=scores.__getitem__): -inf}
    shared = dict(alone)
    for tie in (*units, *close):
        best = min(shared.get(path, -inf) for path in tie)
        shared |= {path: best for path in tie if path in shared}
    in_units = set(chain(*units))
    for path, features, slip in zip(alone, own, slips, strict=True):
        if path not in in_units or is_odd(features):
            shared[path] = max(shared[path], min(alone[path], slip))
    return shared


def ceiling(own: Features, slip: float) -> float:
    """The most that can count towards a warning.

    Some files come with much honest work, for reasons that are hard to see.
    """
    if own["role"] == Role.CHANGELOG:
        return -inf
    if own["new in root"] or own["local"] or own["only layout"]:
        return inf
    if own["usual companion"]:
        return -inf
    is_settings = own["role"] in (Role.MANIFEST, Role.BUILD, Role.TOOL_SETTINGS) and not own["depth"]
    is_page = own["role"] in (Role.README, Role.DOCUMENT)
    documents_code = is_page and own["sources"] and own["commit about docs"] and own["message in file"]
    return slip if is_settings or documents_code or own["submodule"] else inf
