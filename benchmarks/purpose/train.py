"""Train the purpose model and write its weights, or validate it on repositories left out of training.

python -m benchmarks.purpose.train DATA.jsonl.gz... [--validate-on DATA.jsonl.gz]
"""

import argparse
from array import array
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from scipy.sparse import csr_matrix

from benchmarks.purpose.data import Example, read_examples
from benchmarks.purpose.network import Network, averaged
from benchmarks.purpose.score import answers, print_scores
from bot.analysis.purpose.features import features_of
from bot.analysis.purpose.model import WEIGHTS_PATH, Model, Weights, feature_key
from bot.model.files import Purpose

# The mix of purposes that the model assumes, as odds. It is flatter than real history, where the catch-all
# `chore` hides much test, documentation and build work.
PRIOR: dict[Purpose, float] = {
    "feature": 16,
    "bug_fix": 17.5,
    "refactor": 16,
    "documentation": 18,
    "test": 18,
    "performance": 11.5,
    "maintenance": 18,
    "style": 6.5,
    "build": 9.5,
}
PURPOSES = tuple(PRIOR)

# A feature must be this common, or it is one project's jargon.
LEAST_COMMITS = 40
LEAST_REPOSITORIES = 10
# Past this many commits of one type from one repository, each counts for less.
PLENTY = 200
# Commits on a pull request's branch are labelled with less care.
PULL_REQUEST_WEIGHT = 0.5
# One commit in this many is learnt a second time without its message, so that the files alone give an answer.
WORDLESS_EVERY = 40
NETWORKS = 3
FOLDS = 4


def with_wordless(examples: Sequence[Example]) -> list[Example]:
    return [*examples, *(msgspec.structs.replace(each, message="") for each in examples[::WORDLESS_EVERY])]


def feature_matrix(examples: Sequence[Example]) -> tuple[csr_matrix, np.ndarray]:
    """A row for each example, and the key of each column."""
    keys, values, starts = array("I"), array("f"), [0]
    for example in examples:
        for group in features_of(example.message, example.files):
            keys.extend(map(feature_key, group.names))
            values.extend([group.weight_of_each] * len(group.names))
        starts.append(len(keys))
    distinct, columns = np.unique(np.array(keys, np.uint32), return_inverse=True)
    return csr_matrix((np.array(values, np.float32), columns, starts)), distinct


def train(examples: Sequence[Example], inputs: csr_matrix, keys: np.ndarray) -> Weights:
    labels = np.array([PURPOSES.index(example.purpose) for example in examples])
    _, repositories = np.unique([example.repository for example in examples], return_inverse=True)
    # A project's pull requests have other habits than its default branch.
    in_pull_request = np.array([example.in_pull_request for example in examples])
    habits = 2 * repositories + in_pull_request
    kinds = list(zip(habits.tolist(), (example.prefix for example in examples), strict=True))
    alike = Counter(kinds)
    weights = np.array([min(1, PLENTY / alike[kind]) ** 0.5 for kind in kinds], "f")
    weights[in_pull_request] *= PULL_REQUEST_WEIGHT

    membership = csr_matrix((np.ones(len(examples)), (repositories, np.arange(len(examples)))))
    common = (inputs.getnnz(axis=0) >= LEAST_COMMITS) & (
        (membership @ inputs).getnnz(axis=0) >= LEAST_REPOSITORIES
    )
    # One project's `chore` is another's `build`. Each project's own mix explains that away.
    mix = np.full((habits.max() + 1, len(PURPOSES)), 5, np.float32)
    np.add.at(mix, (habits, labels), weights)
    offsets = np.log(mix / mix.sum(axis=1, keepdims=True))[habits]

    inputs = inputs[:, common]
    networks = [Network(common.sum(), len(PURPOSES), seed) for seed in range(NETWORKS)]
    for network in networks:
        network.fit(inputs, labels, weights / weights.mean(), offsets)
    rows, bias, output = averaged(networks)
    bias[: len(PURPOSES)] += np.log(list(PRIOR.values()))
    scale = float(np.abs(rows).max() / 127)
    return Weights(
        purposes=PURPOSES,
        keys=keys[common].astype("<u4").tobytes(),
        rows=np.round(rows / scale).astype(np.int8).tobytes(),
        scale=scale,
        bias=bias.tolist(),
        output=output.T.tolist(),
    )


def validate(examples: Sequence[Example], tested: Sequence[Example]) -> None:
    everything = with_wordless([*examples, *tested])
    inputs, keys = feature_matrix(everything)
    repositories = sorted({example.repository for example in tested}, key=str.lower)
    results = []
    for fold in range(FOLDS):
        left_out = repositories[fold::FOLDS]
        kept = [index for index, example in enumerate(everything) if example.repository not in left_out]
        model = Model(train([everything[index] for index in kept], inputs[kept], keys))
        results += answers([example for example in tested if example.repository in left_out], model)
    print_scores(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--validate-on", help="leave this file's repositories out in turn, and write nothing")
    arguments = parser.parse_args()
    examples = read_examples(arguments.data)
    if arguments.validate_on:
        validate(examples, read_examples([arguments.validate_on]))
        return
    learnt = with_wordless(examples)
    weights = train(learnt, *feature_matrix(learnt))
    Path(WEIGHTS_PATH).write_bytes(msgspec.msgpack.encode(weights))
    repositories = len({example.repository for example in examples})
    print(
        f"{len(weights.keys) // 4:,} features from {len(examples):,} commits of {repositories} repositories"
    )


if __name__ == "__main__":
    main()
