"""Items that are joined into ever fewer sets."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class DisjointSets(Generic[T]):
    def __init__(self, items: Iterable[T]) -> None:
        self._parents = {item: item for item in items}

    def leader(self, item: T) -> T:
        """The item that stands for its whole set."""
        while (parent := self._parents[item]) != item:
            self._parents[item] = self._parents[parent]
            item = parent
        return item

    def join(self, first: T, *others: T) -> None:
        """The leader of `first` stays."""
        for other in others:
            self._parents[self.leader(other)] = self.leader(first)

    def sets(self) -> list[list[T]]:
        """In the order in which the items were given."""
        by_leader = defaultdict(list)
        for item in self._parents:
            by_leader[self.leader(item)].append(item)
        return list(by_leader.values())
