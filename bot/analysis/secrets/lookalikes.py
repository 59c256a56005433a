"""Values that stand where a secret would, and are none."""

import re
from functools import cache

from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.search import Searcher
from bot.analysis.secrets.shapes import is_word, words_of

_PLACEHOLDER_STARTS = "your", "test", "fake", "mock"
_TEST_MODE_KEY = r"[a-z]{2,6}_test_[A-Za-z0-9]{24,}"  # a sandbox's key is still a key


def is_lookalike(value: str) -> bool:
    """A reference, a hash or ciphertext, something public, an address, a piece of code or an example."""
    if _shapes().ends(value.encode("latin-1")) or is_marked_as_example(value):
        return True
    if re.fullmatch(_TEST_MODE_KEY, value):
        return False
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
