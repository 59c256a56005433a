"""Classify a period's work stretch by stretch, and repository by repository."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from typing import TypeVar

from dateutil.relativedelta import relativedelta

from bot.analysis.classification import Work, classification_document
from bot.analysis.metrics.bots import is_bot
from bot.analysis.metrics.cycle_time import mean_days, median_days
from bot.analysis.metrics.document import contributors_of
from bot.model.errors import InputError
from bot.model.files import FileKind
from bot.model.overview import Overview, Slice, Step
from bot.model.period import MetricsInput, Person, PullRequestEntry

Key = TypeVar("Key")
Item = TypeVar("Item")

# Each step's length, and the longest period in days that it is used for.
STEPS: dict[Step, tuple[relativedelta, float]] = {
    "day": (relativedelta(days=1), 35),
    "week": (relativedelta(weeks=1), 190),
    "month": (relativedelta(months=1), 3 * 366),
    "quarter": (relativedelta(months=3), 8 * 366),
    "year": (relativedelta(years=1), float("inf")),
}
LONGEST_EMPTY_DAYS = 366


def period_overview(
    metrics: MetricsInput, work: Sequence[Work], kind_of: Callable[[str], FileKind]
) -> Overview:
    """`work` is `metrics.commits`, classified."""

    def summarise(commits: Sequence[Work], prs: Sequence[PullRequestEntry]) -> Slice:
        return Slice(
            classification_document(commits, kind_of, {}),
            commits=len(commits),
            additions=sum(file.additions for commit in commits for file in commit.files),
            deletions=sum(file.deletions for commit in commits for file in commit.files),
            pull_requests=len(prs),
            median_cycle_days=median_days(prs),
            mean_cycle_days=mean_days(prs),
        )

    metadata = metrics.metadata
    first_day, last_day = _day(metadata.start_date), _day(metadata.end_date)
    commit_days = [_day(commit.date) for commit in metrics.commits]
    merge_days = [_day(pr.merged_at) for pr in metrics.prs]
    step, starts = _stretches(first_day, last_day, [*filter(None, commit_days + merge_days)])
    work_in = _grouped((day and _start_of(step, day) for day in commit_days), work)
    prs_in = _grouped((day and _start_of(step, day) for day in merge_days), metrics.prs)
    work_of = _grouped((commit.repository for commit in metrics.commits), work)
    prs_of = _grouped((pr.repository for pr in metrics.prs), metrics.prs)
    several = metadata.repositories if len(metadata.repositories) > 1 else ()
    # Another collector's file may have no contributors, or bots among them.
    contributors = metrics.contributors or contributors_of(metrics.prs, metrics.commits)
    return Overview(
        metadata=metadata,
        first_day=first_day,
        last_day=last_day,
        whole=summarise(work, metrics.prs),
        step=step,
        timeline={start: summarise(work_in[start], prs_in[start]) for start in starts},
        repositories={name: summarise(work_of[name], prs_of[name]) for name in several},
        contributors=tuple(one for one in contributors if not is_bot(Person(one.name))),
        pull_requests=metrics.prs,
        unattributed_commits=sum(not commit.author for commit in work),
    )


def _day(text: str) -> date | None:
    if not text:
        return None
    try:
        moment = datetime.fromisoformat(text.replace(" +", "+").replace(" -", "-"))  # as git's %ai has it too
        return (moment.astimezone(UTC) if moment.tzinfo else moment).date()
    except (ValueError, OverflowError):
        raise InputError(f"The metrics hold the date '{text[:40]}'. Write it as YYYY-MM-DD.") from None


def _stretches(first: date | None, last: date | None, busy: Sequence[date]) -> tuple[Step, list[date]]:
    if not busy:
        return "day", []
    # `--since 2000` asks for all of history, not for empty years in every chart.
    start, end = min(busy), max(busy)
    if first and 0 < (start - first).days <= LONGEST_EMPTY_DAYS:
        start = first
    if last and 0 < (last - end).days <= LONGEST_EMPTY_DAYS:
        end = last
    step = next(step for step, (_, most_days) in STEPS.items() if (end - start).days < most_days)
    starts = [_start_of(step, start)]
    while starts[-1] < _start_of(step, end):
        starts.append(starts[-1] + STEPS[step][0])
    return step, starts


def _start_of(step: Step, day: date) -> date:
    if step == "day":
        return day
    if step == "week":
        return date.fromordinal(day.toordinal() - day.weekday())
    months = {"month": 1, "quarter": 3, "year": 12}[step]
    return date(day.year, day.month - (day.month - 1) % months, 1)


def _grouped(keys: Iterable[Key], items: Iterable[Item]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for key, item in zip(keys, items, strict=True):
        groups[key].append(item)
    return groups
