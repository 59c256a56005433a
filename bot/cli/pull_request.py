"""`assay check --pr URL`: the App's reading of a pull request, with the user's token and nothing posted."""

import asyncio
import re
from collections.abc import Callable
from urllib.parse import urlsplit

from bot.github.hosts import Hosts
from bot.github.repository import Repository
from bot.github.user import user_client
from bot.model.change import Change
from bot.model.errors import InputError
from bot.model.report import Only, Report
from bot.pipeline import check_remote
from bot.sources.github.comparisons import Comparisons
from bot.sources.github.reader import GitHubReader
from bot.sources.github.state import State, read_state

_PATH = re.compile(r"/([\w-][\w.-]*/[\w.-]+)/pull/([1-9]\d{0,8})(?:/.*|\.diff|\.patch)?", re.ASCII)


def check_url(url: str, amend: Callable[[Change], Change], only: Only = None) -> Report:
    hosts = Hosts.from_environment()
    return asyncio.run(_check(hosts, *_parse(url, hosts), amend, only))


def _parse(url: str, hosts: Hosts) -> tuple[str, int]:
    """The address only names the pull request: calls, and so the token, go to `hosts` alone."""
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
        match = _PATH.fullmatch(parts.path)
    except ValueError:
        match = None
    if match is None:
        raise InputError(f"--pr takes a pull request's address, such as {hosts.web}/OWNER/REPO/pull/123.")
    if parts.netloc.lower().removeprefix("www.") != hosts.web_host:
        raise InputError(
            f"That pull request is not on {hosts.web_host}, the only host that gets your token. "
            "For GitHub Enterprise, set GITHUB_API_URL."
        )
    return match[1], int(match[2])


async def _check(
    hosts: Hosts, name: str, number: int, amend: Callable[[Change], Change], only: Only
) -> Report:
    async with user_client(hosts) as client:
        repository = Repository(client, name)
        state = await read_state(repository, number)
        async with (
            Comparisons(repository) as comparisons,
            _AmendedReader(repository, comparisons, state, amend) as reader,
        ):
            return reader.with_remarks(await check_remote(reader, only=only))


class _AmendedReader(GitHubReader):
    def __init__(
        self,
        repository: Repository,
        comparisons: Comparisons,
        state: State,
        amend: Callable[[Change], Change],
    ) -> None:
        super().__init__(repository, comparisons, state)
        self._amend = amend

    async def outline(self) -> Change:
        return self._amend(await super().outline())
