"""Who wrote the commits before a branch began."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from bot.github.errors import GitHubError
from bot.github.reply import GraphQLAnswer
from bot.github.repository import Repository
from bot.model.change import Authors
from bot.sources.github import queries
from bot.sources.github.discussion import nodes_of
from bot.sources.github.objects import look_up


def authors_by_start(answer: GraphQLAnswer) -> dict[str, Authors] | None:
    """From the answer to `queries.STATE`, by the commit at which each history starts. None if GitHub failed."""
    if answer.failed_at("repository", "pullRequest", "oldest") or answer.failed_at("repository", "groupBase"):
        return None
    found = answer.data["repository"]
    oldest = nodes_of(found["pullRequest"]["oldest"])
    starts = [parent for node in oldest for parent in nodes_of(node["commit"]["parents"])]
    return {start["oid"]: _authors(start) for start in (*starts, found.get("groupBase")) if start}


async def read_earlier_authors(
    repository: Repository, start: str | None, at_hand: Mapping[str, Authors] | None
) -> Authors:
    """GitHub lists commits by date, so after a merge of another branch its first may not be git's."""
    if start is None or at_hand is None:
        return ()
    if start in at_hand:
        return at_hand[start]
    with suppress(GitHubError):
        return _authors((await look_up(repository, [start], queries.EARLIER_AUTHORS))[start] or {})
    return ()


def _authors(start: dict[str, Any]) -> Authors:
    people = (commit["author"] for commit in nodes_of(start.get("history")))
    return tuple((person["name"] or "", person["email"] or "") for person in people if person)
