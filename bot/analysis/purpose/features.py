"""What the purpose model sees of a commit. Train it again after any change here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from bot.analysis.file_types import classify_path
from bot.analysis.file_types.rulebook import words_of
from bot.analysis.purpose.families import WORD_FAMILIES
from bot.model.files import SOURCE_TYPES, FileStat

# As much of a commit as the training data holds.
MAX_MESSAGE_CHARACTERS = 1000
MAX_FILES = 100

MAX_SUBJECT_WORDS = 30
MAX_BODY_WORDS = 60
MAX_NAMED_FILES = 8

_ROLE_OF_RULE = {
    "ci": "ci",
    "lock-file": "lock",
    "manifest": "manifest",
    "example": "example",
    "example-data": "example",
    "example-folder": "example",
    "nested-example": "example",
    "demo-page": "example",
    "tooling-folder": "tooling",
    "scripts-folder": "tooling",
}

_REFERENCE = re.compile(r"\(#\d+\)|https?://\S+")
_TOKEN = re.compile(r"v?\d+(?:\.\d+)+|#\d+|[a-z]+|[`?]")


class FeatureGroup(NamedTuple):
    """A group's weight is shared among its features, so that a long message cannot outvote the files."""

    names: list[str]
    weight_of_each: float


def features_of(message: str, files: Sequence[FileStat]) -> list[FeatureGroup]:
    subject, _, body = _REFERENCE.sub(" ", message[:MAX_MESSAGE_CHARACTERS].strip()).partition("\n")
    tokens = _TOKEN.findall(subject.lower())[:MAX_SUBJECT_WORDS]
    words = list(map(_stem, tokens))
    body_words = list(map(_stem, _TOKEN.findall(body.lower())))
    verb = words[0] if words else ""
    files = files[:MAX_FILES]
    by_role: dict[str, list[FileStat]] = defaultdict(list)
    for file in files:
        by_role[role_of(file.path)].append(file)
    largest = max(by_role, key=lambda role: sum(_lines(by_role[role])), default="none")
    main = "source" if "source" in by_role else largest
    roles, shape = " ".join(sorted(by_role)), _shape(files)
    named = sorted(files, key=lambda file: -file.additions - file.deletions)[:MAX_NAMED_FILES]
    return [
        _group(1, [f"verb {verb}", f"opening {' '.join(words[:2])}", f"closing {' '.join(words[-1:])}"]),
        _group(1.3, [f"word {word}" for word in words]),
        _group(1.5, [f"pair {first} {second}" for first, second in pairwise(words)]),
        _group(1, chain.from_iterable(map(_letter_runs, tokens))),
        _group(1.4, [f"body {word}" for word in body_words[:MAX_BODY_WORDS]]),
        _group(1.5, _family_features(words, body_words, main, shape)),
        _group(1, _form(subject, body, tokens)),
        _group(1, [f"word-in {main} {word}" for word in words]),
        _group(1, [f"verb-in {main} {verb}", f"verb-shape {shape} {verb}", f"verb-roles {roles} {verb}"]),
        _group(1, [f"largest {largest} {main}", f"roles {roles}", f"shape-in {main} {shape}"]),
        _group(1, chain.from_iterable(_path_features(file.path) for file in named)),
        _group(2, _size_features(by_role, main)),
        _group(1, _source_features(by_role.get("source", ()), tested="test" in by_role)),
    ]


@lru_cache(maxsize=16_384)
def role_of(path: str) -> str:
    """File types, regrouped by what they tell of a purpose."""
    kind = classify_path(path)
    if kind.rule in _ROLE_OF_RULE:
        return _ROLE_OF_RULE[kind.rule]
    if kind.type in ("documentation", "build_config") and "change" in path.lower():
        return "changelog"
    if kind.type == "test" and "bench" in path.lower():
        return "benchmark"
    return "source" if kind.type in SOURCE_TYPES else kind.type


def _group(weight: float, names: Iterable[str]) -> FeatureGroup:
    distinct = list(dict.fromkeys(names))
    return FeatureGroup(distinct, weight / max(len(distinct), 1) ** 0.5)


@lru_cache(maxsize=16_384)
def _stem(token: str) -> str:
    if token[-1].isdigit():
        return "#1" if token[0] == "#" else "1.0"
    for ending in ("ing", "ed", "es", "s", "e"):
        if token.endswith(ending) and len(token) - len(ending) >= 3:
            return token.removesuffix(ending)[:7]
    return token[:7]


@lru_cache(maxsize=16_384)
def _letter_runs(token: str) -> list[str]:
    """These carry what was learnt of a word over to its compounds and misspellings."""
    marked = f"<{token}>"
    return [f"run {marked[start : start + 4]}" for start in range(len(marked) - 3)] if token.isalpha() else []


@cache
def _family_of_stem() -> dict[str, str]:
    return {_stem(word): family for family, words in WORD_FAMILIES.items() for word in words.split()}


def _family_features(words: Sequence[str], body_words: Sequence[str], main: str, shape: str) -> Iterator[str]:
    family_of = _family_of_stem().get
    families = sorted(set(filter(None, map(family_of, words))))
    yield f"families {' '.join(families)}"
    yield f"verb-family {main} {family_of(''.join(words[:1]))}"
    for family in families:
        yield from (f"family {family}", f"family-in {main} {family}", f"family-shape {shape} {family}")
    for family, count in Counter(filter(None, map(family_of, body_words))).items():
        yield f"body-family {family} {min(count, 4).bit_length()}"


def _form(subject: str, body: str, tokens: Sequence[str]) -> Iterator[str]:
    yield f"first {''.join(tokens[:1])}"
    yield f"length {len(tokens) // 2}"
    yield f"body-length {len(body).bit_length()}"
    yield f"squashed {min(3, sum(line.startswith('* ') for line in body.splitlines()))}"
    yield f"identifier {'_' in subject or not subject[1:].islower()}"


@lru_cache(maxsize=16_384)
def _path_features(path: str) -> list[str]:
    name = path.rpartition("/")[2].lower()
    return [f"name {name}", f"rule {classify_path(path).rule}", *(f"path {word}" for word in words_of(path))]


def _size_features(by_role: Mapping[str, Sequence[FileStat]], main: str) -> Iterator[str]:
    total = max(1, sum(sum(_lines(files)) for files in by_role.values()))
    yield f"files {main} {sum(map(len, by_role.values())).bit_length()}"
    for role, files in by_role.items():
        added, deleted = _lines(files)
        yield f"has {role} {main}"
        yield f"added {role} {added.bit_length()}"
        yield f"deleted {role} {deleted.bit_length()}"
        yield f"balance {role} {_balance(added, deleted)}"
        yield f"share {role} {round(6 * (added + deleted) / total)}"
        yield f"spread {role} {len(files).bit_length()} {((added + deleted) // len(files)).bit_length() // 2}"
        yield from (f"status {role} {file.status}" for file in files)


def _source_features(files: Sequence[FileStat], *, tested: bool) -> Iterator[str]:
    if not files:
        return
    added, deleted = _lines(files)
    yield f"source-lines {added.bit_length()} {deleted.bit_length()}"
    yield f"source-growth {added > deleted} {(added - deleted).bit_length()} {tested}"
    yield f"source-shape {_shape(files)} {tested}"
    edits = {
        "even": sum(file.additions == file.deletions for file in files),
        "shrinking": sum(file.additions < file.deletions for file in files),
        "only-growing": sum(not file.deletions for file in files),
    }
    for edit, count in edits.items():
        yield f"source-{edit} {round(4 * count / len(files))} {len(files).bit_length()}"


def _lines(files: Sequence[FileStat]) -> tuple[int, int]:
    return sum(file.additions for file in files), sum(file.deletions for file in files)


def _shape(files: Sequence[FileStat]) -> str:
    added, deleted = _lines(files)
    return f"{_balance(added, deleted)} {(added + deleted).bit_length() // 3}"


def _balance(added: int, deleted: int) -> str:
    """The added share of the changed lines, in fifths."""
    return "even" if added == deleted else str(round(5 * added / (added + deleted)))
