"""Turn patches and blobs into hunks, the same way for git and for GitHub."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.model.change import Content, FileChange, Hunk
from bot.model.text import decode

CONTEXT_LINES = 3
SNIFF_BYTES = 8000  # as far as git looks for a NUL
_HUNK_HEADER = re.compile(rb"^@@ -\d+(?:,\d+)? \+(\d+)(?:,\d+)? @@.*\n?", re.MULTILINE)


def with_patch(file: FileChange, patch: bytes) -> FileChange:
    """Fill in hunks and counts from one file's unified diff. Anything before the first `@@` is skipped."""
    parts = _HUNK_HEADER.split(patch)
    hunks = [_parse_hunk(int(start), body) for start, body in zip(parts[1::2], parts[2::2], strict=True)]
    return _with_text_hunks(file, hunks)


def with_blobs(file: FileChange, new: bytes, olds: Sequence[bytes]) -> FileChange:
    """Fill in hunks and counts from whole contents: no old one for a new file, several for a merge."""
    file = replace(file, size=len(new))
    if not _is_text(new or b"".join(olds[:1])):
        content: Content = "media" if is_media(new or olds[0]) else "binary"
        return replace(file, content=content, additions=0, deletions=0, hunks=(_as_bytes(new, olds),))
    text = _as_utf8(new)
    file = _with_text_hunks(file, _diff(text, [_as_utf8(old) for old in olds]))
    # A byte-order mark in front must not disguise plain text as Chinese.
    if text is not new and re.search(rb"[ -~]{16}", new):
        return replace(file, hunks=(*file.hunks, _as_bytes(new, olds)))
    return file


def left_unread(file: FileChange, size: int, opening: bytes, reason: str) -> FileChange:
    """Account for content past a limit, given its first bytes. Images and media are no gap."""
    if is_media(opening):
        return replace(file, size=size, content="media")
    return replace(file, size=size, content="text" if _is_text(opening) else "binary", unread=reason)


def own_files(files: Sequence[FileChange]) -> tuple[FileChange, ...]:
    """Leave out of a merge the files that merely combine both sides."""
    return tuple(file for file in files if file.hunks or file.unread or file.status == "added")


def is_media(data: bytes) -> bool:
    """Judged by content, since anyone can call a file `.png`."""
    if _is_text(data):
        return False
    import filetype

    opening = data[:SNIFF_BYTES]
    return any(
        test(opening) for test in (filetype.is_image, filetype.is_video, filetype.is_audio, filetype.is_font)
    )


def _is_text(data: bytes) -> bool:
    return data.find(b"\0", 0, SNIFF_BYTES) < 0 or _is_wide_text(data)


def _is_wide_text(data: bytes) -> bool:
    """UTF-16 or UTF-32. Without a byte-order mark, many binary formats start the same way."""
    encoding = json.detect_encoding(data)
    if not encoding.endswith(("-le", "-be")):
        return not encoding.startswith("utf-8")
    visible = "".join(decode(data[:SNIFF_BYTES]).split())
    return visible.isprintable() and 2 * len(visible.encode("ascii", "ignore")) > len(visible)


def _as_bytes(new: bytes, olds: Sequence[bytes]) -> Hunk:
    return Hunk(1, new, ((1, _line_count(new) + 1),), b"\n".join(olds))


def _as_utf8(data: bytes) -> bytes:
    return decode(data).encode() if _is_wide_text(data) else data


def _line_count(text: bytes) -> int:
    return text.count(b"\n") + (not text.endswith(b"\n")) if text else 0


def _with_text_hunks(file: FileChange, hunks: Sequence[Hunk]) -> FileChange:
    return replace(
        file,
        hunks=tuple(hunks),
        additions=sum(end - first for hunk in hunks for first, end in hunk.added),
        deletions=sum(_line_count(hunk.removed) for hunk in hunks),
    )


def _parse_hunk(start: int, body: bytes) -> Hunk:
    kept: list[bytes] = []
    removed: list[bytes] = []
    added: list[int] = []
    for line in body.removesuffix(b"\n").split(b"\n"):
        marker = line[:1]
        if marker == b"-":
            removed.append(line[1:])
        elif marker != b"\\":  # "\ No newline at end of file"
            if marker == b"+":
                added.append(start + len(kept))
            kept.append(line[1:])
    return Hunk(start, _joined(kept), _ranges(added), _joined(removed))


def _diff(new: bytes, olds: Sequence[bytes]) -> list[Hunk]:
    """Lines that no old version has. Unlike a shortest diff this is linear, and ignores moved lines."""
    if not any(olds):
        return [_as_bytes(new, ())] if new else []
    if not new:
        return [Hunk(1, b"", (), olds[0])]
    lines = _lines(new)
    old_lines = [_lines(old) for old in olds]
    added = set.intersection(*(set(_surplus(lines, old)) for old in old_lines))
    gone = [Counter(old[n - 1] for n in _surplus(old, lines)) for old in old_lines]
    for other in gone[1:]:
        gone[0] &= other
    hunks = _hunks_around(lines, _ranges(sorted(added)))
    return [*hunks, Hunk(len(lines) + 1, b"", (), _joined(list(gone[0].elements())))] if gone[0] else hunks


def _surplus(lines: list[bytes], others: list[bytes]) -> Iterable[int]:
    """The numbers of the `lines` left over when each of `others` cancels one equal line."""
    unmatched = Counter(others)
    for number, line in enumerate(lines, 1):
        if unmatched[line]:
            unmatched[line] -= 1
        else:
            yield number


def _hunks_around(lines: list[bytes], ranges: Sequence[tuple[int, int]]) -> list[Hunk]:
    clusters: list[list[tuple[int, int]]] = []
    for span in ranges:
        if clusters and span[0] - clusters[-1][-1][1] <= 2 * CONTEXT_LINES:
            clusters[-1].append(span)
        else:
            clusters.append([span])
    hunks = []
    for cluster in clusters:
        start = max(1, cluster[0][0] - CONTEXT_LINES)
        end = cluster[-1][1] + CONTEXT_LINES
        hunks.append(Hunk(start, _joined(lines[start - 1 : end - 1]), tuple(cluster)))
    return hunks


def _ranges(numbers: Iterable[int]) -> tuple[tuple[int, int], ...]:
    ranges: list[tuple[int, int]] = []
    for number in numbers:
        first = ranges.pop()[0] if ranges and ranges[-1][1] == number else number
        ranges.append((first, number + 1))
    return tuple(ranges)


def _lines(text: bytes) -> list[bytes]:
    return text.removesuffix(b"\n").split(b"\n") if text else []


def _joined(lines: list[bytes]) -> bytes:
    return b"\n".join(lines) + b"\n" if lines else b""
