"""Look up a line of code in a body of code, whether verbatim, wrapped otherwise or partly renamed."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise, repeat

from msgspec import Struct
from rapidfuzz.distance import LCSseq, MatchingBlock

from bot.analysis.suggestions.tokens import WORD, Line, weight

MAX_ANCHORS = 3  # tokens of a line that are looked up
MAX_PLACES = 8  # tried for each of them, so that repetitive code costs no more than other code
SLACK = 3  # tokens that may have been put in


class LineMatch(Struct, frozen=True):
    tokens: frozenset[int] = frozenset()  # which of the wanted line's tokens were found
    numbers: tuple[int, ...] = ()
    swaps: tuple[tuple[int, Line], ...] = ()  # where other words stand in for one of them


class CodeIndex:
    def __init__(self, lines: Iterable[tuple[int, Line]]) -> None:
        self.whole_lines: dict[Line, list[int]] = {}
        self._tokens: list[str] = []
        self._numbers: list[int] = []
        self._pairs: dict[tuple[str, str], list[int]] = {}
        for number, line in lines:
            self.whole_lines.setdefault(line, []).append(number)
            self._tokens += line
            self._numbers += [number] * len(line)
        for position, pair in enumerate(pairwise(self._tokens)):
            self._pairs.setdefault(pair, []).append(position)

    def match(self, line: Line, after: int = 0) -> LineMatch:
        """The best match. Of equal lines, the first one past line `after`."""
        if numbers := self.whole_lines.get(line):
            number = numbers[bisect_right(numbers, after) % len(numbers)]
            return LineMatch(frozenset(range(len(line))), (number,))
        matches = (self._align(line, start) for start in self._starts(line))
        return max(matches, key=lambda match: weight_of(line, match.tokens), default=LineMatch())

    def _starts(self, line: Line) -> list[int]:
        pairs = [(index, pair) for index, pair in enumerate(pairwise(line)) if pair in self._pairs]
        pairs.sort(key=lambda entry: len(self._pairs[entry[1]]) / sum(map(weight, entry[1])))
        return sorted(
            {place - index for index, pair in pairs[:MAX_ANCHORS] for place in self._pairs[pair][:MAX_PLACES]}
        )

    def _align(self, line: Line, start: int) -> LineMatch:
        first = max(0, start - SLACK)
        window = self._tokens[first : max(0, start + len(line) + SLACK)]
        blocks = [block for block in LCSseq.editops(line, window).as_matching_blocks() if block.size]
        runs = [block for block in blocks if block.size > 1]  # a token on its own matches by chance
        return LineMatch(
            frozenset(run.a + step for run in runs for step in range(run.size)),
            tuple({self._numbers[first + run.b + step] for run in runs for step in range(run.size)}),
            tuple(_swaps(line, window, blocks)),
        )


def _swaps(line: Line, window: list[str], blocks: list[MatchingBlock]) -> Iterator[tuple[int, Line]]:
    """The gaps around the matching blocks that hold only words, on both sides."""
    if not blocks:
        return
    first, last = blocks[0], blocks[-1]
    tail = range(last.a + last.size, len(line))
    gaps = [
        (range(first.a), window[max(0, first.b - first.a) : first.b]),
        *(
            (range(left.a + left.size, right.a), window[left.b + left.size : right.b])
            for left, right in pairwise(blocks)
        ),
        (tail, window[last.b + last.size :][: len(tail)]),
    ]
    for indexes, others in gaps:
        if others and all(map(WORD.match, [*others, *line[indexes.start : indexes.stop]])):
            names = zip(others) if len(others) == len(indexes) else repeat(tuple(others))
            yield from zip(indexes, names, strict=False)


def weight_of(line: Line, indexes: Iterable[int]) -> float:
    return sum(weight(line[index]) for index in indexes)
