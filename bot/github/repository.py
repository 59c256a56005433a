"""Calls about one repository."""

from collections.abc import AsyncIterator
from typing import Any

from bot.github.client import Client
from bot.github.reply import GraphQLAnswer, Reply

_PREFIX = "/repos/{owner}/{repo}"


class Repository:
    """Paths are relative to the repository, and queries are given `$owner` and `$name`."""

    def __init__(self, client: Client, full_name: str) -> None:
        self.client = client
        self.owner, _, self.name = full_name.partition("/")
        self._names: dict[str, Any] = {"owner": self.owner, "repo": self.name}

    async def get(self, path: str, /, **variables: Any) -> Any:
        return await self.client.get(_PREFIX + path, **self._names, **variables)

    async def page(self, path: str, /, **variables: Any) -> Reply:
        return await self.client.page(_PREFIX + path, **self._names, **variables)

    def items(self, path: str, key: str | None = None, /, **variables: Any) -> AsyncIterator[Any]:
        return self.client.items(_PREFIX + path, key, **self._names, **variables)

    async def download(self, path: str, limit: int, /, **variables: Any) -> Reply:
        return await self.client.download(_PREFIX + path, limit, **self._names, **variables)

    async def post(self, path: str, data: Any, /, **variables: Any) -> Any:
        return await self.client.post(_PREFIX + path, data, **self._names, **variables)

    async def patch(self, path: str, data: Any, /, **variables: Any) -> Any:
        return await self.client.patch(_PREFIX + path, data, **self._names, **variables)

    async def delete(self, path: str, /, **variables: Any) -> None:
        await self.client.delete(_PREFIX + path, **self._names, **variables)

    async def query(self, query: str, /, **variables: Any) -> dict[str, Any]:
        """The `repository` field of a query that has to succeed as a whole."""
        data = await self.client.graphql(query, owner=self.owner, name=self.name, **variables)
        return dict(data["repository"])

    async def query_partial(self, query: str, /, **variables: Any) -> GraphQLAnswer:
        return await self.client.graphql_partial(query, owner=self.owner, name=self.name, **variables)
