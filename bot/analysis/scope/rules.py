"""What settles a file's place outright, before the model is asked."""

from collections.abc import Mapping

from bot.analysis.scope.intent import Intent
from bot.analysis.scope.litter import Litter, litter_of
from bot.analysis.scope.roles import CREDIT_NAMES, area_of, plain, split_name
from bot.analysis.scope.words import stem
from bot.model.change import Change, FileChange
from bot.model.files import FileKind, Placement


def settle(
    change: Change, kinds: Mapping[str, FileKind], intent: Intent, exempt: str | None
) -> dict[str, Placement]:
    """The places of those files that a rule speaks of."""
    task_folders = _task_folders(change, intent)
    settled = {}
    for file in change.files:
        reason = _named(file, intent)
        litter = None if reason else litter_of(file, kinds[file.path])
        if litter and not _is_excused(litter, change, intent):
            settled[file.path] = Placement("uncertain" if exempt else "out-of-context", (litter.reason,))
        elif reason := reason or exempt or _implied(file.path, change, intent, task_folders):
            settled[file.path] = Placement("in-context", (reason,))
    return settled


def _named(file: FileChange, intent: Intent) -> str | None:
    statement = intent.naming(file.path) or (
        intent.naming(file.previous_path) if file.previous_path else None
    )
    return f"Named in {statement.source}." if statement else None


def _implied(path: str, change: Change, intent: Intent, task_folders: set[str]) -> str | None:
    if path in change.branch_paths:
        return "The branch already changes this file."
    if statement := intent.describing(path):
        return f"Its name matches words of {statement.source}."
    if statement := intent.naming_folder(path):
        return f"Its folder is named in {statement.source}."
    if _is_credits(path):
        return "Contributors add themselves here with any change."
    if area_of(path) in task_folders:
        return "In the same part of the project as a file that a task names."
    return None


def _is_credits(path: str) -> bool:
    base, extension = split_name(path.rpartition("/")[2])
    return extension in ("", "md", "rst", "txt") and plain(base) in CREDIT_NAMES


def _is_excused(litter: Litter, change: Change, intent: Intent) -> bool:
    if not litter.excuses:
        return False
    is_whole_change = len(change.files) == 1 and not change.staged
    return is_whole_change or any(stem(word) in intent.headline_terms for word in litter.excuses.split())


def _task_folders(change: Change, intent: Intent) -> set[str]:
    if not any(statement.is_task for statement in intent.statements):
        return set()
    paths = (file.path for file in change.files)
    return {area_of(path) for path in paths if intent.is_in_task(path)} - {""}
