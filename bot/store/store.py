"""The database as the server uses it: each call is one transaction, off the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from bot.model.finding import Finding, ScannedCommit
from bot.model.job import Job
from bot.model.report import Report
from bot.store import commits, results, tables

P = ParamSpec("P")
T = TypeVar("T")


class Store:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine

    async def run(
        self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def transaction() -> T:
            with self.engine.begin() as connection:
                return work(connection, *args, **kwargs)

        return await asyncio.to_thread(transaction)

    async def scanned_commits(self, job: Job, version: str, shas: Sequence[str]) -> list[ScannedCommit]:
        return await self.run(commits.load_commits, job, version, shas)

    async def save_scanned_commits(self, job: Job, version: str, scanned: Sequence[ScannedCommit]) -> None:
        if scanned:
            await self.run(commits.save_commits, job, version, scanned)

    async def last_findings(self, job: Job) -> tuple[Finding, ...]:
        return await self.run(results.last_findings, job)

    async def last_head(self, job: Job) -> str | None:
        return await self.run(results.last_head, job)

    async def save_result(self, job: Job, report: Report) -> None:
        if job.number is not None:
            await self.run(results.save_result, job, report)

    async def forget(self, installation: int, repository_ids: Sequence[int] | None = None) -> None:
        """Delete all that is kept of an installation, or of some of its repositories."""
        for table in (tables.pull_requests, tables.scanned_commits):
            deletion = table.delete().where(table.c.installation == installation)
            if repository_ids is not None:
                deletion = deletion.where(table.c.repository_id.in_(repository_ids))
            await self.run(sa.Connection.execute, deletion)

    async def installations(self) -> set[int]:
        query = sa.union(
            *(sa.select(table.c.installation) for table in (tables.pull_requests, tables.scanned_commits))
        )
        return await self.run(lambda connection: set(connection.scalars(query)))

    async def prune(self) -> None:
        await self.run(commits.prune_commits)
        await self.run(results.prune_results)
