"""What the matching says of one suggestion."""

from msgspec import Struct

from bot.model.suggestion import PatchClass


class Outcome(Struct, frozen=True):
    patch_class: PatchClass
    similarity: float = 0.0
    lines: tuple[int, ...] = ()
    reason: str = ""
    path: str | None = None  # where a snippet was found
