"""Fits the weights of the code pattern model, and scores it on owners that it has not seen.

Each of the two questions is a logistic regression: the kind of file, and the pattern of a scanner.
"""

import argparse
from collections import Counter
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
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.rows import find_walks
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.profile import profile
from bot.analysis.code.source import Source

# How freely the weight of a word may grow, by where the word stands. Rare words get more room.
WORD_FREEDOM = {"code": 1.8, "prose": 1.0, "defines": 1.2, "imports": 0.8, "name": 0.6}
FACT_FREEDOM = 0.2
FREEDOM = 3.0
# A clue that few owners use says more about them than about the code, and might be somebody's secret.
MIN_OWNERS = 5
MAX_CLUES = 4000
# Helpers are a larger share of the sample than of the files whose pattern matters.
HELPER_IMPORTANCE = 0.45
# Labels that were made from an excerpt are less sure than those made from the whole file.
EXCERPT_IMPORTANCE = 0.3
# Each file is shown again with its variables renamed and no path, so that the weights do not lean on names.
RENAMED_IMPORTANCE = 0.3
FOLDS = 10


class Row(Struct):
    example: Example
    clues: clues.Clues
    importance: float


def rows_of(examples: list[Example], importance: float) -> list[Row]:
    rows = []
    for example in examples:
        rows.append(Row(example, _clues(example), importance))
        rows.append(Row(example, _clues(without_path(renamed(example))), importance * RENAMED_IMPORTANCE))
    return rows


def _clues(example: Example) -> clues.Clues:
    source = Source(example.text, PYTHON, example.path)
    program = Program(source)
    long_lookback = lookback_days(source.code, daily_rows=False) >= HIGH_LOOKBACK_DAYS
    found = clues.gather(source, program, Shapes(program, find_walks(program), long_lookback=long_lookback))
    return {name: value for name, value in found.items() if value}


def _freedoms(rows: list[Row]) -> dict[str, float]:
    uses = {(name, row.example.owner) for row in rows for name in row.clues}
    files = Counter(name for row in rows for name in row.clues)
    freedoms = {}
    for name, owners in Counter(name for name, _ in uses).items():
        if owners >= MIN_OWNERS:
            place, is_word, _ = name.partition(":")
            rarity = (log(len(rows) / files[name]) + 0.5) / 2.5
            freedoms[name] = WORD_FREEDOM[place] * rarity**0.7 if is_word else FACT_FREEDOM
    return freedoms | {"bias": 3}


def fit(rows: list[Row]) -> model.Weights:
    freedoms = _freedoms(rows)
    vectorizer = DictVectorizer().fit([freedoms])
    names = vectorizer.feature_names_
    freedom = np.array([freedoms[name] for name in names])
    values = vectorizer.transform([row.clues for row in rows]).multiply(freedom).tocsr()
    labels = np.array([row.example.label for row in rows])
    importance = np.array([row.importance for row in rows]) * np.where(
        labels == "other", HELPER_IMPORTANCE, 1
    )
    is_scanner = np.char.startswith(labels, "model-")

    columns = {}
    for answers, asked, base in (
        (np.where(is_scanner, "scanner", labels), np.ones_like(is_scanner), "other"),
        (labels, is_scanner, "model-a"),
    ):
        regression = LogisticRegression(C=FREEDOM, fit_intercept=False, max_iter=1000)
        regression.fit(values[asked], answers[asked], importance[asked])
        fitted = dict(zip(regression.classes_, regression.coef_, strict=True))
        columns |= {answer: column - fitted[base] for answer, column in fitted.items()}
    table = np.array([columns[answer] * freedom for answer in model.WEIGHED]).T
    effect = np.abs(table).max(axis=1) / freedom * np.sqrt(values.power(2).sum(axis=0).A1)
    kept = sorted(np.argsort(-effect)[:MAX_CLUES])
    return {names[index]: tuple(round(100 * weight) for weight in table[index]) for index in kept}


def save(weights: model.Weights) -> None:
    lines = (f'"{name}": {list(row)}' for name, row in weights.items())
    model.WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def cross_validate(examples: list[Example], rows: list[Row]) -> None:
    """Judges each file by weights that saw nothing from its repository's owner."""
    owners = sorted({example.owner for example in examples})
    answers: Counter[tuple[str, str]] = Counter()
    for fold in range(FOLDS):
        left_out = owners[fold::FOLDS]
        model.weights().clear()
        model.weights().update(fit([row for row in rows if row.example.owner not in left_out]))
        for example in examples:
            if example.owner in left_out:
                answers[example.label, profile(example.text, PYTHON, example.path).pattern_type] += 1
    print_answers(answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", required=True, help="where the labelled repositories are")
    clones = parser.parse_args().clones
    examples = labelled_files(clones, "dev")
    rows = rows_of(examples, 1) + rows_of(labelled_files(clones, "excerpt"), EXCERPT_IMPORTANCE)
    save(fit(rows))
    cross_validate(examples, rows)


if __name__ == "__main__":
    main()
