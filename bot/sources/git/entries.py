"""Which files differ, from git's raw diff format."""

from typing import NamedTuple

from bot.model.change import FileChange
from bot.model.errors import InputError
from bot.model.files import STATUS_OF_GIT_LETTER

_SUBMODULE_MODE = "160000"


class Entry(NamedTuple):
    file: FileChange  # without its content
    olds: tuple[str, ...]  # the blobs that it replaces: one for each parent that has the file


def parse_raw_diffs(output: bytes) -> list[list[Entry]]:
    """Parse `--raw -z` output. Each commit id in it starts a further list after the first."""
    diffs: list[list[Entry]] = [[]]
    fields = iter(output.decode(errors="backslashreplace").split("\0")[:-1])
    for field in fields:
        if not field.startswith(":"):
            diffs.append([])
            continue
        sides = field.count(":") + 1
        *words, letters = field.lstrip(":").split()
        previous_path = next(fields) if sides == 2 and letters[0] in "RC" else None
        diffs[-1].append(_entry(next(fields), previous_path, letters, words[:sides], words[sides:]))
    return diffs


def _entry(path: str, previous_path: str | None, letters: str, modes: list[str], ids: list[str]) -> Entry:
    if letters == "U":
        raise InputError(f"{path} has an unresolved conflict. Resolve and stage it first.")
    blobs = [
        sha if sha.strip("0") and mode != _SUBMODULE_MODE else None
        for mode, sha in zip(modes, ids, strict=True)
    ]
    olds = tuple(filter(None, blobs[:-1]))
    status = STATUS_OF_GIT_LETTER[letters[0]]
    if status == "added" and olds:  # a merge, one of whose other parents has the file
        status = "modified"
    if blobs[-1] is None and not olds:
        additions, deletions = int(status != "removed"), int(status != "added")
        return Entry(FileChange(path, status, additions, deletions, previous_path, content="submodule"), ())
    return Entry(FileChange(path, status, 0, 0, previous_path, blobs[-1]), olds)
