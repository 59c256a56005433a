"""A period's history from GitHub. Either every repository is read whole, or the reading fails."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bot.github.client import Client
from bot.github.errors import Forbidden, GitHubError, NotFound, Unauthorized
from bot.model.period import SCHEMA_VERSION, CollectionError, History, PastCommit
from bot.sources.git.command import GitError
from bot.sources.git.remote import CloneError
from bot.sources.history.accounts import AccountReader
from bot.sources.history.checkpoint import Checkpoint
from bot.sources.history.pull_requests import PullRequestReader
from bot.sources.history.reading import Reading
from bot.sources.history.remote_commits import CommitReader
from bot.sources.history.repository import read_repository
from bot.sources.history.visit import Visit

REPOSITORIES_AT_ONCE = 3


async def read_github_histories(
    names: Sequence[str], client_for: Callable[[str], Awaitable[Client]], reading: Reading, checkpoints: Path
) -> list[History]:
    slots = asyncio.Semaphore(REPOSITORIES_AT_ONCE)

    async def find(name: str) -> Visit:
        async with slots:
            with _naming(name):
                client = await client_for(name)
                repository = await read_repository(client, name)
        identity = (SCHEMA_VERSION, client.hosts.rest, repository.name, reading.period)
        return Visit(client, repository, Checkpoint(checkpoints, *identity), reading)

    async def read(visit: Visit) -> History:
        async with slots:
            with _naming(visit.repository.name):
                return await _read_history(visit)

    # Access to all is proved before the long work starts. An old name and the new one are one repository.
    visits = {visit.repository.name: visit for visit in await _together(*map(find, names))}.values()
    histories = await _together(*map(read, visits))
    for visit in visits:
        visit.checkpoint.discard()
    return histories


async def _read_history(visit: Visit) -> History:
    async def read_commits() -> tuple[PastCommit, ...]:
        return await AccountReader(visit).add_to(await CommitReader(visit).read())

    commits, pulls = await _together(read_commits(), PullRequestReader(visit).read())
    repository = visit.repository
    return History(repository.name, "github", commits, pulls, repository.settings, repository.attributes)


async def _together(*jobs: Coroutine[Any, Any, Any]) -> list[Any]:
    """Like `gather`, but the first failure stops the others, and they clear up before it is raised."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in jobs]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]


@contextmanager
def _naming(repository: str) -> Iterator[None]:
    try:
        yield
    except (Unauthorized, Forbidden, NotFound) as error:
        advice = "Check its name, and that the token may read its contents and pull requests."
        message = f"Cannot access {repository}. {error} {advice}"
        raise CollectionError("access_denied", message, repository=repository) from None
    except (GitHubError, CloneError, GitError) as error:
        message = f"Cannot read {repository}. {error} Run the same command again to go on from here."
        raise CollectionError("unavailable", message, repository=repository) from None
