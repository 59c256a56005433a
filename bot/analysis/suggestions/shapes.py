"""Find code that was copied and then given other names and values, by the shapes of its lines."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import groupby, takewhile

from msgspec import Struct

from bot.analysis.suggestions.tokens import (
    MAX_LINE_LENGTH,
    QUOTED,
    WORD,
    Line,
    code_lines,
    is_everyday,
    weight,
)

MAX_PLACES = 8  # tried for each line, so that repetitive code costs no more than other code
MAX_RUN = 30  # rows compared from one place
MIN_VARIETY = 12  # different triples of tokens; plainer runs recur in unrelated code
MIN_DEFINITION_LINES = 4
MIN_SUBJECT_LENGTH = 4

_DEFINES = re.compile("class|def|enum|fn|fun|func|function|impl|interface|struct|trait|type")
_CONTROLS = re.compile(
    "and|assert|async|await|break|case|catch|continue|defer|do|elif|else|elsif|except|extends|finally|for"
    "|foreach|if|implements|in|instanceof|is|lambda|match|new|not|or|raise|return|switch|throw|try|typeof"
    "|unless|when|while|with|yield"
)
_MODIFIES = re.compile(
    "const|default|export|final|internal|let|private|protected|pub|public|readonly|static|val|var"
)
_PART_OF_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Copy(Struct, frozen=True):
    original: set[int]  # line numbers
    copied: set[int]


class _Row(Struct, frozen=True):
    """Successive lines of one shape, so that a list keeps its shape whatever its length."""

    shape: Line
    indentation: int
    numbers: list[int]


class Shapes:
    def __init__(self, lines: dict[int, str], language: str) -> None:
        self._lines = {number: line[:MAX_LINE_LENGTH] for number, line in lines.items()}
        code = code_lines((QUOTED.sub("0", line) for line in self._lines.values()), language)
        forms = {
            number: (shape, len(line) - len(line.lstrip()))
            for (number, line), shape in zip(self._lines.items(), map(_shape, code), strict=True)
            if shape
        }
        self._rows = [_Row(*form, list(numbers)) for form, numbers in groupby(forms, forms.__getitem__)]
        self._code = dict(zip(self._lines, code, strict=True))
        self._places: dict[Line, list[int]] = {}
        for place, row in enumerate(self._rows):
            self._places.setdefault(row.shape, []).append(place)

    def copy_in(self, other: "Shapes", proposed: set[int]) -> Copy | None:
        """The first run of lines that `other` repeats. Only the `proposed` lines are evidence."""
        telling = {number for number in proposed if not is_everyday(self._code[number])}
        for start, row in enumerate(self._rows):
            ours = self._rows[start : start + MAX_RUN]
            for place in other._places.get(row.shape, [])[:MAX_PLACES]:
                theirs = other._rows[place : place + MAX_RUN]
                length = _common_length(ours, theirs)
                if length < 2:
                    continue
                if _variety(ours[:length], telling) >= MIN_VARIETY:
                    return Copy(_numbers(ours[:length]), _numbers(theirs[:length]))
                # A definition may be plain, if all of it is there and it is named after the same subject.
                size = _definition_size(ours)
                if (
                    size == _definition_size(theirs) <= length
                    and len(_numbers(ours[:size]) & proposed) >= MIN_DEFINITION_LINES
                    and _subjects(self._lines[row.numbers[0]]) & other._all_subjects
                ):
                    return Copy(_numbers(ours[:size]), _numbers(theirs[:size]))
        return None

    @cached_property
    def _all_subjects(self) -> set[str]:
        return _subjects("\n".join(self._lines.values()))


def _shape(line: Line) -> Line:
    return tuple(filter(None, map(_role, line)))


@lru_cache(maxsize=50_000)
def _role(token: str) -> str:
    """Keywords and punctuation stay, modifiers go, and all names and values look alike."""
    if _MODIFIES.fullmatch(token):
        return ""
    return token if _DEFINES.fullmatch(token) or _CONTROLS.fullmatch(token) or not WORD.match(token) else "_"


def _common_length(ours: list[_Row], theirs: list[_Row]) -> int:
    return sum(takewhile(bool, (a.shape == b.shape for a, b in zip(ours, theirs, strict=False))))


def _variety(rows: list[_Row], telling: set[int]) -> int:
    padded = (("", *row.shape, "") for row in rows if not telling.isdisjoint(row.numbers))
    return len({shape[index : index + 3] for shape in padded for index in range(len(shape) - 2)})


def _definition_size(rows: list[_Row]) -> int:
    """How many rows the function or type takes that begins here; 0 if none does."""
    if not any(map(_DEFINES.fullmatch, rows[0].shape[:2])):
        return 0
    return 1 + sum(takewhile(bool, (row.indentation > rows[0].indentation for row in rows[1:])))


def _numbers(rows: Iterable[_Row]) -> set[int]:
    return {number for row in rows for number in row.numbers}


def _subjects(text: str) -> set[str]:
    parts = {part.lower() for part in _PART_OF_NAME.findall(text)}
    return {part for part in parts if len(part) >= MIN_SUBJECT_LENGTH and weight(part) >= 1}
