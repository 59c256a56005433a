"""A value found in a text. It holds the secret itself: never store or log one."""

from typing import Literal

from msgspec import Struct

from bot.analysis.secrets.rulebook import Rule

# Why a hit only warns.
Doubt = Literal["checksum", "sample", "guess", "encrypted"]


class Hit(Struct, frozen=True, gc=False):
    rule: Rule
    start: int
    end: int
    value: bytes  # the same however it was wrapped or encoded; empty for a look-alike
    doubt: Doubt | None = None
    spellings: tuple[bytes, ...] = ()  # how the text had it, where that differs
    heading: int = 0  # how far before `start` a private key's first line lies
    encoded: bool = False  # found inside base64, all of which lies between `start` and `end`

    def __repr__(self) -> str:
        return f"Hit({self.rule.id}, {self.start}, {self.end})"
