"""Keys and passwords that only their name gives away: finding the names, and their values."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.named_values import NEARBY, judge_bound, judge_neighbour
from bot.analysis.secrets.names import Name, Promise, promise_of
from bot.analysis.secrets.search import CROWD, windows
from bot.analysis.secrets.syntax import LONGEST_VALUE, Binding, binding_of, neighbours_of
from bot.analysis.secrets.terrain import Terrain

NAME_TO_VALUE = 300  # how far before its value a name may stand
LONGEST_NAME = 100
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_FROM_KEYWORD = re.compile(
    rb"(?:p(?:ass|w|s[kw]|at\b|epper)|se(?:cret|nha)|c(?:red|ontrasena|lave)|ke(?:y|nnwort)|token|auth|bearer"
    rb"|mnemonic|wachtwoord|haslo|losenord)[\w.-]*"
)
_SPACED_QUALIFIERS = "api ", "access ", "secret ", "auth ", "license ", "signing ", "encryption ", "public "


def find_named(data: bytes, in_line: list[int], below: list[int], terrain: Terrain) -> Iterator[Hit]:
    """`in_line` and `below` are offsets in values whose name stands in the same line, or perhaps above."""
    promise_of_name = lru_cache(maxsize=1024)(promise_of)  # for one text only: a "name" may be a secret
    for first, last in windows(_name_spans(data, in_line, below)):
        offset = max(0, first - NEARBY)
        piece = data[offset : last + NAME_TO_VALUE + LONGEST_VALUE]
        text = piece.decode("latin-1")  # one character for each byte
        last_value: Binding | None = None
        for keyword in _FROM_KEYWORD.finditer(piece.lower(), first - offset, last - offset):
            name, before = _name_at(text, *keyword.span())
            if last_value and _is_part_of(last_value, keyword.start(), before):
                continue
            if not (promise := promise_of_name(name)):
                continue
            binding = binding_of(text, name, keyword.end(), before)
            last_value = binding or last_value
            hit = _hit(text, Name(name, promise, before, keyword.end()), binding, terrain)
            if hit:
                yield replace(hit, start=offset + hit.start, end=offset + hit.end)


def find_lone(data: bytes, path: str, terrain: Terrain) -> Hit | None:
    """A file such as `db_password.txt` or `master.key` names the one value that it holds."""
    name = path.rpartition("/")[2].removesuffix(".txt")
    if not (promise := promise_of(name)):
        return None
    binding = Binding(len(data) - len(data.lstrip()), len(data.rstrip()), quoted=False, loose=True)
    return judge_bound(data.decode("latin-1"), Name(name, promise, "", 0), binding, terrain)


def _is_part_of(value: Binding, position: int, before: str) -> bool:
    """As in `vault:secret:db`, or in `key=key=key=…`, where each link would judge the same text again."""
    joints = (":", "@", "=") if value.end - value.start > NEARBY else (":", "@")
    return value.start <= position < value.end and before.endswith(joints)


def _hit(text: str, name: Name, binding: Binding | None, terrain: Terrain) -> Hit | None:
    if binding and (hit := judge_bound(text, name, binding, terrain)):
        return hit
    if name.promise in (Promise.HINT, Promise.BARE_KEY) or (binding and not binding.loose and binding.quoted):
        return None
    others = (near for near in neighbours_of(text, name.end) if not binding or near.start > binding.start)
    hits = (judge_neighbour(text, name, near, terrain) for near in others)
    return next(filter(None, hits), None)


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
