from math import log1p

import pytest

from bot.analysis.code.languages import PYTHON
from bot.analysis.code.patterns.lines import Line, read_lines
from bot.analysis.code.patterns.network import UNITS, ZERO_BYTE, Network
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.rows import find_walks
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.source import Source

SCANNER = """\
from feeds import load_bars

def gaps(symbol):
    table = load_bars(symbol)  # daily
    for i in range(1, len(table)):
        if table["open"].iloc[i] > table["high"].iloc[i - 1]:
            print("gap at", i)

gaps("X")
"""


def lines_of(text):
    program = Program(Source(text, PYTHON))
    return read_lines(program, Shapes(program, find_walks(program), long_lookback=False))


def test_a_line_knows_the_line_that_it_is_indented_under():
    assert [line.parent for line in lines_of(SCANNER)] == [None, None, 1, 1, 3, 4, None]


def test_a_line_carries_its_words_its_calls_and_its_shapes():
    _, definition, loading, loop, test, printing, call = lines_of(SCANNER)
    assert loading.words == {"table", "load", "bars", "load_bars", "symbol"}
    assert loading.facts >= {"calls:an import", "calls:load"}
    assert "shape:row loop" in loop.facts
    assert {"shape:row test", "shape:price~price"} <= test.facts
    assert "iloc [ name" in test.phrases
    assert (printing.phrases, printing.words) == (set(), set())
    assert "says:gap" in printing.facts
    assert (definition.facts, call.facts) == (set(), {"calls:its own"})


@pytest.mark.parametrize("saved", [SCANNER.replace("\n", "\r\n"), SCANNER.replace("    ", "\t")])
def test_line_ends_and_tabs_change_no_line(saved):
    def read(text):
        return [(line.parent, set(line.clues)) for line in lines_of(text)]

    assert read(saved) == read(SCANNER)


def first_unit(weight):
    return bytes([ZERO_BYTE + weight] + [ZERO_BYTE] * (UNITS - 1))


# Its one answer is the first unit's strength. A line with one clue counts half.
NETWORK = Network(
    clues={"loop": first_unit(8), "test": first_unit(2), "guard": first_unit(-100)},
    step=1,
    bias=[0.0] * UNITS,
    hidden=[(0, [1.0] + [0.0] * (UNITS - 1))],
    output=[(0, [1.0])],
)


@pytest.mark.parametrize(
    ("words_and_parents", "length"),
    [
        ([], 0),
        ([("unknown", None)], 0),
        ([("loop", None), ("guard", None)], 4),
        ([("loop", None), ("test", None)], (4**2 + 1**2) ** 0.5),
        ([("loop", None), ("test", 0)], (4**2 + (1 + 4 / 2) ** 2) ** 0.5),
        ([("guard", None), ("loop", 0)], 0),
    ],
)
def test_a_unit_responds_to_a_line_in_the_light_of_its_parent(words_and_parents, length):
    lines = [Line(0, parent, set(), {word}, set()) for word, parent in words_and_parents]
    assert NETWORK.answers(lines) == pytest.approx([log1p(length)])
