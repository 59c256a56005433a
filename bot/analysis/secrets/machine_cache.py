"""Keeps what is slow to build in the user's cache folder. A damaged or unwritable cache only costs time."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bot.model.home import cache_folder

CHECKSUM_BYTES = 4


def fetch(name: str, build: Callable[[], bytes]) -> bytes:
    folder = cache_folder()
    if not folder.is_absolute():  # it would lie in the repository that is being checked
        return build()
    with suppress(OSError):
        saved = (folder / name).read_bytes()
        content = saved[CHECKSUM_BYTES:]
        if saved[:CHECKSUM_BYTES] == _checksum(name, content):
            return content
    content = build()
    with suppress(OSError):
        _write_whole(folder / name, _checksum(name, content) + content)
    return content


def _checksum(name: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(CHECKSUM_BYTES)


def _write_whole(path: Path, content: bytes) -> None:
    """Another process sees all of the file or none of it."""
    from tempfile import TemporaryDirectory

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(content)
        draft.replace(path)
