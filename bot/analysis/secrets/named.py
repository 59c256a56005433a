"""Keys and passwords that only their name gives away: name, syntax and value are judged together."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec import Struct

from bot.analysis.secrets.encoding import base64_text
from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.keys import Likelihood, as_key, is_uuid
from bot.analysis.secrets.names import Promise, promise_of
from bot.analysis.secrets.passwords import SHORTEST_PASSWORD, as_password, is_echo, is_sign_soup
from bot.analysis.secrets.rulebook import Rule, rulebook, rules_by_id
from bot.analysis.secrets.search import CROWD, windows
from bot.analysis.secrets.shapes import is_hex, is_random, words_of
from bot.analysis.secrets.syntax import LONGEST_VALUE, Binding, binding_of
from bot.analysis.secrets.terrain import Terrain

NAME_TO_VALUE = 300  # how far before its value a name may stand
NEARBY = 160
LONGEST_NAME = 100
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_FROM_KEYWORD = re.compile(
    rb"(?:p(?:ass|w|sk|at\b|epper)|se(?:cret|nha)|c(?:red|ontrasena)|ke(?:y|nnwort)|token|auth|bearer|mnemonic)[\w.-]*"
)
_SPACED_QUALIFIERS = "api ", "access ", "secret ", "auth ", "license ", "signing ", "encryption ", "public "
# Search widgets, web apps and badges are given keys that every visitor gets to see.
_PUBLIC_SURROUNDINGS = "algolia", "docsearch", "indexname", "index_name", "authdomain", "/badge"
_CHOSEN = Promise.PASSWORD, Promise.SECRET


class _Named(Struct, frozen=True, gc=False):
    name: str
    promise: Promise
    binding: Binding
    before: str  # the line up to the name
    link: str  # from the name to the value
    written: str
    nearby: str  # in lower case, with the value


def find_named(data: bytes, in_line: list[int], below: list[int], terrain: Terrain) -> Iterator[Hit]:
    """`in_line` and `below` are offsets in values whose name stands in the same line, or perhaps above."""
    promise_of_name = lru_cache(maxsize=1024)(promise_of)  # for one text only: a "name" may be a secret
    for first, last in windows(_name_spans(data, in_line, below)):
        offset = max(0, first - NEARBY)
        piece = data[offset : last + NAME_TO_VALUE + LONGEST_VALUE]
        text = piece.decode("latin-1")  # one character for each byte
        long_value_end = 0
        for keyword in _FROM_KEYWORD.finditer(piece.lower(), first - offset, last - offset):
            name, before = _name_at(text, *keyword.span())
            if keyword.start() < long_value_end and before.endswith(("=", ":")):
                continue  # in a chain such as key=key=key, each link would judge the same text again
            promise = promise_of_name(name)
            binding = promise and binding_of(text, name, keyword.end(), before)
            if not promise or not binding or binding.end - binding.start < SHORTEST_PASSWORD:
                continue
            link, written = text[keyword.end() : binding.start], text[binding.start : binding.end]
            long_value_end = binding.end if len(written) > NEARBY else long_value_end
            nearby = text[max(0, binding.start - NEARBY) : binding.end + NEARBY].lower()
            if hit := _judged(_Named(name, promise, binding, before, link, written, nearby), offset, terrain):
                yield hit


def _name_spans(data: bytes, in_line: list[int], below: list[int]) -> Iterator[tuple[int, int]]:
    if len(in_line) >= CROWD:  # some may have been left out, in earlier lines too
        in_line, below = [], below + in_line
    for end in below:
        yield max(0, end - NAME_TO_VALUE), end
    for end in in_line:
        earliest = max(0, end - NAME_TO_VALUE)
        yield max(earliest, data.rfind(b"\n", earliest, end)), end


def _name_at(text: str, keyword_start: int, end: int) -> tuple[str, str]:
    """The whole name around a keyword, and the line before it."""
    line = text[max(0, keyword_start - NEARBY) : keyword_start].rpartition("\n")[2]
    before = line.rstrip(_NAME_CHARACTERS)
    name = line[len(before) :] + text[keyword_start:end]
    if before.endswith("\\") and name.startswith("n"):  # an escaped line break
        name, before = name[1:], ""
    if name.lower() in ("key", "token") and before.lower().endswith(_SPACED_QUALIFIERS):
        name = f"{before.split()[-1]} {name}"
    is_part_of_address = before.endswith(("checksum/", "hash/")) or "arn:" in before.rpartition(" ")[2]
    ends_base64 = len(name) <= 4 and before.endswith(("+", "/")) and text.startswith("=", end)
    return ("" if len(name) > LONGEST_NAME or is_part_of_address or ends_base64 else name), before


def _judged(named: _Named, offset: int, terrain: Terrain) -> Hit | None:
    if terrain.source and not named.binding.quoted and not _is_literal(named):
        return None
    value = _decoded(named)
    likelihood = _likelihood(named, value, terrain)
    rule = None
    if (likelihood or is_uuid(value) or is_hex(value)) and as_key(value, 16):
        if rule := _provider_rule(f"{named.name.lower()} {'_'.join(words_of(named.name))}", value):
            likelihood = Likelihood.SURE
        elif named.promise not in _CHOSEN and any(sign in named.nearby for sign in _PUBLIC_SURROUNDINGS):
            return None
        elif rule := _provider_rule(_heading(named), value):
            likelihood = likelihood or Likelihood.MAYBE
    if not likelihood:
        return None
    is_password = not rulebook().words.password_names.isdisjoint(words_of(named.name))
    is_password = is_password or named.promise is Promise.PASSWORD
    return Hit(
        rule or rules_by_id()["password" if is_password else "generic-key"],
        offset + named.binding.start,
        offset + named.binding.end,
        value.encode("latin-1"),
        doubt=None if likelihood is Likelihood.SURE else "guess",
        spellings=(named.written.encode("latin-1"),) if value != named.written else (),
    )


def _is_literal(named: _Named) -> bool:
    """In source code, text without quotes of its own is a value only in a string or a comment."""
    before, value = named.before, named.written
    in_string = any((before + named.link).count(quote) % 2 for quote in "\"'`")
    in_comment = before.lstrip().startswith(("#", "//", "*", "/*")) or " # " in before or " // " in before
    if in_string or in_comment or named.name.startswith("-"):
        is_variable = value.isidentifier() and (value.islower() or value.isalpha()) and named.link != "="
        return is_random(value, 12) or (not is_variable and any(map(str.isdigit, value)))
    # Perhaps a line of a longer string.
    return not before.strip() and value.replace("-", "").replace("_", "").isalnum() and is_random(value, 20)


def _decoded(named: _Named) -> str:
    """Kubernetes, Docker and npm keep values in base64, the latter two as `user:password`."""
    decoded = base64_text(named.written.encode("latin-1"))
    if decoded is None or b"\n" in decoded.strip():
        return named.written
    value = decoded.decode().strip()
    return value.partition(":")[2] or value if named.promise is Promise.HINT else value


def _likelihood(named: _Named, value: str, terrain: Terrain) -> Likelihood:
    promise, loose = named.promise, named.binding.loose
    if promise is Promise.BARE_KEY and (named.before.endswith(("?", "&")) or _is_under_crypto_heading(named)):
        promise = Promise.HINT
    is_pgp_id = len(value) in (16, 40) and is_hex(value) and value.isupper()
    if is_pgp_id and (promise is Promise.HINT or "sign" in named.name.lower()):
        return Likelihood.NO
    if value != named.written and promise in (Promise.CREDENTIAL, Promise.HINT):
        promise = Promise.SECRET
    if is_uuid(value):
        is_unlikely = (
            terrain.sample or promise in (Promise.HINT, Promise.BARE_KEY) or "session" in named.name.lower()
        )
        return Likelihood(not is_unlikely and bool(as_key(value, 32)))
    match promise:
        case Promise.PASSWORD | Promise.SECRET:
            plain_words = promise is Promise.PASSWORD and not loose and not is_echo(value, named.nearby)
            most = Likelihood.MAYBE if loose and not named.binding.quoted else Likelihood.SURE
            return min(as_password(value, terrain, plain_words=plain_words), most)
        case Promise.CREDENTIAL:
            is_chosen = as_password(value, terrain, plain_words=False) is Likelihood.SURE
            return Likelihood(is_chosen or bool(as_key(value, 14)) or is_sign_soup(value))
        case Promise.HINT:
            least = 32 if terrain.sample else 18
            return Likelihood(bool(as_key(value, least) or is_sign_soup(value)))
        case Promise.BARE_KEY:
            is_plain = value.removeprefix("base64:").strip("=").replace("+", "").replace("/", "").isalnum()
            is_unlikely = terrain.sample or loose or is_hex(value) or not is_plain
            return Likelihood(not is_unlikely and bool(as_key(value, 32)))


def _heading(named: _Named) -> str:
    """What stands just before the name: the section that it belongs to, or the call that takes it."""
    earlier = named.nearby[: named.nearby.find(named.written.lower())]
    return " ".join(word for word in words_of(earlier[-60:]) if word != "github")


def _is_under_crypto_heading(named: _Named) -> bool:
    """Such as `"Jwt": {"Key": …`."""
    return not rulebook().words.chosen_qualifiers.isdisjoint(_heading(named).split()[-3:])


def _provider_rule(names: str, value: str) -> Rule | None:
    for part, rule in _name_parts():
        if part in names and re.fullmatch(rule.body, value, re.ASCII):
            return rule
    return None


@cache
def _name_parts() -> list[tuple[str, Rule]]:
    return [(part, rule) for rule in rulebook().rules for part in rule.names]
