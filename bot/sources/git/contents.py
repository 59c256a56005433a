"""Read the content of diff entries in bulk, within the limits."""

import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from itertools import chain, cycle, islice
from typing import IO, NamedTuple

from msgspec.structs import replace

from bot.model.change import FileChange
from bot.model.limits import MAX_CHANGE_BYTES, MAX_FILE_BYTES, MB
from bot.sources.git.command import Git, GitError, input_lines
from bot.sources.git.entries import Entry
from bot.sources.hunks import SNIFF_BYTES, left_unread, with_blobs, with_patch

PATCH_OPTIONS = (
    *("--patch", "--unified=3", "--full-index", "--diff-filter=MR"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--diff-algorithm=myers", "--indent-heuristic"),
)
_MAX_PATCH_BYTES = MAX_CHANGE_BYTES // 3
_MANY_BLOBS = 200
_INDEX_LINE = re.compile(rb"\nindex (\w+)\.\.(\w+)")

Edit = tuple[str | None, tuple[str, ...]]  # the new blob and the old ones


class Skipped(NamedTuple):
    """A blob past a limit."""

    size: int
    opening: bytes
    reason: str


Blob = bytes | Skipped


def edit_of(entry: Entry) -> Edit:
    return entry.file.blob, entry.olds


def has_patch(entry: Entry) -> bool:
    return entry.file.blob is not None and len(entry.olds) == 1 and entry.file.blob not in entry.olds


def read_patches(git: Git, *command: str, stdin: bytes = b"") -> dict[Edit, bytes]:
    """The text patches that `command` prints. Whatever is not here gets read from its blobs."""
    sections: list[bytes] = []
    is_whole = False
    with suppress(GitError):  # git stops at a missing blob
        with git.stream(*command, stdin=stdin) as output:
            sections = output.read(_MAX_PATCH_BYTES).split(b"\ndiff --git ")
            reached_end = not output.read(1)
        is_whole = reached_end
    return {
        (index[2].decode(), (index[1].decode(),)): section
        for section in (sections if is_whole else sections[:-1])
        # Attributes can make git call text binary, or print UTF-16 as if it were text.
        if (index := _INDEX_LINE.search(section)) and b"\n@@ " in section and b"\0" not in section
    }


def read_blobs(git: Git, names: Iterable[str], *, max_each: int = MAX_FILE_BYTES) -> dict[str, Blob]:
    """Read blobs by id or as `COMMIT:path`. Those that do not exist are left out."""
    return {
        name: blob for name, blob in _arriving(git, names, max_each, MAX_CHANGE_BYTES) if blob is not None
    }


def _arriving(
    git: Git, names: Iterable[str], max_each: int, budget: int
) -> Generator[tuple[str, Blob | None], None, None]:
    wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
    # Unpacking is most of the work, so a long list is dealt out to two gits, whose answers are read in turn.
    readers = 2 if len(wanted) > _MANY_BLOBS else min(len(wanted), 1)
    with ExitStack() as stack:
        outputs = [stack.enter_context(_batch(git, wanted[first::readers])) for first in range(readers)]
        for name, output in zip(wanted, cycle(outputs)):
            kind, _, last_word = output.readline().strip().rpartition(b" ")
            if not last_word.isdigit():
                yield name, None
                continue
            size = int(last_word)
            fits = size <= min(max_each, budget)
            data = output.read(size if fits else min(size, SNIFF_BYTES))
            for offset in range(len(data), size + 1, MB):  # the rest, and the closing line break
                output.read(min(MB, size + 1 - offset))
            if kind != b"blob":
                yield name, None
            elif fits:
                budget -= size
                yield name, data
            else:
                yield name, Skipped(size, data, _why_skipped(size, max_each))


def _batch(git: Git, names: Sequence[str]) -> AbstractContextManager[IO[bytes]]:
    return git.stream("cat-file", "--buffer", "--batch=%(objecttype) %(objectsize)", stdin=input_lines(names))


def _why_skipped(size: int, max_each: int) -> str:
    if size > max_each:
        return f"larger than {max_each // MB} MB"
    return f"past the limit of {MAX_CHANGE_BYTES // MB} MB for one change"


def fill_in(
    git: Git, diffs: Sequence[Sequence[Entry]], patches: Mapping[Edit, bytes]
) -> list[list[FileChange]]:
    """Give every entry its hunks. An edit that occurs in several diffs is read once and shared."""
    files = {edit_of(entry): entry.file for diff in diffs for entry in diff}
    changed = [(new, olds) for new, olds in files if (new or olds) and new not in olds]
    filled = {edit: with_patch(files[edit], patches[edit]) for edit in changed if edit in patches}
    # Deletions last: if the budget runs out, it should be on text that cannot leak.
    unpatched = sorted((edit for edit in changed if edit not in patches), key=lambda edit: not edit[0])
    needs = {(new, olds): [*olds, new] if new else olds for new, olds in unpatched}
    budget = MAX_CHANGE_BYTES - sum(map(len, patches.values()))
    blobs: dict[str, Blob | None] = {}
    with closing(_arriving(git, chain(*needs.values()), MAX_FILE_BYTES, budget)) as arriving:
        for edit, names in needs.items():  # each as soon as it has come, while git unpacks the next
            blobs.update(islice(arriving, len({name for name in names if name not in blobs})))
            filled[edit] = _from_blobs(files[edit], edit[1], blobs)
        next(arriving, None)  # to the end, where a git that died in mid-blob is noticed
    return [[_named_as(entry.file, filled.get(edit_of(entry))) for entry in diff] for diff in diffs]


def _from_blobs(file: FileChange, old_ids: Sequence[str], blobs: Mapping[str, Blob | None]) -> FileChange:
    new = blobs.get(file.blob) if file.blob else b""
    if new is None:
        return replace(file, unread="its content is missing from this clone")
    if isinstance(new, Skipped):
        return left_unread(file, *new)
    return with_blobs(file, new, [old for name in old_ids if isinstance(old := blobs.get(name), bytes)])


def _named_as(file: FileChange, filled: FileChange | None) -> FileChange:
    if filled is None:
        return file
    return replace(filled, path=file.path, previous_path=file.previous_path, status=file.status)
