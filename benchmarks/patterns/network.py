"""Fits the network that reads lines, by gradient descent with Adam."""

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from scipy import sparse
from scipy.special import softmax

from benchmarks.patterns.table import QUESTIONS, Table, grouping
from bot.analysis.code.patterns.network import INHERITED, UNITS, ZERO_BYTE, Layer, Network

HIDDEN_UNITS = 64
EPOCHS = 14
BATCH_FILES = 48
LEARNING_RATE = 0.018
WEIGHT_DECAY = 0.05
DROPPED = 0.4  # of a file's clues, anew each time that it is shown
MIN_OWNERS = 8
# The weakest clues go halfway through, which leaves the rest time to make up for them.
MAX_CLUES = 12_000
_ANCESTORS = 10  # those further up count for a thousandth


class Batch(Struct):
    clues: sparse.csr_matrix  # line by clue
    context: sparse.csr_matrix  # line by line: what each takes on from itself and its ancestors
    files: sparse.csr_matrix  # file by line
    shares: list[np.ndarray]


class Parameters(Struct):
    clues: np.ndarray
    bias: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray


def fit_network(table: Table, chosen: np.ndarray) -> Network:
    """`chosen` tells which of the table's rows to learn from."""
    random = np.random.default_rng(0)
    rows_of_lines = np.repeat(np.arange(len(chosen)), np.diff(table.first_lines))
    by_row = grouping(rows_of_lines, len(chosen)) @ table.line_clues
    kept = np.flatnonzero(table.owners_using(by_row, chosen) >= MIN_OWNERS)
    clues, spread = table.line_clues[:, kept], np.sqrt(by_row[chosen].getnnz(axis=0)[kept])
    weights = _initial(len(kept), sum(shares.shape[1] for shares in table.shares), random)
    adam = _Adam(weights)
    # An epoch shows each file once, in one of its two forms.
    files = np.flatnonzero(chosen).reshape(-1, 2)
    chances = table.importance[:2] / table.importance[:2].sum()
    batches = max(len(files) // BATCH_FILES, 1)
    for epoch in range(EPOCHS):
        if epoch == EPOCHS // 2:
            strongest = np.sort(np.argsort(-np.linalg.norm(weights.clues, axis=1) * spread)[:MAX_CLUES])
            kept, clues, weights.clues = kept[strongest], clues[:, strongest], weights.clues[strongest]
            adam.keep_clues(strongest)
        shown = random.permutation(files[:, 0] + random.choice(2, len(files), p=chances))
        for number, rows in enumerate(np.array_split(shown, batches)):
            progress = (epoch + (number + 0.5) / batches) / EPOCHS
            rate = LEARNING_RATE * min(10 * progress, (1 - progress) / 0.9)
            adam.step(gradients(weights, _batch(table, clues, rows, random)), rate)
    return _exported(weights, table.line_clue_names[kept])


def gradients(weights: Parameters, batch: Batch) -> Parameters:
    """Of the cross-entropy of all questions, summed over the batch."""
    responses = np.maximum(batch.context @ (batch.clues @ weights.clues) + weights.bias, 0)
    lengths = np.sqrt(batch.files @ responses**2) + 1e-6
    strengths = np.log1p(lengths)
    hidden = np.maximum(strengths @ weights.hidden + weights.hidden_bias, 0)
    scores = hidden @ weights.output + weights.output_bias

    ends = np.cumsum([shares.shape[1] for shares in batch.shares])
    questions = zip(np.split(scores, ends[:-1], axis=1), batch.shares, strict=True)
    at_scores = np.hstack(
        [softmax(odds, axis=1) * shares.sum(axis=1, keepdims=True) - shares for odds, shares in questions]
    )
    at_hidden = at_scores @ weights.output.T * (hidden > 0)
    at_lengths = at_hidden @ weights.hidden.T / (1 + lengths)
    at_responses = batch.files.T @ (at_lengths / lengths) * responses
    return Parameters(
        batch.clues.T @ (batch.context.T @ at_responses),
        at_responses.sum(axis=0),
        strengths.T @ at_hidden,
        at_hidden.sum(axis=0),
        hidden.T @ at_scores,
        at_scores.sum(axis=0),
    )


def _initial(clues: int, answers: int, random: np.random.Generator) -> Parameters:
    shapes = (clues, UNITS), UNITS, (UNITS, HIDDEN_UNITS), HIDDEN_UNITS, (HIDDEN_UNITS, answers), answers
    return Parameters(*(0.07 * random.standard_normal(shape, np.float32) for shape in shapes))


def _batch(table: Table, clues: sparse.csr_matrix, rows: np.ndarray, random: np.random.Generator) -> Batch:
    sizes = np.diff(table.first_lines)[rows]
    file_of = np.repeat(np.arange(len(rows)), sizes)
    first = (np.cumsum(sizes) - sizes)[file_of]
    lines = np.arange(len(file_of))
    shown = clues[table.first_lines[rows][file_of] + lines - first]
    stays = random.random((len(rows), clues.shape[1]), np.float32) >= DROPPED
    shown.data *= stays[np.repeat(file_of, np.diff(shown.indptr)), shown.indices] / np.float32(1 - DROPPED)
    shown.eliminate_zeros()

    parents = np.concatenate([table.parents[row] for row in rows])
    to_parent = grouping(np.where(parents < 0, len(lines), parents + first), len(lines) + 1)[:-1].T.tocsr()
    context = level = sparse.identity(len(lines), np.float32, "csr")
    for _ in range(_ANCESTORS):
        level = INHERITED * level @ to_parent
        context = context + level
    return Batch(shown, context, grouping(file_of, len(rows)), [shares[rows] for shares in table.shares])


class _Adam:
    def __init__(self, weights: Parameters) -> None:
        self._weights = weights
        self._means = [np.zeros_like(array) for array in astuple(weights)]
        self._squares = [np.zeros_like(array) for array in astuple(weights)]
        self._steps = 0

    def keep_clues(self, kept: np.ndarray) -> None:
        self._means[0], self._squares[0] = self._means[0][kept], self._squares[0][kept]

    def step(self, slopes: Parameters, rate: float) -> None:
        self._steps += 1
        unbiased = rate * (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for array, slope, mean, square in zip(
            astuple(self._weights), astuple(slopes), self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            array -= unbiased * mean / (np.sqrt(square) + 1e-7) + rate * WEIGHT_DECAY * array


def _exported(weights: Parameters, names: np.ndarray) -> Network:
    step = float(np.abs(weights.clues).max()) / (ZERO_BYTE - 1)
    rows = np.rint(weights.clues / step + ZERO_BYTE).astype(np.uint8)
    output = np.vstack([weights.output_bias, weights.output]).T
    questions = np.split(output, np.cumsum([len(answers) for answers in QUESTIONS]))[:-1]
    return Network(
        {name: row.tobytes() for name, row in zip(names, rows, strict=True)},
        step,
        weights.bias.tolist(),
        _layer(np.vstack([weights.hidden_bias, weights.hidden]).T),
        _layer(np.vstack([odds[1:] - odds[0] for odds in questions])),
    )


def _layer(rows: np.ndarray) -> Layer:
    return [(bias, weights) for bias, *weights in rows.tolist()]
