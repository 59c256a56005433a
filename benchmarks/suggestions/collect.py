"""Rebuild review suggestions from a repository's "Apply suggestions from code review" commits.

python -m benchmarks.suggestions.collect MIRROR OUTPUT.json
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from benchmarks.suggestions.pulls import History, git

MAX_COMMITS = 80  # those with the lowest hashes
MAX_EDITS_PER_FILE = 8
MAX_FILES = 6
MAX_FILE_LENGTH = 200_000
_HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)

Edit = tuple[int, int, int, int]  # old start, old end, new start, new end: half-open, from 0


class Case(msgspec.Struct):
    edit: Edit
    diff_hunk: str
    final_start: int | None  # where it stands at the last head, if no later commit touched it


class FileCases(msgspec.Struct):
    commit: str
    path: str
    before: list[str]
    after: list[str]
    final: list[str]
    cases: list[Case]


def collect(repository: Path) -> Iterator[FileCases]:
    history = History(repository)
    applying = set(git(repository, "rev-list", "--all", "--grep=^Apply suggestions from code review").split())
    last_heads = {sha: head for head in history.heads for sha in history.own_commits(head) if sha in applying}
    for commit in sorted(last_heads)[:MAX_COMMITS]:
        parent, *merged = history.parents[commit]
        base = history.base_of(commit)
        paths = git(repository, "diff", "--name-only", "-z", "--diff-filter=M", parent, commit).split("\0")[
            :-1
        ]
        if base and not merged and len(paths) <= MAX_FILES:
            for path in paths:
                yield from _file_cases(repository, path, base, parent, commit, last_heads[commit])


def _file_cases(
    repository: Path, path: str, base: str, parent: str, commit: str, last: str
) -> Iterator[FileCases]:
    texts = [git(repository, "show", f"{sha}:{path}") for sha in (parent, commit, last)]
    if max(map(len, texts)) > MAX_FILE_LENGTH:
        return
    before, after, final = (text.removesuffix("\n").split("\n") for text in texts)
    patch = git(repository, "diff", base, parent, "--", path)
    later = _edits(git(repository, "diff", "-U0", commit, last, "--", path)) if last != commit else None
    cases = []
    for edit in _edits(git(repository, "diff", "-U0", parent, commit, "--", path))[:MAX_EDITS_PER_FILE]:
        edit = _anchored(edit)
        old, new = before[edit[0] : edit[1]], after[edit[2] : edit[3]]
        if [line.rstrip("\r") for line in old] != [line.rstrip("\r") for line in new]:
            final_start = None if later is None else _follow(later, edit[2], edit[3])
            cases.append(Case(edit, _diff_hunk(patch, before, edit), final_start))
    yield FileCases(commit, path, before, after, final, cases)


def _edits(patch: str) -> list[Edit]:
    def span(start: str, count: str) -> tuple[int, int]:
        first = int(start) - (count != "0")
        return first, first + int(count or 1)

    return [(*span(a, b), *span(c, d)) for a, b, c, d in _HEADER.findall(patch)]


def _anchored(edit: Edit) -> Edit:
    """A suggestion must replace something, so an insertion takes in a neighbouring line."""
    old_start, old_end, new_start, new_end = edit
    if old_start < old_end:
        return edit
    if old_start:
        return old_start - 1, old_end, new_start - 1, new_end
    return old_start, old_end + 1, new_start, new_end + 1


def _follow(later: list[Edit], start: int, end: int) -> int | None:
    margin = int(start == end)  # a deletion is known by its neighbours
    if any(first < end + margin and start - margin < last for first, last, _, _ in later):
        return None
    return start + sum((d - c) - (b - a) for a, b, c, d in later if b <= start)


def _diff_hunk(patch: str, before: list[str], edit: Edit) -> str:
    """The pull request's hunk up to the last line commented on, as GitHub gives it."""
    start, end = edit[:2]
    for hunk in re.split(r"^(?=@@ -)", patch, flags=re.MULTILINE)[1:]:
        ((_, _, first, last),) = _edits(hunk.partition("\n")[0])
        if first <= start and end <= last:
            header, *rows = hunk.split("\n")
            kept = [index for index, row in enumerate(rows) if not row.startswith(("-", "\\"))]
            return "\n".join([header, *rows[: kept[end - first - 1] + 1]])
    return plain_hunk(before, max(0, start - 3), end)


def plain_hunk(lines: list[str], start: int, end: int) -> str:
    span = f"{start + 1},{end - start}"
    return "\n".join([f"@@ -{span} +{span} @@", *(" " + line for line in lines[start:end])])


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(msgspec.json.encode(list(collect(Path(sys.argv[1])))))
