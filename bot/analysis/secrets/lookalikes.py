"""Values that stand where a secret would, and are none."""

from functools import cache

from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.search import Searcher
from bot.analysis.secrets.shapes import is_word, words_of

_PLACEHOLDER_STARTS = "your", "test", "fake", "mock"


def is_lookalike(value: str) -> bool:
    """A reference, a hash or ciphertext, something public, an address, a piece of code or an example."""
    if _shapes().ends(value.encode("latin-1")) or is_marked_as_example(value):
        return True
    parts = value.lower().replace("-", "_").replace(".", "_").split("_")
    return not rulebook().words.placeholder_words.isdisjoint(parts)


@cache
def _shapes() -> Searcher:
    return Searcher(rulebook().lookalikes)


def is_marked_as_example(value: str) -> bool:
    """Safe to ask of random values: what it looks for hardly comes about by chance."""
    lists = rulebook().words
    lowered = value.lower()
    if "xxxxxx" in lowered or any(part in lowered for part in lists.documented):
        return True
    joined = lowered.replace("_", "").replace("-", "")
    if any(mark in joined for mark in lists.placeholder_marks):
        return True
    return any(mark in value for mark in ("FAKE", "YOUR", "_fake", "fake_", "fake-", "-fake"))


def has_placeholder_word(value: str) -> bool:
    placeholders = rulebook().words.placeholder_words
    return any(
        word in placeholders or (word.startswith(_PLACEHOLDER_STARTS) and is_word(word))
        for word in words_of(value)
    )
