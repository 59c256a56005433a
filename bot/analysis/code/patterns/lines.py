"""A file as lines, each with its words, its phrases and what the syntax tree found on it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from bot.analysis.code.patterns.conditions import main_subject, named_subjects
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.patterns.vocabulary import LEVELS, count_terms, stems_in, words_in

_LINE_CHARACTERS = 200
# A closing bracket alone says nothing.
_LINE = re.compile(r"^([ \t]*)(\S.{2,})", re.M)
_TALKS = re.compile(r"""print\(|(?:self\.)?_?log\w*\.|st\.|f["']""")
_TOKEN = re.compile(r"""(?!self\b)\b[^\W\d]\w*|\d[\d._]*|[<>=!+\-*/]=|[^\s\w"'.]""")
# These stand for themselves in a phrase. Any other name stands for what it is about.
_GRAMMAR = (
    " if elif else for in while return and or not is None True False break continue lambda yield 0 1 2 "
    "range len append enumerate zip max min sum any all abs sorted sort get float round iloc loc iat at "
    "shift rolling tail mean where iterrows itertuples cumsum cumprod pct_change groupby sort_values "
    "values "
)


class Line(Struct, frozen=True, gc=False):
    start: int
    parent: int | None  # the index of the line under which it is indented
    phrases: set[str]  # runs of two and three tokens, such as `price > indicator`
    words: set[str]  # alone and in pairs, since `entry_price` says more than its two words
    facts: set[str]  # what it prints, whose functions it calls, and the shapes on it

    @property
    def clues(self) -> tuple[str, ...]:
        return (*self.phrases, *self.words, *self.facts)


def read_lines(program: Program, shapes: Shapes) -> list[Line]:
    lines: list[Line] = []
    enclosing: list[tuple[int, int]] = []
    defined, imported = set(program.defined), set(_TOKEN.findall(program.imports))
    for match in _LINE.finditer(program.code):
        indent, text = len(match[1]), match[2][:_LINE_CHARACTERS]
        while enclosing and enclosing[-1][0] >= indent:
            enclosing.pop()
        parent = enclosing[-1][1] if enclosing else None
        enclosing.append((indent, len(lines)))
        if _TALKS.match(text):
            phrases, words, facts = set[str](), set[str](), {f"says:{stem}" for stem in stems_in(text)}
        else:
            tokens = _TOKEN.findall(text)
            phrases, words = _phrases(tokens), set().union(*map(_words, tokens))
            facts = set(_calls(tokens, defined, imported))
        lines.append(Line(match.start(), parent, phrases, words, facts))

    starts = [line.start for line in lines]
    for position, mark in _marks(shapes):
        if index := bisect_right(starts, position):
            lines[index - 1].facts.add(f"shape:{mark}")
    return lines


def _phrases(tokens: list[str]) -> set[str]:
    run = ["$", *map(_stands_for, tokens), "$"]
    return set(map(" ".join, (*pairwise(run), *zip(run, run[1:], run[2:], strict=False))))


@lru_cache(maxsize=8192)
def _words(token: str) -> frozenset[str]:
    pairs = {f"{first[:5]}_{second[:5]}" for first, second in pairwise(words_in(token))}
    return frozenset(stems_in(token) | pairs)


@lru_cache(maxsize=8192)
def _stands_for(token: str) -> str:
    if f" {token} " in _GRAMMAR:
        return token
    if token[0].isdigit():
        return "number"
    if not token.isidentifier():
        return token
    if subject := main_subject(named_subjects(token) - {"cell"}):
        return subject
    return "level" if count_terms(LEVELS, token.lower()) else "name"


def _calls(tokens: list[str], defined: set[str], imported: set[str]) -> Iterator[str]:
    """A driver names the same things as a scanner, but they live in other files."""
    if "def" in tokens:
        return
    for name in [name for name, following in pairwise(tokens) if following == "("]:
        if name in defined:
            yield "calls:its own"
        elif name in imported and name.isidentifier():
            yield "calls:an import"
            yield from (f"calls:{stem}" for stem in stems_in(name))


def _marks(shapes: Shapes) -> Iterator[tuple[int, str]]:
    scans = shapes.scans
    places = {
        "mask": shapes.masks,
        "value test": shapes.value_tests,
        "ranking": shapes.rankings,
        "group": shapes.groups,
        "search": shapes.searches,
        "given row": shapes.given_rows,
        "row loop": [walk.loop.start for walk in shapes.walks],
        "loop over dates": [walk.loop.start for walk in shapes.walks if walk.gives.dates],
        "loop over symbols": [walk.loop.start for walk in shapes.walks if walk.gives.symbols],
        "row read": [step.start for walk in shapes.walks for step in walk.reads],
        "row test": [step.start for walk in shapes.walks for step in walk.tests],
        "scan": [walk.loop.start for walk in scans],
        "looks back": [walk.loop.start for walk in scans if walk.looks_back],
        "neighbours": [walk.loop.start for walk in scans if walk.takes_neighbours],
        **shapes.simulations,
    }
    for mark, positions in places.items():
        yield from ((position, mark) for position in positions)
    for condition in shapes.conditions:
        yield from (
            (condition.step.start, mark) for mark in (condition.sides, condition.kind, *condition.subjects)
        )
