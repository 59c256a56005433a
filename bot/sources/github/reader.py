"""Read a pull request or a merge group into a Change, as `bot.pipeline.check_remote` asks for it."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Self

from msgspec.structs import astuple, replace

from bot.github.pacing import together
from bot.github.repository import Repository
from bot.model.change import Change, Commit, FileChange, Hunk, PullRequest, branch_point
from bot.model.finding import Finding, ScannedCommit
from bot.model.report import Report
from bot.model.suggestion import OWN_COMMENT_MARKER
from bot.sources.github.comparisons import Comparisons
from bot.sources.github.decisions import Decisions, Permissions, read_decisions
from bot.sources.github.diffs import Diffs
from bot.sources.github.earlier_authors import read_earlier_authors
from bot.sources.github.inheritance import inherit
from bot.sources.github.state import State

_PARTS_OF_ALLOW_MARKS = (b":allow", b"allowlist")


class GitHubReader:
    """Leaving it as a context removes its clone, if it needed one."""

    def __init__(
        self,
        repository: Repository,
        comparisons: Comparisons,
        state: State,
        *,
        earlier_findings: Sequence[Finding] = (),
        clone_slots: asyncio.Semaphore | None = None,
        last_try: bool = True,
    ) -> None:
        self._repository = repository
        self._state = state
        self._earlier_findings = tuple(earlier_findings)
        self._diffs = Diffs(repository, comparisons, state, clone_slots or asyncio.Semaphore(), last_try)
        self._permissions = Permissions(repository)
        self._decisions = Decisions()
        self._inherited_remarks: Sequence[str] = ()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._diffs.close()

    async def outline(self) -> Change:
        state = self._state
        net = await self._diffs.net()
        comments = (
            comment.as_review_comment(state.author, net.commits)
            for comment in (*state.reviews, *state.conversation)
            if comment.body and not (comment.author.is_bot and OWN_COMMENT_MARKER in comment.body)
        )
        return replace(
            net,
            title=state.title,
            body=state.body,
            issues=state.issues,
            comments=tuple(comments),
            pull_request=PullRequest(state.repository_url, state.number, state.author.is_bot),
            settings=state.trusted.settings,
            attributes=state.trusted.attributes,
            earlier_findings=self._earlier_findings,
        )

    async def complete(
        self, outline: Change, scanned: Mapping[str, ScannedCommit], wanted: Sequence[str]
    ) -> Change:
        state = self._state
        read, contents, earlier_authors, self._decisions, _ = await together(
            self._diffs.commits([commit for commit in outline.commits if commit.sha not in scanned]),
            self._diffs.whole_files(outline, wanted),
            read_earlier_authors(self._repository, branch_point(outline.commits), state.earlier_authors),
            read_decisions(state.conversation, state.pull_request_head, self._permissions),
            self._trusts_inline_allows(outline),  # only to ask in this round what is needed below
        )
        hunks = {file.hunks: file.hunks for file in outline.files}
        fresh = {commit.sha: _sharing(commit, hunks) for commit in read}
        commits = (
            _recalled(commit, scanned[commit.sha]) if commit.sha in scanned else fresh.get(commit.sha, commit)
            for commit in outline.commits
        )
        change = replace(
            outline,
            commits=tuple(commits),
            unscanned=(*state.trusted.gaps, *self._diffs.gaps),
            contents=contents,
            earlier_authors=earlier_authors,
            allowances=self._decisions.allowances,
        )
        return replace(change, trusts_inline_allows=await self._trusts_inline_allows(change))

    async def reconsider(self, change: Change, report: Report) -> Change | None:
        inherited = await inherit(self._repository, self._state, change, report, self._permissions)
        if inherited is None:
            return None
        change, self._inherited_remarks = inherited
        return change

    def with_remarks(self, report: Report) -> Report:
        """Add what only the reader knows, such as why a command had no effect."""
        own = (*self._decisions.remarks(report), *self._inherited_remarks, *self._state.trusted.remarks)
        return replace(report, remarks=(*own, *report.remarks))

    async def _trusts_inline_allows(self, change: Change) -> bool:
        may_hold_mark = await asyncio.to_thread(_may_hold_allow_mark, change)
        return may_hold_mark and bool(await self._permissions.can_write(self._state.author))


def _recalled(commit: Commit, scanned: ScannedCommit) -> Commit:
    files = tuple(FileChange(*astuple(file)) for file in scanned.files)
    return replace(commit, files=files, scanned=scanned)


def _sharing(commit: Commit, hunks: Mapping[tuple[Hunk, ...], tuple[Hunk, ...]]) -> Commit:
    """An edit that is also in the net diff is then held, and scanned, only once."""
    files = (replace(file, hunks=hunks.get(file.hunks, file.hunks)) for file in commit.files)
    return replace(commit, files=tuple(files))


def _may_hold_allow_mark(change: Change) -> bool:
    if any(commit.scanned and commit.scanned.secrets for commit in change.commits):
        return True  # its lines are not at hand
    files = (*change.files, *(file for commit in change.commits for file in commit.files))
    texts = {id(hunk): hunk.text for file in files for hunk in file.hunks}.values()
    return any(part in text for text in texts for part in _PARTS_OF_ALLOW_MARKS)
