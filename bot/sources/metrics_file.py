"""Read a metrics document: Assay's own, or one that another collector wrote in the same shape."""

import codecs
import re
import sys
from contextlib import nullcontext
from typing import Any

import msgspec

from bot.model.errors import InputError
from bot.model.files import STATUS_OF_GIT_LETTER
from bot.model.limits import MB
from bot.model.period import MetricsInput
from bot.model.text import decode

MAX_DOCUMENT_BYTES = 300 * MB
MAX_LINES_OF_A_FILE = 1_000_000_000

# git's letters, and GitHub's words for them.
_LETTER_OF_STATUS = {letter.lower(): letter for letter in STATUS_OF_GIT_LETTER} | {
    "added": "A",
    "copied": "C",
    "removed": "D",
    "deleted": "D",
    "renamed": "R",
}
_MERGE_SUBJECT = re.compile(
    r"Merge (pull request #|(remote-tracking )?branch(es)? '|(tag|commit) '|[0-9a-f]{40} into )"
)
_PAIRED_BRACES = re.compile(r"\{\{[^{}]*\}\}|\{[^{}]*\}")
_QUOTED = re.compile(r'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*"')


class InvalidMetrics(InputError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"This is not a metrics document: {reason}.")
        self.document = {
            "error": "invalid_input",
            "message": "Expected GitHub metrics JSON, got invalid format",
            "expected_fields": ["commits", "file_changes_by_type", "contributors"],
            "reason": reason,
        }


def read_metrics(path: str, *, commits_only: bool) -> MetricsInput:
    """`-` is standard input. With `commits_only`, pull requests and contributors may have any shape."""
    document = _parse(_read(path))
    is_own = "schema_version" in document
    commits = [_commit(commit, is_own) for commit in document["commits"]]
    if not is_own:  # Assay's own holds no merges, whatever a subject says
        commits = [commit for commit in commits if not _is_merge(commit)]
    parts = {"commits": commits, "metadata": _without_nulls(document.get("metadata") or {})}
    for key in () if commits_only else ("prs", "contributors"):
        entries = document.get(key) or []
        parts[key] = list(map(_authored, entries)) if isinstance(entries, list) else entries
    try:
        metrics = msgspec.convert(parts, MetricsInput, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidMetrics(str(error)) from None
    _check_counts(metrics)
    return metrics


def _read(path: str) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = file.read(MAX_DOCUMENT_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_DOCUMENT_BYTES:
        raise InputError(f"The metrics exceed {MAX_DOCUMENT_BYTES // MB} MB. Collect a shorter period.")
    return data


def _parse(data: bytes) -> dict[str, Any]:
    text = decode(data)
    if not text.strip():
        raise InvalidMetrics("the input is empty")
    try:
        document = msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        raise InvalidMetrics(f"{error}; `assay metrics --format json` writes one") from None
    except RecursionError:
        raise InvalidMetrics("it is nested too deeply") from None
    if not isinstance(document, dict):
        raise InvalidMetrics("it is not a JSON object")
    if error_name := document.get("error"):
        known = error_name in ("access_denied", "rate_limit", "unavailable")
        raise InvalidMetrics(f"it reports a failed collection{f' ({error_name})' if known else ''}")
    if not isinstance(document.get("commits"), list):
        raise InvalidMetrics("it has no list of `commits`")
    return document


# These only smooth over other collectors' habits. What is still wrong afterwards, the typed conversion names.


def _without_nulls(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    return {key: value for key, value in entry.items() if value is not None}


def _authored(entry: Any) -> Any:
    entry = _without_nulls(entry)
    if isinstance(entry, dict) and isinstance(account := entry.get("author"), dict):
        entry["author"] = account.get("login") or account.get("name")
    return entry


def _commit(entry: Any, is_own: bool) -> Any:
    entry = _authored(entry)
    if isinstance(entry, dict) and isinstance(entry.get("files"), list):
        entry["files"] = [_file(file, is_own) for file in entry["files"]]
    return entry


def _file(entry: Any, is_own: bool) -> Any:
    if not isinstance(entry, dict):
        return entry
    # git counts a binary's lines as `-`, and follows a rename's letter with a similarity.
    file = {key: value for key in ("additions", "deletions") if (value := entry.get(key)) not in (None, "-")}
    file["status"] = _LETTER_OF_STATUS.get(str(entry.get("status")).lower().rstrip("0123456789"), "M")
    path = entry.get("path", entry.get("filename"))
    if isinstance(path, str) and (" => " in path or path.startswith('"')) and not is_own:
        file["status"] = "R" if " => " in path else file["status"]
        path = _from_numstat(path)
    return file if path is None else file | {"path": path}


def _from_numstat(path: str) -> str:
    """`git log --numstat` writes a rename as `src/{old => new}/a.py` or `old => new`, and quotes odd names."""
    before, _, after = path.partition(" => ")
    start, end = _without_paired_braces(before).rfind("{"), _without_paired_braces(after).find("}")
    if start >= 0 and end >= 0:
        return (before[:start] + after[:end] + after[end + 1 :]).replace("//", "/").lstrip("/")
    name = after or before
    if _QUOTED.fullmatch(name):
        return codecs.escape_decode(name[1:-1].encode(), "ignore")[0].decode(errors="backslashreplace")
    return name


def _without_paired_braces(side: str) -> str:
    """They belong to a name, as in a template's `{{name}}`. Spaces keep the positions."""
    return _PAIRED_BRACES.sub(lambda pair: " " * len(pair[0]), side)


def _is_merge(commit: Any) -> bool:
    if not isinstance(commit, dict):
        return False
    if isinstance(parents := commit.get("parents"), list):
        return len(parents) > 1
    return bool(_MERGE_SUBJECT.match(str(commit.get("message"))))


def _check_counts(metrics: MetricsInput) -> None:
    for index, commit in enumerate(metrics.commits):
        for file in commit.files:
            if not (
                0 <= file.additions <= MAX_LINES_OF_A_FILE and 0 <= file.deletions <= MAX_LINES_OF_A_FILE
            ):
                raise InvalidMetrics(f"a line count is negative or too large - at `$.commits[{index}]`")
