"""The rules and word lists, parsed and compiled once per machine."""

import os
import re
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.secrets import machine_cache
from bot.analysis.secrets.search import ENGINE_VERSION, Searcher, compile_patterns
from bot.model.finding import Level

FOLDER = Path(__file__).parent
Finder = Literal["private_key", "encoded", "table", "named", "named_above", "named_plainly"]


class Rule(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """One entry of `rules/*.toml`. Patterns are in the syntax that RE2 and hyperscan share."""

    id: str
    name: str = ""  # empty: one more pattern for the rule of this id
    # The value is `prefix` and `body`; `lead` and `tail` must stand before and after it.
    lead: str = ""
    prefix: str = ""
    body: str = ""
    tail: str = ""
    # For a value that says nothing of itself: it counts under a name in which a word starts so.
    names: tuple[str, ...] = ()
    trigger: str = ""  # a part of every match, where searching for all of it would be slow
    unless: str = ""  # text nearby that shows the value to be harmless
    # What the value must be: no placeholder (token, jwt); random (key); a password, with ever more proof
    # from the value itself (password, argument, unnamed); `user:password` in base64 (basic).
    judge: Literal["token", "jwt", "key", "password", "argument", "unnamed", "basic"] = "token"
    checksum: Literal["github", "bech32"] | None = None
    level: Level = "block"
    homemade: bool = False  # anyone can make one, so in tests and docs it is likely a throwaway
    revoke_at: str = ""
    advice: str = ""

    @property
    def identifies_itself(self) -> bool:
        """The value is found again wherever it stands."""
        return (
            self.judge in ("token", "jwt")
            and bool(self.body)
            and not (self.lead or self.names or self.unless)
        )


class Words(Struct, frozen=True, forbid_unknown_fields=True):
    """The lists of `words.toml`."""

    password_names: frozenset[str]
    chosen_qualifiers: frozenset[str]
    credential_qualifiers: frozenset[str]
    harmless_qualifiers: frozenset[str]
    lookup_qualifiers: frozenset[str]
    other_passes: frozenset[str]
    harmless_words: frozenset[str]
    neutral_suffixes: frozenset[str]
    descriptor_suffixes: frozenset[str]
    fetching_verbs: frozenset[str]
    placeholder_marks: frozenset[str]
    placeholder_words: frozenset[str]
    stock_words: frozenset[str]
    secrecy_marks: frozenset[str]
    program_words: frozenset[str]
    sentence_words: frozenset[str]
    letter_pairs: frozenset[str]
    documented: frozenset[str]
    digest_words: frozenset[str]
    key_uses: frozenset[str]
    pgp_words: frozenset[str]
    browser_services: frozenset[str]
    source_suffixes: frozenset[str]
    template_suffixes: frozenset[str]
    prose_suffixes: frozenset[str]
    sample_words: frozenset[str]
    translation_words: frozenset[str]


class Rulebook(Struct, frozen=True):
    rules: tuple[Rule, ...]
    words: Words
    targets: tuple[Rule | Finder, ...]  # what each pattern of the database looks for
    database: bytes
    lookalikes: bytes  # a second database, of `lookalikes.toml`


class _RuleFile(Struct, forbid_unknown_fields=True):
    rule: list[Rule]
    triggers: dict[Finder, list[str]] = {}


@cache
def rulebook() -> Rulebook:
    sources = *_rule_files(), FOLDER / "words.toml", FOLDER / "lookalikes.toml", Path(__file__)
    key = zlib.crc32(b"".join(map(Path.read_bytes, sources)) + ENGINE_VERSION.encode() + _processor())
    saved = machine_cache.fetch(f"rules-{key:08x}", lambda: msgspec.msgpack.encode(_build()))
    return msgspec.msgpack.decode(saved, type=Rulebook)


@cache
def searcher() -> Searcher:
    book = rulebook()
    exact = "private_key", "encoded", "table"  # these finders start from the offset itself
    return Searcher(book.database, {n for n, target in enumerate(book.targets) if target not in exact})


@cache
def rules_by_id() -> dict[str, Rule]:
    return {rule.id: rule for rule in reversed(rulebook().rules)}


def _rule_files() -> list[Path]:
    return [
        FOLDER / "rules" / name for name in sorted(os.listdir(FOLDER / "rules")) if name.endswith(".toml")
    ]


def _processor() -> bytes:
    """A database uses the instructions of the processor that compiled it, and homes can be shared."""
    with suppress(OSError), open("/proc/cpuinfo", "rb") as info:
        return next((line for line in info if line.startswith((b"flags", b"Features"))), b"")
    return b""


def _build() -> Rulebook:
    files = [msgspec.toml.decode(path.read_bytes(), type=_RuleFile) for path in _rule_files()]
    entries = [rule for file in files for rule in file.rule]
    described = {rule.id: rule for rule in entries if rule.name}
    rules = tuple(rule if rule.name else _described_as(rule, described[rule.id]) for rule in entries)

    searches: list[tuple[Rule | Finder, str]] = [
        (rule, _trigger(rule)) for rule in rules if rule.body and not rule.names
    ]
    for file in files:
        searches += [(finder, trigger) for finder, triggers in file.triggers.items() for trigger in triggers]

    lists = msgspec.toml.decode((FOLDER / "words.toml").read_bytes(), type=dict[str, str])
    shapes = msgspec.toml.decode((FOLDER / "lookalikes.toml").read_bytes(), type=dict[str, list[str]])
    return Rulebook(
        rules=rules,
        words=Words(**{name: frozenset(text.split()) for name, text in lists.items()}),
        targets=tuple(target for target, _ in searches),
        database=compile_patterns([trigger.encode() for _, trigger in searches]),
        lookalikes=compile_patterns([shape.encode() for kind in shapes.values() for shape in kind]),
    )


def _described_as(rule: Rule, model: Rule) -> Rule:
    return replace(rule, name=model.name, homemade=model.homemade, advice=model.advice)


def _trigger(rule: Rule) -> str:
    """The rule's pattern, ending as early as it can: hyperscan reports every place where a match may end."""
    whole = rule.lead + rule.prefix + rule.body + rule.tail
    return rule.trigger or re.sub(r"\{(\d+),\d*\}(?:=\{0,2\}|\(\?:[^()]*\)\?)?$", r"{\1}", whole)
