"""Which pattern of market scanner or backtest a Python file follows."""

import re

from msgspec import Struct

from bot.analysis.code.patterns import backtests, columns, market, rows
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.source import Source
from bot.model.code import Pattern, SourceType

_MAX_EVIDENCE = 5

# For files whose tree is too broken to show anything, most specific first.
_GENERIC_PATTERNS: dict[Pattern, str] = {
    "backtest": r"\b(?:pnl|equity|cash|capital) *[-+*]=|\btrades\.append\(",
    "model-c": r"\b\w{0,30}(?:level|pivot|significance)_\w{1,30} *\(",
    "model-b": r"\.iloc\[[a-z_]+(?: *- *\d+)?\]|\.iterrows\(",
    "model-a": r"""\w\[\(?\w+\[["'][^"'\n]{1,40}["']\] *[<>=!]|\.groupby\(""",
}


class Match(Struct, frozen=True):
    pattern: Pattern
    source_type: SourceType
    notes: tuple[str, ...]
    evidence: tuple[int, ...]


def match_pattern(source: Source, *, long_lookback: bool, broken: bool) -> Match | None:
    code = source.code
    on_market = market.is_market_code(code)
    if not on_market and ".iloc[" not in code and "dates" not in code:
        return None
    program = Program(source)
    found = _from_tree(program, long_lookback) if on_market else _unmistakable(program)
    if not found and broken and on_market:
        found = _from_text(code)
    if not found:
        return None

    pattern, positions, notes = found
    if pattern != "backtest" and re.search(r"\.shift\((?:1|periods=1)?\)", code):
        notes.append("D-1 metric alignment required: columns are shifted to the previous row")
    lines = {source.line_at(position) for position in positions[:_MAX_EVIDENCE]}
    return Match(pattern, _source_type(pattern, code, on_market), tuple(notes), tuple(sorted(lines)))


Found = tuple[Pattern, list[int], list[str]]

_LEVEL_NOTE = "Searches the history again at every row: levels and pivots need computing beforehand"


def _from_tree(program: Program, long_lookback: bool) -> Found | None:
    walks = rows.find_walks(program)
    if positions := backtests.simulations(program, walks):
        return "backtest", positions, ["Simulates trades and measures their result"]
    searches = rows.repeated_searches(program, walks, long_lookback=long_lookback)
    if positions := searches or rows.level_lookups(program, walks):
        return "model-c", positions, [_LEVEL_NOTE]
    if scans := rows.scanning_walks(program, walks):
        return _row_iteration(max(scans, key=lambda walk: len(walk.tests)))
    grouped = columns.group_operations(program)
    if positions := columns.column_filters(program) + grouped:
        notes = ["Filters on whole columns, with no loop over rows"]
        return "model-a", positions, notes + ["Works on all symbols at once, in groups"] * bool(grouped)
    return None


def _unmistakable(program: Program) -> Found | None:
    """The two shapes that count even when no column names a price."""
    walks = rows.find_walks(program)
    if positions := rows.level_lookups(program, [walk for walk in walks if "date" in walk.loop.over]):
        return "model-c", positions, [_LEVEL_NOTE]
    for walk in walks:
        whole_rows = [step for step in walk.reads if re.fullmatch(r"\w+\.iloc\[[\w +-]+\]", step.text)]
        if walk.looks_back and len(whole_rows) > 1:
            return _row_iteration(walk)
    return None


def _row_iteration(walk: rows.Walk) -> Found:
    note = (
        "Compares each row with its neighbours in a loop" if walk.looks_back else "Tests rows one at a time"
    )
    return "model-b", [walk.loop.start, *(step.start for step in walk.reads[:2] + tuple(walk.tests))], [note]


def _from_text(code: str) -> Found | None:
    for pattern, expression in _GENERIC_PATTERNS.items():
        if positions := [match.start() for match in re.finditer(expression, code)]:
            return pattern, positions, []
    return None


def _source_type(pattern: Pattern, code: str, on_market: bool) -> SourceType:
    if pattern == "backtest":
        return "backtest"
    if market.is_intraday(code):
        return "intraday"
    return "daily-scanner" if on_market or pattern == "model-c" else "custom"
