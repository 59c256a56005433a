"""Work for the App. Jobs are stored, so they hold no user's text and no token."""

from typing import Literal

from msgspec import Struct

Trigger = Literal["push", "edit", "rerun", "review", "comment", "sweep", "merge_group"]


class Job(Struct, frozen=True):
    """Names a pull request or a merge group. Events are merged, so a run may stand for other triggers too."""

    installation: int
    repository_id: int
    repository: str  # owner/name
    number: int | None  # None for a merge group
    trigger: Trigger
    # Hints from the event, to be checked in the first round of calls.
    head: str | None = None
    base: str | None = None
    merge_group_ref: str | None = None
    quiet: bool = False  # post the check, but start no comment
    delivery: str | None = None
