"""Days from opening a pull request to merging it."""

from collections.abc import Iterable

from bot.model.period import PullRequestEntry


def cycle_times(prs: Iterable[PullRequestEntry]) -> list[float]:
    return [pr.cycle_time_days for pr in prs if pr.cycle_time_days is not None]


def mean_days(prs: Iterable[PullRequestEntry]) -> float | None:
    days = cycle_times(prs)
    return round(sum(days) / len(days), 2) if days else None


def median_days(prs: Iterable[PullRequestEntry]) -> float | None:
    if not (days := cycle_times(prs)):
        return None
    from statistics import median  # slow to import, and a local clone has no pull requests

    return round(median(days), 2)
