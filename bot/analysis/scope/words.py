"""Prose, paths and code as comparable terms, weighted by how rare they are."""

import re
from collections.abc import Iterable, Mapping, Set

Terms = frozenset[str]

_TOKEN = re.compile(r"\d+(?:\.\d+)+|\w[\w-]+")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ENDINGS = ("ations", "ation", "ings", "ing", "ers", "ies", "er", "es", "ed", "s", "e", "y")
_LONGEST_TOKEN = 60

tokens_of = _TOKEN.findall


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def stem(word: str) -> str:
    """Make `parser`, `parsing` and `parse` equal."""
    if word.endswith(_ENDINGS) and not word.endswith("ss"):
        for ending in _ENDINGS:
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                return word[: -len(ending)]
    return word


class Vocabulary:
    """Remembers how it split each token. It holds users' text, so it lives for one change only."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self._terms: dict[str, tuple[str, ...]] = {}
        self._stems: dict[str, str] = {}

    def read(self, text: str) -> Terms:
        return self.terms(set(tokens_of(text)))

    def terms(self, tokens: Iterable[str]) -> Terms:
        """Each word's stem, and each compound as a whole: `rate_limit` and `RateLimit` give the same."""
        known = self._terms
        return frozenset().union(*[known.get(token) or self._split(token) for token in tokens])

    def compounds(self, tokens: Iterable[str]) -> Terms:
        """The tokens of several words, which in code are names that someone chose."""
        split = (self._terms.get(token) or self._split(token) for token in tokens)
        return frozenset(terms[0] for terms in split if len(terms) > 1)

    def weight(self, terms: Set[str]) -> float:
        weight_of = self._weights.get
        # Rounded, since the order of a set differs from run to run, and a float sum with it.
        return round(sum([weight_of(term, 1.0) for term in terms]), 3)

    def rarest(self, terms: Set[str]) -> float:
        weight_of = self._weights.get
        return max([weight_of(term, 1.0) for term in terms], default=0.0)

    def _split(self, token: str) -> tuple[str, ...]:
        if token[0].isdigit() or not token.isascii() or len(token) > _LONGEST_TOKEN:
            terms: tuple[str, ...] = (token.lower(),)
        else:
            words = [word.lower() for word in _WORD.findall(token)]
            whole = ["".join(words)] if len(words) > 1 else []
            terms = tuple(self._stem(word) for word in (*whole, *words) if len(word) > 1)
        self._terms[token] = terms
        return terms

    def _stem(self, word: str) -> str:
        return self._stems.get(word) or self._stems.setdefault(word, stem(word))
