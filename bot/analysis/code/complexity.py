"""Grades a file from four indicators."""

from bisect import bisect_right

from bot.model.code import Complexity

HIGH_LOOKBACK_DAYS = 501

_GRADES: tuple[Complexity, ...] = ("low", "medium", "high")


def grade(*, lines: int, nested_loops: int, lookback_days: int, functions: int) -> Complexity:
    """The highest grade that at least two indicators reach."""
    # Each pair is the least value that is medium and the least that is high.
    levels = sorted(
        [
            bisect_right((200, 401), lines),
            bisect_right((1, 2), nested_loops),
            bisect_right((100, HIGH_LOOKBACK_DAYS), lookback_days),
            bisect_right((3, 6), functions),
        ]
    )
    return _GRADES[levels[-2]]
