"""Fits the weights that tell backtests and scanners from other market code, on the `dev` files.

Each question is a logistic regression. A clue listed here may only count in that direction, and its weight is
drawn towards a common value: a few hundred files are too few to learn more than that. Other clues
may count either way, and are drawn towards zero.
"""

import argparse
import json
from collections import Counter

import numpy as np
from msgspec import Struct

from benchmarks.code_patterns import Example, labelled_files, print_answers, renamed, without_path
from bot.analysis.code.languages import PYTHON
from bot.analysis.code.patterns import backtests, clues, market
from bot.analysis.code.patterns.clues import Clues, Question
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.rows import find_walks
from bot.analysis.code.profile import profile
from bot.analysis.code.source import Source

FOR: dict[Question, str] = {
    "backtest": "row loop, backtest words, account words, "
    "costs words, performance words, trades words, position words, orders words, forward words, "
    "backtest functions, backtest header, loop over dates, engine calls, short driver, own engine, gains, script, "
    "exits by row, tuning words, compounding, gains by row, "
    "recorded fields, backtest name",
    "scanner": "row tests, neighbouring rows, masks, value tests, any test, share of tests, groups, "
    "scan words, picks words, limits words, latest words, signals words, scan functions, search functions, "
    "scan header, rules, rules on two values, rules on indicators, joined rules, rules by row, "
    "share of rules, loop over symbols, candlestick functions, rankings, setups words, scan name",
}
AGAINST: dict[Question, str] = {
    "backtest": "picks words, latest words, storage words, web words, tests words, live words, scan header, "
    "pages, data functions, metric functions, scan functions, joined rules, search functions, support name",
    "scanner": "size, account words, trades words, performance words, storage words, web words, tests words, "
    "learning words, indicator functions, pages, data functions, metric functions, "
    "helpers' tests, engine calls, drawing words, support name",
}
USUAL_WEIGHT = 0.25
PULL = 2.0
# A clue that few owners use says more about them than about the code.
MIN_OWNERS = 5
# Helpers are a larger share of the sample than of the files whose pattern matters.
HELPER_IMPORTANCE = 0.6
# Each file is shown again with its variables renamed and no path, so that the weights do not lean on names.
RENAMED_IMPORTANCE = 0.7
STEPS = 800
MOMENTUM = 0.96
FOLDS = 10


class Row(Struct):
    example: Example
    clues: Clues
    importance: float


def open_questions(examples: list[Example], importance: float) -> list[Row]:
    """The files that the weights have to decide."""
    rows = []
    for example in examples:
        source = Source(example.text, PYTHON, example.path)
        program = Program(source)
        walks = find_walks(program)
        if market.is_market_code(source.code, source.path) and not backtests.simulations(program, walks):
            rows.append(Row(example, clues.gather(source, program, clues.Shapes(program, walks)), importance))
    return rows


def common_clues(rows: list[Row]) -> list[str]:
    uses = {(name, row.example.owner) for row in rows for name, value in row.clues.items() if value}
    return sorted(name for name, owners in Counter(name for name, _ in uses).items() if owners >= MIN_OWNERS)


def fit(question: Question, rows: list[Row]) -> Clues:
    if question == "scanner":
        rows = [row for row in rows if row.example.label != "backtest"]
    signs = {"bias": 0} | dict.fromkeys(FOR[question].split(", "), 1)
    signs |= dict.fromkeys(AGAINST[question].split(", "), -1)
    signs |= {name: 0 for name in common_clues(rows) if name not in signs}
    pull = np.array([PULL * (name != "bias") for name in signs])
    direction = np.array(list(signs.values()))
    values = np.array([[row.clues.get(name, 0) for name in signs] for row in rows], dtype=float)
    labels = np.array([row.example.label for row in rows])
    truth = labels == "backtest" if question == "backtest" else labels != "other"
    importance = np.where(truth, 1, HELPER_IMPORTANCE) * [row.importance for row in rows]

    # Gradient descent with momentum, and the longest step that is sure to converge.
    rate = 1 / (np.linalg.norm(values * np.sqrt(importance)[:, None], 2) ** 2 / 4 + PULL)
    weights = previous = np.zeros(len(signs))
    for _ in range(STEPS):
        ahead = weights + MOMENTUM * (weights - previous)
        errors = importance * (1 / (1 + np.exp(-values @ ahead)) - truth)
        slope = values.T @ errors + pull * (ahead - USUAL_WEIGHT * direction)
        previous, weights = weights, ahead - rate * slope
        weights[weights * direction < 0] = 0
    return {name: round(float(weight), 2) for name, weight in zip(signs, weights, strict=True)}


def cross_validate(examples: list[Example], rows: list[Row]) -> None:
    """Judges each file by weights that saw nothing from its repository's owner."""
    owners = sorted({example.owner for example in examples})
    answers: Counter[tuple[str, str]] = Counter()
    for fold in range(FOLDS):
        left_out = owners[fold::FOLDS]
        seen = [row for row in rows if row.example.owner not in left_out]
        clues.weights().update({question: fit(question, seen) for question in FOR})
        for example in examples:
            if example.owner in left_out:
                answers[example.label, profile(example.text, PYTHON, example.path).pattern_type] += 1
    print_answers(answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", required=True, help="where the labelled repositories are")
    examples = labelled_files(parser.parse_args().clones, "dev")
    disguised = [without_path(renamed(example)) for example in examples]
    rows = open_questions(examples, 1) + open_questions(disguised, RENAMED_IMPORTANCE)
    fitted = {question: fit(question, rows) for question in FOR}
    clues.WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")
    cross_validate(examples, rows)


if __name__ == "__main__":
    main()
