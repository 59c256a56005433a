"""A pull request, branch or staged change as it was read. It may hold secrets: never store or log one."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from bot.model.files import FileStat
from bot.model.finding import Allowance, Finding, ScannedCommit, Unscanned
from bot.model.suggestion import ReviewComment

Content = Literal["text", "binary", "media", "submodule"]
Authors = tuple[tuple[str, str], ...]  # a name and an address for each commit


class Hunk(Struct, frozen=True, gc=False):
    """A run of lines in the new file: what was added, with up to three lines of context around it.

    Text is UTF-8 (sources convert UTF-16) and keeps its line endings. A new file is one hunk.
    """

    start: int  # line number of the first line of `text`
    text: bytes
    added: tuple[tuple[int, int], ...]  # line numbers, as half-open ranges in order
    removed: bytes = b""

    def added_lines(self) -> list[tuple[int, bytes]]:
        lines = self.text.split(b"\n")
        return [(n, lines[n - self.start]) for first, end in self.added for n in range(first, end)]


class FileChange(FileStat, frozen=True):
    blob: str | None = None  # the new content's id
    size: int | None = None  # in bytes; sure to be known only for binaries and media
    content: Content = "text"
    # A binary's bytes are one hunk, and its line counts are zero. Equal edits may share this tuple.
    hunks: tuple[Hunk, ...] = ()
    unread: str | None = None  # why content that could hold a secret is missing from `hunks`


class Commit(Struct, frozen=True):
    sha: str
    author: str
    message: str
    parents: tuple[str, ...] = ()
    email: str = ""
    # For a merge, only the lines that no parent has.
    files: tuple[FileChange, ...] = ()
    # Set when an earlier run read this commit: `files` then has counts but no hunks.
    scanned: ScannedCommit | None = None
    committer: str = ""
    committer_email: str = ""
    committed_at: int = 0  # Unix time, by the committer's clock

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0].strip()


class Issue(Struct, frozen=True):
    """An issue that the pull request closes."""

    number: int
    title: str
    body: str


class PullRequest(Struct, frozen=True):
    repository_url: str  # the web address that links start with
    number: int
    author_is_bot: bool = False


class Change(Struct, frozen=True):
    base: str | None  # the merge base; None before a repository's first commit
    head: str | None  # None for a staged change
    files: tuple[FileChange, ...]  # the net diff
    commits: tuple[Commit, ...] = ()  # oldest first; none for a staged change
    unscanned: tuple[Unscanned, ...] = ()  # gaps that belong to no entry of `files`

    title: str = ""
    body: str = ""
    tasks: tuple[str, ...] = ()  # given with --task; checklists stay in the bodies
    issues: tuple[Issue, ...] = ()
    comments: tuple[ReviewComment, ...] = ()  # never Assay's own
    pull_request: PullRequest | None = None

    # From the trusted side, which the change's author does not control.
    settings: tuple[bytes, ...] = ()  # the organisation's file, then the repository's
    attributes: bytes = b""  # .gitattributes

    # Whole files at the head, for the paths that the analysis asked for. None: no such file.
    # A path is left out when it was too large or could not be read.
    contents: dict[str, bytes | None] = {}

    # Of the latest commits before the branch began, newest first. Empty for a staged change.
    earlier_authors: Authors = ()

    branch_paths: frozenset[str] = frozenset()  # staged: what the branch's commits already touch
    indivisible: bool = False  # staged: the next commit concludes a merge, a cherry-pick or a revert
    trusts_inline_allows: bool = False
    allowances: tuple[Allowance, ...] = ()
    earlier_findings: tuple[Finding, ...] = ()  # of this pull request's last report

    @property
    def staged(self) -> bool:
        return self.head is None


def branch_point(commits: Sequence[Commit]) -> str | None:
    """The commit on which a branch began. Unlike the merge base, it stays when the base is merged in."""
    return commits[0].parents[0] if commits and commits[0].parents else None
