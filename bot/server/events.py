"""What each webhook event asks for. Payloads are decoded only as far as they are used."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from bot.model.job import Job, Trigger
from bot.model.suggestion import has_fence

Id = Annotated[int, Meta(gt=0, le=2**63 - 1)]
Number = Annotated[int, Meta(gt=0, le=2**31 - 1)]
Sha = Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}\Z")]

# Closing counts, since it can free a head that other pull requests share.
_PUSHES = ("opened", "reopened", "synchronize", "ready_for_review", "closed")
_QUEUE_REF = r"(?:refs/heads/)?(gh-readonly-queue/.+/pr-\d+-([0-9a-f]{40,64}))"


class _Identified(Struct):
    id: Id


class _Repository(_Identified):
    full_name: Annotated[str, Meta(pattern=r"^[\w.-]+/[\w.-]+\Z")]


class _Revision(Struct):
    sha: Sha


class _PullRequest(Struct):
    number: Number
    head: _Revision
    base: _Revision
    state: str = "open"


class _Issue(Struct):
    number: Number
    state: str = "open"
    pull_request: dict[str, Any] | None = None


class _Comment(Struct):
    body: str | None = None
    performed_via_github_app: _Identified | None = None


class _Suite(Struct):
    head_sha: Sha
    head_branch: str | None = None


class _Run(Struct):
    head_sha: Sha
    check_suite: _Suite
    external_id: str | None = None


class _MergeGroup(Struct):
    head_sha: Sha
    base_sha: Sha
    head_ref: str


class _Payload(Struct):
    action: str = ""
    installation: _Identified | None = None
    repository: _Repository | None = None
    changes: dict[str, Any] | None = None
    pull_request: _PullRequest | None = None
    issue: _Issue | None = None
    comment: _Comment | None = None
    review: _Comment | None = None
    check_run: _Run | None = None
    check_suite: _Suite | None = None
    merge_group: _MergeGroup | None = None
    repositories_removed: list[_Identified] = []


class InstallationChange(Struct, frozen=True):
    installation: int
    uninstalled: bool = False
    removed_repositories: Sequence[int] = ()
    needs_sweep: bool = False


class MalformedEvent(Exception):
    """The message names a field, never its value."""


# The events that can start a job, and the part of the payload that each must have.
_SUBJECTS = {
    "pull_request": "pull_request",
    "pull_request_review": "pull_request",
    "pull_request_review_comment": "pull_request",
    "issue_comment": "issue",
    "check_run": "check_run",
    "check_suite": "check_suite",
    "merge_group": "merge_group",
}


def interpret(event: str, data: Any, delivery: str, app_id: int) -> Job | InstallationChange | None:
    if not isinstance(data, dict):
        raise MalformedEvent("The payload is not an object.")
    if event not in (*_SUBJECTS, "installation", "installation_repositories"):
        return None
    try:
        payload = msgspec.convert(data, _Payload)
    except msgspec.ValidationError as error:
        raise MalformedEvent(str(error)) from None
    if payload.installation is None:
        raise MalformedEvent("The payload names no installation: this address is for a GitHub App's webhook.")
    if event not in _SUBJECTS:
        return InstallationChange(
            payload.installation.id,
            uninstalled=event == "installation" and payload.action == "deleted",
            removed_repositories=[repository.id for repository in payload.repositories_removed],
            needs_sweep=payload.action in ("created", "added", "unsuspend", "new_permissions_accepted"),
        )
    if payload.repository is None or getattr(payload, _SUBJECTS[event]) is None:
        raise MalformedEvent(f"The payload lacks `repository` or `{_SUBJECTS[event]}`.")
    target = _target(event, payload, app_id)
    if target is None:
        return None
    repository = payload.repository
    return Job(payload.installation.id, repository.id, repository.full_name, delivery=delivery, **target)


def rerun_target(external_id: str | None, head: str, branch: str | None) -> dict[str, Any]:
    """A fork's check names no pull request, so its number is taken from our own id. Failing that it is None."""
    if queued := re.fullmatch(_QUEUE_REF, branch or ""):
        return merge_group_target(head, queued[2], f"refs/heads/{queued[1]}")
    number = re.match(r"\d{1,9}(?=:|\Z)", external_id or "", re.ASCII)
    return {"number": int(number[0]) if number else None, "trigger": "rerun", "head": head}


def _target(event: str, payload: _Payload, app_id: int) -> dict[str, Any] | None:
    action = payload.action
    if event == "check_run" and action == "rerequested" and (run := payload.check_run):
        return rerun_target(run.external_id, run.head_sha, run.check_suite.head_branch)
    if event == "check_suite" and action == "rerequested" and (suite := payload.check_suite):
        return rerun_target(None, suite.head_sha, suite.head_branch)
    if event == "merge_group" and action == "checks_requested" and (group := payload.merge_group):
        return merge_group_target(group.head_sha, group.base_sha, group.head_ref)
    if event == "issue_comment" and (issue := payload.issue) and issue.pull_request is not None:
        trigger = _comment_trigger(payload, app_id) if issue.state == "open" else None
        return {"number": issue.number, "trigger": trigger} if trigger else None
    if event.startswith("pull_request") and (pull := payload.pull_request):
        trigger = (
            _pull_request_trigger(event, payload) if pull.state == "open" or action == "closed" else None
        )
        hints = {"head": pull.head.sha, "base": pull.base.sha}
        return {"number": pull.number, "trigger": trigger, **hints} if trigger else None
    return None


def merge_group_target(head: str, base: str, ref: str) -> dict[str, Any]:
    return {"number": None, "trigger": "merge_group", "head": head, "base": base, "merge_group_ref": ref}


def _pull_request_trigger(event: str, payload: _Payload) -> Trigger | None:
    if event != "pull_request":
        # A review's own comments become visible when it is submitted.
        return "review" if payload.action == "submitted" or has_fence(_texts(payload)) else None
    if payload.action == "edited":
        return "edit" if {"base", "title", "body"} & set(payload.changes or ()) else None
    return "push" if payload.action in _PUSHES else None


def _comment_trigger(payload: _Payload, app_id: int) -> Trigger | None:
    app = payload.comment and payload.comment.performed_via_github_app
    if app and app.id == app_id:
        return None
    texts = _texts(payload).lower()
    if "/assay" in texts:
        return "comment"
    return "review" if has_fence(texts) else None


def _texts(payload: _Payload) -> str:
    """A comment's text, and what it was before an edit."""
    comment = payload.comment or payload.review
    return f"{comment.body if comment else ''}\n{(payload.changes or {}).get('body')}"
