"""Loops that search the history again at every row."""

import re

from bot.analysis.code.patterns.program import Block, Program
from bot.analysis.code.patterns.rows import Walk, calls_with_row

_FEW_TURNS = re.compile(r"range\((?:-?\d, *)?-?\d\)|.*\[:\d\]")
_PICKS_POINT = re.compile(r"\.(?:idx|arg)(?:max|min)\(|find_peaks\(|argrel\w+\(")
_DATE_WINDOW = re.compile(r"[Tt]imedelta\(|DateOffset\(")
_LEVEL_FINDER = re.compile(r"(?:\b|_)(?:levels?|pivots?|significance|swing|support|resistance)(?:\b|_)")
_HISTORY_SLICE = re.compile(r"\[[^\[\]:]{0,40}:[^\[\]]{0,40}\]|\.index *[<>]")
# The few bars on either side of a candidate for a pivot.
_AROUND_ROW = re.compile(r"range\(\w+ *- *[\w.]+, *\w+ *\+ *[\w.]+ *\+ *1\)")


def repeated_searches(
    program: Program, walks: list[Walk], scans: list[Walk], *, long_lookback: bool
) -> list[int]:
    """Where a walk starts a second search of the history, and where that search is."""
    # Without a sign of levels, rows within dates are more likely one day's symbols than its history.
    about_levels = long_lookback or bool(_LEVEL_FINDER.search(program.code))
    if about_levels:
        searching = [*scans, *(walk for walk in walks if walk.tests)]
    else:
        searching = [walk for walk in scans if not walk.gives.rows or "[" in walk.loop.over]
    inner_loops = {walk.loop.start for walk in searching if not _is_short(walk.loop)}
    searches = sorted(inner_loops | {match.start() for match in _PICKS_POINT.finditer(program.code)})
    searchers = program.functions_reaching(searches)
    # Taking the extreme of a long window is a search too, unless it is one filter in a comparison of rows.
    windows = [match.start() for match in _DATE_WINDOW.finditer(program.code)] if long_lookback else []
    window_readers = program.functions_reaching(windows)

    for walk in walks:
        loop = walk.loop
        if _is_short(loop) or walk.gives.symbols:
            continue
        found = [start for start in searches if loop.start < start < loop.end]
        found += [call.start for call, helper in calls_with_row(program, walk) if helper in searchers]
        if not found and not walk.looks_back and walk.gives.dates:
            found = _window_searches(program, walk, windows, window_readers)
        if found:
            return [loop.start, *found]
    return []


def level_lookups(program: Program, walks: list[Walk]) -> list[int]:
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
            and _LEVEL_FINDER.search(step.target)
        ]
        if calls:
            return [walk.loop.start, *calls]
    return []


def _is_short(loop: Block) -> bool:
    return bool(_FEW_TURNS.fullmatch(loop.over) or _AROUND_ROW.fullmatch(loop.over))


def _window_searches(program: Program, walk: Walk, windows: list[int], readers: set[Block]) -> list[int]:
    loop = walk.loop
    places = [(start, loop) for start in windows if loop.start < start < loop.end]
    places += [(call.start, helper) for call, helper in calls_with_row(program, walk) if helper in readers]
    return [start for start, block in places if _takes_extreme(program.text_of(block))]


def _takes_extreme(text: str) -> bool:
    return (".max(" in text or ".min(" in text) and bool(_HISTORY_SLICE.search(text))
