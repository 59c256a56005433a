"""What the purpose model sees of a commit. Train it again after any change here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from bot.analysis.file_types import classify_path
from bot.analysis.file_types.rulebook import words_of
from bot.model.files import FileStat

# As much of a commit as the training data holds.
MAX_MESSAGE_CHARACTERS = 1000
MAX_FILES = 100

MAX_SUBJECT_WORDS = 30
MAX_BODY_WORDS = 60
MAX_NAMED_FILES = 8

_REFERENCE = re.compile(r"\(#\d+\)|https?://\S+")
_TOKEN = re.compile(r"v?\d+(?:\.\d+)+|#\d+|[a-z]+|[`?]|[^\W\da-z_]")


def features_of(message: str, files: Sequence[FileStat]) -> dict[str, float]:
    """Named features. Those of one group share a weight, so that a long message cannot outvote the files."""
    subject, _, body = _REFERENCE.sub(" ", message[:MAX_MESSAGE_CHARACTERS]).partition("\n")
    words = _tokens(subject)[:MAX_SUBJECT_WORDS]
    verb = words[0] if words else ""
    files = files[:MAX_FILES]
    types = [_type_of(file.path) for file in files]
    main, shape = _main_type(files, types), _shape(files)
    groups = (
        (1.0, [f"verb {verb}", f"opening {' '.join(words[:2])}", f"closing {' '.join(words[-1:])}"]),
        (2.0, [f"word {word}" for word in words]),
        (1.0, [f"pair {first} {second}" for first, second in pairwise(words)]),
        (1.0, [f"body {word}" for word in _tokens(body)[:MAX_BODY_WORDS]]),
        (1.0, [f"word-in {main} {word}" for word in words]),
        (1.0, [f"verb-in {main} {verb}", f"verb-shape {shape} {verb}", f"shape-in {main} {shape}"]),
        (1.5, list(_path_features(files))),
        (2.0, list(_size_features(files, types, main))),
    )
    features = {}
    for weight, names in groups:
        distinct = dict.fromkeys(names)
        features.update(dict.fromkeys(distinct, weight / max(len(distinct), 1) ** 0.5))
    return features


def _tokens(text: str) -> list[str]:
    return list(map(_stem, _TOKEN.findall(text.lower())))


@lru_cache(maxsize=8192)
def _stem(token: str) -> str:
    if token[-1].isdigit():
        return "#" if token[0] == "#" else "1.0"
    for ending in ("ing", "ed", "es", "s", "e"):
        if token.endswith(ending) and len(token) - len(ending) >= 3:
            return token.removesuffix(ending)[:7]
    return token[:7]


def _type_of(path: str) -> str:
    """File types, regrouped by what they tell of a purpose."""
    kind = classify_path(path)
    if kind.origin == "lock":
        return "lock"
    if kind.rule == "ci":
        return "ci"
    if kind.type == "documentation":
        return "changelog" if "change" in path.lower() else "docs"
    return "source" if kind.type in ("service", "api_route", "database", "ui_component") else kind.type


def _main_type(files: Sequence[FileStat], types: Sequence[str]) -> str:
    lines: Counter[str] = Counter()
    for file, file_type in zip(files, types, strict=True):
        lines[file_type] += file.additions + file.deletions
    return "source" if "source" in lines else max(lines, key=lines.__getitem__, default="none")


def _shape(files: Sequence[FileStat]) -> str:
    added, deleted = sum(file.additions for file in files), sum(file.deletions for file in files)
    return f"{_balance(added, deleted)} {(added + deleted).bit_length() // 3}"


def _balance(added: int, deleted: int) -> str:
    """The added share of the changed lines, in fifths."""
    return "even" if added == deleted else str(round(5 * added / (added + deleted)))


def _path_features(files: Sequence[FileStat]) -> Iterator[str]:
    for file in sorted(files, key=lambda file: -file.additions - file.deletions)[:MAX_NAMED_FILES]:
        yield from _features_of_path(file.path)


@lru_cache(maxsize=8192)
def _features_of_path(path: str) -> tuple[str, ...]:
    name = path.rpartition("/")[2].lower()
    return (f"name {name}", f"rule {classify_path(path).rule}", *(f"path {word}" for word in words_of(path)))


def _size_features(files: Sequence[FileStat], types: Sequence[str], main: str) -> Iterator[str]:
    yield f"types {' '.join(sorted(set(types)))}"
    yield f"files {main} {len(files).bit_length()}"
    for file_type in dict.fromkeys(types):
        own = [file for file, other in zip(files, types, strict=True) if other == file_type]
        added, deleted = sum(file.additions for file in own), sum(file.deletions for file in own)
        yield f"has {file_type} {main}"
        yield f"added {file_type} {added.bit_length()}"
        yield f"deleted {file_type} {deleted.bit_length()}"
        yield f"balance {file_type} {_balance(added, deleted)}"
        yield f"spread {file_type} {len(own).bit_length()} {((added + deleted) // len(own)).bit_length() // 2}"
        for file in own:
            yield f"status {file_type} {file.status}"
