"""Every pull request merged in a period.

GitHub cannot list them by merge date. Its list by last update is exact, but on the way to an old period it
passes everything touched since. Its search goes straight there, but lags and stops at 1,000 results. So
we follow the list while it pays, and search for the rest. If the search falls short, the list goes on.
"""

import math
from datetime import UTC, datetime
from functools import partial
from typing import Any

from msgspec import Struct

from bot.github.errors import Unavailable
from bot.model.period import PastPullRequest, Person
from bot.model.timestamps import unix_time
from bot.sources.history.visit import Visit

PAGE_SIZES = (50, 20, 5)  # GitHub gives up on a query after ten seconds: then ask for less
MAX_SEARCH_RESULTS = 1000
MAX_STRAYS = 100  # listed pull requests from outside the period

ACCOUNT = "fragment Account on Actor { __typename login ... on User { name } }"
_REVIEWS = "pageInfo { hasNextPage endCursor } nodes { state author { ...Account } }"
_PULL = f"""{ACCOUNT}
fragment Pull on PullRequest {{
  number title createdAt mergedAt updatedAt additions deletions changedFiles
  author {{ ...Account }}
  labels(first: 100) {{ nodes {{ name }} }}
  reviews(first: 50) {{ {_REVIEWS} }}
}}"""
_LIST = f"""{_PULL}
query MetricsList($owner: String!, $name: String!, $size: Int!, $after: String) {{
  repository(owner: $owner, name: $name) {{
    pullRequests(
      states: [MERGED], orderBy: {{field: UPDATED_AT, direction: DESC}}, first: $size, after: $after
    ) {{ pageInfo {{ hasNextPage endCursor }} nodes {{ ...Pull }} }}
  }}
}}"""
_SEARCH = f"""{_PULL}
query MetricsSearch($terms: String!, $size: Int!, $after: String) {{
  search(type: ISSUE, query: $terms, first: $size, after: $after) {{
    issueCount pageInfo {{ hasNextPage endCursor }} nodes {{ ...Pull }}
  }}
}}"""
_MORE_REVIEWS = f"""{ACCOUNT}
query MetricsReviews($owner: String!, $name: String!, $number: Int!, $after: String) {{
  repository(owner: $owner, name: $name) {{
    pullRequest(number: $number) {{ reviews(first: 100, after: $after) {{ {_REVIEWS} }} }}
  }}
}}"""


class _Page(Struct, frozen=True):
    pulls: list[PastPullRequest]  # those of the period
    updated: list[int]  # when each one on the page was last touched, of the period or not
    next: str | None
    matches: int  # of a search, on all its pages


def account(actor: dict[str, Any] | None, safe: dict[str, str]) -> Person | None:
    """None for a deleted account, which GitHub gives as null or as the user `ghost`."""
    if not actor or actor["login"] == "ghost":
        return None
    name, login = (safe[text] for text in account_texts(actor))
    return Person(name=name, login=login, is_bot_account=actor["__typename"] == "Bot")


def account_texts(actor: dict[str, Any] | None) -> tuple[str, ...]:
    return (actor.get("name") or "", actor["login"]) if actor else ()


class PullRequestReader:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._seconds = visit.reading.period.seconds
        self._sizes = list(PAGE_SIZES)
        self._found: dict[int, PastPullRequest] = {}

    async def read(self) -> tuple[PastPullRequest, ...]:
        first = await self._kept_page(None, None)
        stopped_at = await self._follow_list(first, MAX_STRAYS)
        if stopped_at and not await self._search(self._seconds):
            await self._follow_list(stopped_at, math.inf)
        await self._catch_up(max(first.updated, default=self._seconds.start))
        self._visit.reading.progress(self._task, len(self._found), len(self._found))
        return tuple(self._found.values())

    @property
    def _task(self) -> str:
        return f"{self._visit.repository.name}: pull requests"

    async def _follow_list(self, page: _Page, max_strays: float) -> _Page | None:
        """The page at which it no longer paid, or None at the period's start."""
        strays = 0
        while page.next and page.updated[-1] >= self._seconds.start:
            strays += len(page.updated) - len(page.pulls)
            if strays >= max(max_strays, len(self._found)):
                return page
            page = await self._kept_page(None, page.next)
        return None

    async def _search(self, seconds: range) -> bool:
        """Whether it gave as many as it counted."""
        first, last = (datetime.fromtimestamp(seconds[end], UTC).isoformat()[:19] for end in (0, -1))
        terms = (
            f"repo:{self._visit.repository.name} is:pr is:merged merged:{first}Z..{last}Z sort:created-asc"
        )
        page = await self._kept_page(terms, None)
        if page.matches > MAX_SEARCH_RESULTS and len(seconds) > 1:
            middle = len(seconds) // 2
            return await self._search(seconds[:middle]) and await self._search(seconds[middle:])
        given = {pull.number for pull in page.pulls}
        while page.next:
            page = await self._kept_page(terms, page.next)
            given |= {pull.number for pull in page.pulls}
        # Giving fewer than the list has already shown means that its index has holes.
        return len(given) >= max(page.matches, sum(pull.merged in seconds for pull in self._found.values()))

    async def _catch_up(self, since: int) -> None:
        """One that is touched while we read, or between two runs, jumps to the front of the list."""
        page = await self._page(None, None)
        self._take(page)
        while page.next and page.updated[-1] > since:
            page = await self._page(None, page.next)
            self._take(page)

    async def _kept_page(self, terms: str | None, after: str | None) -> _Page:
        page = await self._visit.checkpoint.remember(
            ("pulls", terms, after), _Page, partial(self._page, terms, after)
        )
        self._take(page)
        return page

    def _take(self, page: _Page) -> None:
        self._found |= {pull.number: pull for pull in page.pulls}
        self._visit.reading.progress(self._task, len(self._found), None)

    async def _page(self, terms: str | None, after: str | None) -> _Page:
        connection = await self._connection(terms, after)
        nodes = [node for node in connection["nodes"] if node]
        wanted = [node for node in nodes if unix_time(node["mergedAt"]) in self._seconds]
        return _Page(
            self._pulls(wanted, [await self._reviewers(node) for node in wanted]),
            [unix_time(node["updatedAt"]) for node in nodes],
            _next_cursor(connection) if nodes else None,
            connection.get("issueCount", 0),
        )

    async def _connection(self, terms: str | None, after: str | None) -> Any:
        while True:
            paging = {"size": self._sizes[0], "after": after}
            try:
                if terms:
                    return (await self._visit.client.graphql(_SEARCH, terms=terms, **paging))["search"]
                return (await self._visit.ask(_LIST, **paging))["pullRequests"]
            except Unavailable:
                if len(self._sizes) == 1:
                    raise
                self._sizes.pop(0)

    async def _reviewers(self, node: dict[str, Any]) -> list[dict[str, Any]]:
        connection = node["reviews"]
        reviews = list(connection["nodes"])
        while after := _next_cursor(connection):
            found = await self._visit.ask(_MORE_REVIEWS, number=node["number"], after=after)
            connection = found["pullRequest"]["reviews"]
            reviews += connection["nodes"]
        return [review["author"] for review in reviews if review and review["state"] != "PENDING"]

    def _pulls(self, nodes: list[Any], reviewers: list[list[dict[str, Any]]]) -> list[PastPullRequest]:
        actors = [node["author"] for node in nodes] + [actor for own in reviewers for actor in own]
        safe = self._visit.reading.masked(
            [
                *(node["title"] for node in nodes),
                *(label["name"] for node in nodes for label in node["labels"]["nodes"]),
                *(text for actor in actors for text in account_texts(actor)),
            ]
        )
        return [
            PastPullRequest(
                number=node["number"],
                title=safe[node["title"]],
                author=account(node["author"], safe),
                created=unix_time(node["createdAt"]),
                merged=unix_time(node["mergedAt"]),
                additions=node["additions"],
                deletions=node["deletions"],
                files_changed=node["changedFiles"],
                labels=tuple(safe[label["name"]] for label in node["labels"]["nodes"]),
                reviewers=tuple(dict.fromkeys(filter(None, (account(actor, safe) for actor in own)))),
            )
            for node, own in zip(nodes, reviewers, strict=True)
        ]


def _next_cursor(connection: dict[str, Any]) -> str | None:
    return connection["pageInfo"]["endCursor"] if connection["pageInfo"]["hasNextPage"] else None
