"""Make `bot/analysis/scope/weights.msgpack` from case folders, and print the cross-validated scores.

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
from benchmarks.scope.forests import Fit, fit_doubt, fit_link, fit_slip, standing_rows
from benchmarks.scope.network import file_weights, fit_network
from benchmarks.scope.tally import Outcome, print_tally
from benchmarks.scope.variants import variants
from bot.analysis.scope.model import (
    WEIGHTS_PATH,
    Score,
    Suspicion,
    Weights,
    ceiling,
    cleared,
    inseparable,
)
from bot.analysis.scope.network import NetworkWeights

# Shares of merged pull requests that may be flagged in cross-validation. The limits are 3% and 15%.
# The weights that are fitted to every repository warn less: by 0.3 to 0.5 points on held-out repositories.
OUT_OF_CONTEXT_SHARE = 0.03
UNCERTAIN_SHARE = 0.13
# Added to the log-odds of a slip. More finds more real slips and fewer files from other work.
SLIP_PREFERENCE = 4.1

_SETTLED = {
    "in-context": Score(-math.inf, -math.inf),
    "uncertain": Score(-math.inf, math.inf),
    "out-of-context": Score(math.inf, math.inf),
}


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
    compared = [example for example in examples if example.pairs]
    doubt, link = fit_doubt(compared), fit_link(compared)
    rows = standing_rows(compared, doubt, link)
    network, suspicions = fit_network(compared, rows)
    slip = fit_slip(compared, rows, file_weights(compared))
    write_weights(terms, (doubt, link, slip), network, unseen_scores(examples, link, slip, suspicions))


def write_weights(
    terms: Mapping[str, float],
    forests: tuple[Fit, Fit, Fit],
    network: NetworkWeights,
    scored: Sequence[tuple[Example, list[Score]]],
) -> None:
    clean = [files for example, files in scored if example.kind == "clean"]
    warnings = np.array([max(score.for_warning for score in files) for files in clean])
    doubts = np.array([max(score.for_doubt for score in files) for files in clean])
    out_of_context_from = _threshold(warnings, OUT_OF_CONTEXT_SHARE)
    uncertain_from = _threshold(np.where(warnings >= out_of_context_from, math.inf, doubts), UNCERTAIN_SHARE)
    doubt, link, slip = (fit.forest for fit in forests)
    stray, (slip_bias, slip_weights) = network.outputs
    weights = Weights(
        {w: " ".join(sorted(t for t in terms if terms[t] == w)) for w in sorted(set(terms.values()))},
        doubt,
        link,
        msgspec.structs.replace(network, outputs=[stray, (slip_bias + SLIP_PREFERENCE, slip_weights)]),
        msgspec.structs.replace(slip, bias=slip.bias + SLIP_PREFERENCE),
        uncertain_from,
        out_of_context_from,
    )
    WEIGHTS_PATH.write_bytes(msgspec.msgpack.encode(weights))
    outcomes = []
    for example, files in scored:
        labels = {path: weights.context_of(file) for path, file in zip(example.paths, files, strict=True)}
        outcomes.append(Outcome(example.kind, set(compress(example.paths, example.foreign)), labels))
    print_tally(outcomes)


def _threshold(highest_scores: np.ndarray, share: float) -> float:
    return round(float(np.quantile(highest_scores, 1 - share, method="higher")), 3)


def unseen_scores(
    examples: Sequence[Example], link: Fit, slip: Fit, suspicions: Sequence[np.ndarray]
) -> list[tuple[Example, list[Score]]]:
    """For the cases as they were submitted, from models that lacked their repository."""
    answers = zip(link.unseen, suspicions, slip.unseen, strict=True)
    scored = []
    for example in examples:
        links, odds, opinions = next(answers) if example.pairs else ([], [(0, 0)], [0])
        if example.is_as_submitted and not example.id.endswith("-mixed"):
            found = [
                Suspicion.of(stray, first + SLIP_PREFERENCE, second + SLIP_PREFERENCE)
                for (stray, first), second in zip(odds, opinions, strict=True)
            ]
            scored.append((example, _final(example, found, links)))
    return scored


def _final(example: Example, suspicions: Sequence[Suspicion], links: Sequence[float]) -> list[Score]:
    """As the product reaches them: a rule's word stands, and the model's is shared among counterparts."""
    files = list(zip(example.paths, example.settled, example.excused, suspicions, strict=True))
    scores = {
        path: _SETTLED[label].for_doubt if label else suspicion.score(has_excuse=excused)
        for path, label, excused, suspicion in files
    }
    features = example.own.features()
    slips = [suspicion.slip for suspicion in suspicions]
    final = cleared(scores, example.units, inseparable(example.paths, links), features, slips)
    return [
        _SETTLED[label]
        if label
        else Score.of(final[path], ceiling(own, suspicion.slip), own, has_excuse=excused)
        for (path, label, excused, suspicion), own in zip(files, features, strict=True)
    ]


if __name__ == "__main__":
    main()
