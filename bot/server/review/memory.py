"""What one job keeps in the store and takes from it. A verdict depends on none of it, so failures are logged."""

import asyncio
from collections.abc import Awaitable, Mapping, Sequence
from typing import Self, TypeVar

import structlog
from msgspec.structs import replace

from bot.model.finding import Finding, ScannedCommit
from bot.model.job import Job
from bot.model.report import Report
from bot.server.review.services import ReviewStore

T = TypeVar("T")

log = structlog.get_logger(__name__)


class Memory:
    """It is the pipeline's `CommitCache`. Leaving it as a context waits for what is being saved."""

    def __init__(self, job: Job, store: ReviewStore) -> None:
        self._job = job
        self._store = store
        self._saving: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*self._saving)

    async def load(self, version: str, shas: Sequence[str]) -> Mapping[str, ScannedCommit]:
        commits = await _unless_it_fails(self._store.scanned_commits(self._job, version, shas), [])
        return {commit.sha: commit for commit in commits}

    async def save(self, version: str, commits: Sequence[ScannedCommit]) -> None:
        """In the background, so that the verdict does not wait for a disk."""
        saving = _unless_it_fails(self._store.save_scanned_commits(self._job, version, commits), None)
        self._saving.append(asyncio.create_task(saving))

    async def last_head(self) -> str | None:
        return await _unless_it_fails(self._store.last_head(self._job), None)

    async def last_findings(self, number: int) -> tuple[Finding, ...]:
        return await _unless_it_fails(self._store.last_findings(replace(self._job, number=number)), ())

    async def save_result(self, report: Report) -> None:
        await _unless_it_fails(self._store.save_result(self._job, report), None)


async def _unless_it_fails(work: Awaitable[T], otherwise: T) -> T:
    try:
        return await work
    except Exception as error:
        log.warning("the database failed", exc_info=error)
        return otherwise
