"""The secrets in one diff: those that it adds, and those that were there before."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from msgspec import Struct

from bot.analysis.secrets.detect import MOST_HITS, detect
from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.masking import KnownValues, as_bytes
from bot.analysis.secrets.threads import mapped
from bot.model.change import FileChange, Hunk
from bot.model.config import CustomRule

_LARGE_BYTES = 4_000_000
_ALLOW_MARK = rb"assay:allow|gitleaks:allow|pragma: ?allowlist (nextline )?secret"


class Addition(Struct, frozen=True, gc=False):
    hit: Hit
    path: str
    line: int | None  # None: in the path itself
    marked: bool = False  # by an inline allow


class DiffSecrets(Struct):
    added: list[Addition] = []
    old: list[Hit] = []  # in removed and unchanged lines, and in paths that were there
    crowded: list[str] = []  # paths with more secrets than are read

    def extend(self, other: "DiffSecrets") -> None:
        self.added += other.added
        self.old += other.old
        self.crowded += other.crowded

    def hits(self) -> list[Hit]:
        return [*self.old, *(addition.hit for addition in self.added)]


class DiffReader:
    """Reads each edit once, though it is both in a commit and in the net diff."""

    def __init__(self, custom: Sequence[CustomRule]) -> None:
        self._custom = custom
        self._read: dict[tuple[int, str, str, str | None], DiffSecrets | None] = {}

    def read(self, files: Sequence[FileChange]) -> DiffSecrets:
        keyed = {(id(file.hunks), file.path, file.status, file.previous_path): file for file in files}
        unread = {key: file for key, file in keyed.items() if key not in self._read}
        is_large = sum(len(hunk.text) for file in unread.values() for hunk in file.hunks) > _LARGE_BYTES
        self._read.update(
            zip(unread, mapped(self._read_file, [*unread.values()], in_threads=is_large), strict=True)
        )
        secrets = DiffSecrets()
        for found in filter(None, map(self._read.get, keyed)):
            secrets.extend(found)
        secrets.old += _unrecognised_before(secrets, files)
        return secrets

    def _read_file(self, file: FileChange) -> DiffSecrets | None:
        secrets = DiffSecrets()
        in_path = detect(as_bytes(file.path), None, self._custom)
        if file.status in ("added", "renamed"):
            secrets.added += [Addition(hit, file.path, None) for hit in in_path]
        else:
            secrets.old += in_path
        if file.previous_path:
            secrets.old += detect(as_bytes(file.previous_path), None, self._custom)
        for hunk in _readings(file):
            if hunk.removed:
                secrets.old += detect(hunk.removed, file.previous_path or file.path, self._custom)
            if hits := detect(hunk.text, file.path, self._custom):
                secrets.extend(_placed(hits, hunk, file.path))
        return secrets if secrets.added or secrets.old else None


def _readings(file: FileChange) -> Iterator[Hunk]:
    """A binary is also read without its NULs, which shows any UTF-16 inside it."""
    yield from file.hunks
    if file.content == "binary":
        for hunk in file.hunks:
            yield Hunk(
                hunk.start, hunk.text.replace(b"\0", b""), hunk.added, hunk.removed.replace(b"\0", b"")
            )


def _placed(hits: list[Hit], hunk: Hunk, path: str) -> DiffSecrets:
    secrets = DiffSecrets(crowded=[path] if len(hits) >= MOST_HITS else [])
    marked = _marked_lines(hunk)
    range_ends = [end for _, end in hunk.added]
    spans = sorted({(hit.start, hit.end) for hit in hits})
    first_lines = dict(zip(spans, _line_numbers(hunk, [start for start, _ in spans]), strict=True))
    last_lines = {span: line + hunk.text.count(b"\n", *span) for span, line in first_lines.items()}
    for hit in hits:
        first, last = first_lines[hit.start, hit.end], last_lines[hit.start, hit.end]
        following = bisect_right(range_ends, first)
        if following == len(range_ends) or hunk.added[following][0] > last:
            secrets.old.append(hit)
            continue
        opening = first - hunk.text.count(b"\n", hit.start - hit.heading, hit.start)
        is_marked = not marked.isdisjoint((opening, first, last))
        line = opening if opening >= hunk.added[following][0] else max(first, hunk.added[following][0])
        secrets.added.append(Addition(hit, path, line, is_marked))
    return secrets


def _line_numbers(hunk: Hunk, offsets: list[int]) -> list[int]:
    """`offsets` are in order, so the text is counted through once."""
    steps = (hunk.text.count(b"\n", start, end) for start, end in zip([0, *offsets], offsets, strict=False))
    return list(accumulate(steps, initial=hunk.start))[1:]


def _marked_lines(hunk: Hunk) -> set[int]:
    if b"allow" not in hunk.text:
        return set()
    marks = list(re.finditer(_ALLOW_MARK, hunk.text))
    lines = _line_numbers(hunk, [mark.start() for mark in marks])
    return {line + bool(mark[1]) for mark, line in zip(marks, lines, strict=True)}


def _unrecognised_before(secrets: DiffSecrets, files: Sequence[FileChange]) -> list[Hit]:
    """Added values that the old text held too, only without the name that now gives them away."""
    hits = {added.hit.value: added.hit for added in secrets.added if not added.hit.rule.identifies_itself}
    if not hits:
        return []
    hunks = [hunk for file in files if file.status != "added" for hunk in file.hunks]
    old_text = b"\n".join(part for hunk in hunks for part in _old_parts(hunk))
    return [hits[value] for value in KnownValues(hits).whole_in(old_text) if value in hits]


def _old_parts(hunk: Hunk) -> Iterator[bytes]:
    yield hunk.removed
    lines = hunk.text.split(b"\n")
    position = 0
    for first, end in hunk.added:
        yield from lines[position : first - hunk.start]
        position = end - hunk.start
    yield from lines[position:]
