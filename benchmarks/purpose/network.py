"""Fit the network of `bot.analysis.purpose.model`, by AdaGrad with dropout."""

import numpy as np
from scipy.sparse import csr_matrix

HIDDEN_UNITS = 12
EPOCHS = 6
BATCH = 256
LEARNING_RATE = 0.13
FEATURE_DROPOUT = 0.4
HIDDEN_DROPOUT = 0.1
# Added to a row's squared gradients, so that a rare feature takes small steps.
DAMPING = 60
# Authors' labels are noisy. An example counts by its label's probability, raised to this power.
DOUBT = 0.3


class Network:
    def __init__(self, features: int, classes: int, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._classes = classes
        self.rows = np.zeros((features, classes + HIDDEN_UNITS), np.float32)
        self.rows[:, classes:] = self._random.normal(0, 0.02, (features, HIDDEN_UNITS))
        self.bias = np.zeros(classes + HIDDEN_UNITS, np.float32)
        self.output = self._random.normal(0, HIDDEN_UNITS**-0.5, (HIDDEN_UNITS, classes)).astype(np.float32)
        self._row_squares = np.full((features, 1), DAMPING, np.float32)
        self._bias_squares = np.full_like(self.bias, 1e-3)
        self._output_squares = np.full_like(self.output, 1e-3)

    def fit(self, inputs: csr_matrix, labels: np.ndarray, weights: np.ndarray, offsets: np.ndarray) -> None:
        """`offsets` are added to each example's scores in training, so the network need not learn them."""
        count = inputs.shape[0]
        for epoch in range(EPOCHS):
            order = self._random.permutation(count)
            shuffled = inputs[order]
            shuffled.data *= self._kept(shuffled.nnz, FEATURE_DROPOUT)
            for start in range(0, count, BATCH):
                batch = order[start : start + BATCH]
                rate = LEARNING_RATE * (1 - (epoch + start / count) / EPOCHS)
                self._step(
                    shuffled[start : start + BATCH], labels[batch], weights[batch], offsets[batch], rate
                )

    def _kept(self, shape: int | tuple[int, ...], dropout: float) -> np.ndarray:
        return (self._random.random(shape, np.float32) > dropout) / np.float32(1 - dropout)

    def _step(
        self, inputs: csr_matrix, labels: np.ndarray, weights: np.ndarray, offsets: np.ndarray, rate: float
    ) -> None:
        used, columns = np.unique(inputs.indices, return_inverse=True)
        inputs = csr_matrix((inputs.data, columns, inputs.indptr), (len(labels), len(used)))
        linear, hidden = np.hsplit(inputs @ self.rows[used] + self.bias, [self._classes])
        gates = (hidden > 0) * self._kept(hidden.shape, HIDDEN_DROPOUT)
        hidden = hidden * gates
        scores = linear + hidden @ self.output + offsets

        errors = np.exp(scores - scores.max(axis=1, keepdims=True))
        errors /= errors.sum(axis=1, keepdims=True)
        labelled = np.arange(len(labels)), labels
        trust = weights * errors[labelled] ** DOUBT
        errors[labelled] -= 1
        errors *= trust[:, None]
        sum_gradient = np.hstack([errors, errors @ self.output.T * gates])

        row_gradient = inputs.T @ sum_gradient
        self._row_squares[used] += (row_gradient**2).mean(axis=1, keepdims=True)
        self.rows[used] -= rate * row_gradient / np.sqrt(self._row_squares[used])
        for values, squares, gradient in (
            (self.output, self._output_squares, hidden.T @ errors),
            (self.bias, self._bias_squares, sum_gradient.sum(axis=0)),
        ):
            squares += gradient**2
            values -= rate * gradient / np.sqrt(squares)


def averaged(networks: list[Network]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, bias and output of one wider network, whose scores are the mean of theirs."""
    classes = networks[0].output.shape[1]

    def joined(layers: list[np.ndarray]) -> np.ndarray:
        linear = np.mean([layer[..., :classes] for layer in layers], axis=0)
        return np.hstack([linear, *(layer[..., classes:] for layer in layers)])

    output = np.vstack([network.output for network in networks]) / len(networks)
    return joined([each.rows for each in networks]), joined([each.bias for each in networks]), output
