"""Hyperscan: where many patterns end in a text, in one pass."""

import threading
from collections.abc import Container, Iterable, Sequence
from typing import Any

import hyperscan

ENGINE_VERSION: str = hyperscan.__version__  # type: ignore[attr-defined]
CROWD = 1000
THINNING = 100


def compile_patterns(patterns: Sequence[bytes], *, literal: bool = False) -> bytes:
    database = hyperscan.Database()
    database.compile(expressions=list(patterns), ids=list(range(len(patterns))), literal=literal)
    return hyperscan.dumpb(database)


class Searcher:
    """A compiled database that threads can share.

    A pattern in `approximate` may match at nearly every byte. To bound memory, once it has `CROWD` ends,
    those that lie within `THINNING` bytes before a later one may be left out.
    """

    def __init__(self, compiled: bytes, approximate: Container[int] = ()) -> None:
        self._database = hyperscan.loadb(compiled, hyperscan.HS_MODE_BLOCK)
        self._approximate = approximate
        self._thread = threading.local()

    def ends(self, text: bytes) -> dict[int, list[int]]:
        """For the number of each pattern that matches, the offsets at which it ends."""
        if not hasattr(self._thread, "scratch"):
            self._thread.scratch = hyperscan.Scratch(self._database)
        found: dict[int, list[int]] = {}
        self._database.scan(text, self._collect, context=found, scratch=self._thread.scratch)
        return found

    def _collect(self, pattern: int, start: int, end: int, flags: int, found: Any) -> None:
        ends = found.setdefault(pattern, [])
        if len(ends) >= CROWD and end - ends[-2] <= THINNING and pattern in self._approximate:
            ends[-1] = end
        else:
            ends.append(end)


def windows(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The spans in order, joined where they overlap, so that no byte is read twice."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined
