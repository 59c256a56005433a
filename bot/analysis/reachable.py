"""What can be reached in a graph."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reachable(first: Iterable[T], next_to: Callable[[T], Iterable[T]]) -> set[T]:
    """These items, and all that they lead to, however indirectly."""
    reached = set(first)
    pending = list(reached)
    while pending:
        new = set(next_to(pending.pop())) - reached
        reached |= new
        pending += new
    return reached
