"""What the readers of one repository on GitHub share."""

from typing import Any

from msgspec import Struct

from bot.github.client import Client
from bot.github.repository import Repository
from bot.sources.history.checkpoint import Checkpoint
from bot.sources.history.reading import Reading
from bot.sources.history.repository import Snapshot


class Visit(Struct, frozen=True):
    client: Client
    repository: Snapshot
    checkpoint: Checkpoint
    reading: Reading

    async def ask(self, query: str, **variables: Any) -> Any:
        """The `repository` of a query that takes `$owner` and `$name`."""
        return await Repository(self.client, self.repository.name).query(query, **variables)
