"""Run jobs fairly, and put off those that have to wait."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

import structlog
from msgspec.structs import replace

from bot.github.errors import GitHubError, RateLimited, RetryLater
from bot.github.repository import Repository
from bot.model.job import Job
from bot.server import monitoring
from bot.server.events import rerun_target
from bot.server.review import Services, review
from bot.server.review.checks import list_runs

MAX_RUNS = 32
MAX_RUNS_PER_INSTALLATION = 8
MAX_TRIES = 4
_PAUSE_AFTER_A_FAULT = 10
_PAUSE_BEFORE_A_FOLLOW_UP = 2

log = structlog.get_logger(__name__)


class Worker:
    def __init__(self, services: Services, postpone: Callable[[Job, float, int], Awaitable[None]]) -> None:
        self._services = services
        self._postpone = postpone
        self._slots = asyncio.Semaphore(MAX_RUNS)
        self._installation_slots: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()
        self._stopping = False

    async def run(self, job: Job, failures: int) -> None:
        structlog.contextvars.bind_contextvars(
            delivery=job.delivery, repository=job.repository, pull_request=job.number, trigger=job.trigger
        )
        own_slots = self._installation_slots.setdefault(
            job.installation, asyncio.Semaphore(MAX_RUNS_PER_INSTALLATION)
        )
        with monitoring.running.track_inprogress():
            async with own_slots:
                if self._stopping:
                    await asyncio.Event().wait()  # the job stays recorded, for the next server
                async with self._slots:
                    started = time.monotonic()
                    outcome = await self._attempt(job, failures)
        seconds = time.monotonic() - started
        monitoring.runs.labels(outcome).inc()
        monitoring.run_seconds.observe(seconds)
        log.info("run ended", outcome=outcome, seconds=round(seconds, 3))

    async def finish(self) -> None:
        """Start no more runs, and wait for those under way."""
        self._stopping = True
        for _ in range(MAX_RUNS):
            await self._slots.acquire()

    async def _attempt(self, job: Job, failures: int) -> str:
        last_try = failures + 1 >= MAX_TRIES
        try:
            if job.number is None and job.merge_group_ref is None:
                await self._queue_pull_requests_of_head(job)
                return "done"
            follow_ups = await review(job, self._services, last_try)
        except RateLimited as limit:
            log.warning("rate limited", seconds=round(limit.seconds))
            await self._postpone(job, limit.seconds, failures)
            return "postponed"
        except Exception as error:
            # Once dropped, the pull request is left to the next event or sweep.
            dropped = last_try or (isinstance(error, GitHubError) and error.status in (403, 404, 410))
            log.warning("run failed", exc_info=error, tries=failures + 1)
            if dropped:
                return "dropped"
            pause = error.seconds if isinstance(error, RetryLater) else _PAUSE_AFTER_A_FAULT
            await self._postpone(job, pause * 2**failures, failures + 1)
            return "postponed"
        if last_try:
            return "done"
        for follow_up in follow_ups:
            await self._postpone(follow_up, _PAUSE_BEFORE_A_FOLLOW_UP * 2**failures, failures + 1)
        return "postponed" if job in follow_ups else "done"

    async def _queue_pull_requests_of_head(self, job: Job) -> None:
        """A re-run of the whole suite names only a commit; our earlier runs on it name its pull requests."""
        app = self._services.app
        assert job.head
        runs = await list_runs(
            Repository(app.installation(job.installation), job.repository), job.head, app.id
        )
        numbers = {rerun_target(run.external_id, run.head, None)["number"] for run in runs}
        for number in numbers - {None}:
            await self._postpone(replace(job, number=number), 0, 0)
