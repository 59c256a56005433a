"""Make `bot/analysis/scope/weights.json` from case folders, and print the cross-validated scores.

python -m benchmarks.scope.train FOLDER...
"""

import argparse
import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.scope.cases import Case, load_cases
from benchmarks.scope.examples import Example, learn_term_weights, measure
from benchmarks.scope.fitting import Fit, fit_doubt, fit_link, fit_slip, fit_stray, standing_rows
from benchmarks.scope.tally import Outcome, print_tally
from benchmarks.scope.variants import variants
from bot.analysis.scope.model import WEIGHTS_PATH, Weights, cleared, combined, inseparable, is_never_certain

# Shares of merged pull requests that may be flagged: below 3% and 15%, with room for other repositories.
OUT_OF_CONTEXT_SHARE = 0.024
UNCERTAIN_SHARE = 0.13
# Added to the log-odds of a slip. More finds more real slips and fewer files from other work.
SLIP_PREFERENCE = 3.4

_SETTLED_SCORES = {"in-context": -math.inf, "uncertain": math.inf, "out-of-context": math.inf}

Scored = tuple[float, bool]  # a file's score, and whether it can be out of context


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
    scored = _unseen_scores(examples, link, stray, slip)
    clean = [files for example, files in scored if example.kind == "clean"]
    uncertain_from = _threshold([max(score for score, _ in files) for files in clean], UNCERTAIN_SHARE)
    certain = [max((score for score, can in files if can), default=-math.inf) for files in clean]
    out_of_context_from = _threshold(certain, OUT_OF_CONTEXT_SHARE)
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
    for example, files in scored:
        labels = {path: weights.context_of(*file) for path, file in zip(example.paths, files, strict=True)}
        outcomes.append(Outcome(example.kind, set(compress(example.paths, example.foreign)), labels))
    print_tally(outcomes)


def _threshold(highest_scores: Sequence[float], share: float) -> float:
    return round(float(np.quantile(highest_scores, 1 - share, method="higher")), 3)


def _unseen_scores(
    examples: Sequence[Example], link: Fit, stray: Fit, slip: Fit
) -> list[tuple[Example, list[Scored]]]:
    """For the cases as they were submitted, from forests that lacked their repository."""
    answers = zip(link.unseen, stray.unseen, slip.unseen, strict=True)
    scored = []
    for example in examples:
        links, strays, slips = next(answers) if example.pairs else ([], [0], [0])
        if example.is_as_submitted and not example.id.endswith("-mixed"):
            scores = [combined(a, b + SLIP_PREFERENCE) for a, b in zip(strays, slips, strict=True)]
            scored.append((example, _final(example, scores, links)))
    return scored


def _final(example: Example, scores: Sequence[float], links: Sequence[float]) -> list[Scored]:
    """As the product reaches them: a rule's word stands, and the model's is shared among counterparts."""
    files = zip(example.paths, example.settled, scores, strict=True)
    units = (*example.units, *inseparable(example.paths, links))
    final = cleared({path: _SETTLED_SCORES.get(label, score) for path, label, score in files}, units)
    return [
        (_SETTLED_SCORES[label], label != "uncertain") if label else (final[path], not is_never_certain(own))
        for path, label, own in zip(example.paths, example.settled, example.own.features(), strict=True)
    ]


if __name__ == "__main__":
    main()
