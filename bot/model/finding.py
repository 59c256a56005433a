"""What the analysis found. Nothing here holds a secret's value."""

from typing import Literal, get_args

from msgspec import Struct

from bot.model.files import FileStat

Level = Literal["block", "warn", "note"]
Kind = Literal["secret", "red-flag", "out-of-context", "suggestion"]
Where = Literal["file", "path", "message", "title", "body"]

# The gravest first.
LEVELS: tuple[Level, ...] = get_args(Level)
KINDS: tuple[Kind, ...] = get_args(Kind)

INCOMPLETE = "incomplete"


class Place(Struct, frozen=True, gc=False):
    where: Where = "file"
    commit: str | None = None  # the commit in which `line` counts
    path: str | None = None
    line: int | None = None
    at_head: bool = False  # an added line of the net diff, so it can be annotated


class Finding(Struct, frozen=True):
    kind: Kind
    level: Level
    rule: str
    message: str  # what it is, as one plain sentence; renderers add the place
    advice: str  # the next step, as plain sentences
    fingerprint: str
    # The main place: `path` and `line` are at the head if it is still there, else in `commit`,
    # the commit that brought it in.
    commit: str | None = None
    path: str | None = None
    line: int | None = None
    places: tuple[Place, ...] = ()  # every place, the main one first
    allowed: str | None = None  # who or what turned it into a note
    force_pushed: bool = False  # a secret that an earlier head held and this one does not


class Unscanned(Struct, frozen=True):
    path: str | None  # None when the gap is wider than a file
    reason: str


class Allowance(Struct, frozen=True):
    """A decision by someone with write access."""

    target: str  # a fingerprint, or INCOMPLETE for the present head
    by: str
    reason: str


class ScannedCommit(Struct, frozen=True):
    """What is cached of a commit, so that a further push need not read it again."""

    sha: str
    files: tuple[FileStat, ...]
    secrets: bytes = b""  # the secret scan's own masked record, before any allowance
