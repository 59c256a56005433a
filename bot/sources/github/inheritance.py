"""What was allowed in the other pull requests that a merge group or a long-lived branch brings along."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from bot.github.pacing import together
from bot.github.repository import Repository
from bot.model.change import Change, Commit, FileChange
from bot.model.finding import INCOMPLETE, Allowance
from bot.model.report import Report
from bot.sources.github import queries
from bot.sources.github.decisions import Permissions, read_decisions
from bot.sources.github.discussion import nodes_of, read_comments
from bot.sources.github.objects import look_up
from bot.sources.github.state import State, merged_in

MAX_COMMITS_ASKED = 300
MAX_PULL_REQUESTS_ASKED = 100


async def inherit(
    repository: Repository, state: State, change: Change, report: Report, permissions: Permissions
) -> tuple[Change, list[str]] | None:
    """The change with those allowances, and remarks on excused files. None if there are none."""
    if not (state.brings_merged_work or state.in_merge_group):
        return None
    suspects = _commits_behind(report, change)
    if not suspects:
        return None
    origins = await _queued_origins(repository, state, change.commits) if state.in_merge_group else {}
    nodes = await look_up(repository, (commit.sha for commit in suspects), queries.MERGED_BY)
    commits_of: defaultdict[int, list[Commit]] = defaultdict(list)
    for commit in suspects:
        for number in merged_in(nodes[commit.sha]) | origins.get(commit.sha, set()):
            commits_of[number].append(commit)
    numbers = sorted(commits_of.keys() - {state.number})[-MAX_PULL_REQUESTS_ASKED:]
    granted = await together(*(_allowances(repository, number, permissions) for number in numbers))

    open_fingerprints = {finding.fingerprint for finding in report.findings if finding.level != "note"}
    inherited, remarks = [], []
    excused: set[str | None] = set()
    for number, allowances in zip(numbers, granted, strict=True):
        unread = {file.blob for commit in commits_of[number] for file in commit.files if file.unread}
        for allowance in allowances:
            if allowance.target in open_fingerprints:
                inherited.append(replace(allowance, reason=f"{allowance.reason} (in pull request {number})"))
            elif allowance.target == INCOMPLETE and unread:
                excused |= unread
                remarks.append(
                    f"Files of pull request {number} went unread, as {allowance.by} allowed there."
                )
    if not (inherited or excused):
        return None
    return _excusing(replace(change, allowances=(*inherited, *change.allowances)), excused), remarks


def _commits_behind(report: Report, change: Change) -> list[Commit]:
    """The commits that may have brought in a finding or an unread file."""
    findings = [finding for finding in report.findings if finding.level != "note"]
    places = [place for finding in findings for place in finding.places]
    named = {place.commit for place in places} | {finding.commit for finding in findings}
    paths = {place.path for place in places} | {gap.path for gap in report.unscanned}
    commits = [
        commit
        for commit in change.commits
        if commit.sha in named or any(f.path in paths for f in commit.files)
    ]
    return commits[-MAX_COMMITS_ASKED:]


async def _queued_origins(
    repository: Repository, state: State, commits: Sequence[Commit]
) -> dict[str, set[int]]:
    """A queue may squash or rebase, so only its entries tell whose commits these are."""
    found = await repository.query(queries.QUEUE, number=state.number)
    ends = {
        entry["headCommit"]["oid"]: entry["pullRequest"]["number"]
        for entry in nodes_of((found["pullRequest"]["mergeQueue"] or {}).get("entries"))
        if entry["headCommit"] and entry["pullRequest"]
    }
    origins, number = {}, state.number
    for commit in reversed(commits):
        number = ends.get(commit.sha, number)
        origins[commit.sha] = {number}
    return origins


async def _allowances(repository: Repository, number: int, permissions: Permissions) -> tuple[Allowance, ...]:
    pull = (await repository.query(queries.DISCUSSION, number=number))["pullRequest"]
    conversation = await read_comments(repository, number, "comments", pull["comments"])
    return (await read_decisions(conversation, pull["headRefOid"], permissions)).allowances


def _excusing(change: Change, blobs: set[str | None]) -> Change:
    """By content, so that a later version of the same file is not excused with it."""

    def excuse(files: Sequence[FileChange]) -> tuple[FileChange, ...]:
        return tuple(
            replace(file, unread=None) if file.blob and file.blob in blobs else file for file in files
        )

    commits = tuple(replace(commit, files=excuse(commit.files)) for commit in change.commits)
    return replace(change, files=excuse(change.files), commits=commits)
