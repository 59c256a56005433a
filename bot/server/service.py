"""The running App: its queue, its worker and its periodic chores."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from bot.github.app import GitHubApp
from bot.model.errors import InputError
from bot.model.job import Job
from bot.server.events import InstallationChange
from bot.server.offload import Offloader
from bot.server.queue import JobQueue
from bot.server.review import Services
from bot.server.sweep import Sweeper
from bot.server.worker import Worker
from bot.sources.git.remote import remove_abandoned_clones
from bot.store import replicas
from bot.store.store import Store

_MISSED_BEATS = 4  # after which a replica counts as dead
_TIDY_SECONDS = 60
_GRACE_SECONDS = 20  # Heroku and Kubernetes kill 30 s after SIGTERM

log = structlog.get_logger(__name__)


class Service:
    def __init__(self, app: GitHubApp, store: Store) -> None:
        self._app = app
        self._store = store
        self._sweep_seconds = _seconds("ASSAY_SWEEP_SECONDS", 600)
        self._heartbeat_seconds = _seconds("ASSAY_HEARTBEAT_SECONDS", 5)
        self._queue = JobQueue(store.engine.url, self._run, _seconds("ASSAY_REVIEW_BURST_SECONDS", 2))
        self._offloader = Offloader()
        self._worker = Worker(Services(app, store, self._offloader), self._queue.postpone)
        self._sweeper = Sweeper(app, store, self._queue.add, self._sweep_seconds)
        self._chores: list[asyncio.Task[None]] = []
        self._has_swept = False

    async def start(self) -> None:
        await self._beat()
        await asyncio.gather(self._offloader.start(), self._queue.start())
        chores = (
            (self._take_over, self._heartbeat_seconds),
            (self._tidy, _TIDY_SECONDS),
            (self._sweep, self._sweep_seconds),
        )
        self._chores = [asyncio.create_task(_repeat(chore, seconds)) for chore, seconds in chores]

    async def stop(self) -> None:
        """Runs that do not end in time stay recorded, and are taken up by another replica or the next start."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._worker.finish(), _GRACE_SECONDS)
        for chore in self._chores:
            chore.cancel()
        self._sweeper.stop()
        with suppress(Exception):
            await self._store.run(replicas.retire, self._queue.executor_id)
        self._queue.stop()

    async def accept(self, work: Job | InstallationChange) -> None:
        if isinstance(work, Job):
            await self._queue.add(work)
            log.info(
                "job queued", delivery=work.delivery, repository=work.repository, pull_request=work.number
            )
            return
        self._app.forget(work.installation)
        if work.uninstalled:
            self._sweeper.stop(work.installation)
            await self._store.forget(work.installation)
        elif work.removed_repositories:
            await self._store.forget(work.installation, work.removed_repositories)
        if work.needs_sweep:
            self._sweeper.start(work.installation)

    async def _run(self, job: Job, failures: int) -> None:
        await self._worker.run(job, failures)

    async def _beat(self) -> list[str]:
        return await self._store.run(
            replicas.beat, self._queue.executor_id, _MISSED_BEATS * self._heartbeat_seconds
        )

    async def _take_over(self) -> None:
        if count := await self._queue.take_over(self._beat):
            log.warning("took over a dead replica's jobs", jobs=count)

    async def _tidy(self) -> None:
        await self._queue.delete_finished()
        await self._store.prune()
        await asyncio.to_thread(remove_abandoned_clones)

    async def _sweep(self) -> None:
        """Every replica sweeps when it starts; after that, one does for all."""
        if self._has_swept and (await self._beat())[0] != self._queue.executor_id:
            return
        self._has_swept = True
        await self._sweeper.sweep_all()


async def _repeat(chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await chore()
        except Exception as error:
            log.warning("chore failed", chore=chore.__name__.lstrip("_"), exc_info=error)
        await asyncio.sleep(seconds)


def _seconds(variable: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get(variable) or default)) < 1e7:
            return seconds
    raise InputError(f"{variable} must be a positive number of seconds.")
