"""Follow the file that a comment was left on to its name at the head."""

from collections.abc import Iterable
from functools import cached_property

from bot.analysis.suggestions.target import lines_seen, target_of
from bot.model.change import Change, FileChange
from bot.model.suggestion import ReviewComment
from bot.model.text import decode

MIN_LINE_LENGTH = 12  # shorter lines recur in unrelated files
MIN_SHARED_LINES = 2
MIN_SHARE_KEPT = 0.6


class HeadPaths:
    def __init__(self, change: Change) -> None:
        self.files = {file.path: file for file in change.files if file.status != "removed"}
        self._new_names: dict[str, str] = {}
        # Newest first, so that each earlier name leads straight to the last one.
        for commit in reversed(change.commits):
            self._new_names |= {old: self._new_names.get(new, new) for old, new in _renames(commit.files)}
        self._new_names |= _renames(change.files)
        self._comments: dict[str | None, list[ReviewComment]] = {}
        for comment in change.comments:
            self._comments.setdefault(comment.path, []).append(comment)
        self._successors: dict[str, FileChange | None] = {}

    def renamed(self, path: str) -> str:
        return path if path in self.files else self._new_names.get(path, path)

    def successor(self, path: str) -> FileChange | None:
        """The new file that holds most of what reviewers saw. A force push hides a rename otherwise."""
        if path not in self._successors:
            self._successors[path] = self._holder_of(self._comments[path])
        return self._successors[path]

    def _holder_of(self, comments: list[ReviewComment]) -> FileChange | None:
        seen = _telling(line for comment in comments for line in lines_seen(comment))
        # The lines that were commented on may well have changed since.
        kept = seen - _telling(line for c in comments for line in target_of(c, untouched=False).old)
        shared = {path: len(seen & lines) for path, lines in self._lines_of_new_files.items()}
        best = max(shared, key=shared.__getitem__, default=None)
        if best is None or shared[best] < max(MIN_SHARED_LINES, MIN_SHARE_KEPT * len(kept)):
            return None
        return self.files[best]

    @cached_property
    def _lines_of_new_files(self) -> dict[str, set[str]]:
        return {
            path: _telling(decode(file.hunks[0].text).split("\n"))
            for path, file in self.files.items()
            if file.status == "added" and file.content == "text" and file.hunks
        }


def _renames(files: Iterable[FileChange]) -> list[tuple[str, str]]:
    return [(file.previous_path, file.path) for file in files if file.previous_path]


def _telling(lines: Iterable[str]) -> set[str]:
    return {line for line in map(str.strip, lines) if len(line) >= MIN_LINE_LENGTH}
