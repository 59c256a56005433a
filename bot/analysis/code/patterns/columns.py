"""Conditions on whole columns: boolean masks, group operations and tests of the latest values."""

import re

from bot.analysis.code.patterns.program import Program, Step, names_in

_READS_COLUMN = re.compile(
    r"""\[["'](?i:(?:adj )?close|open|high|low|volume|[ohlcv]|收[盘盤]|종가|終値)["']\]|df\w*\[f?["']"""
    r"|\.(?:iloc\[|loc\[|rolling\(|ewm\(|shift\(|pct_change\(|tail\(|(?:Close|High|Low|Volume|close|volume)\b(?!\())"
)
_NAMED_COLUMN = re.compile(r"""\w\[f?["']""")
# Splits gains from losses, or guards a division.
_AGAINST_ZERO = re.compile(r"[<>]=? *0(?:\.0)?$")
_OPENS_MASK = re.compile(r"(?:[\w\]]\[|[&|~]|where\(|select\(\[)[\s(]*$")
_JOINS_MASK = re.compile(r"\s*\)\s*[&|]")
# `where(a > b, volume, -volume)` computes an indicator; `where(a > b, 1, 0)` gives a signal.
_CHOOSES_VALUE = re.compile(
    r"(?:\) *[&|] *\([^()\n]{1,60}\))?,\s*(?!True|False|np\.nan)[A-Za-z_][\w.]*\[[^\n]{1,60}\],"
)
_PRICE_NAME = re.compile(r"(?i)(?:\b|_)(?:price|close|rsi|[es]?ma_?\d+|macd|atr|vwap)(?:\b|_)")
_NO_CHOICE = re.compile(r"(?:\] *=|assert) *\(?$")
_FLAG_MASK = re.compile(
    r"""\b(\w+)(?:\.loc)?\[~?\1\[["'][^"'\n]{1,40}["']\]\]|\.query\(f?["'][^"'\n]{0,200}[<>]"""
    r"|\w\[\(?[\w.]{1,40}\.(?:gt|lt|ge|le|between)\("
)
_GROUPED = re.compile(r"""\.groupby\([^()]{0,60}(?i:ticker|symbol)(?![^()]{0,30}\)\.(?:size|count)\()""")


def column_filters(program: Program) -> tuple[list[int], list[int]]:
    """Where rows are chosen by masks, and where single values of a table are tested."""
    masks = [match.start() for match in _FLAG_MASK.finditer(program.code)]
    latest_tests = []
    for step, on_prices in _comparisons(program):
        before = program.code[max(step.start - 60, 0) : step.start]
        if _CHOOSES_VALUE.match(program.code, step.start + len(step.text)):
            continue
        in_mask = _OPENS_MASK.search(before) or _JOINS_MASK.match(program.code, step.start + len(step.text))
        if in_mask and (on_prices or _NAMED_COLUMN.search(step.text)):
            masks.append(step.start)
        elif on_prices and not _NO_CHOICE.search(before):
            latest_tests.append(step.start)
    return masks, latest_tests


def _compares_prices(step: Step) -> bool:
    return len(_PRICE_NAME.findall(step.text)) > 1


def group_operations(program: Program) -> list[int]:
    return [match.start() for match in _GROUPED.finditer(program.code)]


def _comparisons(program: Program) -> list[tuple[Step, bool]]:
    """Each comparison that could be a filter, and whether its values come from the price table."""
    function_starts = [function.start for function in reversed(program.functions)]
    derived: set[str] = set()
    comparisons = []
    for step in program.steps:
        while function_starts and function_starts[-1] < step.start:
            function_starts.pop()
            derived.clear()
        if step.kind in ("assign", "compare"):
            on_prices = bool(step.names & derived or _READS_COLUMN.search(step.text))
            if step.kind == "assign" and on_prices:
                derived |= names_in(step.target.partition("[")[0])
            elif step.kind == "compare" and not _AGAINST_ZERO.search(step.text):
                comparisons.append((step, on_prices or _compares_prices(step)))
    return comparisons
