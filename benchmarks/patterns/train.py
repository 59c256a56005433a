"""Fits the weights of the code pattern model, and scores it on owners that it has not seen."""

import argparse
from collections import Counter
from collections.abc import Sequence
from unittest.mock import patch

import msgspec
import numpy as np

from benchmarks.patterns.examples import Example, labelled_files
from benchmarks.patterns.linear import fit_linear
from benchmarks.patterns.network import fit_network
from benchmarks.patterns.score import print_answers
from benchmarks.patterns.table import Table
from bot.analysis.code.languages import PYTHON
from bot.analysis.code.patterns import model
from bot.analysis.code.profile import profile

FOLDS = 5


def fit(table: Table, left_out: Sequence[str] = ()) -> model.Weights:
    chosen = ~np.isin(table.owners, left_out)
    return model.Weights(fit_linear(table, chosen), fit_network(table, chosen))


def cross_validate(examples: list[Example], table: Table) -> None:
    """Judges each file by weights that saw nothing from its repository's owner."""
    owners = sorted({example.owner for example in examples})
    answers: Counter[tuple[str, str]] = Counter()
    for fold in range(FOLDS):
        left_out = owners[fold::FOLDS]
        with patch.object(model, "weights", return_value=fit(table, left_out)):
            for example in examples:
                if example.owner in left_out:
                    answers[example.label, profile(example.text, PYTHON, example.path).pattern_type] += 1
    print_answers(answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", required=True, help="where the labelled repositories are")
    clones = parser.parse_args().clones
    examples = labelled_files(clones, "dev")
    table = Table(examples + labelled_files(clones, "training") + labelled_files(clones, "ordinary"))
    model.WEIGHTS_FILE.write_bytes(msgspec.msgpack.encode(fit(table)))
    cross_validate(examples, table)


if __name__ == "__main__":
    main()
