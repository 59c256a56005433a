"""The words of a file, by the place in which they stand. Which of them matter is learned."""

from bot.analysis.code.patterns.lines import Line
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.patterns.vocabulary import STEM_LETTERS, stems_in, words_in
from bot.analysis.code.source import Source

Places = dict[str, set[str]]


def wording(source: Source, program: Program, shapes: Shapes, lines: list[Line]) -> Places:
    defined = set(program.defined)
    words = set().union(*(line.words for line in lines))
    pairs = {word for word in words if "_" in word}
    folders, _, name = source.path.removesuffix(".py").rpartition("/")
    return {
        "code": words - pairs,
        "pairs": pairs,
        "prose": stems_in(" ".join(set(source.prose.split()))),
        "defines": stems_in(" ".join(defined)),
        "verbs": {word[:STEM_LETTERS] for function in defined for word in words_in(function)[:1]},
        "imports": stems_in(program.imports),
        "facts": set().union(*(line.facts for line in lines)),
        "name": stems_in(name),
        "folders": stems_in(folders),
        "phrases": set().union(*(line.phrases for line in lines)),
        "row loops": _in_row_loops(program, shapes),
    }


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
