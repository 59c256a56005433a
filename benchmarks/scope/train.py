"""Make `bot/analysis/scope/weights.json` from case folders, and print the cross-validated scores.

python -m benchmarks.scope.train FOLDER...
"""

import argparse
import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.scope.cases import Case, load_cases
from benchmarks.scope.examples import Example, learn_term_weights, measure
from benchmarks.scope.fitting import Fit, fit_doubt, fit_link, fit_slip, fit_stray, standing_rows
from benchmarks.scope.tally import Outcome, print_tally
from benchmarks.scope.variants import variants
from bot.analysis.scope.model import WEIGHTS_PATH, Weights, cleared, combined
from bot.analysis.scope.standing import counterparts

# Shares of merged pull requests that may be flagged: below 3% and 15%, with room for other repositories.
OUT_OF_CONTEXT_SHARE = 0.023
UNCERTAIN_SHARE = 0.13
# Added to the log-odds of a slip. More finds more real slips and fewer files from other work.
SLIP_PREFERENCE = 3.0

_SETTLED_SCORES = {"in-context": -math.inf, "uncertain": -math.inf, "out-of-context": math.inf}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    repositories: dict[str, list[Case]] = defaultdict(list)
    for folder in sorted(parser.parse_args().folders):
        repositories[folder.name] += load_cases(folder)
    terms = learn_term_weights(repositories)
    examples = [
        measure(case, terms)
        for name, cases in repositories.items()
        for case in (*cases, *variants(cases, random.Random(name)))
        if case.change.files
    ]
    write_weights(examples, terms, *fit_all(examples))


def fit_all(examples: Sequence[Example]) -> tuple[Fit, Fit, Fit, Fit]:
    compared = [example for example in examples if example.pairs]
    doubt, link = fit_doubt(compared), fit_link(compared)
    rows = standing_rows(compared, doubt, link)
    stray = fit_stray(compared, rows)
    return doubt, link, stray, fit_slip(compared, rows, stray)


def write_weights(
    examples: Sequence[Example], terms: Mapping[str, float], doubt: Fit, link: Fit, stray: Fit, slip: Fit
) -> None:
    scored = _unseen_scores(examples, stray, slip)
    highest = np.array([max(scores) for example, scores in scored if example.kind == "clean"])
    uncertain_from, out_of_context_from = (
        round(float(np.quantile(highest, 1 - share, method="higher")), 3)
        for share in (UNCERTAIN_SHARE, OUT_OF_CONTEXT_SHARE)
    )
    weights = Weights(
        {w: " ".join(sorted(t for t in terms if terms[t] == w)) for w in sorted(set(terms.values()))},
        doubt.forest,
        link.forest,
        stray.forest,
        msgspec.structs.replace(slip.forest, bias=round(slip.forest.bias + SLIP_PREFERENCE, 3)),
        uncertain_from,
        out_of_context_from,
    )
    WEIGHTS_PATH.write_bytes(msgspec.json.encode(weights) + b"\n")
    outcomes = []
    for example, scores in scored:
        labels = dict(zip(example.paths, map(weights.context_of, scores), strict=True))
        foreign = {
            path for path, is_foreign in zip(example.paths, example.foreign, strict=True) if is_foreign
        }
        outcomes.append(Outcome(example.kind, foreign, labels))
    print_tally(outcomes)


def _unseen_scores(examples: Sequence[Example], stray: Fit, slip: Fit) -> list[tuple[Example, list[float]]]:
    """The final scores of the cases as they were submitted, as the product would reach them."""
    answers = zip(stray.unseen, slip.unseen, strict=True)
    scored = []
    for example in examples:
        scores, together = [-math.inf], []
        if example.pairs:
            scores = [combined(a, b + SLIP_PREFERENCE) for a, b in zip(*next(answers), strict=True)]
        if not example.is_as_submitted or example.id.endswith("-mixed"):
            continue
        if example.pairs:
            positions = combinations(range(len(scores)), 2)
            together = counterparts(dict(zip(positions, example.pairs.features(), strict=True)))
        ruled = [
            _SETTLED_SCORES.get(label, score) for label, score in zip(example.settled, scores, strict=True)
        ]
        final = zip(example.settled, cleared(ruled, together), strict=True)
        scored.append((example, [_SETTLED_SCORES.get(label, score) for label, score in final]))
    return scored


if __name__ == "__main__":
    main()
