"""Fit the forests, each judged on repositories that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.scope.examples import Example, Rows
from bot.analysis.scope.model import SCALE, Forest, link_table
from bot.analysis.scope.standing import standings

FOLDS = 4
SETTINGS = {
    "doubt": {"max_iter": 120, "max_leaf_nodes": 24, "learning_rate": 0.12},
    "link": {"max_iter": 90, "max_leaf_nodes": 28, "learning_rate": 0.16},
    "slip": {"max_iter": 200, "max_leaf_nodes": 12, "learning_rate": 0.06},
}


@dataclass
class Fit:
    forest: Forest  # fitted to every repository
    unseen: list[np.ndarray]  # for each example, the log-odds from a forest that lacked its repository


def folds_of(examples: Sequence[Example]) -> list[int]:
    repositories = sorted({example.repository for example in examples})
    folds = {repository: position % FOLDS for position, repository in enumerate(repositories)}
    return [folds[example.repository] for example in examples]


def fit_doubt(examples: Sequence[Example]) -> Fit:
    rows = [example.own for example in examples]
    return _fit("doubt", examples, rows, [example.foreign for example in examples], _stray_weights(examples))


def fit_link(examples: Sequence[Example]) -> Fit:
    labels, weights = [], []
    for example in examples:
        first, second = (example.foreign[side] for side in np.triu_indices(len(example.paths), 1))
        labels.append(first == second)
        # A change weighs as much as its files, not its pairs.
        weights.append(np.full(len(first), (example.kind != "reverted") * 2 / len(example.paths)))
    # Injected files always share a commit with the rest, so from commits it would learn the reverse of the truth.
    rows = [example.pairs.without("shared commits", "shared commit share") for example in examples]
    return _fit("link", examples, rows, labels, weights)


def fit_slip(examples: Sequence[Example], rows: Sequence[Rows], weights: Sequence[np.ndarray]) -> Fit:
    weights = [
        weight * (example.kind in ("clean", "natural"))
        for example, weight in zip(examples, weights, strict=True)
    ]
    return _fit("slip", examples, rows, [example.foreign for example in examples], weights)


def standing_rows(examples: Sequence[Example], doubt: Fit, link: Fit) -> list[Rows]:
    rows = []
    for example, doubts, scores in zip(examples, doubt.unseen, link.unseen, strict=True):
        count = len(example.paths)
        positions = list(combinations(range(count), 2))
        pairs = dict(zip(positions, example.pairs.features(), strict=True))
        links = link_table(count, dict(zip(positions, scores.tolist(), strict=True)))
        rows.append(Rows.of(standings(example.own.features(), pairs, doubts.tolist(), links)))
    return rows


def _stray_weights(examples: Sequence[Example]) -> list[np.ndarray]:
    weights = []
    for example in examples:
        # An injected example's own files are also in a clean one.
        others = 0.5 if example.kind == "injected" else 1
        weight = np.where(example.foreign, 1 / max(1, example.foreign.sum()), others)
        weights.append(weight * (example.kind != "reverted"))
    return weights


def _fit(
    name: str,
    examples: Sequence[Example],
    rows: Sequence[Rows],
    labels: Sequence[np.ndarray],
    weights: Sequence[np.ndarray],
) -> Fit:
    counts = [len(label) for label in labels]
    folds = np.repeat(folds_of(examples), counts)
    x, y, w = np.concatenate([row.values for row in rows]), np.concatenate(labels), np.concatenate(weights)
    # Light rows of the commoner class are thinned out and the rest made heavier, which saves time.
    is_common = y == (y.mean() > 0.5)
    kept = np.where(is_common, np.random.default_rng(0).random(len(w)) < w, w > 0)
    w = np.where(is_common, 1, w)

    def fitted(chosen: np.ndarray) -> HistGradientBoostingClassifier:
        model = HistGradientBoostingClassifier(
            **SETTINGS[name],
            min_samples_leaf=40,
            l2_regularization=20,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            random_state=0,
        )
        return model.fit(x[chosen], y[chosen], sample_weight=w[chosen])

    unseen = np.zeros(len(y))
    for fold in range(FOLDS):
        unseen[folds == fold] = fitted(kept & (folds != fold)).decision_function(x[folds == fold])
    return Fit(_forest(fitted(kept), rows[0].names), np.split(unseen, np.cumsum(counts)[:-1]))


def _forest(model: HistGradientBoostingClassifier, names: tuple[str, ...]) -> Forest:
    """scikit-learn has no public way to read these trees."""

    def branch(nodes: np.ndarray, position: int) -> Any:
        node = nodes[position]
        if node["is_leaf"]:
            return round(float(node["value"]) * SCALE)
        # A little above the threshold, which may be a value itself as float32 rounded it.
        threshold = round(float(node["num_threshold"]) + 0.0001, 4)
        return [
            int(node["feature_idx"]),
            threshold,
            branch(nodes, node["left"]),
            branch(nodes, node["right"]),
        ]

    trees = [branch(predictor.nodes, 0) for [predictor] in model._predictors]
    return Forest(names, round(float(model._baseline_prediction.item()), 3), trees)
