"""Weighs what a file does and the words it uses, to tell backtests and scanners from their helpers."""

import re
from functools import cache
from math import log1p, sqrt
from pathlib import Path
from typing import Literal

import msgspec

from bot.analysis.code.patterns import backtests, columns, rows
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.vocabulary import (
    IN_CODE,
    IN_DEFINITIONS,
    IN_HEADER,
    RECORDS,
    count_terms,
    fold,
)

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Question = Literal["backtest", "scanner"]
Clues = dict[str, float]

_HEADER_CHARACTERS = 500
_DEFINITION = re.compile(r"(?:def|class) (\w+)")


class Shapes:
    """What the syntax tree shows, whatever the variables are called."""

    def __init__(self, program: Program) -> None:
        self.walks = rows.find_walks(program)
        self.scans = rows.scanning_walks(program, self.walks)
        self.masks, self.value_tests = columns.column_filters(program)
        self.groups = columns.group_operations(program)
        self.simulation = backtests.simulations(program, self.walks)


def gather(text: str, program: Program, shapes: Shapes) -> Clues:
    """Counts are damped, so that a long file does not win by length alone."""
    tests = len(shapes.masks) + len(shapes.value_tests) + len(shapes.groups) + len(shapes.scans)
    size = len(program.steps) + 1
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
        **_records_kept(program, shapes),
        **_words(text, program.code),
    }


def says_yes(question: Question, clues: Clues) -> bool:
    return sum(weight * clues[name] for name, weight in weights()[question].items()) > 0


@cache
def weights() -> dict[Question, Clues]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[Question, Clues])


def _records_kept(program: Program, shapes: Shapes) -> Clues:
    """Names such as `cash` and `pnl` say more when they are written to, and most when that is at every row."""
    writes = [step for step in program.steps if step.writes]
    places = {
        "records written": writes,
        "records updated": [step for step in writes if step.kind == "update" or ".cum" in step.text],
        "records by row": [step for walk in shapes.walks for step in walk.reads if step.writes],
    }
    return {
        name: log1p(count_terms(RECORDS, fold(" ".join({step.target for step in steps}))))
        for name, steps in places.items()
    }


def _words(text: str, code: str) -> Clues:
    folded = fold(code)
    clues = {f"{topic} words": log1p(count_terms(terms, folded)) for topic, terms in IN_CODE.items()}
    names = [fold(name) for name in _DEFINITION.findall(code)]
    for topic, terms in IN_DEFINITIONS.items():
        named = sum(count_terms(terms, name) > 0 for name in names)
        clues[f"{topic} functions"] = 2 * sqrt(named / (len(names) + 1))
    # Comments and docstrings are what `code` has blanked.
    header = "".join(a for a, b in zip(text[:_HEADER_CHARACTERS], code, strict=False) if a != b).lower()
    return clues | {f"{topic} header": count_terms(terms, header) > 0 for topic, terms in IN_HEADER.items()}
