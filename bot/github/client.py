"""Calls to GitHub's REST and GraphQL APIs, with retries and rate limits.

It builds on gidgethub's I/O-free half. The other half reads whole bodies as text, sends GraphQL to
github.com past its own rate limit hooks, follows a redirected write as a GET, and puts GitHub's
messages, which can quote a secret, into exceptions.

Paths are URI templates, filled from keywords: `get("/repos/{+repository}/pulls{?state}", repository=...)`.
"""

from collections.abc import AsyncIterator, Mapping
from typing import Any, Protocol
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
from gidgethub import sansio
from msgspec import Struct
from yarl import URL

from bot.github.errors import RateLimited, Rejected, Unavailable
from bot.github.hosts import Hosts
from bot.github.pacing import Budget, Pacer, Patience
from bot.github.reply import GraphQLAnswer, Reply, parse_json
from bot.model.limits import MB

API_VERSION = "2022-11-28"
USER_AGENT = "pr-assay"
JSON_MEDIA = "application/vnd.github+json"
RAW_MEDIA = "application/vnd.github.raw+json"
MAX_JSON_BYTES = 100 * MB
MAX_CALL_SECONDS = 180
REDIRECTS = (301, 302, 307, 308)


class Credentials(Protocol):
    async def token(self) -> str: ...

    def refused(self, token: str, reply: Reply) -> bool:
        """Take note of a 401, and say whether another try can help."""


class _Call(Struct, frozen=True):
    method: str
    url: str
    name: str  # for messages: the template, without anyone's values
    data: Any = None
    repeatable: bool = True
    raw_limit: int | None = None
    budget: Budget = "rest"


def open_session(hosts: Hosts) -> aiohttp.ClientSession:
    """One for the whole process. It honours HTTPS_PROXY but, unlike `trust_env`, not ~/.netrc."""
    proxy = None if hosts.is_local or proxy_bypass(URL(hosts.rest).host or "") else getproxies().get("https")
    # Each installation has its own limit, so that a busy one cannot take every connection.
    connector = aiohttp.TCPConnector(limit=0)
    return aiohttp.ClientSession(connector=connector, proxy=proxy, cookie_jar=aiohttp.DummyCookieJar())


class Client:
    """GitHub as one installation, user or App sees it. Failures are those of `bot.github.errors`."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        hosts: Hosts,
        credentials: Credentials | None,
        patience: Patience | None = None,
    ) -> None:
        self.hosts = hosts
        self.patience = patience or Patience()
        self._session = session
        self._credentials = credentials
        self._pacer = Pacer()

    async def token(self) -> str | None:
        return await self._credentials.token() if self._credentials else None

    async def get(self, path: str, /, **variables: Any) -> Any:
        return (await self.page(path, **variables)).data

    async def page(self, path: str, /, **variables: Any) -> Reply:
        """One page, which also tells whether another follows."""
        return await self._send(self._call("GET", path, variables))

    async def pages(self, path: str, /, **variables: Any) -> AsyncIterator[Any]:
        """Each page's whole body, following `Link`."""
        call = self._call("GET", path, variables)
        while True:
            reply = await self._send(call)
            yield reply.data
            if reply.next_url is None:
                return
            call = self._moved(call, reply.next_url)

    async def items(self, path: str, key: str | None = None, /, **variables: Any) -> AsyncIterator[Any]:
        """The items of every page. `key` names the list where a page is an object."""
        async for page in self.pages(path, **variables):
            for item in page[key] if key else page:
                yield item

    async def download(self, path: str, limit: int, /, **variables: Any) -> Reply:
        """Raw bytes. Past `limit` the reply is `cut` and holds only the opening."""
        return await self._send(self._call("GET", path, variables, raw_limit=limit))

    async def post(
        self, path: str, data: Any = None, /, *, repeatable: bool = False, **variables: Any
    ) -> Any:
        """Unless `repeatable`, a server error or timeout raises `Unavailable` at once: it may have worked."""
        return (await self._send(self._call("POST", path, variables, data=data, repeatable=repeatable))).data

    async def patch(self, path: str, data: Any, /, *, repeatable: bool = True, **variables: Any) -> Any:
        return (await self._send(self._call("PATCH", path, variables, data=data, repeatable=repeatable))).data

    async def delete(self, path: str, /, **variables: Any) -> None:
        await self._send(self._call("DELETE", path, variables))

    async def graphql(self, query: str, /, **variables: Any) -> dict[str, Any]:
        """The data of a query that has to succeed as a whole."""
        answer = await self.graphql_partial(query, **variables)
        if answer.errors:
            raise answer.failure()
        return answer.data

    async def graphql_partial(self, query: str, /, **variables: Any) -> GraphQLAnswer:
        """Whatever could be resolved. Errors that may pass are retried first."""
        payload = {"query": query, "variables": variables}
        call = _Call("POST", self.hosts.graphql, "a GraphQL query", payload, budget="graphql")
        reply = await self._send(call)
        answer = GraphQLAnswer((reply.data or {}).get("data") or {}, reply.graphql_errors)
        if not answer.data:
            raise answer.failure()
        return answer

    def _call(self, method: str, path: str, variables: Mapping[str, Any], **options: Any) -> _Call:
        name = f"{method} {path.partition('{?')[0].partition('?')[0].replace('{+', '{')}"
        url = sansio.format_url(path, variables, base_url=self.hosts.rest)
        if {".", ".."} & set(url.partition("?")[0].split("/")):
            raise Rejected(f"A name made of dots cannot be used in {name}.")
        return self._moved(_Call(method, url, name, **options), url)

    def _moved(self, call: _Call, url: str) -> _Call:
        target = URL(call.url, encoded=True).join(URL(url, encoded=True))
        if URL(str(target)).origin() != URL(self.hosts.rest).origin():
            raise Rejected(f"{call.name} leads to another host, which must not get the token.")
        return msgspec.structs.replace(call, url=str(target))

    async def _send(self, call: _Call) -> Reply:
        for attempt in range(self.patience.attempts):
            last = attempt == self.patience.attempts - 1
            token = await self.token()
            try:
                async with self._pacer.turn(call.budget, self.patience.longest_wait):
                    reply = await self._exchange(call, token)
            except (aiohttp.ClientError, TimeoutError, msgspec.DecodeError, UnicodeDecodeError) as error:
                never_sent = isinstance(error, aiohttp.ClientConnectorError)
                if last or not (call.repeatable or never_sent):
                    cause = type(error).__name__
                    raise Unavailable(f"GitHub gave no usable answer to {call.name} ({cause}).") from None
                await self.patience.pause(attempt)
                continue

            if reply.is_rate_limit:
                self._pacer.note_limit(call.budget, reply.headers)
            elif reply.status in REDIRECTS and "location" in reply.headers and not last:
                call = self._moved(call, reply.headers["location"])  # a renamed repository
            elif not last and self._may_pass(call, reply, token):
                await self.patience.pause(attempt)
            elif reply.status < 300:
                self._pacer.note_success()
                return reply
            else:
                raise reply.failure(call.name)
        raise RateLimited(self._pacer.wait(call.budget))

    def _may_pass(self, call: _Call, reply: Reply, token: str | None) -> bool:
        if reply.status == 401 and self._credentials and token:
            return self._credentials.refused(token, reply)
        passing = (None, "INTERNAL", "SERVICE_UNAVAILABLE", "TIMEOUT")
        broken = reply.status >= 500 or any(error.get("type") in passing for error in reply.graphql_errors)
        return broken and call.repeatable

    async def _exchange(self, call: _Call, token: str | None) -> Reply:
        raw = call.raw_limit is not None
        headers = sansio.create_headers(USER_AGENT, accept=RAW_MEDIA if raw else JSON_MEDIA)
        headers["x-github-api-version"] = API_VERSION
        if token:
            headers["authorization"] = f"Bearer {token}"
        if call.data is not None:
            headers["content-type"] = "application/json; charset=utf-8"
        wait = self.patience.timeout
        async with self._session.request(
            call.method,
            URL(call.url, encoded=True),
            headers=headers,
            data=None if call.data is None else msgspec.json.encode(call.data),
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=MAX_CALL_SECONDS, connect=wait, sock_read=wait),
        ) as response:
            limit = call.raw_limit if call.raw_limit is not None and response.ok else MAX_JSON_BYTES
            body, cut = await _read_at_most(response, limit)
        if cut and not raw:
            raise Rejected(f"GitHub's answer to {call.name} is over {MAX_JSON_BYTES // MB} MB.")
        following = response.links.get("next")
        data = None if raw else parse_json(response.status, body)
        return Reply(
            response.status, response.headers, body, data, str(following["url"]) if following else None, cut
        )


async def _read_at_most(response: aiohttp.ClientResponse, limit: int) -> tuple[bytes, bool]:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > limit:
            return bytes(body[:limit]), True
    return bytes(body), False
