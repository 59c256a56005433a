"""The diffs of a pull request, by the cheapest way that reads all of them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from typing import TypeVar

from msgspec.structs import replace

from bot.github.errors import GitHubError, Rejected
from bot.github.repository import Repository
from bot.model.change import Change, Commit
from bot.model.errors import InputError
from bot.model.finding import Unscanned
from bot.model.limits import MAX_COMMITS
from bot.sources.git.remote import CloneError, CloneOverLimit, GitMissing, temporary_clone
from bot.sources.github.api_diffs import ApiDiffs, PastCaps
from bot.sources.github.comparisons import Comparisons
from bot.sources.github.git_diffs import GitDiffs
from bot.sources.github.objects import read_whole_files
from bot.sources.github.state import State

T = TypeVar("T")


class Diffs:
    """First the API; past its caps or when it fails, git; without git, the API as far as it goes.

    With `last_try`, a clone that fails for a passing reason counts as no git. Otherwise that is raised.
    """

    def __init__(
        self,
        repository: Repository,
        comparisons: Comparisons,
        state: State,
        clone_slots: asyncio.Semaphore,
        last_try: bool,
    ) -> None:
        self._repository = repository
        self._comparisons = comparisons
        self._state = state
        self._clone_slots = clone_slots
        self._cleanup = AsyncExitStack()
        self._last_try = last_try
        self._commits: Sequence[Commit] = ()
        self._api = ApiDiffs(repository, comparisons, last_resort=False)
        self._git: GitDiffs | None = None
        self._no_git: CloneError | None = None
        self._gaps: list[Unscanned] = []

    async def close(self) -> None:
        await self._cleanup.aclose()

    @property
    def gaps(self) -> tuple[Unscanned, ...]:
        gaps = (*self._gaps, *self._api.gaps)
        if self._no_git and self._api.gaps:
            gaps += (Unscanned(None, str(self._no_git)),)
        return tuple(dict.fromkeys(gaps))

    async def net(self) -> Change:
        """The net diff, and the commits without their files."""
        head = self._state.head
        try:
            comparison = await self._comparisons.compare(self._state.base, head)
        except GitHubError as error:
            return await self._net_by_git_alone(error)
        if comparison.commits is None:
            self._gaps.append(Unscanned(None, f"the change has more than {MAX_COMMITS:,} commits"))
            return Change(comparison.merge_base, head, ())
        self._commits = comparison.commits

        async def by_api() -> Change:
            files = await self._api.net(comparison.merge_base, head, comparison.listing)
            return Change(comparison.merge_base, head, files)

        change = await self._read(by_api, lambda git: git.net(comparison.merge_base))
        return self._with_commits(change)

    async def commits(self, unread: Sequence[Commit]) -> Sequence[Commit]:
        """Those of `unread` that could be read, with their files."""
        if not unread:
            return ()
        members = {commit.sha for commit in self._commits}

        async def by_git(git: GitDiffs) -> Sequence[Commit]:
            change = await git.commits(unread)
            self._gaps += change.unscanned
            return change.commits

        return await self._read(lambda: self._api.commits(unread, members), by_git)

    async def whole_files(self, change: Change, paths: Sequence[str]) -> dict[str, bytes | None]:
        """Missing whole files hide no secret, so a last try goes on without them."""
        try:
            if self._git:
                return await self._git.whole_files(change, paths)
            return await read_whole_files(self._repository, self._state.head, paths)
        except (GitHubError, CloneError) as error:
            if self._last_try or isinstance(error, Rejected | CloneOverLimit):
                return {}
            raise

    async def _read(
        self, by_api: Callable[[], Awaitable[T]], by_git: Callable[[GitDiffs], Awaitable[T]]
    ) -> T:
        if self._git is None and self._no_git is None:
            try:
                return await by_api()
            except (PastCaps, GitHubError):
                pass
        if self._no_git is None:
            try:
                if self._git is None:
                    git = await self._clone()
                    await git.fetch_commits(self._commits)
                    self._git = git
                return await by_git(self._git)
            except CloneError as error:
                if not (self._last_try or isinstance(error, GitMissing | CloneOverLimit)):
                    raise
                self._git, self._no_git = None, error
                self._api = ApiDiffs(self._repository, self._comparisons, last_resort=True)
        return await by_api()

    async def _net_by_git_alone(self, api_failure: InputError) -> Change:
        try:
            self._git = await self._clone()
        except GitMissing:
            raise api_failure from None
        merge_base, self._commits = await self._git.find_commits(self._state.base)
        return self._with_commits(await self._git.net(merge_base))

    def _with_commits(self, change: Change) -> Change:
        self._gaps += change.unscanned
        return replace(change, commits=() if change.unscanned else tuple(self._commits))

    async def _clone(self) -> GitDiffs:
        client, state = self._repository.client, self._state
        await self._cleanup.enter_async_context(self._clone_slots)
        clone = await self._cleanup.enter_async_context(temporary_clone(client, state.repository_name))
        return GitDiffs(clone, state.head, None if state.in_merge_group else f"refs/pull/{state.number}/head")
