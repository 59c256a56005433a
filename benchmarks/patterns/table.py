"""Labelled files as the matrices that the two models are fitted on."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from multiprocessing import Pool

import numpy as np
from scipy import sparse

from benchmarks.patterns.examples import Example, renamed, without_path
from bot.analysis.code.complexity import HIGH_LOOKBACK_DAYS
from bot.analysis.code.languages import PYTHON
from bot.analysis.code.lookback import lookback_days
from bot.analysis.code.patterns import clues
from bot.analysis.code.patterns.lines import Line, read_lines
from bot.analysis.code.patterns.market import market_of
from bot.analysis.code.patterns.network import clue_value
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.rows import find_walks
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.source import Source

# Each answer takes the labels that start like this. The others are weighed against a question's first.
QUESTIONS = (("other", "model-", "backtest"), ("model-a", "model-b", "model-c"))
SECOND_LABEL_SHARE = 0.35
# Each file has a second row, with its variables renamed and no path, so that no model leans on names.
RENAMED_IMPORTANCE = 0.3


class Table:
    def __init__(self, examples: Sequence[Example]) -> None:
        self.owners = np.repeat([example.owner for example in examples], 2)
        self.importance = np.tile([1, RENAMED_IMPORTANCE], len(examples))
        # For each question, a row's share in each answer. The last asks for the finer kind.
        self.shares = [np.repeat(shares, 2, axis=0) for shares in _shares(examples)]
        self.parents: list[np.ndarray] = []  # of each line of a row, or -1
        by_file, by_line = _Rows(), _Rows()
        with Pool() as pool:
            for views in pool.imap(_read_views, examples, 20):
                for found, lines in views:
                    by_file.add(found, list(found.values()))
                    for line in lines:
                        names = line.clues
                        by_line.add(names, [clue_value(len(names))] * len(names))
                    self.parents.append(
                        np.array([-1 if line.parent is None else line.parent for line in lines], int)
                    )
        self.clue_names, self.clues = by_file.finish()
        self.line_clue_names, self.line_clues = by_line.finish()
        self.first_lines = np.cumsum([0, *map(len, self.parents)])

    def owners_using(self, matrix: sparse.csr_matrix, chosen: np.ndarray) -> np.ndarray:
        """For each column of a matrix with the table's rows, how many owners of the chosen rows use it."""
        owners = np.unique(self.owners[chosen], return_inverse=True)[1]
        return (grouping(owners) @ matrix[chosen]).getnnz(axis=0)


def grouping(groups: np.ndarray, count: int | None = None) -> sparse.csr_matrix:
    """The matrix that sums up rows by their group."""
    size = len(groups)
    shape = (groups.max() + 1 if count is None else count, size)
    return sparse.csr_matrix((np.ones(size, np.float32), (groups, np.arange(size))), shape)


class _Rows:
    """Numbers the names as they come: as text, the clues of all files would not fit in memory."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._columns, self._values, self._ends = array("i"), array("f"), array("i", [0])

    def add(self, names: Iterable[str], values: list[float]) -> None:
        self._columns.extend(map(self._numbers.__getitem__, names))
        self._values.extend(values)
        self._ends.append(len(self._columns))

    def finish(self) -> tuple[np.ndarray, sparse.csr_matrix]:
        """In the order of the names, since that of a set differs from run to run."""
        names = np.array(list(self._numbers), object)
        order = np.argsort(names)
        columns = np.argsort(order).astype(np.int32)[self._columns]
        matrix = sparse.csr_matrix((self._values, columns, self._ends), (len(self._ends) - 1, len(names)))
        return names[order], matrix.sorted_indices()


def _shares(examples: Sequence[Example]) -> list[np.ndarray]:
    def share(example: Example, answer: str) -> float:
        second = SECOND_LABEL_SHARE * (example.second or example.label).startswith(answer)
        return (1 - SECOND_LABEL_SHARE) * example.label.startswith(answer) + second

    kinds = sorted({(example.label, example.kind) for example in examples if example.kind})
    tables = [
        [[share(example, answer) for answer in answers] for example in examples] for answers in QUESTIONS
    ]
    tables.append([[kind == (example.label, example.kind) for kind in kinds] for example in examples])
    return [np.array(table, np.float32) for table in tables]


def _read_views(example: Example) -> list[tuple[clues.Clues, list[Line]]]:
    return [_read(example), _read(without_path(renamed(example)))]


def _read(example: Example) -> tuple[clues.Clues, list[Line]]:
    source = Source(example.text, PYTHON, example.path)
    program = Program(source)
    long_lookback = lookback_days(source.code, daily_rows=False) >= HIGH_LOOKBACK_DAYS
    shapes = Shapes(program, find_walks(program), long_lookback=long_lookback)
    lines = read_lines(program, shapes)
    found = clues.gather(source, program, shapes, lines, on_market=market_of(source) == "yes")
    return {name: value for name, value in found.items() if value}, lines
