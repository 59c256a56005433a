"""One job, from reading to posting. It acts on the present state, so lost, late and repeated events all heal."""

import time
from collections.abc import Mapping

from msgspec.structs import replace

from bot.github.errors import Moving, RateLimited, Unavailable
from bot.github.pacing import together
from bot.github.repository import Repository
from bot.model.job import Job
from bot.model.report import VERDICTS, Report
from bot.server.review import fallback
from bot.server.review.assessment import assess, may_pass, retry_after
from bot.server.review.checks import Checks, Stamp, cancel
from bot.server.review.comment import own_comments, post_comment
from bot.server.review.memory import Memory
from bot.server.review.routing import route
from bot.server.review.services import Services
from bot.server.review.subject import Subject, read_subject
from bot.sources.github.comparisons import Comparisons
from bot.sources.github.state import State

MAX_FRESH_STARTS = 3
# The queue runs one job at a time for a pull request, but a replica that froze can wake after its successor.
# So a state that is older than this is read again before anything is written on the strength of it.
FRESH_SECONDS_TO_OVERWRITE = 1
FRESH_SECONDS_TO_CREATE = 5


async def review(job: Job, services: Services, last_try: bool = False) -> list[Job]:
    """Returns the jobs that should follow in a moment, perhaps this one again.

    After a fault it raises `RetryLater`. With `last_try`, only a rate limit does; a failure is `incomplete`.
    """
    repository = Repository(services.app.installation(job.installation), job.repository)
    async with Comparisons(repository) as comparisons, Memory(job, services.store) as memory:
        if job.base and job.head and job.trigger in ("push", "edit", "sweep", "merge_group"):
            comparisons.expect(job.base, job.head)
        run = _Run(job, services, repository, comparisons, memory, last_try)
        try:
            return await run.settle()
        except Exception as error:
            can_wait = isinstance(error, RateLimited) or (not last_try and may_pass(error))
            if not can_wait:
                if run.has_posted_check:
                    raise
                await fallback.give_up(repository, job, services.app.id, error)
                return []
            if not run.has_read_state:
                await fallback.withdraw_success(repository, job, services.app.id)
            raise retry_after(error) from None


class _Run:
    def __init__(
        self,
        job: Job,
        services: Services,
        repository: Repository,
        comparisons: Comparisons,
        memory: Memory,
        last_try: bool,
    ) -> None:
        self.has_read_state = False
        self.has_posted_check = False
        self._job = job
        self._services = services
        self._repository = repository
        self._comparisons = comparisons
        self._memory = memory
        self._last_try = last_try
        self._patience = repository.client.patience
        self._head = job.head  # as last seen
        self._previous_head: str | None = None

    async def settle(self) -> list[Job]:
        # A crash may have left a check in progress there.
        self._previous_head = await self._memory.last_head()
        subject = await self._read()
        for _ in range(MAX_FRESH_STARTS):
            subject = await self._withdraw_success(subject)
            if not subject.members:
                await cancel(self._repository, subject.own.check_runs)
                return []
            reports = await together(*map(self._assess, subject.members))
            changed = await self._publish(subject, dict(zip(subject.numbers, reports, strict=True)))
            if changed is None:
                return self._follow_ups(subject, reports[0])
            subject, self.has_posted_check = changed, False
        raise Moving

    async def _read(self) -> Subject:
        subject = await read_subject(
            self._repository, self._job, self._services.app.id, self._head, self._previous_head
        )
        self._head, self.has_read_state = subject.own.head, True
        abandoned = (
            run for run in subject.own.earlier_check_runs if Stamp.of(run).subject == str(self._job.number)
        )
        await cancel(self._repository, abandoned)
        return subject

    async def _withdraw_success(self, subject: Subject) -> Subject:
        for attempt in range(self._patience.attempts):
            own = subject.own
            if not subject.members:
                break
            try:
                checks = Checks(self._repository, own.head, own.check_runs)
                started = await checks.withdraw_success(subject.stamp(subject.members[0]))
            except Unavailable:
                await self._patience.pause(attempt)
                subject = await self._read()
                continue
            if started:
                subject = replace(subject, own=replace(own, check_runs=(*own.check_runs, started)))
            break
        return subject

    async def _assess(self, state: State) -> Report:
        return await assess(
            state, self._services, self._repository, self._comparisons, self._memory, self._last_try
        )

    async def _publish(self, judged: Subject, reports: Mapping[int, Report]) -> Subject | None:
        """Make GitHub show the reports. If they turn out to be out of date, return the new subject instead."""
        subject, unsure = judged, False
        for attempt in range(self._patience.attempts):
            if attempt or _is_stale(subject.own):
                subject = await self._read()
                if subject.grounds != judged.grounds:
                    return subject
            try:
                _, created_comment = await together(
                    self._post_check(subject, judged, reports), self._post_the_rest(subject, reports)
                )
            except Unavailable:
                unsure = True
                await self._patience.pause(attempt)
                continue
            if not (unsure and created_comment):  # or the write that seemed to fail may have landed late
                return None
        raise Unavailable("GitHub kept failing to take the result.")

    async def _post_check(self, subject: Subject, judged: Subject, reports: Mapping[int, Report]) -> None:
        own = subject.own
        worst = min(subject.members, key=lambda state: VERDICTS.index(reports[state.number].verdict))
        report = reports[worst.number]
        if len(reports) > 1:
            listed = ", ".join(map(str, reports))
            remark = f"Pull requests {listed} share this commit and its check. This is for {worst.number}."
            report = replace(report, remarks=(remark, *report.remarks))
        await Checks(self._repository, own.head, own.check_runs).complete(
            report,
            subject.stamp(worst),
            f"{own.repository_url}/pull/{worst.number}",
            asked=subject.rechecks,
            afresh=self._job.trigger == "rerun" and own.check_runs == judged.own.check_runs,
        )
        self.has_posted_check = True
        if own.is_open:  # only now, since a sweep takes it as proof of a check
            await self._memory.save_result(reports[own.number])

    async def _post_the_rest(self, subject: Subject, reports: Mapping[int, Report]) -> bool:
        """Returns whether a comment was created."""
        own, job = subject.own, self._job
        if own.in_merge_group or not own.is_open:
            return False
        report = reports[own.number]
        created, _ = await together(
            post_comment(self._repository, own, report, quiet=job.quiet),
            route(self._repository, own, report.routing, quiet=job.quiet),
        )
        return bool(created)

    def _follow_ups(self, judged: Subject, report: Report) -> list[Job]:
        job = self._job
        # The job of another one with this head may be under way, unaware of this one, and write after it.
        again = self._may_lag(judged.own, report) or (judged.sharing and not judged.is_judged)
        numbers = judged.left_behind if job.trigger != "sweep" else set()
        if job.trigger == "edit" and judged.is_judged and not again:  # GitHub may not show the edit yet
            numbers.add(judged.own.number)
        # As sweeps, which queue no others in turn.
        others = [replace(job, number=n, trigger="sweep", base=None, quiet=True) for n in sorted(numbers)]
        return [job, *others] if again else others

    def _may_lag(self, state: State, report: Report) -> bool:
        """A head that GitHub does not show may be out of date, or too new. Only time tells which."""
        if self._job.trigger != "push" or self._job.head in (None, state.head):
            return False
        return all(commit.sha != self._job.head for commit in report.commits)


def _is_stale(state: State) -> bool:
    overwrites = state.check_runs or own_comments(state)
    return time.time() - state.read_at > (
        FRESH_SECONDS_TO_OVERWRITE if overwrites else FRESH_SECONDS_TO_CREATE
    )
