"""Conditions on whole columns: boolean masks, group operations and tests of the latest values."""

import re

from bot.analysis.code.patterns.conditions import Condition
from bot.analysis.code.patterns.program import Program

_NAMED_COLUMN = re.compile(r"""\w\[f?["']""")
_OPENS_MASK = re.compile(r"(?:[\w\]]\[|[&|~]|where\(|select\(\[)[\s(]*$")
_JOINS_MASK = re.compile(r"\s*\)\s*[&|]")
# `where(a > b, volume, -volume)` computes an indicator; `where(a > b, 1, 0)` gives a signal.
_CHOOSES_VALUE = re.compile(
    r"(?:\) *[&|] *\([^()\n]{1,60}\))?,\s*(?!True|False|np\.nan)[A-Za-z_][\w.]*\[[^\n]{1,60}\],"
)
_NO_CHOICE = re.compile(r"(?:\] *=|assert) *\(?$")
# Each starts with a fixed character, which the regular expression engine finds quickly.
_FLAG_COLUMN = re.compile(r"""\[~?(\w+)\[["'][^"'\n]{1,40}["']\]\]""")
_METHOD_MASKS = (
    re.compile(r"""\.query\(f?["'][^"'\n]{0,200}[<>]"""),
    re.compile(r"\[\(?[\w.]{1,40}\.(?:gt|lt|ge|le|between)\("),
    # TA-Lib's candlestick functions mark a pattern in whole columns.
    re.compile(r"\.CDL\w{1,30}\(\w{1,40}[\[.]"),
)
_RANKED = re.compile(r"""\.(?:sort_values|nlargest)\([^()]{0,40}(?i:score|momentum|rank)|\.nlargest\(\w+\)""")
_ORDERED = re.compile(r"(?:\.(?:sort|sort_values|rank|nlargest|nsmallest)|sorted)\(")
_GROUPED = re.compile(r"""\.groupby\([^()]{0,60}(?i:ticker|symbol)(?![^()]{0,30}\)\.(?:size|count)\()""")


def column_filters(program: Program, conditions: list[Condition]) -> tuple[list[int], list[int]]:
    """Where rows are chosen by masks, and where single values of a table are tested."""
    masks = [match.start() for method in _METHOD_MASKS for match in method.finditer(program.code)]
    masks += (
        flag.start()
        for flag in _FLAG_COLUMN.finditer(program.code)
        if program.code.endswith((flag[1], f"{flag[1]}.loc"), 0, flag.start())
    )
    latest_tests = []
    for condition in conditions:
        step, on_prices = condition.step, condition.on_market or "cell" in condition.subjects
        # A price or a volume is compared with zero to clean the data.
        if condition.against_zero and not (
            condition.on_market and condition.subjects & {"indicator", "move", "company"}
        ):
            continue
        before = program.code[max(step.start - 60, 0) : step.start]
        if _CHOOSES_VALUE.match(program.code, step.start + len(step.text)):
            continue
        in_mask = _OPENS_MASK.search(before) or _JOINS_MASK.match(program.code, step.start + len(step.text))
        if in_mask and (on_prices or _NAMED_COLUMN.search(step.text)):
            masks.append(step.start)
        elif on_prices and not condition.against_zero and not _NO_CHOICE.search(before):
            latest_tests.append(step.start)
    return masks, latest_tests


def rankings(program: Program) -> list[int]:
    """Where symbols are put in order of a score, which picks them as a threshold does."""
    return [match.start() for match in _RANKED.finditer(program.code)]


def orderings(program: Program) -> list[int]:
    """Where anything is put in order, by whatever key."""
    return [match.start() for match in _ORDERED.finditer(program.code)]


def group_operations(program: Program) -> list[int]:
    return [match.start() for match in _GROUPED.finditer(program.code)]
