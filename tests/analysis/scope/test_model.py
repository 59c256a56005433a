import random

import pytest

from bot.analysis.file_types import classify_files
from bot.analysis.scope.comparison import Comparison
from bot.analysis.scope.intent import Intent
from bot.analysis.scope.model import Forest, load_weights, term_weights
from bot.analysis.scope.network import WEIGHT_SCALE, Input, Network, NetworkWeights, inputs_of, packed
from bot.analysis.scope.standing import standings
from bot.analysis.scope.words import Vocabulary
from bot.model.config import Config
from tests.analysis.scope.changes import INVOICE, TITLE, WORK, pull


def test_a_forest_adds_up_its_leaves():
    forest = Forest(("size", "depth"), 0.5, [[0, 10, 1000, [1, 2, -2000, 250]], 100])
    assert forest.log_odds({"size": 10, "depth": 9}) == 1.6
    assert forest.log_odds({"size": 11, "depth": 9}) == 0.85


def test_the_packed_network_agrees_with_plain_arithmetic_and_clips_its_inputs():
    rng = random.Random(1)
    rows = {name: [rng.randint(-9000, 9000) for _ in range(7)] for name in "abcde"}
    bias, output = [rng.randint(-9000, 9000) for _ in range(7)], [rng.uniform(-1, 1) for _ in range(7)]
    inputs = {name: Input(-4, 4, packed(row)) for name, row in rows.items()}
    network = Network(NetworkWeights(inputs, packed(bias), [(0.5, output)]))
    for _ in range(50):
        values = {name: rng.randint(-24, 24) / 4 for name in rows}
        sums = [
            bias[unit] + sum(min(max(values[name], -4), 4) * rows[name][unit] for name in rows)
            for unit in range(7)
        ]
        expected = 0.5 + sum(max(total, 0) * w for total, w in zip(sums, output, strict=True)) / WEIGHT_SCALE
        assert network.answers({**values, "unknown": 3}) == [pytest.approx(expected)]


def test_the_weights_were_trained_on_what_is_measured_now():
    change, vocabulary = pull(TITLE, *WORK, INVOICE), Vocabulary(term_weights())
    kinds = classify_files(change.files, Config(), b"")
    comparison = Comparison(change, change.files, kinds, Intent(change, vocabulary), vocabulary)
    assert load_weights().doubt.features == tuple(comparison.own[0])
    assert set(load_weights().link.features) <= set(comparison.pair(0, 1))
    for row in standings(comparison.own, comparison.pairs, [1.0] * len(kinds), comparison.links):
        assert inputs_of(row).keys() <= load_weights().suspicion.inputs.keys()


def test_spellings_of_a_name_give_the_same_terms():
    vocabulary = Vocabulary(term_weights())
    assert vocabulary.read("rate_limit") == vocabulary.read("RateLimiter") == vocabulary.read("rate-limits")


def test_common_words_weigh_less_than_rare_ones():
    vocabulary = Vocabulary(term_weights())
    weights = [vocabulary.weight(vocabulary.read(word)) for word in ("the", "login", "quokka")]
    assert weights[0] < weights[1] < weights[2] == 1
