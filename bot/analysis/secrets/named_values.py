"""Judges a name, a value and their surroundings together."""

import re
from functools import cache

from msgspec import Struct

from bot.analysis.secrets.encoding import base64_text
from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.keys import Likelihood, as_key, is_uuid
from bot.analysis.secrets.names import Name, Promise
from bot.analysis.secrets.passwords import (
    SHORTEST_PASSWORD,
    as_password,
    is_echo,
    is_sign_soup,
    speaks_for_itself,
)
from bot.analysis.secrets.rulebook import Rule, rulebook, rules_by_id
from bot.analysis.secrets.shapes import is_hex, is_random, words_of
from bot.analysis.secrets.syntax import Binding
from bot.analysis.secrets.terrain import Terrain

NEARBY = 160
_HEADING = 60
_CHOSEN = Promise.PASSWORD, Promise.SECRET
_VAGUE = Promise.HINT, Promise.BARE_KEY
_DIGEST_LENGTHS = 32, 40, 64, 128


class _Candidate(Struct, frozen=True, gc=False):
    name: Name
    binding: Binding
    written: str
    value: str  # decoded, if it was in base64
    earlier: str  # the text before the value
    later: str

    @property
    def heading(self) -> list[str]:
        """The words just before the value: the section that it belongs to, or the call that takes it."""
        return words_of(self.earlier[-_HEADING:])

    @property
    def around(self) -> set[str]:
        return {*words_of(self.earlier), *words_of(self.later)}


def judge_bound(text: str, name: Name, binding: Binding, terrain: Terrain) -> Hit | None:
    start, end = binding.start, binding.end
    written = text[start:end]
    if len(written) < SHORTEST_PASSWORD:
        return None
    if terrain.source and not binding.quoted and not _is_literal(name, text[name.end : start], written):
        return None
    earlier, later = text[max(0, start - NEARBY) : start], text[end : end + NEARBY]
    candidate = _Candidate(name, binding, written, _decoded(written, name.promise), earlier, later)
    likelihood, rule = _with_provider(candidate, _likelihood(candidate, terrain))
    if not likelihood or (not rule and _is_explained_away(candidate)):
        return None
    return Hit(
        rule or _generic_rule(name),
        start,
        end,
        candidate.value.encode("latin-1"),
        doubt=None if likelihood is Likelihood.SURE else "guess",
        spellings=(written.encode("latin-1"),) if candidate.value != written else (),
    )


def judge_neighbour(text: str, name: Name, near: Binding, terrain: Terrain) -> Hit | None:
    """A value that merely follows the name in its line."""
    value = text[near.start : near.end]
    if terrain.source and not near.quoted:
        return None
    word_before = text[name.end : near.start].removesuffix(" ").rpartition(" ")[2]
    if word_before in rulebook().words.descriptor_suffixes:  # "password changed for account …"
        return None
    if not speaks_for_itself(value, terrain) or (name.promise not in _CHOSEN and not as_key(value, 20)):
        return None
    return Hit(_generic_rule(name), near.start, near.end, value.encode("latin-1"), "guess")


def _generic_rule(name: Name) -> Rule:
    has_password_word = not rulebook().words.password_names.isdisjoint(words_of(name.text))
    return rules_by_id()[
        "password" if has_password_word or name.promise is Promise.PASSWORD else "generic-key"
    ]


def _is_literal(name: Name, link: str, value: str) -> bool:
    """In source code, text without quotes of its own is a value only in a string or a comment."""
    before = name.before
    in_string = any((before + link).count(quote) % 2 for quote in "\"'`")
    in_comment = before.lstrip().startswith(("#", "//", "*", "/*")) or " # " in before or " // " in before
    if in_string and link == "=" and before.endswith(";"):  # a connection string
        return True
    if in_string or in_comment or name.text.startswith("-"):
        is_variable = value.isidentifier() and (value.islower() or value.isalpha()) and link != "="
        return is_random(value, 12) or (not is_variable and any(map(str.isdigit, value)))
    # Perhaps a line of a longer string.
    return not before.strip() and value.replace("-", "").replace("_", "").isalnum() and is_random(value, 20)


def _decoded(written: str, promise: Promise) -> str:
    """Kubernetes, Docker and npm keep values in base64, the latter two as `user:password`."""
    decoded = base64_text(written.encode("latin-1"))
    if decoded is None or b"\n" in decoded.strip():
        return written
    value = decoded.decode().strip()
    return (value.partition(":")[2] or value) if promise is Promise.HINT else value


def _promise_in_context(candidate: _Candidate, terrain: Terrain) -> Promise:
    promise = candidate.name.promise
    if candidate.value != candidate.written and promise in (Promise.CREDENTIAL, Promise.HINT):
        return Promise.SECRET
    if promise is not Promise.BARE_KEY:
        return promise
    # `?key=…` and `"Jwt": {"Key": …` say more than `key` alone.
    lists, name = rulebook().words, candidate.name
    has_heading = not {*lists.chosen_qualifiers, "auth", "api"}.isdisjoint(candidate.heading[-3:])
    # In tests, the keys of ciphers are published vectors.
    has_use = not terrain.sample and not lists.key_uses.isdisjoint(candidate.around)
    is_telling = has_heading or has_use or name.text == "KEY" or name.before.endswith(("?", "&"))
    return Promise.HINT if is_telling else promise


def _likelihood(candidate: _Candidate, terrain: Terrain) -> Likelihood:
    value, binding = candidate.value, candidate.binding
    promise = _promise_in_context(candidate, terrain)
    if is_uuid(value):
        name = candidate.name.text
        is_vague = promise in _VAGUE and not name.endswith("_TOKEN")
        is_unlikely = terrain.sample or is_vague or "session" in name.lower()
        return Likelihood(not is_unlikely and bool(as_key(value, 32)))
    match promise:
        case Promise.PASSWORD | Promise.SECRET:
            is_default = is_echo(value, candidate.earlier + candidate.later)
            plain_words = promise is Promise.PASSWORD and not binding.loose and not is_default
            most = Likelihood.MAYBE if binding.loose and not binding.quoted else Likelihood.SURE
            return min(as_password(value, terrain, plain_words=plain_words), most)
        case Promise.CREDENTIAL:
            is_chosen = as_password(value, terrain, plain_words=False) is Likelihood.SURE
            return Likelihood(is_chosen or bool(as_key(value, 12)) or is_sign_soup(value))
        case Promise.HINT:
            if terrain.sample or binding.loose:
                return Likelihood(bool(as_key(value, 32)) or is_sign_soup(value))
            if as_key(value, 16) or is_sign_soup(value):
                return Likelihood.MAYBE
            return Likelihood(len(value) >= 16 and not value.isalnum() and speaks_for_itself(value, terrain))
        case Promise.BARE_KEY:
            is_plain = value.removeprefix("base64:").strip("=").replace("+", "").replace("/", "").isalnum()
            is_unlikely = terrain.sample or binding.loose or is_hex(value) or not is_plain
            return Likelihood(not is_unlikely and bool(as_key(value, 32)))


def _is_explained_away(candidate: _Candidate) -> bool:
    """The surroundings show a random value to be a digest, a ciphertext, a PGP key's id or a public key."""
    lists = rulebook().words
    value, name = candidate.value, candidate.name
    name_words = words_of(name.text)
    around = candidate.around
    if is_hex(value):
        is_pgp_id = value.isupper() and len(value) in (16, 40)
        is_about_pgp = name.promise is Promise.BARE_KEY or not lists.pgp_words.isdisjoint(around)
        if is_pgp_id and ((name.promise in _VAGUE and is_about_pgp) or "sign" in name.text.lower()):
            return True
        may_be_digest = len(value) in _DIGEST_LENGTHS and name.promise in (Promise.PASSWORD, *_VAGUE)
        if may_be_digest and not lists.digest_words.isdisjoint(around):
            return True
    elif len(value) >= 44 and "encrypted" in words_of(candidate.earlier + candidate.later.partition("\n")[0]):
        return True
    # Web pages give their visitors keys under plain names, such as `apiKey`.
    is_plain_name = name.promise not in _CHOSEN and set(name_words) <= {
        "api",
        "access",
        "write",
        "key",
        "token",
    }
    return is_plain_name and not lists.browser_services.isdisjoint(around)


def _with_provider(candidate: _Candidate, likelihood: Likelihood) -> tuple[Likelihood, Rule | None]:
    """A provider in the name makes a value of its shape sure; one in the heading makes it likely."""
    value, name = candidate.value, candidate.name.text
    if not (likelihood or is_uuid(value) or is_hex(value)) or not as_key(value, 16):
        return likelihood, None
    if rule := _provider_rule([name.lower(), *words_of(name)], value):
        return Likelihood.SURE, rule
    # Workflows mention GitHub everywhere, and are full of commit ids.
    if rule := _provider_rule([word for word in candidate.heading if word != "github"], value):
        return likelihood or Likelihood.MAYBE, rule
    return likelihood, None


def _provider_rule(words: list[str], value: str) -> Rule | None:
    names = "_".join(["", *words])
    for part, rule in _name_parts():
        if part in names and re.fullmatch(rule.body, value, re.ASCII):
            return rule
    return None


@cache
def _name_parts() -> list[tuple[str, Rule]]:
    return [(f"_{part}", rule) for rule in rulebook().rules for part in rule.names]
