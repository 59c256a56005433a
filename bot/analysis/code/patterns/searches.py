"""Loops that search the history again at every row."""

import re

from bot.analysis.code.patterns.program import Block, Program
from bot.analysis.code.patterns.rows import Walk, calls_with_row

# Fewer than ten, as in `range(3)` or `range(row - 5, row)`.
_FEW_TURNS = re.compile(
    r"range\((?:-?\d, *)?-?\d\)|.*\[:\d\]"
    r"|range\((?:max\(0, *)?(\w+)(?: *[-+] *\d)?\)?, *\1(?: *[-+] *\d)?(?:, *-1)?\)"
)
_PICKS_POINT = re.compile(r"\.(?:idx|arg)(?:max|min)\(|find_peaks\(|argrel\w+\(")
_DATE_WINDOW = re.compile(r"[Tt]imedelta\(|DateOffset\(")
_PAST = re.compile(rf"{_DATE_WINDOW.pattern}|\.i?loc\[: *[A-Za-z]")
_LEVEL_FINDER = re.compile(r"(?:\b|_)(?:levels?|pivots?|significance|swing|support|resistance)(?:\b|_)")
# Outside market code a level may be anything, such as a log's.
_PICKS_LEVEL = re.compile(r"(?:pick|choose|find|select|get)_\w*(?:level|pivot)|significance")
_HISTORY_SLICE = re.compile(r"\[[^\[\]:]{0,40}:[^\[\]]{0,40}\]|\.index *[<>]")
# The few bars on either side of a candidate for a pivot.
_AROUND_ROW = re.compile(r"range\(\w+ *- *[\w.]+, *\w+ *\+ *[\w.]+ *\+ *1\)")


def repeated_searches(
    program: Program, walks: list[Walk], scans: list[Walk], *, long_lookback: bool
) -> list[int]:
    """Where a walk starts a second search of the history, and where that search is."""
    if long_lookback or _LEVEL_FINDER.search(program.code):
        searching = [*scans, *(walk for walk in walks if walk.tests)]
    else:
        # Without a sign of levels, rows within dates are more likely one day's symbols than its history.
        by_date = any(walk.gives.dates for walk in walks)
        searching = [walk for walk in scans if not (by_date and walk.gives.rows) or "[" in walk.loop.over]
    searching = [walk for walk in searching if not walk.gives.symbols]
    inner_loops = {walk.loop.start for walk in searching if not _is_short(walk)}
    searches = sorted(inner_loops | {match.start() for match in _PICKS_POINT.finditer(program.code)})
    pickers = [function.start + 1 for function in program.functions if _picks_level(program, function)]
    searchers = program.functions_reaching(searches + pickers)
    # Taking the extreme of a long window is a search too, unless it is one filter in a comparison of rows.
    windows = [match.start() for match in _DATE_WINDOW.finditer(program.code)] if long_lookback else []
    window_readers = program.functions_reaching(windows)

    for walk in walks:
        loop = walk.loop
        if _is_short(walk) or walk.gives.symbols:
            continue
        found = [start for start in searches if loop.start < start < loop.end]
        found += [call.start for call, helper in calls_with_row(program, walk) if helper in searchers]
        if not found and not walk.looks_back and walk.gives.dates:
            found = _window_searches(program, walk, windows, window_readers)
        if found:
            return [loop.start, *found]
    return []


def level_lookups(program: Program, walks: list[Walk], *, on_market: bool) -> list[int]:
    """Where a walk hands each row to a level finder that is defined in another file."""
    defined = {function.name for function in program.functions}
    for walk in walks:
        calls = [
            step.start
            for step in walk.reads
            if step.kind == "call"
            and step.target not in defined
            and step.names & walk.cursor
            and len(step.names) > 1
            and not step.target.endswith(".append")
            and (_LEVEL_FINDER if on_market else _PICKS_LEVEL).search(step.target)
        ]
        if calls:
            return [walk.loop.start, *calls]
    return []


def _picks_level(program: Program, function: Block) -> bool:
    """It is named for a level, and cuts a period out of the history to find it."""
    return bool(_LEVEL_FINDER.search(function.name) and _PAST.search(program.text_of(function)))


def _is_short(walk: Walk) -> bool:
    over, turn = walk.loop.over, walk.loop.name
    tests = "".join(test.text for test in walk.tests).replace(" ", "")
    on_both_sides = f"-{turn}]" in tests and f"+{turn}]" in tests
    return on_both_sides or bool(_FEW_TURNS.fullmatch(over) or _AROUND_ROW.fullmatch(over))


def _window_searches(program: Program, walk: Walk, windows: list[int], readers: set[Block]) -> list[int]:
    loop = walk.loop
    places = [(start, loop) for start in windows if loop.start < start < loop.end]
    places += [(call.start, helper) for call, helper in calls_with_row(program, walk) if helper in readers]
    return [start for start, block in places if _takes_extreme(program.text_of(block))]


def _takes_extreme(text: str) -> bool:
    return (".max(" in text or ".min(" in text) and bool(_HISTORY_SLICE.search(text))
