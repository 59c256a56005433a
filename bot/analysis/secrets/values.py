"""Whether a value of no known format could be the secret that its surroundings announce."""

import re
from enum import IntEnum

from bot.analysis.secrets.lookalikes import has_placeholder_word, is_lookalike
from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.shapes import is_filler, is_hex, is_random, is_word, word_share, words_of
from bot.analysis.secrets.terrain import Terrain

SHORTEST_PASSWORD = 6
_KEY = re.compile(r"[\w+/=.~:|%-]+", re.ASCII)
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w./:-]*", re.ASCII)
_NUMBER = re.compile(r"\d+")
_TECHNICAL_NUMBERS = frozenset({"16", "32", "64", "128", "256", "384", "512", "509", "2048", "4096"})
_UNLEET = str.maketrans("013457@$", "oieastas")


class Likelihood(IntEnum):
    NO = 0
    MAYBE = 1
    SURE = 2


def is_uuid(value: str) -> bool:
    return bool(_UUID.fullmatch(value))


def as_key(value: str, least: int) -> Likelihood:
    """A key is made by a machine: `least` or more random characters."""
    if len(value) < least or not _KEY.fullmatch(value) or not is_random(value, least) or is_lookalike(value):
        return Likelihood.NO
    if not rulebook().words.placeholder_words.isdisjoint(re.split("[_.-]", value.lower())[:2]):
        return Likelihood.NO
    return Likelihood.SURE if len(value) >= 20 and not is_uuid(value) else Likelihood.MAYBE


def as_password(value: str, terrain: Terrain, *, plain_words: bool) -> Likelihood:
    """A password may be made by a person. With `plain_words`, it needs no digit or sign to count."""
    if len(value) < SHORTEST_PASSWORD:
        return Likelihood.NO
    plain_words = plain_words and not (terrain.sample or terrain.translation)
    if " " in value:
        return Likelihood.MAYBE if plain_words and _is_passphrase(value) else Likelihood.NO
    if _is_stock(value) or is_filler(value) or is_lookalike(value):
        return Likelihood.NO
    if _is_generated(value):
        is_hash_sized = is_hex(value) and len(value) in (32, 40, 64)
        return Likelihood.SURE if len(value) >= 12 and not is_hash_sized else Likelihood.MAYBE
    if has_placeholder_word(value):
        return Likelihood.NO
    return _as_chosen_password(value, terrain, plain_words)


def _is_generated(value: str) -> bool:
    if not value.isascii():
        return False
    if _KEY.fullmatch(value) and is_random(value, 14):
        return True
    classes = sum(any(map(test, value)) for test in (str.islower, str.isupper, str.isdigit))
    has_sign = not value.replace("_", "").replace("-", "").replace(".", "").isalnum()
    is_leet = word_share(value.translate(_UNLEET).lower()) > 0.6
    return len(value) >= 10 and classes + has_sign >= 3 and word_share(value) < 0.35 and not is_leet


def _as_chosen_password(value: str, terrain: Terrain, plain_words: bool) -> Likelihood:
    words = words_of(value)
    numbers = [number for number in _NUMBER.findall(value) if number not in _TECHNICAL_NUMBERS]
    if not words:
        return Likelihood.MAYBE if plain_words and value.isdigit() and len(value) >= 8 else Likelihood.NO
    if not numbers and (terrain.translation or not value.isascii()):
        return Likelihood.NO
    is_identifier = bool(_IDENTIFIER.fullmatch(value))
    if not numbers and (is_identifier or value.rstrip("!?.:*").isalpha()):
        return Likelihood.MAYBE if plain_words and _are_personal_words(value, words) else Likelihood.NO
    if is_identifier and _is_numbered_name(value, words, numbers, plain_words):
        return Likelihood.NO
    is_strong = len(value) >= 10 and bool(numbers) and not value.isalnum() and not value.islower()
    if terrain.sample:
        return Likelihood.MAYBE if is_strong and not _mentions_secrecy(value) else Likelihood.NO
    return Likelihood.SURE if is_strong and not _mentions_secrecy(value) else Likelihood.MAYBE


def _is_stock(value: str) -> bool:
    """Such as `password123`, `my-secret-pw` and `postgres`."""
    if not value.replace("_", "").replace("-", "").isalnum():
        return False
    if any(number not in "01234567890" for number in _NUMBER.findall(value)):
        return False
    stock = rulebook().words.stock_words
    spellings = value.rstrip("0123456789"), value.rstrip("0123456789").lower().translate(_UNLEET)
    return any(
        words and all(_splits_into(word, stock) for word in words) for words in map(words_of, spellings)
    )


def _splits_into(letters: str, known: frozenset[str]) -> bool:
    """Whether the letters are known words written as one."""
    ends = [0]
    for end in range(1, min(len(letters), 40) + 1):
        if any(letters[start:end] in known for start in ends):
            ends.append(end)
    return ends[-1] == len(letters)


def _mentions_secrecy(value: str) -> bool:
    plain = value.lower().translate(_UNLEET)
    return any(word in plain for word in ("pass", "secret", "secure", "pwd", "token"))


def _is_technical(word: str) -> bool:
    lists = rulebook().words
    return (
        word in lists.program_words
        or word in lists.stock_words
        or word.removesuffix("s") in lists.program_words
    )


def _is_numbered_name(value: str, words: list[str], numbers: list[str], plain_words: bool) -> bool:
    """Such as `db-credentials-v2` and `config.password1`, unlike `Winter-2031`."""
    if "/" in value or ":" in value or ("." in value and any(map(_is_technical, words))):
        return word_share(value) > 0.5
    is_separated = not value.isalnum() and (value.islower() or value.isupper())
    if is_separated and not plain_words:
        return True
    has_only_a_counter = len(numbers) == 1 and len(numbers[0]) == 1
    return has_only_a_counter and sum(len(word) for word in words if _is_technical(word)) >= len(value) / 2


def _are_personal_words(value: str, words: list[str]) -> bool:
    """Words with nothing of a name or a label about them."""
    if len(value) < 8 or value.isupper() or any(sign in value for sign in "/:") or _mentions_secrecy(value):
        return False
    lists = rulebook().words
    if len(words) == 1:
        return value.islower() and not _splits_into(words[0], lists.program_words | lists.stock_words)
    return len(words) >= 3 and sum(map(_is_technical, words)) <= (len(words) - 1) // 3


def _is_passphrase(value: str) -> bool:
    words = value.split(" ")
    if len(words) < 4 or not all(word.isascii() and word.isalnum() for word in words) or not value.islower():
        return False
    if has_placeholder_word(value) or not rulebook().words.sentence_words.isdisjoint(words):
        return False
    is_app_password = all(len(word) == 4 for word in words) and not any(map(is_word, words))
    is_varied = len(set(words)) > len(words) / 2 and not is_filler(value)
    return is_varied and (is_app_password or sum(map(_is_technical, words)) <= len(words) // 4)
