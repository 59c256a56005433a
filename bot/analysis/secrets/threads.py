"""A second core for hyperscan and scrypt, which both release the interpreter's lock."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def mapped(function: Callable[[T], R], items: Sequence[T], *, in_threads: bool) -> list[R]:
    if not in_threads:
        return list(map(function, items))
    results: dict[int, R] = {}
    waiting = enumerate(items)

    def work() -> None:
        for position, item in waiting:
            results[position] = function(item)

    def assist() -> None:
        with suppress(Exception):  # its item is done again below, where the error can be raised
            work()

    # A pool would cost more to import and to feed than it saves.
    assistant = threading.Thread(target=assist, daemon=True)
    assistant.start()
    work()
    assistant.join()
    return [
        results[position] if position in results else function(item) for position, item in enumerate(items)
    ]
