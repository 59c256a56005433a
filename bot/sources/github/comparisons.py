"""Comparisons and commits from the REST API, always by SHA, so that a moving head cannot mix two states."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from msgspec import Struct, convert

from bot.github.errors import NotFound, Rejected, Unavailable
from bot.github.pacing import together
from bot.github.reply import Reply
from bot.github.repository import Repository
from bot.model.change import Commit
from bot.model.limits import MAX_COMMITS
from bot.model.timestamps import unix_time

FILES_PER_PAGE = 300  # also where a comparison stops listing files, without saying so
COMMITS_PER_PAGE = 100
LAG_RETRIES = 2
MAX_MESSAGE_BYTES = 60_000  # GitHub does not promise longer ones whole

_COMPARE = f"/compare/{{base}}...{{head}}?per_page={COMMITS_PER_PAGE}{{&page}}"
_COMMIT = "/commits/{sha}{?page}"


class DiffEntry(Struct, frozen=True):
    filename: str
    status: str
    additions: int
    deletions: int
    sha: str | None = None  # None when only the mode changed
    patch: str | None = None
    previous_filename: str | None = None
    blob_url: str | None = None  # None for a submodule


class Listing(Struct, frozen=True):
    """The files that differ between two commits."""

    entries: Sequence[DiffEntry]
    is_whole: bool


class Comparison(Struct, frozen=True):
    merge_base: str
    commits: tuple[Commit, ...] | None  # without files; None when there are too many
    listing: Listing


class Comparisons:
    """Leaving it as a context stops the calls that were started early and never needed."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._early: dict[tuple[Any, ...], asyncio.Task[Reply]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._early.values():
            task.cancel()
        await asyncio.gather(*self._early.values(), return_exceptions=True)

    def expect(self, base: str, head: str) -> None:
        """Start on what an event's SHAs will need, while it is still being asked whether they are right."""
        for path, variables in ((_COMPARE, {"base": base, "head": head}), (_COMMIT, {"sha": head})):
            self._early[path, *variables.values(), 1] = asyncio.create_task(
                self._fetch(path, **variables, page=1)
            )

    async def compare(self, base: str, head: str) -> Comparison:
        first = (await self._get(_COMPARE, base=base, head=head, page=1)).data
        merge_base, total = first["merge_base_commit"]["sha"], first["total_commits"]
        if total > MAX_COMMITS:
            return Comparison(merge_base, None, _listing(first))
        later = range(2, math.ceil(total / COMMITS_PER_PAGE) + 1)
        replies = await together(*(self._get(_COMPARE, base=base, head=head, page=n) for n in later))
        pages = [first, *(reply.data for reply in replies)]
        listed = {item["sha"]: _commit(item) for page in pages for item in page["commits"]}
        commits = _parents_first(listed, head)
        if len(commits) != total:
            raise Unavailable(f"GitHub listed {len(commits)} of {total} commits.")
        return Comparison(merge_base, commits, _listing(first))

    async def files_since(self, ancestor: str, sha: str) -> Listing:
        return _listing((await self._get(_COMPARE, base=ancestor, head=sha, page=1)).data)

    async def files_of(self, sha: str, max_pages: int) -> Listing:
        """Against the first parent."""
        entries: list[DiffEntry] = []
        for page in range(1, max_pages + 1):
            reply = await self._get(_COMMIT, sha=sha, page=page)
            listing = _listing(reply.data)
            entries += listing.entries
            if listing.is_whole and reply.next_url is None:
                return Listing(entries, is_whole=True)
        return Listing(entries, is_whole=False)

    async def _get(self, path: str, **variables: Any) -> Reply:
        early = self._early.pop((path, *variables.values()), None)
        return await (early or self._fetch(path, **variables))

    async def _fetch(self, path: str, **variables: Any) -> Reply:
        for attempt in range(LAG_RETRIES):
            try:
                return await self._repository.page(path, **variables)
            except NotFound:  # just after a push, a commit can be unknown to the API
                await self._repository.client.patience.pause(attempt + 1)
        return await self._repository.page(path, **variables)


def _listing(page: dict[str, Any]) -> Listing:
    entries = convert(page.get("files") or [], list[DiffEntry])
    return Listing(entries, is_whole="files" in page and len(entries) < FILES_PER_PAGE)


def _commit(item: dict[str, Any]) -> Commit:
    author, committer = item["commit"]["author"] or {}, item["commit"]["committer"] or {}
    parents = tuple(parent["sha"] for parent in item["parents"])
    message = item["commit"]["message"].rstrip("\n")
    if len(message.encode()) > MAX_MESSAGE_BYTES:
        raise Rejected("A commit message is too long to be read without git.")
    return Commit(
        item["sha"],
        author.get("name", ""),
        message,
        parents,
        author.get("email", ""),
        committer=committer.get("name", ""),
        committer_email=committer.get("email", ""),
        committed_at=_time_of(committer),
    )


def _time_of(signature: dict[str, Any]) -> int:
    try:
        return unix_time(signature.get("date") or "")
    except ValueError:  # git takes any number for a date
        return 0


def _parents_first(commits: dict[str, Commit], head: str) -> tuple[Commit, ...]:
    """GitHub sorts by date, which a rebase upsets. This is the order of `git log --topo-order --reverse`."""
    children = Counter(parent for commit in commits.values() for parent in commit.parents)
    ready, ordered = [head] if head in commits else [], []
    while ready:
        ordered.append(commits[ready.pop()])
        for parent in ordered[-1].parents:
            children[parent] -= 1
            if not children[parent] and parent in commits:
                ready.append(parent)
    return tuple(reversed(ordered))
