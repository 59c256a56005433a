"""Labelled commits: gzipped JSON lines with `type`, `message`, `files` and, if known, `repo`."""

import gzip
from collections.abc import Iterable

import msgspec

from bot.analysis.purpose import declared_purpose
from bot.model.files import STATUS_OF_GIT_LETTER, FileStat, Purpose


class _Row(msgspec.Struct):
    type: str
    message: str
    files: list[tuple[str, str, int, int]]
    repo: str = ""
    in_pull_request: bool = False


class Example(msgspec.Struct, frozen=True):
    repository: str
    prefix: str
    purpose: Purpose
    message: str
    files: list[FileStat]
    in_pull_request: bool


def read_examples(paths: Iterable[str]) -> list[Example]:
    examples = []
    for path in paths:
        with gzip.open(path) as file:
            rows = msgspec.json.Decoder(_Row).decode_lines(file.read())
        for row in rows:
            files = [
                FileStat(name, STATUS_OF_GIT_LETTER[letter], *lines) for name, letter, *lines in row.files
            ]
            purpose = declared_purpose(f"{row.type}:")
            assert purpose, f"{row.type} is no commit type"
            examples.append(Example(row.repo, row.type, purpose, row.message, files, row.in_pull_request))
    # A pull request of one commit comes back, squashed, on the default branch.
    merged = {_subject(example) for example in examples if not example.in_pull_request}
    return [each for each in examples if not (each.in_pull_request and _subject(each) in merged)]


def _subject(example: Example) -> tuple[str, str]:
    return example.repository, example.message.partition("\n")[0].partition(" (#")[0].lower()
