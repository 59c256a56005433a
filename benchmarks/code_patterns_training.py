"""Fits the weights of the code pattern model, and scores it on owners that it has not seen.

Each of the two questions is a logistic regression: the kind of file, and the pattern of a scanner.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from math import log

import numpy as np
from msgspec import Struct
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.code_patterns import Example, labelled_files, print_answers, renamed, without_path
from bot.analysis.code.complexity import HIGH_LOOKBACK_DAYS
from bot.analysis.code.languages import PYTHON
from bot.analysis.code.lookback import lookback_days
from bot.analysis.code.patterns import clues, model
from bot.analysis.code.patterns.market import market_of
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.rows import find_walks
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.profile import profile
from bot.analysis.code.source import Source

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
    "borrows": 0.6,
    "row loops": 0.7,
    "uses": 1.0,
    "then": 0.7,
    "rules": 0.5,
    "rulers": 0.8,
}
FACT_FREEDOM = 0.15
FREEDOM = 6.0
# A clue that few owners use says more about them than about the code, and might be somebody's secret.
MIN_OWNERS = 6
MAX_CLUES = 20_000
# In log-odds. Helpers are a larger share of the sample than of the files whose pattern matters.
LEANINGS = {"scanner": 0.6, "backtest": 0.7, "model-b": 0.25, "model-c": 0.15}
SECOND_LABEL_SHARE = 0.35
# Each file is shown again with its variables renamed and no path, so that the weights do not lean on names.
RENAMED_IMPORTANCE = 0.3
FOLDS = 5


class Row(Struct):
    owner: str
    label: str
    clues: clues.Clues
    importance: float


def rows_of(example: Example) -> Iterator[Row]:
    shares = {example.label: 1.0}
    if example.second:
        shares = {example.label: 1 - SECOND_LABEL_SHARE, example.second: SECOND_LABEL_SHARE}
    for view, importance in ((example, 1), (without_path(renamed(example)), RENAMED_IMPORTANCE)):
        found = _clues(view)
        yield from (Row(example.owner, label, found, importance * share) for label, share in shares.items())


def _clues(example: Example) -> clues.Clues:
    source = Source(example.text, PYTHON, example.path)
    program = Program(source)
    long_lookback = lookback_days(source.code, daily_rows=False) >= HIGH_LOOKBACK_DAYS
    shapes = Shapes(program, find_walks(program), long_lookback=long_lookback)
    found = clues.gather(source, program, shapes, on_market=market_of(source.code, source.path) == "yes")
    return {name: value for name, value in found.items() if value}


def _freedoms(rows: list[Row]) -> dict[str, float]:
    uses = {(name, row.owner) for row in rows for name in row.clues}
    files = Counter(name for row in rows for name in row.clues)
    freedoms = {}
    for name, owners in Counter(name for name, _ in uses).items():
        if owners >= MIN_OWNERS:
            place, is_word, _ = name.partition(":")
            rarity = (log(len(rows) / files[name]) + 0.5) / 4.5
            freedoms[name] = WORD_FREEDOM[place] * rarity**0.7 if is_word else FACT_FREEDOM
    return freedoms | {"bias": 3}


def fit(rows: list[Row]) -> model.Weights:
    freedoms = _freedoms(rows)
    vectorizer = DictVectorizer().fit([freedoms])
    names = vectorizer.feature_names_
    freedom = np.array([freedoms[name] for name in names])
    values = vectorizer.transform([row.clues for row in rows]).multiply(freedom).tocsr()
    labels = np.array([row.label for row in rows])
    importance = np.array([row.importance for row in rows])
    is_scanner = np.char.startswith(labels, "model-")

    columns = {}
    for answers, asked, base in (
        (np.where(is_scanner, "scanner", labels), np.ones_like(is_scanner), "other"),
        (labels, is_scanner, "model-a"),
    ):
        regression = LogisticRegression(C=FREEDOM, fit_intercept=False, max_iter=500, tol=1e-5)
        regression.fit(values[asked], answers[asked], importance[asked])
        fitted = dict(zip(regression.classes_, regression.coef_, strict=True))
        columns |= {answer: column - fitted[base] for answer, column in fitted.items()}
    table = np.array([columns[answer] * freedom for answer in model.WEIGHED]).T
    table[names.index("bias")] += [LEANINGS[answer] for answer in model.WEIGHED]
    effect = np.abs(table).max(axis=1) / freedom * np.sqrt(values.power(2).sum(axis=0).A1)
    kept = sorted(np.argsort(-effect)[:MAX_CLUES])
    return {names[index]: tuple(round(100 * weight) for weight in table[index]) for index in kept}


def save(weights: model.Weights) -> None:
    lines = (f"{json.dumps(name, ensure_ascii=False)}:{list(row)}" for name, row in weights.items())
    model.WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def cross_validate(examples: list[Example], rows: list[Row]) -> None:
    """Judges each file by weights that saw nothing from its repository's owner."""
    owners = sorted({example.owner for example in examples})
    answers: Counter[tuple[str, str]] = Counter()
    for fold in range(FOLDS):
        left_out = owners[fold::FOLDS]
        model.weights().clear()
        model.weights().update(fit([row for row in rows if row.owner not in left_out]))
        for example in examples:
            if example.owner in left_out:
                answers[example.label, profile(example.text, PYTHON, example.path).pattern_type] += 1
    print_answers(answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", required=True, help="where the labelled repositories are")
    clones = parser.parse_args().clones
    examples = labelled_files(clones, "dev")
    others = labelled_files(clones, "training") + labelled_files(clones, "ordinary")
    rows = [row for example in (*examples, *others) for row in rows_of(example)]
    save(fit(rows))
    cross_validate(examples, rows)


if __name__ == "__main__":
    main()
