"""Keep users' text as text."""

import re

_MARKDOWN_PUNCTUATION = {ord(char): f"\\{char}" for char in "\\`*_[]<>&|~$"}
# GitHub looks for mentions, references, addresses and emoji after it has undone backslashes.
_WORD_JOINER = "\u2060"
_AUTOLINK_START = r"(?i)(@|#(?=\d)|:(?=//|[\w+-]+:)|www(?=\.)|\bgh(?=-\d))"


def terminal_text(text: str) -> str:
    """Spell out control characters, line breaks and direction overrides."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def markdown_text(text: str) -> str:
    """Inline text for a paragraph or a table cell. It must not start a line."""
    return re.sub(_AUTOLINK_START, rf"\1{_WORD_JOINER}", terminal_text(text)).translate(_MARKDOWN_PUNCTUATION)


def markdown_code(text: str, *, in_table: bool = False) -> str:
    """A code span, in which GitHub links and mentions nothing."""
    text = terminal_text(text) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if text.strip() and {text[0], text[-1]} & {"`", " "} else ""
    span = f"{fence}{padding}{text}{padding}{fence}"
    return span.replace("|", "\\|") if in_table else span
