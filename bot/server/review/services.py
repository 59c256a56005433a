"""What a review needs from the server around it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Protocol

from msgspec import Struct, field

from bot.github.app import GitHubApp
from bot.model.finding import Finding, ScannedCommit
from bot.model.job import Job
from bot.model.report import Report

CLONES_AT_ONCE = 3  # each stands for a huge pull request, on disk and in memory


class ReviewStore(Protocol):
    """`version` stands for the rules and settings that a commit was scanned with."""

    async def scanned_commits(self, job: Job, version: str, shas: Sequence[str]) -> list[ScannedCommit]: ...

    async def save_scanned_commits(
        self, job: Job, version: str, commits: Sequence[ScannedCommit]
    ) -> None: ...

    async def last_head(self, job: Job) -> str | None: ...

    async def last_findings(self, job: Job) -> tuple[Finding, ...]: ...

    async def save_result(self, job: Job, report: Report) -> None: ...


class Services(Struct, frozen=True):
    app: GitHubApp
    store: ReviewStore
    # Called like `asyncio.to_thread`, to keep analysis off the event loop.
    offload: Callable[..., Awaitable[Any]]
    clone_slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(CLONES_AT_ONCE))
