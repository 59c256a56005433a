"""Chooses among the patterns, and says which lines show the choice."""

import re

from bot.analysis.code.patterns import backtests, clues, rows, searches
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.source import Source
from bot.model.code import Pattern

Found = tuple[Pattern, list[int], list[str]]  # with positions in the file, and notes

_BACKTEST_NOTE = "Simulates trades and measures their result"
_LEVEL_NOTE = "Searches the history again at every row: levels and pivots need computing beforehand"
_NEIGHBOURING_ROW = r"\.iloc\[[a-z_]+ *- *\d+\]"

# For files whose tree is too broken to show anything, most specific first.
_GENERIC_PATTERNS: dict[Pattern, str] = {
    "backtest": r"\b(?:pnl|equity|cash|capital) *[-+*]=|\btrades\.append\(",
    "model-c": r"\b\w{0,30}(?:level|pivot|significance)_\w{1,30} *\(",
    "model-b": r"\.iloc\[[a-z_]+(?: *- *\d+)?\]|\.iterrows\(",
    "model-a": r"""\w\[\(?\w+\[["'][^"'\n]{1,40}["']\] *[<>=!]|\.groupby\(""",
}


def decide(source: Source, *, on_market: bool, long_lookback: bool, broken: bool) -> Found | None:
    program = Program(source)
    walks = rows.find_walks(program)
    found = _from_tree(source, program, walks, long_lookback) if on_market else None
    found = found or _unmistakable(program, walks)
    # A broken loop leaves its comparisons behind, which then look like filters.
    if broken and on_market and (not found or found[0] == "model-a"):
        found = _from_text(source.code) or found
    elif broken and not found and (steps := list(re.finditer(_NEIGHBOURING_ROW, source.code))):
        found = "model-b", [step.start() for step in steps], []
    return found


def _from_tree(source: Source, program: Program, walks: list[rows.Walk], long_lookback: bool) -> Found | None:
    if positions := backtests.simulations(program, walks):
        return "backtest", positions, [_BACKTEST_NOTE]
    shapes = clues.Shapes(program, walks)
    found = clues.gather(source, program, shapes)
    if clues.says_yes("backtest", found) and clues.talks_of_results(found):
        return (
            "backtest",
            backtests.bookkeeping(program) or [walk.loop.start for walk in walks],
            [_BACKTEST_NOTE],
        )
    if positions := searches.level_lookups(program, walks, on_market=True):
        return "model-c", positions, [_LEVEL_NOTE]
    if not clues.says_yes("scanner", found):
        return None
    if positions := searches.repeated_searches(program, walks, shapes.scans, long_lookback=long_lookback):
        return "model-c", positions, [_LEVEL_NOTE]
    if shapes.scans and rows.is_main_work(program, shapes.scans, shapes.conditions):
        return _row_iteration(max(shapes.scans, key=lambda walk: len(walk.tests)))
    on_market = [condition.step.start for condition in shapes.conditions if condition.on_market]
    if positions := (shapes.masks + shapes.value_tests + shapes.groups + shapes.rankings) or on_market:
        notes = [
            "Filters on whole columns"
            + ("; a loop over rows only helps" if shapes.scans else ", with no loop over rows")
        ]
        if shapes.groups:
            notes.append("Works on all symbols at once, in groups")
        return "model-a", positions, notes
    return None


def _unmistakable(program: Program, walks: list[rows.Walk]) -> Found | None:
    """The two shapes that count whatever else the file holds, even if no column names a price."""
    if positions := searches.level_lookups(
        program, [walk for walk in walks if "date" in walk.loop.over], on_market=False
    ):
        return "model-c", positions, [_LEVEL_NOTE]
    return next((_row_iteration(walk) for walk in walks if walk.takes_neighbours), None)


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
