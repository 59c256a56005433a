"""The GitHub accounts behind commits."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from bot.model.period import PastCommit, Person
from bot.sources.history.pull_requests import ACCOUNT, account, account_texts
from bot.sources.history.visit import Visit

COMMITS_A_QUERY = 100

Actor = dict[str, Any] | None
_AUTHOR = "author { user { ...Account } }"
_PULL_REQUESTS = "associatedPullRequests(first: 5) { nodes { mergedAt author { ...Account } } }"


class AccountReader:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    async def add_to(self, commits: Sequence[PastCommit]) -> tuple[PastCommit, ...]:
        """Give authors their logins, and bots' commits the authors of their pull requests."""
        # GitHub goes by the address alone, so one commit answers for all with the same address.
        samples = {commit.author.unmapped_email: commit.sha for commit in commits}
        users = await self._look_up(list(samples.values()), _AUTHOR, _author)
        authors = {
            person: replace(person, login=user.login)
            if (user := users[samples[person.unmapped_email]])
            else person
            for person in {commit.author for commit in commits}
        }
        by_bots = [commit.sha for commit in commits if self._visit.reading.is_bot(authors[commit.author])]
        openers = await self._look_up(by_bots, _PULL_REQUESTS, _first_merged_author)
        return tuple(
            replace(commit, author=authors[commit.author], pull_request_author=openers.get(commit.sha))
            for commit in commits
        )

    async def _look_up(
        self, shas: list[str], fields: str, pick: Callable[[dict[str, Any]], Actor]
    ) -> dict[str, Person | None]:
        people: list[Person | None] = []
        for start in range(0, len(shas), COMMITS_A_QUERY):
            batch = shas[start : start + COMMITS_A_QUERY]
            ask = partial(self._ask, batch, fields, pick)
            people += await self._visit.checkpoint.remember((fields, batch), list[Person | None], ask)
        return dict(zip(shas, people, strict=True))

    async def _ask(
        self, shas: list[str], fields: str, pick: Callable[[dict[str, Any]], Actor]
    ) -> list[Person | None]:
        objects = " ".join(f'c{n}: object(oid: "{sha}") {{ ...Wanted }}' for n, sha in enumerate(shas))
        query = f"""{ACCOUNT}
            fragment Wanted on Commit {{ {fields} }}
            query MetricsAccounts($owner: String!, $name: String!) {{
              repository(owner: $owner, name: $name) {{ {objects} }}
            }}"""
        found = await self._visit.ask(query)
        actors = [found[f"c{n}"] and pick(found[f"c{n}"]) for n in range(len(shas))]
        safe = self._visit.reading.masked(text for actor in actors for text in account_texts(actor))
        return [account(actor, safe) for actor in actors]


def _author(commit: dict[str, Any]) -> Actor:
    return (commit["author"] or {}).get("user")


def _first_merged_author(commit: dict[str, Any]) -> Actor:
    """Later pull requests only carry the commit along, as a release's does."""
    merged = [pull for pull in commit["associatedPullRequests"]["nodes"] if pull and pull["mergedAt"]]
    return min(merged, key=lambda pull: pull["mergedAt"])["author"] if merged else None
