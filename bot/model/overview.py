"""A period's classified work over time: what the HTML report draws."""

from datetime import date
from typing import Any, Literal

from msgspec import Struct

from bot.model.period import Contributor, Metadata, PullRequestEntry

Step = Literal["day", "week", "month", "quarter", "year"]


class Slice(Struct, frozen=True):
    """The whole period, a stretch of it, or one repository."""

    classification: dict[str, Any]  # the classification document
    commits: int
    additions: int
    deletions: int
    pull_requests: int
    median_cycle_days: float | None
    mean_cycle_days: float | None


class Overview(Struct, frozen=True):
    metadata: Metadata
    first_day: date | None
    last_day: date | None
    whole: Slice
    step: Step
    timeline: dict[date, Slice]  # by each stretch's first day, without gaps
    repositories: dict[str, Slice]
    contributors: tuple[Contributor, ...]
    pull_requests: tuple[PullRequestEntry, ...]
    unattributed_commits: int
