"""Split code into tokens, without whitespace and comments, and weigh them by how much they tell."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

Line = tuple[str, ...]

MAX_LINE_LENGTH = 1000  # characters read of one line; the rest is minified code or data

_COMMON_WORDS = frozenset(
    word
    for line in Path(__file__).with_name("common_words.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
    for word in line.split()
)
_PROSE = frozenset({"md", "markdown", "mdx", "rst", "txt", "text", "adoc"})
_DIVIDES_WITH_SLASHES = frozenset({"py", "python", "python3", "pyi"})

WORD = re.compile(r"\w+")
QUOTED = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`""")
_TOKEN = re.compile(r"\w+|[=!<>&|+*/?:.-]{1,3}|[^\w\s;,\"'`]")
_STRING_OR_COMMENT = re.compile(
    r"""("[^"]*"|'[^']*')"""
    r"|^\s*(?:\*(?: |/|$)|-- ).*"  # inside a block comment; SQL and Lua
    r"|(?<!\S)#(?:[ !#].*|$)"  # but not a colour or an #include
    r"|/\*(?!/).*?(?:\*/|$)|<!--.*?(?:-->|$)"
    r"|(?<![^\s;,{])(//.*)"  # but not in an address
)
_IMPORT = re.compile(
    r"(?:import|from .* import|package|# include|require|extern crate)\b"
    r"|using [\w. ]+$|use \w+ :: |namespace \w|(?:const|let|var) .* = require \("
)


def code_lines(lines: Iterable[str], language: str) -> list[Line]:
    """One entry per line. Quotes, commas and semicolons are left out too, since formatters change them."""

    def keep(match: re.Match[str]) -> str:
        return match[1] or (match[2] if language in _DIVIDES_WITH_SLASHES else "") or ""

    clipped = (line[:MAX_LINE_LENGTH] for line in lines)
    code = clipped if language in _PROSE else (_STRING_OR_COMMENT.sub(keep, line) for line in clipped)
    return [tuple(_TOKEN.findall(line)) for line in code]


def values_in(lines: Iterable[str]) -> set[str]:
    """The numbers, and the words between quotes."""
    text = [line[:MAX_LINE_LENGTH] for line in lines]
    quoted = " ".join(string for line in text for string in QUOTED.findall(line))
    return {*WORD.findall(quoted), *(word for word in WORD.findall(" ".join(text)) if word[0].isdigit())}


def language_of(path: str) -> str:
    return path.rpartition(".")[2].lower()


def is_import(line: Line) -> bool:
    return _IMPORT.match(" ".join(line)) is not None


def is_everyday(tokens: Iterable[str]) -> bool:
    """Whether any program could hold these, as it could `catch (error)`."""
    return all(weight(token) < 1 for token in tokens)


@lru_cache(maxsize=50_000)
def weight(token: str) -> float:
    """Punctuation and everyday words tell little; a name made of several words tells most."""
    if not WORD.match(token):
        return 0.1
    if len(token) <= 2 or token.isdigit() or token.lower() in _COMMON_WORDS:
        return 0.3
    is_compound = "_" in token.strip("_") or not (token[1:].islower() or token.isupper())
    return 2.0 if is_compound else 1.0
