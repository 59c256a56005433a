"""Fit the last step, which tells honest files from those of other work and from slips."""

import warnings
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.neural_network import MLPClassifier

from benchmarks.scope.examples import Example, Rows
from benchmarks.scope.forests import FOLDS, folds_of
from bot.analysis.scope.network import WEIGHT_SCALE, Input, NetworkWeights, inputs_of, packed

MEMBERS = 6  # networks, whose answers are averaged
SETTINGS = {"hidden_layer_sizes": (48,), "alpha": 0.15, "max_iter": 12, "batch_size": 256}
# Files that were taken back out in silence are a class of their own: they only help to shape the hidden layer.
CLASSES = ("clean", "injected", "natural", "reverted")
# A case's weight, and the number of such cases in a repository past which each counts for less.
CASE_WEIGHTS = {"injected": (0.5, 1000), "natural": (1.0, 30), "reverted": (1.0, 50)}
PLAIN_SHARE = 0.2  # of the honest files that raise no doubt, the share that a member sees
LEAST_SPREAD = 0.15  # keeps a rare flag from being blown up


def fit_network(examples: Sequence[Example], rows: Sequence[Rows]) -> tuple[NetworkWeights, list[np.ndarray]]:
    """Also each example's log-odds of a stray and of a slip, from networks that lacked its repository."""
    vectorizer = DictVectorizer(dtype=np.float32)
    x = vectorizer.fit_transform(inputs_of(features) for row in rows for features in row.features()).toarray()
    names = vectorizer.feature_names_
    ranges = zip(x.min(axis=0).tolist(), x.max(axis=0).tolist(), strict=True)
    mean, spread = x.mean(axis=0, dtype=np.float64), np.maximum(x.std(axis=0, dtype=np.float64), LEAST_SPREAD)
    x = ((x - mean) / spread).astype(np.float32)
    y = np.concatenate([example.foreign * CLASSES.index(example.kind) for example in examples])
    weights = np.concatenate(file_weights(examples))
    chances = np.where(y > 0, 1, weights * np.where(x[:, names.index("doubt")] < 0, PLAIN_SHARE, 1))
    counts = [len(example.paths) for example in examples]
    folds = np.repeat(folds_of(examples), counts)

    def fitted(allowed: np.ndarray, seed: int) -> MLPClassifier:
        chosen = allowed & (weights > 0) & (np.random.default_rng(seed).random(len(y)) < chances)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is meant
            model = MLPClassifier(**SETTINGS, random_state=seed)
            return model.fit(x[chosen], y[chosen], sample_weight=weights[chosen] / chances[chosen])

    unseen = np.zeros((len(y), 2))
    for fold in range(FOLDS):
        hidden, hidden_bias, output, output_bias = _joined([fitted(folds != fold, n) for n in range(MEMBERS)])
        unseen[folds == fold] = np.maximum(x[folds == fold] @ hidden + hidden_bias, 0) @ output + output_bias
    hidden, hidden_bias, output, output_bias = _joined([fitted(folds >= 0, n) for n in range(MEMBERS)])
    hidden = hidden / spread[:, None]
    network = NetworkWeights(
        {name: Input(*span, _packed(row)) for name, span, row in zip(names, ranges, hidden, strict=True)},
        _packed(hidden_bias - mean @ hidden),
        list(zip(output_bias.tolist(), output.T.tolist(), strict=True)),
    )
    return network, np.split(unseen, np.cumsum(counts)[:-1])


def file_weights(examples: Sequence[Example]) -> list[np.ndarray]:
    counts = Counter((example.repository, example.kind) for example in examples if example.is_as_submitted)
    weights = []
    for example in examples:
        if example.kind == "clean":
            weight = np.ones(len(example.paths))
        else:
            each, most = CASE_WEIGHTS[example.kind]
            share = each * min(1, most / counts[example.repository, example.kind])
            weight = example.foreign * share / max(1, example.foreign.sum())
        # Slips are scarce, so those that a rule clears are learned from as well. Litter needs no model.
        no_litter = np.array([label in (None, "in-context") for label in example.settled])
        weights.append(weight * no_litter * (1 if example.is_as_submitted else 0.4))
    return weights


def _joined(members: Sequence[MLPClassifier]) -> tuple[np.ndarray, ...]:
    """One wide network that gives their mean log-odds of a stray and of a slip."""
    output = np.vstack([member.coefs_[1] for member in members]) / len(members)
    output_bias = np.mean([member.intercepts_[1] for member in members], axis=0)
    return (
        np.hstack([member.coefs_[0] for member in members]),
        np.concatenate([member.intercepts_[0] for member in members]),
        output[:, 1:3] - output[:, :1],
        output_bias[1:3] - output_bias[0],
    )


def _packed(weights: np.ndarray) -> bytes:
    return packed(np.rint(weights * WEIGHT_SCALE).astype(int).tolist())
