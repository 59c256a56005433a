"""Diffs from a temporary clone, read by the command line's reader. None of the API's caps apply."""

import asyncio
from collections.abc import Iterable, Sequence

from bot.model.change import Change, Commit
from bot.model.errors import InputError
from bot.model.limits import MAX_FILES
from bot.sources.git.command import GitError, input_lines
from bot.sources.git.entries import Entry, parse_raw_diffs
from bot.sources.git.reader import GitReader
from bot.sources.git.remote import WITHOUT_BLOBS, Clone, CloneError, CloneOverLimit


class GitDiffs:
    """Commits and trees are fetched once, and then only the blobs that a diff needs."""

    def __init__(self, clone: Clone, head: str, head_ref: str | None) -> None:
        self._clone = clone
        self._reader = GitReader(clone.path)
        self._head = head
        self._head_ref = head_ref
        self._fetched: set[str] = set()

    async def fetch_commits(self, commits: Sequence[Commit]) -> None:
        """Deep enough for `commits`, parents first, and for their parents."""
        depths = {self._head: 1}
        for commit in reversed(commits):
            for parent in commit.parents:
                depths[parent] = min(depths.get(parent, len(commits) + 1), depths[commit.sha] + 1)
        await self._fetch_head(f"--depth={max(depths.values())}")

    async def find_commits(self, base: str) -> tuple[str, list[Commit]]:
        """The merge base and the commits, when the API would not name them. This takes all of history."""
        await self._fetch_head()
        await self._clone.fetch([base], WITHOUT_BLOBS)
        try:
            merge_base = await asyncio.to_thread(self._reader.git.text, "merge-base", base, self._head)
        except GitError:
            raise InputError("The pull request and its base branch have no commit in common.") from None
        return merge_base, await asyncio.to_thread(self._reader.list_commits, base, self._head)

    async def net(self, merge_base: str) -> Change:
        entries = await self._entries([f"{self._head} {merge_base}"])
        if len(entries) <= 2 * MAX_FILES:  # renames count twice here; past that the reader refuses anyway
            await self._fetch_blobs(_blobs_of(entries))
        return await asyncio.to_thread(self._reader.read_commits, merge_base, self._head, ())

    async def commits(self, commits: Sequence[Commit]) -> Change:
        entries = await self._entries([" ".join((commit.sha, *commit.parents)) for commit in commits])
        # To follow renames in a merge, git also needs the files that only one side has.
        sides = [
            f"{commit.sha} {parent}" for commit in commits if commit.is_merge for parent in commit.parents
        ]
        entries += [entry for entry in await self._entries(sides) if entry.file.status != "modified"]
        await self._fetch_blobs(_blobs_of(entries))
        return await asyncio.to_thread(self._reader.read_commits, self._head, self._head, commits)

    async def whole_files(self, change: Change, paths: Sequence[str]) -> dict[str, bytes | None]:
        if others := set(paths) - {file.path for file in change.files}:
            tree = await asyncio.to_thread(self._reader.git.run, "ls-tree", "-r", "-z", self._head)
            rows = (row.split(maxsplit=3) for row in tree.decode(errors="replace").split("\0")[:-1])
            await self._fetch_blobs(oid for _, kind, oid, path in rows if kind == "blob" and path in others)
        return await asyncio.to_thread(self._reader.read_files, change, paths)

    async def _fetch_head(self, *options: str) -> None:
        try:
            await self._clone.fetch([self._head], WITHOUT_BLOBS, *options)
        except CloneError as error:
            if self._head_ref is None or isinstance(error, CloneOverLimit):
                raise
            await self._clone.fetch([self._head_ref], WITHOUT_BLOBS, *options)
            if await asyncio.to_thread(self._reader.git.find_commit, "FETCH_HEAD") != self._head:
                raise CloneError("The pull request's head moved while git was fetching it.") from None

    async def _entries(self, requests: Sequence[str]) -> list[Entry]:
        """Each request is a commit and what to compare it with."""

        def list_entries() -> list[Entry]:
            options = ("--stdin", "--root", "-c", "-r", "--raw", "-z", "--no-abbrev", "--no-renames")
            output = self._reader.git.run("diff-tree", *options, stdin=input_lines(requests))
            return [entry for diff in parse_raw_diffs(output) for entry in diff]

        return await asyncio.to_thread(list_entries) if requests else []

    async def _fetch_blobs(self, ids: Iterable[str]) -> None:
        missing = set(ids) - self._fetched
        await self._clone.fetch_blobs(missing)
        self._fetched |= missing


def _blobs_of(entries: Sequence[Entry]) -> Iterable[str]:
    return (oid for entry in entries for oid in (entry.file.blob, *entry.olds) if oid)
