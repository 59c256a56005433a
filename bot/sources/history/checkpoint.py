"""What an interrupted run had already fetched. Only masked values are kept, and only until a run ends."""

import hashlib
import shutil
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from bot.model.home import cache_folder

Value = TypeVar("Value")

KEPT_SECONDS = 24 * 3600


def checkpoints_folder() -> Path:
    return cache_folder() / "metrics"


class Checkpoint:
    """A folder that cannot be written only means that nothing is kept."""

    def __init__(self, parent: Path, *identity: object) -> None:
        self._folder = parent / _digest(identity)
        with suppress(OSError):
            for folder in parent.iterdir():
                if (
                    time.time() - min(path.stat().st_mtime for path in (folder, *folder.iterdir()))
                    > KEPT_SECONDS
                ):
                    shutil.rmtree(folder, ignore_errors=True)

    async def remember(self, key: object, kind: type[Value], fetch: Callable[[], Awaitable[Value]]) -> Value:
        path = self._folder / _digest(key)
        with suppress(OSError, msgspec.DecodeError):  # not there, or cut short by the interruption
            return msgspec.msgpack.decode(path.read_bytes(), type=kind)
        value = await fetch()
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_bytes(msgspec.msgpack.encode(value))
        return value

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _digest(key: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(key)).hexdigest()[:32]
