"""Finding known values again, and hiding them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from bot.analysis.secrets.detect import detect
from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.search import Searcher, compile_patterns, windows

MASK = b"[secret]"
_LONGEST_LITERAL = 2000


class KnownValues:
    def __init__(self, values: Iterable[bytes]) -> None:
        # Hyperscan takes neither very long literals nor, from Python, ones with a NUL.
        pieces = {
            part[start : start + _LONGEST_LITERAL]
            for value in values
            for part in value.split(b"\0")
            for start in _piece_starts(len(part))
        }
        self._pieces = list(pieces)

    def __bool__(self) -> bool:
        return bool(self._pieces)

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(compile_patterns(self._pieces, literal=True))

    def spans(self, data: bytes) -> list[tuple[int, int]]:
        found = self._searcher.ends(data) if self._pieces and data else {}
        return [(end - len(self._pieces[number]), end) for number, ends in found.items() for end in ends]

    def whole_in(self, data: bytes) -> set[bytes]:
        """The values that stand in the text, other than as part of a longer word."""
        return {
            data[start:end]
            for start, end in self.spans(data)
            if not data[start - 1 : start].isalnum() and not data[end : end + 1].isalnum()
        }


def _piece_starts(length: int) -> list[int]:
    """The last piece overlaps the one before, so that none is short enough to match by chance."""
    if not length:
        return []
    return [*range(0, length - _LONGEST_LITERAL, _LONGEST_LITERAL), max(0, length - _LONGEST_LITERAL)]


def spellings_of(hits: Iterable[Hit]) -> set[bytes]:
    return {spelling for hit in hits for spelling in (hit.value, *hit.spellings)}


def as_bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def hide(text: str, spans: list[tuple[int, int]]) -> str:
    """`spans` count in `as_bytes(text)`."""
    if not spans:
        return text
    data = as_bytes(text)
    starts, ends = zip(*windows(spans), strict=True)
    kept = [data[start:end] for start, end in zip((0, *ends), (*starts, len(data)), strict=True)]
    return MASK.join(kept).decode(errors="replace")


def mask_texts(texts: Sequence[str]) -> list[str]:
    """Find and hide secrets in free text. A value found in one text is hidden in all."""
    known = KnownValues(spellings_of(hit for text in set(texts) for hit in detect(as_bytes(text))))
    return [hide(text, known.spans(as_bytes(text))) for text in texts] if known else list(texts)


def mask_text(text: str) -> str:
    return mask_texts([text])[0]
