"""Cases as rows of numbers, measured by the product's own code."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.scope.cases import Case, Kind
from bot.analysis.scope.counterparts import counterparts
from bot.analysis.scope.edits import read_edit
from bot.analysis.scope.exemptions import exemption
from bot.analysis.scope.features import Measurer
from bot.analysis.scope.intent import Intent
from bot.analysis.scope.pair_features import measure_pairs
from bot.analysis.scope.rules import settle
from bot.analysis.scope.sketch import Features, sketch_files
from bot.analysis.scope.words import Vocabulary

TABLE_TERMS = 3000
COMMONEST = 0.05  # the weight of a term that is everywhere; one that the table lacks weighs 1
# A term must be this widespread to enter the table, which keeps any one project's names out of it.
FEWEST_REPOSITORIES = 8


@dataclass
class Rows:
    names: tuple[str, ...]
    values: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Features]) -> "Rows":
        return cls(tuple(rows[0]), np.array([list(row.values()) for row in rows], dtype=np.float32))

    def without(self, *names: str) -> "Rows":
        kept = [position for position, name in enumerate(self.names) if name not in names]
        return Rows(tuple(self.names[position] for position in kept), self.values[:, kept])

    def features(self) -> list[Features]:
        return [dict(zip(self.names, row, strict=True)) for row in self.values.tolist()]


@dataclass
class Example:
    id: str
    repository: str
    kind: Kind
    paths: list[str]
    foreign: np.ndarray
    settled: list[str | None]  # the label that a rule gave
    excused: list[bool]
    units: list[list[str]]
    own: Rows
    pairs: Rows | None  # None for a single file

    @property
    def is_as_submitted(self) -> bool:
        return not self.id.endswith("-view")


def measure(case: Case, weights: Mapping[str, float]) -> Example:
    change, kinds, vocabulary = case.change, case.kinds(), Vocabulary(weights)
    intent = Intent(change, vocabulary)
    sketches = sketch_files(change, change.files, kinds, vocabulary)
    settled, excuses = settle(change, kinds, intent, exemption(change))
    paths = [file.path for file in change.files]
    pairs = list(measure_pairs(sketches, vocabulary, intent.headline_terms).values())
    return Example(
        case.id,
        case.repository,
        case.kind,
        paths,
        np.array([path in case.foreign for path in paths]),
        [settled[path].context if path in settled else None for path in paths],
        [path in excuses for path in paths],
        list(counterparts({sketch.file.path: sketch.role for sketch in sketches}, kinds)),
        Rows.of(Measurer(change, sketches, intent, vocabulary).of_files()),
        Rows.of(pairs) if pairs else None,
    )


def learn_term_weights(repositories: Mapping[str, Sequence[Case]]) -> dict[str, float]:
    """From the share of edits and titles that hold each term, averaged over repositories."""
    shares: dict[str, list[float]] = defaultdict(list)
    for cases in repositories.values():
        vocabulary = Vocabulary({})
        clean = [case.change for case in cases if case.kind == "clean"]
        texts = [change.title for change in clean]
        for file in (file for change in clean for file in change.files[:5]):
            edit = read_edit(file)
            texts.append("\n".join((file.path, *edit.added, *edit.removed)))
        for term, count in Counter(term for text in texts for term in vocabulary.read(text)).items():
            shares[term].append(count / len(texts))
    # Leaving out the repository that uses a term most judges it as a new repository would.
    typical = {
        term: (sum(found) - max(found)) / len(repositories)
        for term, found in shares.items()
        if len(found) >= FEWEST_REPOSITORIES and term.isascii()
    }
    commonest = sorted(typical, key=lambda term: (-typical[term], term))[:TABLE_TERMS]
    rarest = math.log(typical[commonest[-1]])
    return {
        term: max(COMMONEST, round((math.log(typical[term]) / rarest) ** 2 * 18) / 20) for term in commonest
    }
