"""Whether a string is made of words, of random characters or of filler."""

import re
from itertools import pairwise

from bot.analysis.secrets.rulebook import rulebook

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SEGMENT = re.compile(r"[A-Za-z0-9]+")
_NUMBER = re.compile(r"[0-9]+")
_VOWELS = frozenset("aeiouy")
_ORDERS = "abcdefghijklmnopqrstuvwxyz", "01234567890"
_STEPS = {pair for order in _ORDERS for pair in (*pairwise(order), *pairwise(order[::-1]))}


def words_of(text: str) -> list[str]:
    """The runs of letters in lower case, split at camel humps."""
    return [word.lower() for word in _WORD.findall(text)]


def is_word(letters: str) -> bool:
    """Whether lower-case letters could be a word, or words written as one."""
    if letters in rulebook().words.program_words:
        return True
    if len(letters) < 3 or _VOWELS.isdisjoint(letters):
        return False
    usual = rulebook().words.letter_pairs
    return sum(first + second not in usual for first, second in pairwise(letters)) <= len(letters) // 6


def word_share(text: str) -> float:
    """How much of the letters and digits lies in words."""
    in_words = sum(len(word) for word in words_of(text) if is_word(word))
    return in_words / max(1, sum(map(str.isalnum, text)))


def is_random(text: str, least: int) -> bool:
    """Whether the text has `least` characters as a generator would make them, after any readable prefix."""
    segments = _SEGMENT.findall(text)
    if sum(map(len, segments)) < least or text.isdigit() or is_filler(text):
        return False
    longest = max(segments, key=len)
    if len(longest) >= least and _is_jumble(longest):
        return True
    in_even_groups = len(set(map(len, segments[1:]))) == 1 and len(longest) >= 4
    return (len(longest) >= 8 or in_even_groups) and _is_jumble(text)


def _is_jumble(text: str) -> bool:
    if is_hex(text) or not any(map(str.isalpha, text)):
        return any(map(str.isalpha, text))
    numbers = len(_NUMBER.findall(text))
    is_choppy = numbers >= 2 and numbers + len(words_of(text)) >= len(text) / 3
    return word_share(text) < (0.65 if is_choppy else 0.45) and not reads_as_language(text)


def reads_as_language(text: str) -> bool:
    """Long runs of letters that can be pronounced: words, though perhaps not English ones."""
    words = words_of(text)
    letters = "".join(words)
    if len(letters) < 4 * len(words) or sum(map(str.isdigit, text)) > 1:
        return False
    usual = rulebook().words.letter_pairs
    pairs = [first + second for word in words for first, second in pairwise(word)]
    return sum(pair in usual for pair in pairs) >= 0.68 * len(pairs)


def is_hex(text: str) -> bool:
    return not text.strip("0123456789abcdefABCDEF")


def is_filler(text: str) -> bool:
    """Mostly repeats and runs, such as `xxxxxxxx`, `abcd1234`, `a1b2c3d4` and `abc123abc123`."""
    text = "".join(_SEGMENT.findall(text[:200])).lower()
    if len(set(text)) <= min(5, len(text) // 3):
        return True
    letters, digits = "".join(filter(str.isalpha, text)), "".join(filter(str.isdigit, text))
    if max(_in_runs(text, 4), _in_runs(letters, 4) + _in_runs(digits, 4)) >= 0.6 * len(text):
        return True
    if _in_runs(text, 3) >= 0.8 * len(text):
        return True
    pieces = [text[start : start + 4] for start in range(len(text) - 3)]
    return len(set(pieces)) <= 0.6 * len(pieces)


def _in_runs(text: str, shortest: int) -> int:
    """How many characters lie in runs that repeat, or go up or down the alphabet or the digits."""
    total, run = 0, 1
    for pair in pairwise(text + "\0"):
        if pair[0] == pair[1] or pair in _STEPS:
            run += 1
        else:
            total += run if run >= shortest else 0
            run = 1
    return total
