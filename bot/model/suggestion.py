"""Code that reviewers proposed, and what became of it."""

from typing import Literal

from msgspec import Struct, field

PatchClass = Literal["PA", "PN", "NE", "CC", "ERROR"]

OWN_COMMENT_MARKER = "<!-- assay -->"


def has_fence(text: str) -> bool:
    """Whether Markdown may hold a block of code."""
    return "```" in text or "~~~" in text


class ReviewComment(Struct, frozen=True):
    """A review comment, a review's body, a conversation comment or a file given with --suggestions."""

    body: str
    author: str = ""
    url: str | None = None
    by_pull_request_author: bool = False
    # For a comment on the diff, as GitHub's REST API names them.
    path: str | None = None
    side: str | None = None
    line: int | None = None
    start_line: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    diff_hunk: str = ""
    original_commit_id: str | None = None  # the head when it was written; also known off the diff
    pasted: bool = False  # a Markdown file given with --suggestions
    error: str = ""  # why it could not be read; it then counts as one ERROR item


class SuggestionResult(Struct, frozen=True):
    patch_class: PatchClass = field(name="class")
    similarity: float
    path: str | None
    lines: tuple[int, ...] = ()  # the matching lines at the head
    url: str | None = None
    author: str = ""
    reason: str = ""  # why it is NE, CC or ERROR
    markdown_line: int | None = None  # where its block starts in a Markdown file given with --suggestions


class SuggestionSummary(Struct, frozen=True):
    patch_class: PatchClass = field(name="class")
    totals: dict[str, int]  # total_PA, total_PN, total_NE, total_CC, total_ERROR
    items: tuple[SuggestionResult, ...]
