"""Values that a rule's pattern describes: RE2 cuts them out, and the rule's judge has the last word."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote_to_bytes

import re2
from msgspec.structs import replace

from bot.analysis.secrets.checksums import VERIFIERS
from bot.analysis.secrets.encoding import base64_text
from bot.analysis.secrets.hit import Doubt, Hit
from bot.analysis.secrets.keys import Likelihood, as_key
from bot.analysis.secrets.lookalikes import is_marked_as_example
from bot.analysis.secrets.passwords import as_password, is_echo, speaks_for_itself
from bot.analysis.secrets.rulebook import Rule, rulebook
from bot.analysis.secrets.search import windows
from bot.analysis.secrets.shapes import is_filler, is_hex, is_random, word_share, words_of
from bot.analysis.secrets.terrain import Terrain

# How far a match may lie from its trigger.
TOKEN_REACH = 8000
CONTEXT_REACH = 700
NEARBY = 300
_BLOB_EDGE = 40
# No letter or digit may come before, unless it ends an escape such as \n or %3D.
_OPENING = r"(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}|\\u00[0-9a-fA-F]{2}|\x1b\[[0-9;]{0,8}m)"
_CLOSING = r"(?:[^A-Za-z0-9]|$)"
_START_OF_2026 = 1_767_225_600
_LOCAL_HOST = rb"@(?:tcp\()?(?:127\.0\.0\.1|[a-z][\w-]*+(?![\w.-]))"
_HARMLESS_CLAIMS = rb'"(?:John Doe|1234567890|supabase-demo|joe)"|"role": ?"anon"|"alg": ?"none"'


def find_format(rule: Rule, data: bytes, ends: list[int], terrain: Terrain) -> Iterator[Hit]:
    pattern = _compiled(f"{rule.lead or _OPENING}({rule.prefix}({rule.body})){rule.tail or _CLOSING}")
    reach = TOKEN_REACH if rule.judge in ("token", "jwt") else CONTEXT_REACH
    for position, limit in windows((max(0, end - reach), end + reach) for end in ends):
        while match := pattern.search(data, position, limit):
            start, position = match.span(1)
            if hit := _judged(rule, data, start, match.start(2), position, terrain):
                yield hit


@cache
def _compiled(pattern: str) -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # so that any byte matches `.` and `[^…]`
    return re2.compile(pattern.encode(), options)


def _judged(rule: Rule, data: bytes, start: int, body_start: int, end: int, terrain: Terrain) -> Hit | None:
    written = data[start:end]
    earlier, later = data[max(0, start - NEARBY) : start], data[end : end + NEARBY]
    if rule.unless and _compiled(rule.unless).search(earlier + b" " + later):
        return Hit(rule, start, end, b"")
    if rule.judge not in ("token", "jwt"):
        return _judged_as_generic(Hit(rule, start, end, written), earlier, later, terrain)
    if _lies_in_blob(data, start, end):
        return None
    if rule.judge == "jwt" and terrain.sample and _is_spent(written, earlier[-80:]):
        return Hit(rule, start, end, b"")
    if not _is_real_token(rule, written, data[body_start:end].decode("latin-1")):
        return Hit(rule, start, end, b"")
    return Hit(rule, start, end, written, _doubt_about_token(rule, written))


def _judged_as_generic(hit: Hit, earlier: bytes, later: bytes, terrain: Terrain) -> Hit | None:
    if hit.rule.judge == "basic":
        user, _, password = (base64_text(hit.value) or b"").partition(b":")
        is_key_as_user = len(password) <= 1 and len(user) >= 20
        hit = replace(hit, value=user if is_key_as_user else password, spellings=(hit.value,))
    elif hit.rule.id == "connection-string" and b"%" in hit.value:
        hit = replace(hit, value=unquote_to_bytes(hit.value), spellings=(hit.value,))
    value = hit.value.decode("latin-1")
    is_local = re.match(_LOCAL_HOST, later) is not None
    around = (earlier + b" " + later).decode("latin-1")
    likelihood = _likelihood(hit.rule, value, terrain, is_local or is_echo(value, around))
    if likelihood is Likelihood.SURE and not is_local:
        return hit
    return replace(hit, doubt="guess") if likelihood else None


def _likelihood(rule: Rule, value: str, terrain: Terrain, is_for_development: bool) -> Likelihood:
    if rule.judge == "key":
        return min(
            as_key(value, 16), Likelihood.SURE if rule.id == "authorization-header" else Likelihood.MAYBE
        )
    if rule.judge == "unnamed":
        return Likelihood(speaks_for_itself(value, terrain))
    if rule.judge == "argument" and rule.id == "password" and is_hex(value) and len(value) >= 32:
        return Likelihood.NO  # more likely its digest
    if rule.judge == "argument":
        return min(as_password(value, terrain, plain_words=False), Likelihood.MAYBE)
    return as_password(value, terrain, plain_words=not is_for_development)


def _lies_in_blob(data: bytes, start: int, end: int) -> bool:
    """A long run of base64, such as an image, holds every short prefix sooner or later."""
    if not data[start:end].isalnum():
        return False
    edges = data[max(0, start - _BLOB_EDGE) : start], data[end : end + _BLOB_EDGE]
    letters = [edge.translate(None, b"+/") for edge in edges if len(edge) == _BLOB_EDGE]
    return any(edge.isalnum() and word_share(edge.decode()) < 0.5 for edge in letters)


def _is_real_token(rule: Rule, token: bytes, body: str) -> bool:
    if rule.checksum and VERIFIERS[rule.checksum](token.decode()) and not is_filler(body):
        return not is_marked_as_example(body)
    if is_marked_as_example(token.decode("latin-1")[:400]):
        return False
    if rule.judge == "jwt":
        header, claims, signature = token.split(b".")
        content = (base64_text(header) or b"") + (base64_text(claims) or b"")
        return not re.search(_HARMLESS_CLAIMS, content) and is_random(signature.decode(), 16)
    return not _is_made_up(body[-200:])


def _is_spent(jwt: bytes, before: bytes) -> bool:
    """Named as a fake, or long expired. The date is fixed, so that no verdict changes overnight."""
    if not rulebook().words.harmless_words.isdisjoint(
        words_of(before.rpartition(b"\n")[2].decode("latin-1"))
    ):
        return True
    expiry = re.search(rb'"exp": ?(\d{1,12})\b', base64_text(jwt.split(b".")[1]) or b"")
    return expiry is not None and int(expiry[1]) < _START_OF_2026


def _is_made_up(body: str) -> bool:
    """Gentler than `is_random`, since the prefix already speaks for the value."""
    longest = max(re.split(r"[^A-Za-z0-9]", body), key=len)
    if is_filler(longest if len(longest) >= 20 else body):
        return True
    if body.isupper() and body.isalnum():  # one long run, which would pass for a word too easily
        return body.isalpha() and word_share(body) > 0.6
    return word_share(body) > 0.6


def _doubt_about_token(rule: Rule, token: bytes) -> Doubt | None:
    if rule.checksum and not VERIFIERS[rule.checksum](token.decode()):
        return "checksum"
    if rule.judge == "jwt" and b'"service_role"' not in (base64_text(token.split(b".")[1]) or b""):
        return "guess"  # most have expired, but the verdict must not depend on the day
    return None
