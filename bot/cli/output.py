"""Deliver a command's result."""

import os
import sys

from bot.model.errors import InputError


def write(text: str, path: str | None = None) -> None:
    """Write UTF-8, whatever the locale, to `path` or to standard output."""
    data = text.encode(errors="backslashreplace")
    if path in (None, "-"):
        sys.stdout.buffer.write(data)
        return
    try:
        with open(path, "wb") as file:
            file.write(data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
