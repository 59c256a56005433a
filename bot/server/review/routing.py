"""Apply the labels and ask the reviewers that the settings map to a report."""

from collections.abc import Awaitable
from typing import Any

import structlog

from bot.github.errors import Forbidden, NotFound, Rejected, Unavailable
from bot.github.repository import Repository
from bot.model.report import Routing
from bot.sources.github.discussion import nodes_of
from bot.sources.github.state import State

QUERY = """
query Routing($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      labels(first: 100) { nodes { name } }
      timelineItems(first: 100, after: $after, itemTypes: [REVIEW_REQUESTED_EVENT]) {
        pageInfo { hasNextPage endCursor }
        nodes {
          ... on ReviewRequestedEvent {
            requestedReviewer { ... on User { login } ... on Team { combinedSlug } }
          }
        }
      }
    }
  }
}
"""

log = structlog.get_logger(__name__)


async def route(repository: Repository, state: State, routing: Routing, *, quiet: bool) -> None:
    """It can be repeated: GitHub's own record tells who has been asked."""
    reviewers = () if state.draft or quiet else routing.reviewers
    if not (routing.managed_labels or reviewers):
        return
    labels, asked = await _read(repository, state.number)
    present = {label.casefold() for label in labels}
    unwanted = set(map(str.casefold, routing.managed_labels)) - set(map(str.casefold, routing.labels))
    number = state.number

    if missing := [label for label in routing.labels if label.casefold() not in present]:
        await _tolerated(
            repository.post("/issues/{n}/labels", {"labels": missing}, repeatable=True, n=number)
        )
    for label in labels:
        if label.casefold() in unwanted:
            await _tolerated(repository.delete("/issues/{n}/labels/{label}", n=number, label=label))

    involved = {state.author.login, *asked, *(review.author.login for review in state.reviews)}
    for reviewer in reviewers:  # one by one, since a single unknown name fails a whole request
        if reviewer.casefold() not in map(str.casefold, involved):
            organisation, _, name = reviewer.rpartition("/")
            request = {"team_reviewers" if organisation else "reviewers": [name]}
            await _tolerated(repository.post("/pulls/{n}/requested_reviewers", request, n=number))


async def _read(repository: Repository, number: int) -> tuple[list[str], set[str]]:
    """The labels, and everyone who was ever asked for a review."""
    asked: set[str] = set()
    page: dict[str, Any] = {"hasNextPage": True, "endCursor": None}
    while page["hasNextPage"]:
        answer = await repository.query_partial(QUERY, number=number, after=page["endCursor"])
        if any(error.get("type") != "FORBIDDEN" for error in answer.errors):  # teams may be out of sight
            raise Unavailable("GitHub could not list the labels and review requests.")
        pull = answer.data["repository"]["pullRequest"]
        events = nodes_of(pull["timelineItems"])
        asked.update(name for event in events for name in (event["requestedReviewer"] or {}).values())
        page = pull["timelineItems"]["pageInfo"]
    return [label["name"] for label in nodes_of(pull["labels"])], asked


async def _tolerated(write: Awaitable[Any]) -> None:
    try:
        await write
    except (Forbidden, NotFound, Rejected) as error:
        log.warning("routing refused", exc_info=error)
