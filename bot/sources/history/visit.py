"""What the readers of one repository on GitHub share."""

from typing import Any

from msgspec import Struct

from bot.github.client import Client
from bot.sources.history.checkpoint import Checkpoint
from bot.sources.history.reading import Reading
from bot.sources.history.repository import Repository, name_variables


class Visit(Struct, frozen=True):
    client: Client
    repository: Repository
    checkpoint: Checkpoint
    reading: Reading

    async def ask(self, query: str, **variables: Any) -> Any:
        """The `repository` of a query that takes `$owner` and `$name`."""
        data = await self.client.graphql(query, **name_variables(self.repository.name), **variables)
        return data["repository"]
