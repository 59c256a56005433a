"""A file's lines with more or less of their formatting taken away, indexed for search."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate

# Reduces a line to what is compared. A line that comes out empty is left out.
Lens = Callable[[str], str]

MAX_CANDIDATES = 24  # per search, nearest first, so that a repetitive file costs no more than another
MIN_REWRAPPED_LENGTH = 12


def unformatted(line: str) -> str:
    """Without what formatters change: spacing, line breaks, the kind of quote, a closing comma."""
    return unspaced(line).replace("'", '"').replace(",", "").removesuffix(";")


def unspaced(line: str) -> str:
    return "".join(line.split())


def unindented(line: str) -> str:
    return line.strip() + "\n"


def untrailed(line: str) -> str:
    return line.rstrip() + "\n"


def verbatim(line: str) -> str:
    return line + "\n"


LENSES: tuple[Lens, ...] = (unformatted, unspaced, unindented, untrailed, verbatim)


def through(lens: Lens, lines: Sequence[str]) -> list[str]:
    return list(filter(None, map(lens, lines)))


class View:
    """Positions count the lines that the lens keeps, from 0."""

    def __init__(self, lines: Sequence[str], lens: Lens) -> None:
        keys = list(map(lens, lines))
        self.keys = list(filter(None, keys))
        self.numbers = [number for number, key in enumerate(keys, 1) if key]
        self._text = "".join(self.keys)
        self._offsets = list(accumulate(map(len, self.keys), initial=0))
        self._positions: dict[str, list[int]] = {}
        for position, key in enumerate(self.keys):
            self._positions.setdefault(key, []).append(position)

    def position_of(self, line_number: int) -> int:
        return bisect_left(self.numbers, line_number)

    def count(self, key: str) -> int:
        return len(self._positions.get(key, ()))

    def nearest(self, key: str, position: int) -> list[int]:
        positions = self._positions.get(key, [])
        first = max(0, bisect_left(positions, position) - MAX_CANDIDATES // 2)
        return positions[first : first + MAX_CANDIDATES]

    def end_of(self, text: str, start: int) -> int | None:
        """Where `text` ends if it fills whole lines from `start` on, however they are wrapped."""
        offset = self._offsets[start]
        if not self._text.startswith(text, offset):
            return None
        end = bisect_left(self._offsets, offset + len(text))
        return end if self._offsets[end] == offset + len(text) else None

    def occurrences(self, block: list[str], near: int) -> set[int]:
        """The positions at which a block starts."""
        if not block:
            return set()
        text = "".join(block)
        rarest = min(range(len(block)), key=lambda index: self.count(block[index]))
        starts = {position - rarest for position in self.nearest(block[rarest], near + rarest)}
        if len(text) >= MIN_REWRAPPED_LENGTH:
            starts.update(self._lines_holding(text))
        return {start for start in starts if start >= 0 and self.end_of(text, start) is not None}

    def _lines_holding(self, text: str) -> list[int]:
        found: list[int] = []
        offset = self._text.find(text)
        while offset >= 0 and len(found) < MAX_CANDIDATES:
            found.append(bisect_left(self._offsets, offset))
            offset = self._text.find(text, offset + len(text))
        return found


class HeadFile:
    """One file at the head. Its views are shared by all the suggestions on it."""

    def __init__(self, text: str) -> None:
        self.lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
        self.ends_with_newline = text.endswith("\n")
        self._views: dict[Lens, View] = {}

    def view(self, lens: Lens) -> View:
        if lens not in self._views:
            self._views[lens] = View(self.lines, lens)
        return self._views[lens]
