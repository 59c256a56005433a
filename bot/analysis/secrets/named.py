"""Keys and passwords that only their name gives away: name, syntax and value are judged together."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from bot.analysis.secrets.encoding import base64_text
from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.names import Promise, promise_of
from bot.analysis.secrets.rulebook import Rule, rulebook, rules_by_id
from bot.analysis.secrets.search import windows
from bot.analysis.secrets.shapes import is_hex, is_random, words_of
from bot.analysis.secrets.syntax import LONGEST_VALUE, Binding, binding_of
from bot.analysis.secrets.terrain import Terrain
from bot.analysis.secrets.values import SHORTEST_PASSWORD, Likelihood, as_key, as_password, is_uuid

NAME_TO_VALUE = 300  # how far before its value a name may stand
LINE_CONTEXT = 160
LONGEST_NAME = 100
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_FROM_KEYWORD = re.compile(
    rb"(?:p(?:ass|w|sk|at\b|epper)|se(?:cret|nha)|c(?:red|ontrasena)|ke(?:y|nnwort)|token|auth|mnemonic)[\w.-]*"
)
_SPACED_QUALIFIERS = "api ", "access ", "secret ", "auth ", "license ", "signing ", "encryption ", "public "
_PUBLIC_SURROUNDINGS = ("algolia", "docsearch", "indexname", "index_name", "authdomain", "/badge")


def find_named(data: bytes, ends: list[int], terrain: Terrain) -> Iterator[Hit]:
    promise_of_name = lru_cache(maxsize=1024)(promise_of)  # per text, since a "name" may be a secret
    for first, last in windows(ends, NAME_TO_VALUE, 0):
        offset = max(0, first - LINE_CONTEXT - LONGEST_NAME)
        piece = data[offset : last + NAME_TO_VALUE + LONGEST_VALUE]
        text = piece.decode("latin-1")  # one character for each byte
        for keyword in _FROM_KEYWORD.finditer(piece.lower(), first - offset, last - offset):
            name, before = _name_at(text, *keyword.span())
            promise = promise_of_name(name)
            binding = promise and binding_of(text, name, keyword.end(), before)
            if promise and binding and binding.end - binding.start >= SHORTEST_PASSWORD:
                yield from _judged(text, offset, name, promise, binding, before, terrain)


def _name_at(text: str, keyword_start: int, end: int) -> tuple[str, str]:
    """The whole name around a keyword, and the line before it."""
    line = text[max(0, keyword_start - LINE_CONTEXT) : keyword_start].rpartition("\n")[2]
    before = line.rstrip(_NAME_CHARACTERS)
    name = line[len(before) :] + text[keyword_start:end]
    if before.endswith("\\") and name.startswith("n"):  # an escaped line break
        name, before = name[1:], ""
    if name.lower() in ("key", "token") and before.lower().endswith(_SPACED_QUALIFIERS):
        name = f"{before.split()[-1]} {name}"
    return (name if len(name) <= LONGEST_NAME else ""), before


def _judged(
    text: str, offset: int, name: str, promise: Promise, binding: Binding, before: str, terrain: Terrain
) -> Iterator[Hit]:
    written = text[binding.start : binding.end]
    if terrain.source and not binding.quoted and not _is_literal(written, text[binding.start - 1], before):
        return
    value = _decoded(written, promise)
    if value != written and promise is not Promise.BARE_KEY:
        promise = Promise.PASSWORD if promise is Promise.PASSWORD else Promise.SECRET
    likelihood = _likelihood(value, promise, binding, terrain)
    rule = _provider_rule(name, value) if likelihood or is_uuid(value) else None
    if rule and as_key(value, 16):
        likelihood = Likelihood.SURE
    elif not likelihood or (promise not in (Promise.PASSWORD, Promise.SECRET) and _is_public(text, binding)):
        return
    rule = (
        rule
        or rules_by_id()[
            "password" if "pass" in name.lower() or promise is Promise.PASSWORD else "generic-key"
        ]
    )
    yield Hit(
        rule,
        offset + binding.start,
        offset + binding.end,
        value.encode("latin-1"),
        doubt=None if likelihood is Likelihood.SURE else "guess",
        spellings=(written.encode("latin-1"),) if value != written else (),
    )


def _is_literal(value: str, sign: str, before: str) -> bool:
    """In source code, text without quotes of its own is a value only in a string or a comment."""
    in_string = any(before.count(quote) % 2 for quote in "\"'`")
    in_comment = before.lstrip().startswith(("#", "//", "*", "/*")) or " # " in before or " // " in before
    if in_string or in_comment:
        return any(map(str.isdigit, value)) and (
            sign == "=" or not value.isidentifier() or is_random(value, 12)
        )
    # Perhaps a line of a longer string.
    return not before.strip() and value.replace("-", "").replace("_", "").isalnum() and is_random(value, 20)


def _decoded(written: str, promise: Promise) -> str:
    """Kubernetes, Docker and npm keep values in base64, the latter two as `user:password`."""
    decoded = base64_text(written.encode("latin-1"))
    if decoded is None or b"\n" in decoded.strip():
        return written
    value = decoded.decode().strip()
    return value.partition(":")[2] or value if promise is Promise.HINT else value


def _likelihood(value: str, promise: Promise, binding: Binding, terrain: Terrain) -> Likelihood:
    if is_uuid(value) and (terrain.sample or promise in (Promise.HINT, Promise.BARE_KEY)):
        return Likelihood.NO
    match promise:
        case Promise.PASSWORD | Promise.SECRET:
            plain_words = promise is Promise.PASSWORD and not binding.loose
            if binding.loose and not any(map(str.isdigit, value)):
                return min(as_key(value, 16), Likelihood.MAYBE)
            return as_password(value, terrain, plain_words=plain_words)
        case Promise.CREDENTIAL:
            as_chosen = as_password(value, terrain, plain_words=False) is Likelihood.SURE
            return min(as_key(value, 14) or Likelihood(as_chosen), Likelihood.MAYBE)
        case Promise.HINT:
            return min(as_key(value, 18), Likelihood.MAYBE)
        case Promise.BARE_KEY:
            is_unlikely = terrain.sample or binding.loose or is_hex(value) or not value.rstrip("=").isalnum()
            return Likelihood.NO if is_unlikely else min(as_key(value, 32), Likelihood.MAYBE)


def _is_public(text: str, binding: Binding) -> bool:
    """Search widgets, web apps and badges are given keys that every visitor gets to see."""
    around = text[max(0, binding.start - LINE_CONTEXT) : binding.end + LINE_CONTEXT].lower()
    return any(sign in around for sign in _PUBLIC_SURROUNDINGS)


def _provider_rule(name: str, value: str) -> Rule | None:
    spellings = f"{name.lower()} {'_'.join(words_of(name))}"
    for part, rule in _name_parts():
        if part in spellings and re.fullmatch(rule.body, value, re.ASCII):
            return rule
    return None


@cache
def _name_parts() -> list[tuple[str, Rule]]:
    return [(part, rule) for rule in rulebook().rules for part in rule.names]
