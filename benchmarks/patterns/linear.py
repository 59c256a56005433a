"""Fits the linear model: a logistic regression for each question."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from benchmarks.patterns.table import QUESTIONS, Table
from bot.analysis.code.patterns.model import LinearWeights

# How freely the weight of a word may grow, by where the word stands. Rare words get more room.
WORD_FREEDOM = {
    "code": 1.5,
    "pairs": 1.2,
    "phrases": 2.0,
    "prose": 0.7,
    "name": 0.5,
    "folders": 0.3,
    "defines": 0.8,
    "verbs": 0.6,
    "imports": 0.6,
    "facts": 0.9,
    "row loops": 0.7,
    "uses": 1.0,
    "then": 0.7,
    "rules": 0.5,
    "rulers": 0.8,
}
FACT_FREEDOM = 0.15
BIAS_FREEDOM = 3.0
FREEDOM = 6.0
# A clue that few owners use says more about them than about the code, and might be somebody's secret.
MIN_OWNERS = 6
MAX_CLUES = 36_000


def fit_linear(table: Table, chosen: np.ndarray) -> LinearWeights:
    """`chosen` tells which of the table's rows to learn from."""
    values = table.clues[chosen]
    kept = np.flatnonzero(table.owners_using(table.clues, chosen) >= MIN_OWNERS)
    names, values = table.clue_names[kept], values[:, kept]
    rarity = (np.log(values.shape[0] / values.getnnz(axis=0)) + 0.5) / 4.5
    freedom = np.array(list(map(_freedom, names, rarity)), np.float32)
    values = values @ sparse.diags(freedom)

    columns = []
    for shares in table.shares[: len(QUESTIONS)]:
        importance = shares[chosen] * table.importance[chosen, None]
        # A file with a second label stands twice.
        rows, answers = importance.nonzero()
        regression = LogisticRegression(C=FREEDOM, fit_intercept=False, max_iter=500, tol=5e-5)
        fitted = regression.fit(values[rows], answers, importance[rows, answers]).coef_
        columns += list(fitted[1:] - fitted[0])
    effect = np.abs(columns).max(axis=0) * np.sqrt(values.power(2).sum(axis=0).A1)
    hundredths = np.rint(100 * freedom * np.array(columns)).astype(int).T.tolist()
    return {names[index]: tuple(hundredths[index]) for index in sorted(np.argsort(-effect)[:MAX_CLUES])}


def _freedom(name: str, rarity: float) -> float:
    place, is_word, _ = name.partition(":")
    if is_word:
        return WORD_FREEDOM[place] * rarity**0.7
    return BIAS_FREEDOM if name == "bias" else FACT_FREEDOM
