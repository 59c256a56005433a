"""Counts a file's functions and nested loops from its syntax tree."""

from ast_grep_py import SgRoot
from msgspec import Struct

from bot.analysis.code.languages import Language


class Structure(Struct, frozen=True):
    functions: int
    nested_loops: int


def measure(text: str, language: Language) -> Structure:
    root = SgRoot(text, language.grammar).root()
    functions = root.find_all({"rule": language.functions})
    nested = outer_end = 0
    for loop in root.find_all({"rule": language.loops}):
        span = loop.range()
        if span.start.index < outer_end:
            nested += 1
        else:
            outer_end = span.end.index
    return Structure(len(functions), nested)
