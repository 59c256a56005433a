"""Diffs from the API. GitHub drops patches without saying so; those files are read from their blobs."""

import asyncio
import re
from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.github.pacing import together
from bot.github.repository import Repository
from bot.model.change import Commit, FileChange
from bot.model.files import Status
from bot.model.finding import Unscanned
from bot.model.limits import MAX_CHANGE_BYTES, MAX_FILE_BYTES, MB
from bot.sources.github import queries
from bot.sources.github.comparisons import Comparisons, DiffEntry, Listing
from bot.sources.github.objects import Blob, blob_of, look_up, read_blob
from bot.sources.hunks import own_files, with_blobs, with_patch

_STATUSES: dict[str, Status] = {
    "added": "added",
    "copied": "added",
    "removed": "removed",
    "renamed": "renamed",
}
_SUBMODULE_PATCH = re.compile(r"@@[^\n]*(\n[-+]Subproject commit [0-9a-f]+)+\n?")
_MERGE_COST = 4  # in ordinary commits: a merge also needs look-ups and blobs


class Caps(Struct, frozen=True):
    commits: int
    pages: int  # of one commit's files
    blobs: int
    bytes: int


WHILE_GIT_IS_DEARER = Caps(commits=50, pages=1, blobs=30, bytes=50 * MB)
WITHOUT_GIT = Caps(commits=250, pages=10, blobs=500, bytes=MAX_CHANGE_BYTES)


class PastCaps(Exception):
    """git should read this instead."""


class _Diff(Struct, frozen=True):
    commit: str
    parents: Sequence[str]  # the listing compares with the first
    listing: Listing


class _Edit(Struct, frozen=True):
    """A file whose content has to be fetched. Its versions are named as `COMMIT:path`."""

    entry: DiffEntry
    new: str | None
    olds: Sequence[str]


class ApiDiffs:
    """With `last_resort`, what lies past the caps is noted as unread. Otherwise it raises `PastCaps`."""

    def __init__(self, repository: Repository, comparisons: Comparisons, *, last_resort: bool) -> None:
        self.gaps: list[Unscanned] = []
        self._repository = repository
        self._comparisons = comparisons
        self._last_resort = last_resort
        self._caps = WITHOUT_GIT if last_resort else WHILE_GIT_IS_DEARER
        self._blobs: dict[str, bytes] = {}

    async def net(self, merge_base: str, head: str, listing: Listing) -> tuple[FileChange, ...]:
        if not listing.is_whole:
            self._fall_short(f"GitHub lists only the first {len(listing.entries):,} changed files")
        [files] = await self._fill_in([_Diff(head, [merge_base], listing)])
        return files

    async def commits(self, commits: Sequence[Commit], members: Collection[str]) -> list[Commit]:
        """`commits` with their files. `members` are the ids of all the pull request's commits."""
        cost = sum(_MERGE_COST if commit.is_merge else 1 for commit in commits)
        if (len(commits) if self._last_resort else cost) > self._caps.commits:
            self._fall_short(f"{len(commits) - self._caps.commits:,} of the commits were not read")
            commits = commits[-self._caps.commits :]
        diffs = await together(*(self._list(commit, members) for commit in commits))
        return [
            replace(commit, files=own_files(files) if commit.is_merge else files)
            for commit, files in zip(commits, await self._fill_in(diffs), strict=True)
        ]

    async def _list(self, commit: Commit, members: Collection[str]) -> _Diff:
        # A merge is compared with the side that it brings in: against its first parent, it would list
        # all that happened on the base branch.
        parents = sorted(commit.parents, key=lambda sha: sha in members)
        if commit.is_merge:
            listing = await self._comparisons.files_since(parents[0], commit.sha)
        else:
            listing = await self._comparisons.files_of(commit.sha, self._caps.pages)
        if not listing.is_whole:
            self._fall_short(f"GitHub lists only {len(listing.entries):,} files of commit {commit.sha[:7]}")
        return _Diff(commit.sha, parents, listing)

    async def _fill_in(self, diffs: Sequence[_Diff]) -> list[tuple[FileChange, ...]]:
        plans = [[_plan(entry, diff) for entry in diff.listing.entries] for diff in diffs]
        edits = [step for plan in plans for step in plan if isinstance(step, _Edit)]
        names = [name for edit in edits for name in (edit.new, *edit.olds) if name]
        nodes = await look_up(self._repository, names, queries.BINARY_OR_TEXT)
        blobs = {name: blob for name, node in nodes.items() if (blob := blob_of(node))}
        await self._download([blob for edit in edits for blob in _needed(edit, blobs)])

        def finish() -> list[tuple[FileChange, ...]]:
            return [
                tuple(self._from_blobs(step, blobs) if isinstance(step, _Edit) else step for step in plan)
                for plan in plans
            ]

        return await asyncio.to_thread(finish) if edits else finish()  # comparing large blobs takes a while

    async def _download(self, blobs: Sequence[Blob]) -> None:
        missing = [blob for blob in dict.fromkeys(blobs) if blob.oid not in self._blobs]
        room = self._caps.bytes - sum(map(len, self._blobs.values()))
        chosen: list[Blob] = []
        for blob in missing:
            if (
                blob.byte_size <= min(room, MAX_FILE_BYTES)
                and len(self._blobs) + len(chosen) < self._caps.blobs
            ):
                chosen.append(blob)
                room -= blob.byte_size
            elif not self._last_resort:
                raise PastCaps
        contents = await together(*(read_blob(self._repository, blob) for blob in chosen))
        self._blobs.update(zip((blob.oid for blob in chosen), contents, strict=True))

    def _from_blobs(self, edit: _Edit, blobs: dict[str, Blob]) -> FileChange:
        file = _bare(edit.entry)
        olds = [blobs[name] for name in edit.olds if name in blobs]
        old_contents = [self._blobs[old.oid] for old in olds if old.oid in self._blobs]
        if edit.new is None:
            if any(old.is_binary for old in olds):
                return replace(file, content="binary")
            return with_blobs(file, b"", old_contents) if old_contents else file
        new = blobs.get(edit.new)
        if new is None and edit.entry.blob_url is None:
            return replace(file, blob=None, content="submodule")
        if new is None:  # as for a path that is not UTF-8
            if not self._last_resort:
                raise PastCaps
            return replace(file, unread="GitHub's API does not serve its content")
        file = replace(
            file, blob=new.oid, status="modified" if olds and file.status == "added" else file.status
        )
        if new.oid in (old.oid for old in olds):
            return replace(file, additions=0, deletions=0)
        if new.oid not in self._blobs:
            return replace(file, size=new.byte_size, unread="too much to read without git")
        read = with_blobs(file, self._blobs[new.oid], old_contents)
        is_plain_edit = len(edit.olds) == len(olds) == 1 and _bare(edit.entry).status != "added"
        if is_plain_edit and read.content == "text" and (file.additions or file.deletions):
            # GitHub's counts are git's, while a comparison of blobs leaves out moved lines.
            return replace(read, additions=file.additions, deletions=file.deletions)
        return read

    def _fall_short(self, reason: str) -> None:
        if not self._last_resort:
            raise PastCaps
        self.gaps.append(Unscanned(None, reason))


def _bare(entry: DiffEntry) -> FileChange:
    status = _STATUSES.get(entry.status, "modified")
    previous_path = entry.previous_filename if status == "renamed" else None
    blob = None if status == "removed" else entry.sha
    return FileChange(entry.filename, status, entry.additions, entry.deletions, previous_path, blob)


def _plan(entry: DiffEntry, diff: _Diff) -> FileChange | _Edit:
    """The finished file where the entry tells all, else what to fetch."""
    file = _bare(entry)
    is_merge = len(diff.parents) > 1
    if entry.blob_url is None and _SUBMODULE_PATCH.fullmatch(entry.patch or ""):
        return replace(file, blob=None, content="submodule", status="modified" if is_merge else file.status)
    if is_merge and file.status == "removed":
        return file
    if entry.patch and "\0" not in entry.patch and not is_merge and entry.status != "copied":
        patched = with_patch(file, entry.patch.encode())
        if (patched.additions, patched.deletions) == (entry.additions, entry.deletions):  # else it was cut
            return patched
    paths = [file.previous_path or file.path, *[file.path] * (len(diff.parents) - 1)]
    olds = [f"{parent}:{path}" for parent, path in zip(diff.parents, paths, strict=False)]
    new = None if file.status == "removed" else f"{diff.commit}:{file.path}"
    return _Edit(entry, new, olds[1:] if file.status == "added" else olds)


def _needed(edit: _Edit, blobs: dict[str, Blob]) -> list[Blob]:
    olds = [blobs[name] for name in edit.olds if name in blobs]
    if edit.new is None:
        return [old for old in olds if not old.is_binary]
    new = blobs.get(edit.new)
    return [new, *olds] if new and new not in olds else []
