"""Hyperscan: where many patterns end in a text, in one pass."""

import threading
from collections.abc import Iterable, Sequence

import hyperscan

ENGINE_VERSION: str = hyperscan.__version__  # type: ignore[attr-defined]


def compile_patterns(patterns: Sequence[bytes], *, literal: bool = False) -> bytes:
    database = hyperscan.Database()
    database.compile(expressions=list(patterns), ids=list(range(len(patterns))), literal=literal)
    return hyperscan.dumpb(database)


class Searcher:
    """A compiled database that threads can share."""

    def __init__(self, compiled: bytes) -> None:
        self._database = hyperscan.loadb(compiled, hyperscan.HS_MODE_BLOCK)
        self._thread = threading.local()

    def ends(self, text: bytes) -> dict[int, list[int]]:
        """For the number of each pattern that matches, the offsets at which it ends."""
        if not hasattr(self._thread, "scratch"):
            self._thread.scratch = hyperscan.Scratch(self._database)
        found: dict[int, list[int]] = {}
        self._database.scan(text, _collect, context=found, scratch=self._thread.scratch)
        return found


def _collect(pattern: int, start: int, end: int, flags: int, found: dict[int, list[int]]) -> None:
    found.setdefault(pattern, []).append(end)


def windows(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The spans in order, joined where they overlap, so that no byte is read twice."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined
