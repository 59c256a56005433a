"""What a review needs from the server around it."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Protocol

from msgspec import Struct

from bot.github.app import GitHubApp
from bot.model.finding import Finding, ScannedCommit
from bot.model.job import Job
from bot.model.report import Report


class ReviewStore(Protocol):
    """`version` stands for the rules and settings that a commit was scanned with."""

    async def scanned_commits(self, job: Job, version: str, shas: Sequence[str]) -> list[ScannedCommit]: ...

    async def save_scanned_commits(
        self, job: Job, version: str, commits: Sequence[ScannedCommit]
    ) -> None: ...

    async def last_findings(self, job: Job) -> tuple[Finding, ...]: ...

    async def save_result(self, job: Job, report: Report) -> None: ...


class Services(Struct, frozen=True):
    app: GitHubApp
    store: ReviewStore
    # Called like `asyncio.to_thread`, to keep analysis off the event loop.
    offload: Callable[..., Awaitable[Any]]
