"""Which files of a change are profiled. The choice rests on the diff alone, so every source agrees."""

from collections.abc import Mapping, Sequence

from bot.analysis.code.languages import PYTHON, language_of
from bot.model.change import FileChange
from bot.model.files import FileKind

# GitHub hands over this many whole files in one query.
MAX_FILES = 100
MAX_ADDED_LINES = 50_000
# How long the files are at the head is known only once they are read.
MAX_BYTES = 3_000_000

SUMMARY = f"{MAX_FILES} files, {MAX_ADDED_LINES:,} added lines and {MAX_BYTES // 1_000_000} MB"

_TELLING_BYTES = 3000  # of each hunk; a new file has its imports there
_TABLE_WORDS = (b"pandas", b"pd.", b"df[", b".iloc[", b".rolling(", b".shift(", b"backtest")


def source_files(files: Sequence[FileChange], kinds: Mapping[str, FileKind]) -> list[FileChange]:
    """The files that deserve a profile: authored source that is still there at the head."""
    return [
        file
        for file in files
        if file.status != "removed"
        and file.content == "text"
        and language_of(file.path)
        and kinds[file.path].origin == "authored"
    ]


def within_budget(sources: Sequence[FileChange], kinds: Mapping[str, FileKind]) -> list[str]:
    """The paths to read, the most telling first."""

    def rank(file: FileChange) -> tuple[bool, bool, int, str]:
        is_test = kinds[file.path].type == "test"
        return not _edits_tables(file), is_test, -(file.additions + file.deletions), file.path

    paths: list[str] = []
    lines_left = MAX_ADDED_LINES
    for file in sorted(sources, key=rank):
        if len(paths) < MAX_FILES and file.additions <= lines_left:
            paths.append(file.path)
            lines_left -= file.additions
    return paths


def within_bytes(contents: Mapping[str, bytes]) -> dict[str, bytes]:
    affordable = {}
    bytes_left = MAX_BYTES
    for path, content in contents.items():
        if len(content) <= bytes_left:
            affordable[path] = content
            bytes_left -= len(content)
    return affordable


def _edits_tables(file: FileChange) -> bool:
    return language_of(file.path) is PYTHON and any(
        hunk.text.find(word, 0, _TELLING_BYTES) >= 0 for hunk in file.hunks for word in _TABLE_WORDS
    )
