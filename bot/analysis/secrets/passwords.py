"""Whether a value could be a password: generated, or chosen by a person."""

import re

from bot.analysis.secrets.keys import KEY_CHARACTERS, Likelihood, as_key
from bot.analysis.secrets.lookalikes import has_placeholder_word, is_lookalike, is_marked_as_example
from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.shapes import (
    is_filler,
    is_hex,
    is_random,
    reads_as_language,
    word_share,
    words_of,
)
from bot.analysis.secrets.terrain import Terrain

SHORTEST_PASSWORD = 6
LONGEST_PASSWORD = 250
_NAME = re.compile(r"[A-Za-z_][\w./:|,-]*", re.ASCII)
_PHRASE = re.compile(r"[A-Za-z]+(?: [A-Za-z]*\d*)+!?", re.ASCII)
_PASSWORD_CHARACTERS = re.compile(r"[\w!@#$%^&*+?~-]{10,64}", re.ASCII)
_BRACKETED = re.compile(r"""[\[{(]\W?[A-Za-z_][\w.:'" -]{3}""", re.ASCII)
_NUMBER = re.compile(r"\d+")
_TECHNICAL_NUMBERS = frozenset({"16", "32", "64", "128", "256", "384", "512", "509", "2048", "4096"})
_LARGEST_LENGTH_RULE = 20  # "at least 12 characters"
# A word with such an ending describes the setting: `mandatory`, `deprecated`.
_GRAMMAR_ENDINGS = "ed", "ive", "ory", "ic", "al", "able", "ing", "tion", "ment", "ly", "ous"
_UNLEET = str.maketrans("013457@$", "oieastas")


def as_password(value: str, terrain: Terrain, *, plain_words: bool) -> Likelihood:
    """A password may be made by a person. With `plain_words`, it needs no digit or sign to count."""
    if len(value) > LONGEST_PASSWORD:
        return as_key(value, SHORTEST_PASSWORD)
    if len(value) < SHORTEST_PASSWORD or not _is_text(value):
        return Likelihood.NO
    plain_words = plain_words and not (terrain.sample or terrain.translation)
    if " " in value:
        return Likelihood(_is_app_password(value) or (plain_words and _is_passphrase(value)))
    if is_lookalike(value) or _is_reference(value) or _is_stock(value) or is_filler(value):
        return Likelihood.NO
    has_digit = bool(_NUMBER.search(value))
    signs_of_a_foreign_word = not has_digit, terrain.translation, not value.isascii()
    if sum(signs_of_a_foreign_word) >= 2:
        return Likelihood.NO
    if _is_generated(value):
        is_hash_sized = is_hex(value) and len(value) in (32, 40, 64)
        return Likelihood.SURE if len(value) >= 12 and has_digit and not is_hash_sized else Likelihood.MAYBE
    if has_placeholder_word(value):
        return Likelihood.NO
    return _as_chosen_password(value, terrain, plain_words)


def is_sign_soup(value: str) -> bool:
    """Letters, digits and signs at random, as Django and WordPress make their keys."""
    signs = set(value).intersection("!@#$%^&*")
    is_mixed = len(value) >= 32 and len(signs) >= 3 and " " not in value and len(_NUMBER.findall(value)) >= 2
    return is_mixed and _is_text(value) and _is_generated(value) and not is_lookalike(value)


def speaks_for_itself(value: str, terrain: Terrain) -> bool:
    """So like a password that it needs only a hint from its surroundings."""
    classes = str.islower, str.isupper, str.isdigit
    if not all(any(map(test, value)) for test in classes) or not _PASSWORD_CHARACTERS.fullmatch(value):
        return False
    has_sign = not set(value).isdisjoint("!@#$%^&*")
    return (has_sign or is_random(value, 14)) and as_password(
        value, terrain, plain_words=False
    ) is Likelihood.SURE


def is_echo(value: str, around: str) -> bool:
    """A plain word that also names the user, database or service is a development default."""
    return value.lower() in around.lower()


def _is_text(value: str) -> bool:
    """Values come with one character for each byte."""
    text = value.encode("latin-1").decode(errors="replace")
    return text.isprintable() and "\ufffd" not in text


def _is_reference(value: str) -> bool:
    """In a syntax that `lookalikes.toml` does not list: words in a path or brackets, or terms after a sigil."""
    if "/" in value or _BRACKETED.search(value):
        return word_share(value) > 0.55
    if any(len(number) >= 4 for number in _NUMBER.findall(value)) and ":" not in value:
        return False
    return (value[0] in "$%@=!^~[" or ":" in value) and _technical_share(words_of(value)) >= 0.7


def _technical_share(words: list[str]) -> float:
    return sum(len(word) for word in words if _is_technical(word)) / max(1, sum(map(len, words)))


def _is_generated(value: str) -> bool:
    if not value.isascii() or reads_as_language(value):
        return False
    if KEY_CHARACTERS.fullmatch(value) and is_random(value, 14):
        return True
    classes = sum(any(map(test, value)) for test in (str.islower, str.isupper, str.isdigit))
    has_sign = not value.replace("_", "").replace("-", "").replace(".", "").isalnum()
    is_leet = word_share(value.translate(_UNLEET).lower()) > 0.6 and sum(map(str.isupper, value)) <= 3
    return len(value) >= 10 and classes + has_sign >= 3 and word_share(value) < 0.35 and not is_leet


def _as_chosen_password(value: str, terrain: Terrain, plain_words: bool) -> Likelihood:
    words = words_of(value)
    numbers = _NUMBER.findall(value)
    if any(map(_is_technical, words)):
        numbers = [number for number in numbers if number not in _TECHNICAL_NUMBERS]
    if not words:
        return Likelihood(plain_words and value.isdigit() and len(value) >= 8)
    if _is_name(value, words, numbers):
        return Likelihood.NO
    if not numbers and (_NAME.fullmatch(value) or value.rstrip("!?.:*").isalpha()):
        return Likelihood(not terrain.sample and _counts_without_digits(value, words, plain_words))
    if not plain_words and len(value) <= 8 and value[:-1].isalpha() and value.islower():
        return Likelihood.NO  # latin1, urllib2
    is_personal = len(value) >= 9 and not _mentions_secrecy(value)
    if terrain.sample:
        return Likelihood(is_personal and any(not _is_count(number) for number in numbers))
    is_strong = (
        is_personal and len(value) >= 10 and bool(numbers) and not value.isalnum() and not value.islower()
    )
    return Likelihood.SURE if is_strong else Likelihood.MAYBE


def _counts_without_digits(value: str, words: list[str], plain_words: bool) -> bool:
    is_choppy = len(value) >= 8 and len(words) >= len(value) / 2.5 and word_share(value) < 0.5
    if is_choppy and (plain_words or value.isalpha()):
        return True
    if not _are_personal_words(value, words):
        return False
    is_gibberish = len(value) >= 10 and value.isalpha() and not reads_as_language(value)
    is_diceware = len(words) >= 4 and "_" not in value and min(map(len, words)) >= 4
    return plain_words or is_gibberish or (is_diceware and not any(map(_is_technical, words)))


def _is_count(number: str) -> bool:
    return number in "01234567890"


def _is_stock(value: str) -> bool:
    """Such as `Password123!`, `my-secret-pw`, `s3cr3t`, `Ch@ngeMe` and `postgres`."""
    if is_marked_as_example(value.translate(_UNLEET)):
        return True
    stem = value.rstrip("!").rstrip("0123456789")
    if not _is_count(value.rstrip("!")[len(stem) :]):
        return False
    spellings = [stem, stem.lower().translate(_UNLEET)] if len(stem) <= 8 else [stem]
    stock = rulebook().words.stock_words
    return any(
        all(_splits_into(word, stock) for word in words_of(spelling))
        for spelling in spellings
        if spelling.replace("_", "").replace("-", "").isalpha()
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
    return any(word in plain for word in rulebook().words.secrecy_marks)


def _is_technical(word: str) -> bool:
    lists = rulebook().words
    return (
        word in lists.program_words
        or word in lists.stock_words
        or word.removesuffix("s") in lists.program_words
    )


def _is_name(value: str, words: list[str], numbers: list[str]) -> bool:
    """Such as `db-credentials-v2`, `config.password1` and `required|min:8`, unlike `Winter-2031`."""
    if not _NAME.fullmatch(value):
        return False
    technical = _technical_share(words)
    is_dotted = "." in value and technical > (0.5 if value[-2:].isdigit() else 0)
    if is_dotted or any(sign in value for sign in "/:|,"):
        return word_share(value) > 0.5
    if value.isupper() and "_" in value:
        return word_share(value) > 0.5 or not rulebook().words.sentence_words.isdisjoint(words)
    if value.islower() and "-" in value and not {"tls", "cert", "creds", "credentials"}.isdisjoint(words):
        return True
    if any(len(number) > 2 for number in numbers) or len(numbers) > 2:
        return False
    if len(words) > 1 and not value[0].isupper() and _is_technical(words[-1]):
        return not any(len(number) > 1 for number in numbers) or technical >= 0.5
    return technical >= 0.5 and (not value.isalnum() or all(len(number) == 1 for number in numbers))


def _are_personal_words(value: str, words: list[str]) -> bool:
    """Words with nothing of a name or a label about them."""
    if len(value) < 8 or value.isupper() or any(sign in value for sign in "/:") or _mentions_secrecy(value):
        return False
    lists = rulebook().words
    if len(words) == 1:
        if value.endswith(_GRAMMAR_ENDINGS) and reads_as_language(value):
            return False
        return value.islower() and not _splits_into(words[0], lists.program_words | lists.stock_words)
    fewest = 2 if value.endswith("!") else 3
    return len(words) >= fewest and sum(map(_is_technical, words)) <= (len(words) - 1) // 3


def _is_app_password(value: str) -> bool:
    """Google's are four groups of four random letters."""
    is_grouped = [len(group) for group in value.split(" ")] == [4] * 4 and value.replace(" ", "").isalpha()
    return (
        is_grouped
        and value.isascii()
        and value.islower()
        and not (reads_as_language(value) or is_filler(value))
    )


def _is_passphrase(value: str) -> bool:
    """Four or more unrelated words, or fewer with a number; unlike a sentence of an interface."""
    words = words_of(value)
    if not _PHRASE.fullmatch(value) or has_placeholder_word(value) or is_filler(value):
        return False
    if _mentions_secrecy(value):
        return False
    if numbers := _NUMBER.findall(value):
        is_size = int(numbers[0]) <= _LARGEST_LENGTH_RULE or numbers[0] in _TECHNICAL_NUMBERS
        return not is_size and rulebook().words.program_words.isdisjoint(words)
    if not rulebook().words.sentence_words.isdisjoint(words):
        return False
    technical = sum(map(_is_technical, words))
    return value.islower() and len(set(words)) >= 4 and technical <= len(words) // 4
