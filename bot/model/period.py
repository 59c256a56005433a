"""A period's history: as it was read, and as the metrics document tells it."""

from datetime import UTC, date, datetime, time
from typing import Annotated, Literal

from msgspec import Meta, Struct

from bot.model.errors import InputError
from bot.model.files import STATUS_OF_GIT_LETTER, FileStat, FileType

SCHEMA_VERSION = 1
SECONDS_A_DAY = 86_400

# The metrics document spells three of the file types its own way.
TYPE_SPELLING: dict[FileType, str] = {
    "test": "test",
    "ui_component": "ui",
    "api_route": "api",
    "service": "service",
    "documentation": "documentation",
    "database": "database",
    "build_config": "build-config",
    "styling": "styling",
    "other": "other",
}


class Period(Struct, frozen=True):
    """Whole days in UTC. Both are included."""

    first_day: date
    last_day: date

    @property
    def seconds(self) -> range:
        """Every Unix time in the period."""
        start, last = (datetime.combine(day, time(), UTC) for day in (self.first_day, self.last_day))
        return range(int(start.timestamp()), int(last.timestamp()) + SECONDS_A_DAY)


class CollectionError(InputError):
    """A period could not be read whole. `document` takes the place of the metrics."""

    def __init__(
        self, error: Literal["access_denied", "rate_limit", "unavailable"], message: str, **details: str
    ) -> None:
        super().__init__(message)
        self.document = {"error": error, "message": message, **details}


# As it was read.


class Person(Struct, frozen=True, gc=False):
    """A commit's author after `.mailmap`, or a GitHub account."""

    name: str = ""
    email: str = ""
    login: str = ""
    is_bot_account: bool = False
    unmapped_email: str = ""  # as the commit has it


class PastCommit(Struct, frozen=True, gc=False):
    sha: str
    author: Person
    committed: int  # Unix time
    message: str
    files: tuple[FileStat, ...]
    pull_request_author: Person | None = None  # looked up for bots' commits only


class PastPullRequest(Struct, frozen=True):
    number: int
    title: str
    author: Person | None  # None: the account was deleted
    created: int
    merged: int
    additions: int
    deletions: int
    files_changed: int
    labels: tuple[str, ...] = ()
    reviewers: tuple[Person, ...] = ()  # whoever submitted a review, the author included


class History(Struct, frozen=True):
    """One repository over one period. Its texts are masked."""

    repository: str
    source: Literal["github", "git"]
    commits: tuple[PastCommit, ...] = ()  # oldest first
    pull_requests: tuple[PastPullRequest, ...] = ()
    settings: tuple[bytes, ...] = ()  # the organisation's file, then the repository's
    attributes: bytes = b""


# The document. Defaults let it be read from a file that has only some of the fields.


class Metadata(Struct, frozen=True):
    repository: str = ""  # several are joined with commas
    repositories: tuple[str, ...] = ()
    source: str = ""
    start_date: str = ""
    end_date: str = ""
    collected_at: str = ""


class PullRequestEntry(Struct, frozen=True):
    number: int = 0
    repository: str = ""
    title: str = ""
    author: str | None = None  # None: a bot, or a deleted account
    automated: bool = False
    created_at: str = ""
    merged_at: str = ""
    cycle_time_days: Annotated[float, Meta(ge=0, le=100_000)] | None = None
    additions: int = 0
    deletions: int = 0
    files_changed: int = 0
    labels: tuple[str, ...] = ()
    reviews: int = 0
    reviewers: tuple[str, ...] = ()


class FileEntry(Struct, frozen=True, gc=False):
    path: str
    additions: int = 0
    deletions: int = 0
    type: str = ""
    status: str = "M"  # git's letter


class CommitEntry(Struct, frozen=True, gc=False):
    sha: str = ""
    repository: str = ""
    author: str | None = None  # None: a bot's commit that no person stands behind
    automated: bool = False
    date: str = ""
    message: str = ""
    additions: int = 0
    deletions: int = 0
    files: tuple[FileEntry, ...] = ()

    def file_stats(self, prefix: str = "") -> list[FileStat]:
        return [
            FileStat(prefix + file.path, STATUS_OF_GIT_LETTER[file.status], file.additions, file.deletions)
            for file in self.files
        ]


class TypeTotal(Struct, frozen=True):
    files: int = 0
    additions: int = 0
    deletions: int = 0


class Contributor(Struct, frozen=True):
    name: str = ""
    prs_merged: int = 0
    commits: int = 0
    additions: int = 0
    deletions: int = 0
    files_changed: int = 0
    reviews_given: int = 0
    avg_pr_cycle_time_days: float | None = None


class Unattributed(Struct, frozen=True):
    """Work that is in the totals but belongs to no contributor."""

    prs_merged: int = 0
    commits: int = 0
    additions: int = 0
    deletions: int = 0


class Summary(Struct, frozen=True, omit_defaults=True):
    total_prs_merged: int
    total_commits: int
    total_additions: int
    total_deletions: int
    total_files_changed: int
    avg_pr_cycle_time_days: float | None
    median_pr_cycle_time_days: float | None
    unique_contributors: int
    unattributed: Unattributed
    message: str | None = None


class MetricsInput(Struct, frozen=True):
    """The parts of the document from which everything else in it follows."""

    metadata: Metadata = Metadata()
    prs: tuple[PullRequestEntry, ...] = ()
    commits: tuple[CommitEntry, ...] = ()
    contributors: tuple[Contributor, ...] = ()


class Metrics(MetricsInput, frozen=True, kw_only=True):
    file_changes_by_type: dict[str, TypeTotal]
    summary: Summary
    schema_version: int = SCHEMA_VERSION
