"""Whether a value of no known format could be a key that a machine made."""

import re
from enum import IntEnum

from bot.analysis.secrets.lookalikes import is_lookalike
from bot.analysis.secrets.shapes import is_random

KEY_CHARACTERS = re.compile(r"[\w+/=.~:|%-]+", re.ASCII)
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


class Likelihood(IntEnum):
    """`Likelihood(True)` is `MAYBE`, which warns. `SURE` blocks."""

    NO = 0
    MAYBE = 1
    SURE = 2


def is_uuid(value: str) -> bool:
    return bool(_UUID.fullmatch(value))


def as_key(value: str, least: int) -> Likelihood:
    """A key is made by a machine: `least` or more random characters."""
    if (
        len(value) < least
        or not KEY_CHARACTERS.fullmatch(value)
        or not is_random(value, least)
        or is_lookalike(value)
    ):
        return Likelihood.NO
    return Likelihood.SURE if len(value) >= 20 and not is_uuid(value) else Likelihood.MAYBE
