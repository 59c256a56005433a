"""A period's commits from GitHub, through git: the API would take one call for each commit's files.

The branch's commits come first, without files. Then come the trees of the period's commits, and last
the files that those changed.
"""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import partial

from bot.model.limits import MB
from bot.model.period import PastCommit
from bot.sources.git.command import Git, input_lines
from bot.sources.git.remote import Clone, temporary_clone
from bot.sources.history.git_log import commits_in, offline_git, read_commits
from bot.sources.history.visit import Visit

COMMITS_A_FETCH = 1000
MAX_CLONE_BYTES = 10_240 * MB
MAX_CLONE_SECONDS = 3600
_SUBMODULE_OR_ABSENT = (b"160000", b"000000")


class CommitReader:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._cleanup = AsyncExitStack()
        self._clone: Clone | None = None
        self._fetched: set[str] = set()

    async def read(self) -> list[PastCommit]:
        if (tip := self._visit.repository.tip) is None:
            return []
        task = f"{self._visit.repository.name}: commits"
        self._visit.reading.progress(task, 0, None)
        commits: list[PastCommit] = []
        async with self._cleanup:
            shas = await self._visit.checkpoint.remember(
                ("commits", tip), list[str], partial(self._list, tip)
            )
            for start in range(0, len(shas), COMMITS_A_FETCH):
                self._visit.reading.progress(task, start, len(shas))
                batch = shas[start : start + COMMITS_A_FETCH]
                key = ("files", self._visit.repository.mailmap, batch)
                commits += await self._visit.checkpoint.remember(
                    key, list[PastCommit], partial(self._read, batch)
                )
        self._visit.reading.progress(task, len(shas), len(shas))
        return commits

    async def _list(self, tip: str) -> list[str]:
        _, git = await self._open()
        return await asyncio.to_thread(commits_in, git, tip, self._visit.reading.period)

    async def _read(self, shas: Sequence[str]) -> list[PastCommit]:
        clone, git = await self._open()
        await self._fetch(clone, await asyncio.to_thread(_trees, git, shas))
        await self._fetch(clone, await asyncio.to_thread(_changed_blobs, git, shas))
        batches = read_commits(git.path, shas, [self._visit.repository.mailmap], self._visit.reading)
        return await asyncio.to_thread(lambda: [commit for batch in batches for commit in batch])

    async def _open(self) -> tuple[Clone, Git]:
        """A run that has every commit from an earlier one fetches nothing."""
        if self._clone is None:
            self._clone = await self._cleanup.enter_async_context(
                temporary_clone(
                    self._visit.client, self._visit.repository.name, MAX_CLONE_BYTES, MAX_CLONE_SECONDS
                )
            )
            await self._clone.fetch([f"{self._visit.repository.tip}:refs/heads/tip"], "--filter=tree:0")
        return self._clone, offline_git(self._clone.path)

    async def _fetch(self, clone: Clone, ids: set[str]) -> None:
        await clone.fetch_blobs(ids - self._fetched)  # a tree comes with its subtrees, without its files
        self._fetched |= ids


def _trees(git: Git, shas: Sequence[str]) -> set[str]:
    """Of these commits and their parents."""
    log = ("rev-list", "--stdin", "--no-walk")
    with_parents = git.run(*log, "--parents", stdin=input_lines(shas)).decode().split()
    lines = git.run(*log, "--format=%T", stdin=input_lines(with_parents)).decode().splitlines()
    return {line for line in lines if not line.startswith("commit ")}


def _changed_blobs(git: Git, shas: Sequence[str]) -> set[str]:
    options = ("--stdin", "--root", "-r", "--raw", "--no-renames", "--no-commit-id")
    blobs = set()
    for line in git.run("diff-tree", *options, stdin=input_lines(shas)).splitlines():
        old_mode, new_mode, old, new, _ = line[1:].split(b" ", 4)
        sides = ((old_mode, old), (new_mode, new))
        blobs |= {blob.decode() for mode, blob in sides if mode not in _SUBMODULE_OR_ABSENT}
    return blobs
