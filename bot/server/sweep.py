"""Find pull requests and merge groups that lack an up-to-date check. GitHub never repeats a lost delivery."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

import structlog

from bot.github.app import GitHubApp
from bot.github.errors import GitHubError
from bot.github.repository import Repository
from bot.model.job import Job
from bot.model.timestamps import unix_time
from bot.server import monitoring
from bot.server.events import merge_group_target
from bot.server.review.checks import UNKNOWN_BASIS, Stamp, basis_of, list_runs
from bot.store.results import checked_times
from bot.store.store import Store

IDLE_SECONDS = 14 * 86_400  # after which a pull request gets its check but no first comment
# Shares of the interval between sweeps. At ten minutes, a job every 10 s stays under GitHub's 500 writes an
# hour, and a query every 2 s under half of its quota.
_PAUSE_AFTER_A_JOB = 1 / 60
_PAUSE_AFTER_A_QUERY = 1 / 300

# With 50 a page, it would cost two points instead of one.
OPEN_PULL_REQUESTS = """
query OpenPullRequests($owner: String!, $name: String!, $app: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: [OPEN], first: 49, after: $after, orderBy: {field: CREATED_AT, direction: DESC}) {
      pageInfo { hasNextPage endCursor }
      nodes {
        number updatedAt headRefOid baseRefOid baseRefName title body
        mergeQueueEntry { baseCommit { oid } headCommit { oid } }
        commits(last: 1) { nodes { commit {
          oid
          checkSuites(last: 1, filterBy: {appId: $app}) { nodes {
            checkRuns(last: 5, filterBy: {checkType: LATEST}) { nodes { status completedAt externalId } }
          } }
        } } }
      }
    }
  }
}
"""

log = structlog.get_logger(__name__)


class Sweeper:
    def __init__(
        self, app: GitHubApp, store: Store, add: Callable[[Job], Awaitable[None]], interval: float
    ) -> None:
        self._app = app
        self._store = store
        self._add = add
        self._interval = interval
        self._sweeps: dict[int, asyncio.Task[None]] = {}

    async def sweep_all(self) -> None:
        remembered = await self._store.installations()
        installations = [item async for item in self._app.client.items("/app/installations?per_page=100")]
        for installation in installations:
            if not installation.get("suspended_at") and installation["id"] not in self._sweeps:
                self.start(installation["id"])
                await asyncio.sleep(self._interval * _PAUSE_AFTER_A_QUERY / 10)
        for missing in remembered - {installation["id"] for installation in installations}:
            await self._forget_if_uninstalled(missing)

    def start(self, installation: int) -> None:
        """Sweep one installation in the background, from the beginning."""
        self.stop(installation)
        self._sweeps[installation] = asyncio.create_task(self._sweep(installation))

    def stop(self, installation: int | None = None) -> None:
        for key in list(self._sweeps):
            if installation in (None, key):
                self._sweeps.pop(key).cancel()

    async def _forget_if_uninstalled(self, installation: int) -> None:
        """The event may have been lost. Asked again, since a list can skip an entry while it is paged."""
        try:
            await self._app.client.get("/app/installations/{id}", id=installation)
        except GitHubError as error:
            if error.status == 404:
                await self._store.forget(installation)

    async def _sweep(self, installation: int) -> None:
        client = self._app.installation(installation)
        try:
            async for repository in client.items("/installation/repositories?per_page=100", "repositories"):
                if not repository.get("archived") and repository.get("open_issues_count") != 0:
                    await self._sweep_repository(installation, repository)
        except Exception as error:
            log.warning("sweep failed", installation=installation, exc_info=error)
        self._sweeps.pop(installation, None)

    async def _sweep_repository(self, installation: int, repository: dict[str, Any]) -> None:
        by_head: defaultdict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
        remote = Repository(self._app.installation(installation), repository["full_name"])
        job = partial(Job, installation, repository["id"], repository["full_name"])
        try:
            async for pull in self._open_pull_requests(remote):
                by_head[pull["headRefOid"]][pull["number"]] = pull
                if group := await self._unchecked_merge_group(remote, pull):
                    await self._queue(job(**group))  # ahead of the rest, since a merge queue times out
        except GitHubError as error:
            log.warning("sweep skipped a repository", repository=repository["full_name"], exc_info=error)
        checked = await self._store.run(checked_times, repository["id"])
        for sharing in by_head.values():
            basis = basis_of(
                (n, pull["baseRefName"], pull["title"], pull["body"]) for n, pull in sharing.items()
            )
            for number, pull in sharing.items():
                if _is_due(pull, basis, checked.get(number, 0)):
                    is_idle = time.time() - unix_time(pull["updatedAt"]) > IDLE_SECONDS
                    await self._queue(
                        job(number, "sweep", pull["headRefOid"], pull["baseRefOid"], quiet=is_idle)
                    )

    async def _queue(self, job: Job) -> None:
        await self._add(job)
        monitoring.swept.inc()
        await asyncio.sleep(self._interval * _PAUSE_AFTER_A_JOB)

    async def _unchecked_merge_group(
        self, repository: Repository, pull: dict[str, Any]
    ) -> dict[str, Any] | None:
        """Its runs take a call of their own: in the query, they would double the cost of every page."""
        entry = pull["mergeQueueEntry"]
        if not (entry and entry["headCommit"] and entry["baseCommit"]):  # its turn may not have come
            return None
        head, base = entry["headCommit"]["oid"], entry["baseCommit"]["oid"]
        runs = await list_runs(repository, head, self._app.id)
        if runs and runs[-1].conclusion and Stamp.of(runs[-1]).basis != UNKNOWN_BASIS:
            return None
        ref = f"refs/heads/gh-readonly-queue/{pull['baseRefName']}/pr-{pull['number']}-{base}"
        return merge_group_target(head, base, ref)

    async def _open_pull_requests(self, repository: Repository) -> AsyncIterator[dict[str, Any]]:
        page: dict[str, Any] = {"hasNextPage": True, "endCursor": None}
        while page["hasNextPage"]:
            answer = await repository.query_partial(
                OPEN_PULL_REQUESTS, app=self._app.id, after=page["endCursor"]
            )
            # An installation that may not see its merge queues still has its pull requests swept.
            if any("mergeQueueEntry" not in (error.get("path") or ()) for error in answer.errors):
                raise answer.failure()
            found = answer.data["repository"]
            page = found["pullRequests"]["pageInfo"]
            for pull in found["pullRequests"]["nodes"]:
                yield pull
            await asyncio.sleep(self._interval * _PAUSE_AFTER_A_QUERY)


def _is_due(pull: dict[str, Any], basis: str, checked_at: float) -> bool:
    """No finished check for this head, base and text, or activity since the last run, such as a lost command."""
    head = next(
        (node["commit"] for node in pull["commits"]["nodes"] if node["commit"]["oid"] == pull["headRefOid"]),
        None,
    )
    if head is None:  # GitHub lists at most 250 commits, so the head's checks are out of sight
        return unix_time(pull["updatedAt"]) > checked_at
    runs = [run for suite in head["checkSuites"]["nodes"] for run in suite["checkRuns"]["nodes"]]
    if not runs or any(run["status"] != "COMPLETED" for run in runs):
        return True
    if any(Stamp.parse(run["externalId"]).basis != basis for run in runs):
        return True
    return unix_time(pull["updatedAt"]) > max(checked_at, *(unix_time(run["completedAt"]) for run in runs))
