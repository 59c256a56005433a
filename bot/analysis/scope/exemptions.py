"""Changes that touch unrelated files by their nature: a bot's, a release, and a mechanical sweep."""

import re
from collections import Counter

from bot.analysis.metrics.bots import is_bot
from bot.analysis.scope.edits import read_edit
from bot.model.change import Change, FileChange
from bot.model.period import Person

SWEEP_FILES = 8  # the fewest files that make a sweep
SWEEP_SHARE = 0.8
_SAMPLED_FILES = 60
_SAMPLED_BYTES = 2000

_VERSION = r"v?\d+\.\d+[\w.+-]*"
_RELEASE = (
    rf"(?:\w+(?:\([^()]*\))?: *)?(?:{_VERSION}(?: release\b.*)?$|version packages"
    rf"|(?:(?:prepare|prep|preparing|cut|for|the|new|next) )*(?:release|version|bump(?: the)?(?: version)?)"
    rf"(?:[ :/-]+(?:to|for|version|of))?[ :/-]+{_VERSION}"
    rf"|(?:prepare|prep|preparing) (?:for )?{_VERSION}|(?:(?:prepare|prep|cut|for|the|new|next) )*release$"
    rf"|bump (?:the )?version$|version bump\b|release \S+[ @]{_VERSION}$)|\w+\(release\):.*\d\.\d"
)
_SWEEP_WORDS = (
    r"\b(?:re-?format\w*|formatter|formatting|prettier|gofmt|rustfmt|clang-format|isort|pyupgrade|clippy|codemod"
    r"|(?:run|apply|ran) \w+|lint\w*|typos|spelling|whitespace|line endings|copyright|licen[sc]e headers?"
    r"|renam(?:e|ing)|everywhere|throughout|(?:across|whole|entire) (?:the )?(?:code ?base|repo\w*|project))\b"
    r"|^style\b"
)


def exemption(change: Change) -> str | None:
    """Why no file of this change is held to its purpose, if that is so."""
    commits = [commit for commit in change.commits if not commit.is_merge]
    authors = {Person(commit.author, commit.email) for commit in commits}
    opened_by_bot = change.pull_request is not None and change.pull_request.author_is_bot
    if opened_by_bot or (authors and all(map(is_bot, authors))):
        return "Part of a bot's change."
    title = (change.title or (commits[0].subject if len(commits) == 1 else "")).strip().lower()[:300]
    could_be_release = "." in title or "release" in title or "version" in title
    if could_be_release and re.match(_RELEASE, title):
        return "Part of a release."
    if len(change.files) >= SWEEP_FILES and _is_sweep(change.files, title):
        return "Part of a mechanical change across many files."
    return None


def _is_sweep(files: tuple[FileChange, ...], title: str) -> bool:
    edited = [file for file in files if file.status != "added"]
    if len(edited) < SWEEP_SHARE * len(files):
        return False
    if re.search(_SWEEP_WORDS, title):
        return True
    sample = edited[:: len(edited) // _SAMPLED_FILES + 1]
    marks = Counter(mark for file in sample for mark in _marks(file))
    return max(marks.values(), default=0) >= SWEEP_SHARE * len(sample)


def _marks(file: FileChange) -> set[str]:
    """What a small edit could have in common with many others. In a large one it would be chance."""
    edit = read_edit(file, _SAMPLED_BYTES)
    if file.status == "renamed" or edit.only_layout() or edit.only_order():
        return {"moved or reformatted"}
    added, removed = edit.tokens()
    marks = {f"+{token}" for token in added - removed} | {f"-{token}" for token in removed - added}
    is_replacement = len(marks) <= 6 and bool(removed)
    return (marks if is_replacement else set()) | ({"\n".join(edit.added)} if edit.added else set())
