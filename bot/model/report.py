"""The result of one analysis. Found values are masked in every string, so a report is safe anywhere."""

from typing import Any, Literal, get_args

from msgspec import Struct

from bot.model.code import CodeProfile
from bot.model.files import Context, FileType, Group, Impact, Origin, Purpose, Status
from bot.model.finding import Allowance, Finding, Unscanned
from bot.model.suggestion import SuggestionSummary

Verdict = Literal["blocked", "incomplete", "attention", "clean"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)  # the gravest first
Only = Literal["secrets"] | None  # the one analysis that was asked for


class FileReport(Struct, frozen=True, gc=False):
    path: str
    status: Status
    additions: int
    deletions: int
    type: FileType
    impact: Impact
    type_rule: str
    origin: Origin
    context: Context
    signals: tuple[str, ...]
    first_touch: bool
    previous_path: str | None = None
    code: CodeProfile | None = None


class CommitReport(Struct, frozen=True):
    sha: str
    author: str
    purpose: Purpose


class Routing(Struct, frozen=True):
    labels: tuple[str, ...] = ()
    reviewers: tuple[str, ...] = ()  # logins, and teams as `org/team`
    managed_labels: tuple[str, ...] = ()  # every label that the settings can apply


class Report(Struct, frozen=True, kw_only=True):
    schema_version: int = 1
    base: str | None
    head: str | None
    verdict: Verdict
    only: Only = None
    repository_url: str | None = None
    purpose: Purpose | None = None
    impact: Impact | None = None
    files: tuple[FileReport, ...] = ()
    commits: tuple[CommitReport, ...] = ()  # merges left out
    findings: tuple[Finding, ...] = ()  # the most important first
    unscanned: tuple[Unscanned, ...] = ()
    allowances: tuple[Allowance, ...] = ()  # those that took effect
    groups: tuple[Group, ...] = ()
    split_advised: bool = False
    suggestions: SuggestionSummary | None = None
    classification: dict[str, Any] | None = None
    routing: Routing = Routing()
    remarks: tuple[str, ...] = ()  # what was left out without touching the verdict
