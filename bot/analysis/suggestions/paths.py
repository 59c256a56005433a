"""Follow the file that a comment was left on to its name at the head."""

from collections.abc import Iterable
from functools import cached_property

from bot.model.change import Change, FileChange
from bot.model.text import decode

MIN_LINE_LENGTH = 12  # shorter lines recur in unrelated files
MIN_SHARED_LINES = 2


class HeadPaths:
    def __init__(self, change: Change) -> None:
        self.files = {file.path: file for file in change.files if file.status != "removed"}
        self._new_names: dict[str, str] = {}
        # Newest first, so that each earlier name leads straight to the last one.
        for commit in reversed(change.commits):
            self._new_names |= {old: self._new_names.get(new, new) for old, new in _renames(commit.files)}
        self._new_names |= _renames(change.files)

    def renamed(self, path: str) -> str:
        return path if path in self.files else self._new_names.get(path, path)

    def successor(self, seen_lines: Iterable[str]) -> FileChange | None:
        """The new file that holds most of these lines. A force push leaves no other trace of a rename."""
        wanted = _telling(seen_lines)
        shared = {path: len(wanted & lines) for path, lines in self._lines_of_new_files.items()}
        best = max(shared, key=shared.__getitem__, default=None)
        if best is None or shared[best] < max(MIN_SHARED_LINES, 0.6 * len(wanted)):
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
