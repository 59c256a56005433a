"""Read a file given with --suggestions: Markdown, or the review comments that GitHub's API returns."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from bot.model.errors import InputError
from bot.model.limits import MB
from bot.model.suggestion import OWN_COMMENT_MARKER, ReviewComment, has_fence
from bot.model.text import decode

MAX_SUGGESTION_FILE_BYTES = 50 * MB
MAX_MARKDOWN_CHARACTERS = 2_000_000

# Markdown may open with a bracket too, but a link's is followed by words.
_JSON_OPENING = r'\s*(?:\[\s*)*(?:\{\s*["}]|\]\s*(?:\[|\Z))'


class _User(msgspec.Struct):
    login: str | None = None


class _GitHubComment(msgspec.Struct):
    body: str | None
    user: _User | None = None
    html_url: str | None = None
    path: str | None = None
    side: str | None = None
    line: int | None = None
    start_line: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    diff_hunk: str | None = None
    original_commit_id: str | None = None


def read_suggestion_file(path: Path) -> list[ReviewComment]:
    text = _read_text(path)
    if path.suffix.lower() == ".json" or re.match(_JSON_OPENING, text):
        comments = [_comment(item, number) for number, item in enumerate(_json_items(text, path), 1)]
        if comments and all(comment.error for comment in comments):
            raise InputError(f"{path} is not a list of GitHub review comments: {comments[0].error}.")
        return [comment for comment in comments if OWN_COMMENT_MARKER not in comment.body]
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Suggestions are read from Markdown or JSON.")
    if len(text) > MAX_MARKDOWN_CHARACTERS:
        raise InputError(f"{path} is over the limit of {MAX_MARKDOWN_CHARACTERS:,} characters of Markdown.")
    if not has_fence(text):
        raise InputError(
            f"{path} holds no fenced code. Put each snippet between lines of ```, "
            "or give the JSON list of a pull request's review comments."
        )
    return [ReviewComment(text, pasted=True)]


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SUGGESTION_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_SUGGESTION_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_SUGGESTION_FILE_BYTES // MB} MB for suggestions.")
    return decode(data)


def _json_items(text: str, path: Path) -> Iterator[object]:
    """`gh api` writes one list, a list per page (--paginate), a list of pages (--slurp) or an item a line."""
    for document in _json_documents(text, path):
        for entry in document if isinstance(document, list) else [document]:
            yield from entry if isinstance(entry, list) else [entry]


def _json_documents(text: str, path: Path) -> Iterator[object]:
    decoder = json.JSONDecoder()
    visible = re.compile(r"\S")
    position = 0
    if not text.strip():
        raise InputError(f"{path} is empty.")
    while start := visible.search(text, position):
        try:
            document, position = decoder.raw_decode(text, start.start())
        except ValueError as error:
            raise InputError(f"{path} is not valid JSON: {error}.") from None
        except RecursionError:
            raise InputError(f"{path} is nested too deeply to be a list of review comments.") from None
        yield document


def _comment(item: object, number: int) -> ReviewComment:
    try:
        comment = msgspec.convert(item, _GitHubComment, strict=False)
        msgspec.json.encode(comment)  # refuses half a surrogate pair, which no report could print
    except (msgspec.ValidationError, UnicodeError) as error:
        return ReviewComment("", error=f"item {number} cannot be read ({error})")
    return ReviewComment(
        body=comment.body or "",
        author=(comment.user and comment.user.login) or "",
        url=comment.html_url,
        path=comment.path,
        side=comment.side,
        line=comment.line,
        start_line=comment.start_line,
        original_line=comment.original_line,
        original_start_line=comment.original_start_line,
        diff_hunk=comment.diff_hunk or "",
        original_commit_id=comment.original_commit_id,
    )
