"""Weighs what a file does and the words it uses, to tell backtests and scanners from their helpers."""

import re
from functools import cache
from math import log1p, sqrt
from pathlib import Path
from typing import Literal

import msgspec

from bot.analysis.code.patterns import backtests, columns, rows
from bot.analysis.code.patterns.conditions import Condition, find_conditions
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.vocabulary import (
    DEFINITION,
    IN_CODE,
    IN_DEFINITIONS,
    IN_FILE_NAME,
    IN_HEADER,
    count_terms,
    fold,
    words_in,
)
from bot.analysis.code.source import Source

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Question = Literal["backtest", "scanner"]
Clues = dict[str, float]

_HEADER_CHARACTERS = 500
_STEM_LETTERS = 6
_SHORT_STEPS = 100
_ENGINE = re.compile(
    r"def _?(?:run_\w*)?(?:backtest|simulate_(?:trad|strat))\w*\(|class \w*Backtest(?:er|Engine)?\b"
)
_SYMBOLS = re.compile("(?i)ticker|symbol|stock|coin")
_AND = re.compile(r"[\s)]*(?:and|&)")
_ROUTE = re.compile(r"@\w+\.(?:route|get|post)\(")


class Shapes:
    """What the syntax tree shows, whatever the variables are called."""

    def __init__(self, program: Program, walks: list[rows.Walk]) -> None:
        self.walks = walks
        self.conditions = find_conditions(program)
        self.masks, self.value_tests = columns.column_filters(program, self.conditions)
        # A mask filters whole columns, even inside a loop over dates.
        masks = set(self.masks)
        on_values = [condition for condition in self.conditions if condition.step.start not in masks]
        self.scans = rows.scanning_walks(program, walks, on_values)
        self.rankings = columns.rankings(program)
        self.groups = columns.group_operations(program)


def gather(source: Source, program: Program, shapes: Shapes) -> Clues:
    """Counts are damped, so that a long file does not win by length alone."""
    tests = (
        len(shapes.masks)
        + len(shapes.value_tests)
        + len(shapes.groups)
        + len(shapes.scans)
        + len(shapes.rankings)
    )
    size = len(program.steps) + 1
    calls_engine = backtests.calls_engine(program)
    is_script = "__main__" in program.code or not program.functions
    return {
        "bias": 1,
        "size": log1p(size) / 2,
        "row loop": bool(shapes.walks),
        "row tests": bool(shapes.scans),
        "neighbouring rows": any(walk.looks_back for walk in shapes.scans),
        "masks": log1p(len(shapes.masks)),
        "value tests": log1p(len(shapes.value_tests)),
        "any test": bool(tests),
        "share of tests": 3 * sqrt(tests / size),
        "groups": bool(shapes.groups),
        "loop over dates": any(walk.gives.dates for walk in shapes.walks),
        "engine calls": calls_engine,
        "short driver": 2 * (calls_engine and is_script and size < _SHORT_STEPS),
        "own engine": bool(_ENGINE.search(program.code)),
        "loop over symbols": any(_SYMBOLS.search(loop.name + loop.over) for loop in program.loops),
        "candlestick functions": ".CDL" in program.code,
        "script": is_script,
        "pages": bool(_ROUTE.search(program.code)) or "streamlit" in program.code,
        "rankings": bool(shapes.rankings),
        **{name: log1p(count) for name, count in backtests.habits(program, shapes.walks).items()},
        **_comparisons(program, shapes),
        **_words(source.text, program.code),
        **_file_name(source.path),
        **_defined_names(program.code),
    }


def talks_of_results(clues: Clues) -> bool:
    """Without this, a loop over dates could be enough to tip a short file into being a backtest."""
    return any(
        clues[f"{topic} words"] for topic in ("backtest", "account", "performance", "trades", "orders")
    )


def says_yes(question: Question, clues: Clues) -> bool:
    return sum(weight * clues.get(name, 0) for name, weight in weights()[question].items()) > 0


@cache
def weights() -> dict[Question, Clues]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[Question, Clues])


def _comparisons(program: Program, shapes: Shapes) -> Clues:
    rules = [condition for condition in shapes.conditions if condition.is_rule]
    in_walks = {test.start for walk in shapes.walks for test in walk.tests}
    exits = [c for c in shapes.conditions if c.on_account and c.on_market and not c.against_zero]
    counts = {
        "rules": len(rules),
        "rules on two values": sum(rule.relates_values for rule in rules),
        "rules on indicators": sum("indicator" in rule.subjects for rule in rules),
        "joined rules": sum(_is_joined(program.code, rule) for rule in rules),
        "rules by row": sum(rule.step.start in in_walks for rule in rules),
        "exits by row": sum(condition.step.start in in_walks for condition in exits),
        "helpers' tests": sum(condition.in_helper for condition in shapes.conditions),
    }
    share = 3 * sqrt(len(rules) / (len(program.steps) + 5))
    return {name: log1p(count) for name, count in counts.items()} | {"share of rules": share}


def _is_joined(code: str, condition: Condition) -> bool:
    return bool(_AND.match(code, condition.step.start + len(condition.step.text)))


def _defined_names(code: str) -> Clues:
    """The words in the names of functions and classes, which weigh the same together however many there are."""
    stems = {word[:_STEM_LETTERS] for word in words_in(" ".join(DEFINITION.findall(code))) if len(word) > 2}
    return {f"defines {stem}": 2 / sqrt(len(stems) + 1) for stem in stems}


def _file_name(path: str) -> Clues:
    name = path.rpartition("/")[2].lower()
    return {f"{topic} name": 1.5 * bool(count_terms(terms, name)) for topic, terms in IN_FILE_NAME.items()}


def _words(text: str, code: str) -> Clues:
    folded = fold(code)
    clues = {f"{topic} words": log1p(count_terms(terms, folded)) for topic, terms in IN_CODE.items()}
    names = [fold(name) for name in DEFINITION.findall(code)]
    for topic, terms in IN_DEFINITIONS.items():
        named = sum(count_terms(terms, name) > 0 for name in names)
        clues[f"{topic} functions"] = 2 * sqrt(named / (len(names) + 1))
    # Comments and docstrings are what `code` has blanked.
    header = "".join(a for a, b in zip(text[:_HEADER_CHARACTERS], code, strict=False) if a != b).lower()
    return clues | {f"{topic} header": count_terms(terms, header) > 0 for topic, terms in IN_HEADER.items()}
