"""The words in which files and commits are classified."""

from typing import Literal

from msgspec import Struct

Status = Literal["added", "modified", "removed", "renamed"]
FileType = Literal[
    "test",
    "ui_component",
    "api_route",
    "service",
    "database",
    "documentation",
    "build_config",
    "styling",
    "other",
]
Impact = Literal["user_facing", "internal", "infrastructure", "mixed"]
Origin = Literal["authored", "lock", "generated", "minified", "vendored"]
Purpose = Literal[
    "feature",
    "bug_fix",
    "refactor",
    "documentation",
    "test",
    "performance",
    "maintenance",
    "style",
    "build",
    "uncategorized",
]
Context = Literal["in-context", "uncertain", "out-of-context"]

# The product's own code.
SOURCE_TYPES: tuple[FileType, ...] = ("service", "api_route", "database", "ui_component")

STATUS_OF_GIT_LETTER: dict[str, Status] = {
    "A": "added",
    "C": "added",
    "D": "removed",
    "M": "modified",
    "R": "renamed",
    "T": "modified",
}


class FileStat(Struct, frozen=True, gc=False):
    path: str
    status: Status
    additions: int
    deletions: int
    previous_path: str | None = None


class FileKind(Struct, frozen=True, gc=False):
    type: FileType
    impact: Impact
    rule: str  # the rule that gave the type
    origin: Origin = "authored"


class Placement(Struct, frozen=True, gc=False):
    """Whether a file belongs in its change."""

    context: Context
    signals: tuple[str, ...]  # reasons in words, the strongest first; never empty
    first_touch: bool = False
    links: dict[str, float] = {}  # for each file compared with it, the log-odds that both are the same work


class Group(Struct, frozen=True):
    """Files that make one atomic commit."""

    message: str
    files: tuple[str, ...]
