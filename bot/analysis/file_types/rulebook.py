"""Ordered rules over paths, read from `.rules` files. The first file in `types/` describes the format.

Each rule is one bit. Every facet of a path looks up the rules that it satisfies, and the lowest bit that
all facets share is the first rule to match. So a path costs a few look-ups, however many rules there are.
"""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

NAME_FACETS = ("name", "stem", "ext", "infix", "first", "last", "word", "ending")
FOLDER_FACETS = ("dir", "top", "parent", "near", "dirfirst", "dirword", "dirlast")
ENDING_LENGTHS = range(3, 8)

_WORD = re.compile(r"[A-Z]?[a-z][a-z0-9]*|[A-Z]+(?![a-z])|[0-9]+")


def words_of(name: str) -> list[str]:
    """Split at punctuation and at changes of case: `HTTPClient_test` gives http, client, test."""
    return " ".join(_WORD.findall(name)).lower().split()


_words_of_folder = lru_cache(maxsize=4096)(words_of)


class Rule(NamedTuple):
    name: str
    result: str


class _Facet:
    """Which rules ask for, and which rule out, each value of one facet."""

    def __init__(self) -> None:
        self.asking = 0
        self.wanted: dict[str, int] = {}
        self.unwanted: dict[str, int] = {}

    def add(self, rule: int, values: Iterable[str], *, negated: bool) -> None:
        table = self.unwanted if negated else self.wanted
        for value in values:
            table[value] = table.get(value, 0) | rule
        if not negated:
            self.asking |= rule

    def expand(self, lists: dict[str, list[str]]) -> None:
        """Put each `$list`'s values in its place: once, however many rules name it."""
        for table in (self.wanted, self.unwanted):
            for name in table.keys() & lists.keys():
                rules = table.pop(name)
                for value in lists[name]:
                    table[value] = table.get(value, 0) | rules

    def satisfied_by(self, values: Iterable[str]) -> int:
        rules, ruled_out = ~self.asking, 0
        for value in values:
            rules |= self.wanted.get(value, 0)
            ruled_out |= self.unwanted.get(value, 0)
        return rules & ~ruled_out


class Rulebook:
    def __init__(self, text: str) -> None:
        self.rules: list[Rule] = []
        self._facets = {facet: _Facet() for facet in NAME_FACETS + FOLDER_FACETS}
        self._rules_for_folder = lru_cache(maxsize=16_384)(self._match_folder)
        self._rules_for_name = lru_cache(maxsize=16_384)(self._match_name)
        self._read(text)

    @classmethod
    def load(cls, *names: str) -> "Rulebook":
        texts = []
        for name in names:
            with open(os.path.join(os.path.dirname(__file__), f"{name}.rules"), encoding="utf-8") as file:
                texts.append(file.read())
        return cls("\n".join(texts))

    def first_match(self, path: str) -> Rule | None:
        folder, _, name = path.rpartition("/")
        by_folder, by_nearness = self._rules_for_folder(folder)
        matches = by_folder & self._rules_for_name(name)
        nearest = next(filter(matches.__and__, by_nearness), 0)
        matches &= nearest | ~self._facets["near"].asking
        position = (matches & -matches).bit_length() - 1
        return self.rules[position] if 0 <= position < len(self.rules) else None

    def _read(self, text: str) -> None:
        lists: dict[str, list[str]] = {}
        for line in text.splitlines():
            if not line or line.startswith("#"):
                continue
            key, *words = line.split()
            if key[0] == "$":
                values = [value for word in words for value in (lists[word] if word[0] == "$" else (word,))]
                lists.setdefault(key, []).extend(values)
            elif line[0] != " ":
                self.rules.append(Rule(name=words[0], result=key))
            else:
                facet = self._facets[key.removeprefix("not-")]
                facet.add(1 << len(self.rules) - 1, words, negated=key.startswith("not-"))
        for facet in self._facets.values():
            facet.expand(lists)

    def _match_name(self, name: str) -> int:
        base, dot, extension = name.rpartition(".")
        words = words_of(base or name)
        parts = name.lower().lstrip(".").split(".")
        facets = self._facets
        return (
            facets["name"].satisfied_by((name.lower(),))
            & facets["stem"].satisfied_by(parts[:1])
            & facets["ext"].satisfied_by((extension.lower() if dot and extension else "-",))
            & facets["infix"].satisfied_by(parts[1:-1])
            & facets["first"].satisfied_by((_initial(name), *words[:1]))
            & facets["last"].satisfied_by(_last_words(words) + _last_words_of_type(base))
            & facets["word"].satisfied_by(words)
            & facets["ending"].satisfied_by(parts[0][-length:] for length in ENDING_LENGTHS)
        )

    def _match_folder(self, folder: str) -> tuple[int, list[int]]:
        """The rules that the folder satisfies but for `near`, and those near each part, innermost first."""
        names = _without_package_owner(folder.split("/")) if folder else ["-"]
        lowered = [name.lower() for name in names]
        pairs = map("/".join, pairwise(lowered))
        words = list(map(_words_of_folder, names))
        facets = self._facets
        rules = (
            facets["dir"].satisfied_by((*lowered, *pairs))
            & facets["top"].satisfied_by((lowered[0], _initial(lowered[0])))
            & facets["parent"].satisfied_by((lowered[-1], "/".join(lowered[-2:])))
            & facets["dirfirst"].satisfied_by(each[0] for each in words if each)
            & facets["dirword"].satisfied_by(chain.from_iterable(words))
            & facets["dirlast"].satisfied_by(each[-1] for each in words if each)
        )
        return rules, list(filter(None, map(facets["near"].wanted.get, reversed(lowered))))


def _initial(name: str) -> str:
    return "." if name[:1] == "." else "^" if name[:1].isupper() else ""


def _last_words(words: list[str]) -> list[str]:
    return [*words[-1:], "_".join(words[-2:])]


def _last_words_of_type(base: str) -> list[str]:
    """`CartView+Layout.swift` and `CartRepository.Queries.cs` hold a part of the type that they name first."""
    type_name = base.partition("+")[0].partition(".")[0]
    return _last_words(words_of(type_name)) if type_name != base and base[0].isupper() else []


def _without_package_owner(names: list[str]) -> list[str]:
    """Drop `com/example` from `src/main/java/com/example/shop`: it names an owner, not a role."""
    for position, name in enumerate(names[:-2]):
        if name in ("java", "kotlin", "scala", "groovy") and names[position + 1] in (
            "com",
            "org",
            "io",
            "net",
        ):
            return names[: position + 1] + names[position + 3 :]
    return names
