"""Formats from a repository's settings. RE2 runs them, so none can backtrack."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import re2

from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.rulebook import Rule, rules_by_id
from bot.model.config import CustomRule

LARGEST_PROGRAM = 2000  # RE2's instructions: in the worst case, each runs for each byte
LONGEST_MATCH = 4096
# A search may read to the end of what it is given before it settles on an early match.
STRIDE = 4 * LONGEST_MATCH
_EVERY_BOUNDARY = b"ab  c\n\n d \ne"


def problem_of(rule: CustomRule) -> str | None:
    if rule.id in rules_by_id():
        return "its id is that of a built-in rule"
    try:
        pattern = _compiled(rule.pattern)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        return f"its pattern is not valid RE2, which has no look-arounds or back-references ({reason})"
    if pattern.programsize > LARGEST_PROGRAM:
        return "its pattern is too large: use smaller counts, or several rules"
    if pattern.search(b"") or any(
        pattern.fullmatch(_EVERY_BOUNDARY, n, n) for n in range(len(_EVERY_BOUNDARY) + 1)
    ):
        return "its pattern matches empty text"
    return None


def find_custom(custom: CustomRule, data: bytes) -> Iterator[Hit]:
    pattern = _compiled(custom.pattern)
    rule = Rule(custom.id, custom.name or custom.id, level=custom.level, advice=custom.advice)
    position = 0
    while position < len(data):
        limit = position + STRIDE + LONGEST_MATCH
        match = pattern.search(data, position, limit)
        if match is None or (match.start() >= position + STRIDE and limit < len(data)):
            position += STRIDE
            continue
        start, end = match.span(1 if pattern.groups and match[1] else 0)
        yield Hit(rule, start, end, data[start:end])
        position = max(match.end(), position + 1)


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(b"(?m)" + pattern.encode(errors="replace"), options)
