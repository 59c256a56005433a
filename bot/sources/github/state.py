"""A pull request as it is now, from one GraphQL query: everything but its diffs."""

import time
from typing import Any

from msgspec import Struct

from bot.github.errors import Moving, NotFound
from bot.github.pacing import together
from bot.github.reply import GraphQLAnswer
from bot.github.repository import Repository
from bot.model.change import Authors, Issue
from bot.sources.github import queries
from bot.sources.github.discussion import Actor, Comment, author_of, nodes_of, read_comments
from bot.sources.github.earlier_authors import authors_by_start
from bot.sources.github.settings import TrustedFiles, read_trusted_files

# A token may well lack access to these, and a verdict does not need them.
_OPTIONAL_FIELDS = {"shared", "closingIssuesReferences", "associatedPullRequests", "viewer"}
_HISTORY_FIELDS = {"oldest", "groupBase"}  # done without, whatever the error


class CheckRun(Struct, frozen=True):
    """One of the App's own."""

    id: int
    head: str
    external_id: str
    conclusion: str | None  # in lower case; None until it completes


class State(Struct, frozen=True, kw_only=True):
    read_at: float  # by the wall clock, which also runs while a machine is suspended
    repository_url: str
    repository_name: str  # the present one, if it was renamed
    number: int
    is_open: bool
    draft: bool
    author: Actor
    title: str
    body: str
    head: str
    base: str  # the base branch's tip; once closed, its tip at that time
    base_branch: str
    in_merge_group: bool  # then `head` and `base` are the group's
    pull_request_head: str
    brings_merged_work: bool  # some of its last commits came from pull requests that are merged
    earlier_authors: dict[str, Authors] | None  # by the commits on which the branch is likely to have begun
    issues: tuple[Issue, ...]
    conversation: tuple[Comment, ...]
    reviews: tuple[Comment, ...]
    trusted: TrustedFiles
    # These are known only to the App.
    app_login: str | None
    check_runs: tuple[CheckRun, ...]  # on `head`, oldest first
    earlier_check_runs: tuple[CheckRun, ...]  # on commits that were once the head, oldest first
    recent_with_same_head: frozenset[int]  # other open pull requests


async def read_state(
    repository: Repository,
    number: int,
    *,
    app_id: int | None = None,
    likely_head: str | None = None,
    previous_head: str | None = None,
    merge_group: tuple[str, str] | None = None,
) -> State:
    """A wrong `likely_head` costs a second query. `merge_group` is its base and head."""

    async def ask(head: str) -> GraphQLAnswer:
        answer = await repository.query_partial(
            queries.STATE,
            number=number,
            app=app_id,
            asApp=app_id is not None,
            head=head,
            previous=previous_head or "",
            hasPrevious=previous_head not in (None, head),
            groupBase=merge_group[0] if merge_group else "",
            inGroup=merge_group is not None,
        )
        _require_essentials(answer)
        return answer

    read_at = time.time()
    answer = await ask(merge_group[1] if merge_group else likely_head or f"refs/pull/{number}/head")
    found = answer.data["repository"]
    runs = _check_runs(found.get("head")) | _check_runs(found.get("previous"))
    asked_for = (found.get("head") or {}).get("oid")
    if app_id and not merge_group and asked_for != (head := found["pullRequest"]["headRefOid"]):
        answer = await ask(head)
        found = answer.data["repository"]
        runs |= _check_runs(found["head"])
        if found["pullRequest"]["headRefOid"] != head:
            raise Moving

    pull = found["pullRequest"]
    is_open = pull["state"] == "OPEN"
    # `baseRefOid` can be behind the merge base, and would then blame the base's commits on the pull request.
    base_tip = pull["baseRef"]["target"]["oid"] if is_open and pull["baseRef"] else pull["baseRefOid"]
    base, head = merge_group or (base_tip, pull["headRefOid"])
    trusted, conversation, reviews, threads = await together(
        read_trusted_files(repository, answer),
        *(read_comments(repository, number, name, pull[name]) for name in queries.PAGED_CONNECTIONS),
    )
    return State(
        read_at=read_at,
        repository_url=found["url"],
        repository_name=found["nameWithOwner"],
        number=number,
        is_open=is_open,
        draft=pull["isDraft"],
        author=author_of(pull),
        title=pull["title"],
        body=pull["body"],
        head=head,
        base=base,
        base_branch=pull["baseRefName"],
        in_merge_group=merge_group is not None,
        pull_request_head=pull["headRefOid"],
        brings_merged_work=any(merged_in(node["commit"]) - {number} for node in nodes_of(pull["commits"])),
        earlier_authors=authors_by_start(answer),
        issues=_issues(pull, found["url"]),
        conversation=conversation,
        reviews=(*threads, *reviews),
        trusted=trusted,
        app_login=(answer.data.get("viewer") or {}).get("login"),
        check_runs=tuple(run for _, run in sorted(runs.items()) if run.head == head),
        earlier_check_runs=tuple(run for _, run in sorted(runs.items()) if run.head != head),
        recent_with_same_head=frozenset(
            other["number"]
            for other in nodes_of(found.get("recent"))
            if other["headRefOid"] == head and other["number"] != number
        ),
    )


def merged_in(commit: dict[str, Any] | None) -> set[int]:
    """The merged pull requests that a commit belongs to, from `queries.MERGED_BY`."""
    return {
        pull["number"] for pull in nodes_of((commit or {}).get("associatedPullRequests")) if pull["merged"]
    }


def _require_essentials(answer: GraphQLAnswer) -> None:
    if fatal := [error for error in answer.errors if not _is_harmless(error)]:
        raise GraphQLAnswer(answer.data, fatal).failure()
    if not (answer.data.get("repository") or {}).get("pullRequest"):
        raise NotFound("GitHub found no such pull request within the token's reach.")


def _is_harmless(error: dict[str, Any]) -> bool:
    refused = error.get("type") in ("NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES")
    dispensable = _HISTORY_FIELDS | _OPTIONAL_FIELDS if refused else _HISTORY_FIELDS
    return not dispensable.isdisjoint(error.get("path") or ())


def _check_runs(commit: dict[str, Any] | None) -> dict[int, CheckRun]:
    if not commit:
        return {}
    return {
        run["databaseId"]: CheckRun(
            run["databaseId"],
            commit["oid"],
            run["externalId"] or "",
            (run["conclusion"] or "").lower() if run["status"] == "COMPLETED" else None,
        )
        for suite in nodes_of(commit.get("checkSuites"))
        for run in nodes_of(suite["checkRuns"])
    }


def _issues(pull: dict[str, Any], repository_url: str) -> tuple[Issue, ...]:
    """Only this repository's: another one may be private, and its words must not reach a comment here."""
    return tuple(
        Issue(issue["number"], issue["title"], issue["body"])
        for issue in nodes_of(pull["closingIssuesReferences"])
        if issue["url"].startswith(f"{repository_url}/")
    )
