"""What was allowed in the other pull requests that a merge group or a long-lived branch brings along."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.github.pacing import together
from bot.github.repository import Repository
from bot.model.change import Change, Commit, FileChange
from bot.model.finding import INCOMPLETE, Allowance, Finding, Unscanned
from bot.model.report import Report
from bot.sources.github import queries
from bot.sources.github.decisions import Permissions, read_decisions
from bot.sources.github.discussion import Actor, author_of, nodes_of, read_comments
from bot.sources.github.objects import look_up
from bot.sources.github.state import State, merged_in

MAX_COMMITS_ASKED = 300
MAX_PULL_REQUESTS_ASKED = 100


class _Origin(Struct, frozen=True):
    """A pull request that some of the change's commits came from."""

    number: int
    author: Actor
    commits: Sequence[Commit]
    allowances: Sequence[Allowance]


async def inherit(
    repository: Repository, state: State, change: Change, report: Report, permissions: Permissions
) -> tuple[Change, list[str]] | None:
    """The change with those allowances, and remarks on excused files. None if there are none."""
    if not (state.brings_merged_work or state.in_merge_group):
        return None
    findings = [finding for finding in report.findings if finding.level != "note"]
    suspects = _commits_behind(findings, report.unscanned, change)
    if not suspects:
        return None
    origins = await _read_origins(repository, state, change, suspects, permissions)

    fingerprints = {finding.fingerprint for finding in findings}
    inherited, remarks = [], []
    excused: set[str | None] = set()
    for origin in origins:
        unread = {file.blob for commit in origin.commits for file in commit.files if file.unread}
        where = f"in pull request {origin.number}"
        for allowance in origin.allowances:
            if allowance.target in fingerprints:
                inherited.append(replace(allowance, reason=f"{allowance.reason} ({where})"))
            elif allowance.target == INCOMPLETE and unread:
                excused |= unread
                remarks.append(f"Some files went unread, as {allowance.by} allowed {where}.")

    settled = {allowance.target for allowance in inherited}
    secrets = [each for each in findings if each.kind == "secret" and each.fingerprint not in settled]
    trusted = change.trusts_inline_allows or await _come_from_writers(secrets, origins, permissions)
    if not (inherited or excused or trusted != change.trusts_inline_allows):
        return None
    change = replace(change, allowances=(*inherited, *change.allowances), trusts_inline_allows=trusted)
    return _excusing(change, excused), remarks


async def _read_origins(
    repository: Repository, state: State, change: Change, suspects: Sequence[Commit], permissions: Permissions
) -> list[_Origin]:
    queued = await _queued_origins(repository, state, change.commits) if state.in_merge_group else {}
    nodes = await look_up(repository, (commit.sha for commit in suspects), queries.MERGED_BY)
    commits_of: defaultdict[int, list[Commit]] = defaultdict(list)
    for commit in suspects:
        for number in merged_in(nodes[commit.sha]) | queued.get(commit.sha, set()):
            commits_of[number].append(commit)

    async def read(number: int) -> _Origin:
        pull = (await repository.query(queries.DISCUSSION, number=number))["pullRequest"]
        conversation = await read_comments(repository, number, "comments", pull["comments"])
        decisions = await read_decisions(conversation, pull["headRefOid"], permissions)
        return _Origin(number, author_of(pull), commits_of[number], decisions.allowances)

    return await together(*map(read, sorted(commits_of.keys() - {state.number})[-MAX_PULL_REQUESTS_ASKED:]))


async def _come_from_writers(
    secrets: Sequence[Finding], origins: Sequence[_Origin], permissions: Permissions
) -> bool:
    """Then their inline allows counted when they were merged, whoever opened this pull request."""
    authors = {commit.sha: origin.author for origin in origins for commit in origin.commits}
    sources = [authors.get(secret.commit or "") for secret in secrets]
    if not sources or None in sources:
        return False
    return all(await together(*(permissions.can_write(author) for author in sources if author)))


def _commits_behind(findings: Sequence[Finding], gaps: Sequence[Unscanned], change: Change) -> list[Commit]:
    """The commits that may have brought in a finding or an unread file."""
    places = [place for finding in findings for place in finding.places]
    named = {place.commit for place in places} | {finding.commit for finding in findings}
    paths = {place.path for place in places} | {gap.path for gap in gaps}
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


def _excusing(change: Change, blobs: set[str | None]) -> Change:
    """By content, so that a later version of the same file is not excused with it."""

    def excuse(files: Sequence[FileChange]) -> tuple[FileChange, ...]:
        return tuple(
            replace(file, unread=None) if file.blob and file.blob in blobs else file for file in files
        )

    commits = tuple(replace(commit, files=excuse(commit.files)) for commit in change.commits)
    return replace(change, files=excuse(change.files), commits=commits)
