"""What a review comment tells of the lines that it was left on."""

from msgspec import Struct

from bot.model.suggestion import ReviewComment


class Target(Struct, frozen=True):
    above: list[str]  # the lines before it, as the reviewer saw them
    old: list[str]  # its own lines; only the last ones, or none, when the diff hunk is short
    length: int
    first_line: int | None  # where it is thought to start now
    outdated: bool = False  # GitHub has seen these lines change
    untouched: bool = False  # the head is still the commit that was commented on

    @property
    def is_whole(self) -> bool:
        return len(self.old) == self.length


def target_of(comment: ReviewComment, *, untouched: bool) -> Target:
    spans = [(comment.start_line, comment.line), (comment.original_start_line, comment.original_line)]
    known = [(min(start or end, end), end) for start, end in spans if end and end > 0]
    length = known[-1][1] - known[-1][0] + 1 if known else 1
    seen = lines_seen(comment)
    first_line = known[0][0] if known else None
    outdated = comment.line is None and comment.original_commit_id is not None
    return Target(seen[:-length], seen[-length:], length, first_line, outdated, untouched)


def lines_seen(comment: ReviewComment) -> list[str]:
    """The new side of the comment's diff hunk, which ends on the last line commented on."""
    rows = comment.diff_hunk.replace("\r\n", "\n").removesuffix("\r").removesuffix("\n").split("\n")
    if rows[0].startswith("@@") or not comment.diff_hunk:
        del rows[0]
    return [row[1:].removeprefix("\ufeff") for row in rows if not row.startswith(("-", "\\"))]
