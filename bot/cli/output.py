"""Deliver a command's result."""

import os
import sys
from collections.abc import Iterable

from bot.model.errors import InputError


def write(text: str | Iterable[str], path: str | None = None) -> None:
    """Write UTF-8, whatever the locale, to `path` or to standard output."""
    pieces = [text] if isinstance(text, str) else text
    data = (piece.encode(errors="backslashreplace") for piece in pieces)
    if path in (None, "-"):
        sys.stdout.buffer.writelines(data)
        return
    try:
        with open(path, "wb") as file:
            file.writelines(data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
