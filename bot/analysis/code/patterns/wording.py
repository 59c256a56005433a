"""The words of a file, by the place in which they stand. Which of them matter is learned."""

import re
from functools import lru_cache
from itertools import pairwise

from bot.analysis.code.patterns.conditions import main_subject, named_subjects
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.patterns.vocabulary import (
    LEVELS,
    STEM_LETTERS,
    count_terms,
    stems_in,
    words_in,
)
from bot.analysis.code.source import Source

Places = dict[str, set[str]]

_LINE_CHARACTERS = 200
_IDENTIFIER = re.compile(r"\w+")
_CALLED = re.compile(r"\b(\w+)\(")
_TALKS = re.compile(r"""print\(|(?:self\.)?_?log\w*\.|st\.|f["']""")
_TOKEN = re.compile(r"""[^\W\d]\w*|\d[\d._]*|[<>=!+\-*/]=|[^\s"'.]|\n""")
# These stand for themselves in a phrase. Any other name stands for what it is about.
_GRAMMAR = (
    "if elif else for in while return and or not is None True False break continue lambda yield 0 1 2 "
    "range len append enumerate zip max min sum any all abs sorted sort get float round iloc loc iat at "
    "shift rolling tail mean where iterrows itertuples cumsum cumprod pct_change groupby sort_values "
    "values"
)


def wording(source: Source, program: Program, shapes: Shapes) -> Places:
    code = source.code
    defined = set(program.defined)
    identifiers = set(_IDENTIFIER.findall(code))
    called = set(_CALLED.findall(code)) - defined
    folders, _, name = source.path.removesuffix(".py").rpartition("/")
    return {
        "code": stems_in(" ".join(identifiers)),
        "pairs": {pair for identifier in identifiers for pair in _pairs(identifier)},
        "prose": stems_in(" ".join(set(source.prose.split()))),
        "defines": stems_in(" ".join(defined)),
        "verbs": {word[:STEM_LETTERS] for function in defined for word in words_in(function)[:1]},
        "imports": stems_in(program.imports),
        "borrows": stems_in(" ".join(called.intersection(_IDENTIFIER.findall(program.imports)))),
        "name": stems_in(name),
        "folders": stems_in(folders),
        "phrases": _phrases(code),
        "row loops": _in_row_loops(program, shapes),
    }


def _pairs(identifier: str) -> list[str]:
    """`entry_price` says more than its two words."""
    return [f"{first[:5]} {second[:5]}" for first, second in pairwise(words_in(identifier))]


def _phrases(code: str) -> set[str]:
    """Runs of two and three tokens, such as `price > indicator`, outside what is only printed."""
    lines = {line.strip()[:_LINE_CHARACTERS] for line in code.split("\n")}
    text = "\n\n".join(line for line in lines if line and not _TALKS.match(line))
    tokens = [_stands_for(token) for token in _TOKEN.findall(f"\n{text}\n") if token != "self"]
    runs = {*pairwise(tokens), *zip(tokens, tokens[1:], tokens[2:], strict=False)}
    # Two line ends together join lines that need not follow each other.
    return {phrase for run in runs if "$ $" not in (phrase := " ".join(run))}


@lru_cache(maxsize=4096)
def _stands_for(token: str) -> str:
    if token == "\n":
        return "$"
    if token in _GRAMMAR.split() or not _IDENTIFIER.match(token):
        return token
    if token[0].isdigit():
        return "number"
    if subject := main_subject(named_subjects(token) - {"cell"}):
        return subject
    return "level" if count_terms(LEVELS, token.lower()) else "name"


def _in_row_loops(program: Program, shapes: Shapes) -> set[str]:
    words = set()
    for walk in shapes.walks:
        function = program.function_at(walk.loop.start)
        places = {
            "testing" if walk.tests else "plain": " ".join(set(program.text_of(walk.loop).split())),
            "of": function.name if function else "script",
            "over": walk.loop.over,
        }
        words |= {f"{place} {stem}" for place, text in places.items() for stem in stems_in(text)}
    return words
