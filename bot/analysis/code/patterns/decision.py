"""Chooses among the patterns, and says which lines show the choice."""

import re
from math import exp, inf, log

from bot.analysis.code.patterns import backtests, clues, columns, model, rows, searches
from bot.analysis.code.patterns.lines import read_lines
from bot.analysis.code.patterns.market import Market
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.source import Source
from bot.model.code import Pattern

Found = tuple[Pattern, list[int], list[str]]  # with positions in the file, and notes

_BACKTEST_NOTE = "Simulates trades and measures their result"
_LEVEL_NOTE = "Searches the history again at every row: levels and pivots need computing beforehand"
_PASSES_NOTE = "Finds pivots or levels, then tests prices against them: they need computing beforehand"
# A file with fewer steps than this has too few words to outvote its shape.
_SHORT_STEPS = 32
# In log-odds.
_HEAD_START = 4
_DOUBT_OFF_MARKET = 1.6  # ordinary Python must not get a pattern on a close call
_NEIGHBOURING_ROW = r"\.iloc\[[a-z_]+ *- *\d+\]"

# For files whose tree is too broken to show anything, most specific first.
_GENERIC_PATTERNS: dict[Pattern, str] = {
    "backtest": r"\b(?:pnl|equity|cash|capital) *[-+*]=|\btrades\.append\(",
    "model-c": r"\b\w{0,30}(?:level|pivot|significance)_\w{1,30} *\(",
    "model-b": r"\.iloc\[[a-z_]+(?: *- *\d+)?\]|\.iterrows\(",
    "model-a": r"""\w\[\(?\w+\[["'][^"'\n]{1,40}["']\] *[<>=!]|\.groupby\(""",
}


def decide(source: Source, *, market: Market, long_lookback: bool, broken: bool) -> Found | None:
    program = Program(source)
    walks = rows.find_walks(program)
    found = None
    if market != "no":
        shapes = Shapes(program, walks, long_lookback=long_lookback)
        found = _from_tree(source, program, shapes, on_market=market == "yes")
    found = found or _unmistakable(program, walks)
    # A broken loop leaves its comparisons behind, which then look like filters.
    if broken and market == "yes" and (not found or found[0] == "model-a"):
        found = _from_text(source.code) or found
    elif broken and not found and (steps := list(re.finditer(_NEIGHBOURING_ROW, source.code))):
        found = "model-b", [step.start() for step in steps], []
    return found


def _from_tree(source: Source, program: Program, shapes: Shapes, *, on_market: bool) -> Found | None:
    simulation = next(filter(None, shapes.simulations.values()), None)
    if simulation and on_market:
        return "backtest", simulation, [_BACKTEST_NOTE]
    loops = [walk.loop.start for walk in shapes.scans or shapes.walks]
    match _choose(source, program, shapes, on_market=on_market):
        case "backtest":
            positions = simulation or backtests.bookkeeping(program) or loops or _tests(shapes)
            return "backtest", positions, [_BACKTEST_NOTE]
        case "model-c" if shapes.searches:
            return "model-c", shapes.searches, [_LEVEL_NOTE]
        case "model-c":
            positions = loops or [loop.start for loop in program.loops] or _tests(shapes)
            return "model-c", positions, [_PASSES_NOTE]
        case "model-b" if shapes.scans or not shapes.given_rows:
            return _row_iteration(max(shapes.scans or shapes.walks, key=lambda walk: len(walk.tests)))
        case "model-b":
            return "model-b", shapes.given_rows, ["Tests one row, which its caller's loop chooses"]
        case "model-a" if shapes.filters or _tests(shapes):
            return _column_filtering(shapes)
        case "model-a":
            return "model-a", _choices(program, shapes), ["Ranks or tests values that it has worked out"]
    return None


def _choose(source: Source, program: Program, shapes: Shapes, *, on_market: bool) -> Pattern:
    """The likeliest answer among those for which the file has lines to show."""
    lines = read_lines(program, shapes)
    found = clues.gather(source, program, shapes, lines, on_market=on_market)
    scores = model.score(found, lines)
    only_checks_data = bool(shapes.conditions) and all(test.in_helper for test in shapes.conditions)
    head_start = _HEAD_START * max(1 - len(program.steps) / _SHORT_STEPS, 0)
    if not on_market:
        scores["other"] += _DOUBT_OFF_MARKET + head_start
    elif shapes.searches_far_back:
        scores["other"] = -inf
    elif shapes.pattern != "other" and not only_checks_data:
        scores["scanner"] += head_start
        scores[shapes.pattern] += head_start
    elif shapes.pattern == "other":
        scores["scanner"] -= head_start

    answers: dict[Pattern, float] = {"other": scores["other"]}
    if clues.talks_of_results(found) or (not head_start and (shapes.walks or _tests(shapes))):
        answers["backtest"] = scores["backtest"]
    patterns = _possible_scanners(program, shapes, found)
    total = sum(exp(scores[pattern]) for pattern in patterns)
    answers |= {pattern: scores["scanner"] + scores[pattern] - log(total) for pattern in patterns}
    return max(answers, key=answers.__getitem__)


def _possible_scanners(program: Program, shapes: Shapes, found: clues.Clues) -> list[Pattern]:
    if shapes.searches:
        return ["model-c"]
    if shapes.takes_neighbours:
        return ["model-b"]
    patterns: list[Pattern] = []
    if shapes.filters or _tests(shapes) or _choices(program, shapes):
        patterns.append("model-a")
    if shapes.walks or shapes.given_rows:
        patterns.append("model-b")
    if found["level words"] and (program.loops or _tests(shapes)):
        patterns.append("model-c")
    return patterns


def _tests(shapes: Shapes) -> list[int]:
    return [condition.step.start for condition in shapes.conditions if condition.on_market]


def _choices(program: Program, shapes: Shapes) -> list[int]:
    """Where something is chosen, although the tree does not show that it is by market values."""
    tests = (condition.step.start for condition in shapes.conditions if not condition.in_helper)
    return [*columns.orderings(program), *tests]


def _column_filtering(shapes: Shapes) -> Found:
    loops = "; a loop over rows only helps" if shapes.scans else ", with no loop over rows"
    notes = [f"Filters on whole columns{loops}"]
    if shapes.groups:
        notes.append("Works on all symbols at once, in groups")
    return "model-a", shapes.filters or _tests(shapes), notes


def _unmistakable(program: Program, walks: list[rows.Walk]) -> Found | None:
    """The two shapes that count whatever else the file holds, even if no column names a price."""
    by_date = [walk for walk in walks if "date" in walk.loop.over]
    if positions := searches.level_lookups(program, by_date, on_market=False):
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
