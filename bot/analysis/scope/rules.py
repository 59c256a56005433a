"""What settles a file's place outright, before the model is asked."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bot.analysis.scope.commit_features import FEWEST_EARLIER_COMMITS
from bot.analysis.scope.intent import Intent
from bot.analysis.scope.litter import SCRATCH, Litter, litter_of
from bot.analysis.scope.nicknames import nicknames
from bot.analysis.scope.roles import CREDIT_NAMES, area_of, folder_of, plain, role_of, split_name, subject_of
from bot.analysis.scope.words import stem
from bot.model.change import Change, FileChange
from bot.model.files import FileKind, Placement

_BESIDE_THE_WORK = Placement("in-context", ("In the same folder as a file that clearly belongs.",))


class Rulings(NamedTuple):
    settled: dict[str, Placement]
    # Files that probably belong. Whatever lies beside the work can still be a slip, which the model judges.
    excuses: dict[str, Placement]


def settle(change: Change, kinds: Mapping[str, FileKind], intent: Intent, exempt: str | None) -> Rulings:
    """For those files that a rule speaks of."""
    has_folders = any("/" in file.path for file in change.files)
    settled: dict[str, Placement] = {}
    excuses: dict[str, Placement] = {}
    explained = set(change.branch_paths)
    for file in change.files:
        reason = _named(file, intent)
        litter = None if reason else litter_of(file, kinds[file.path])
        if litter and not _is_meant(file.path, litter, change, intent, has_folders):
            settled[file.path] = Placement("uncertain" if exempt else "out-of-context", (litter.reason,))
        elif reason := reason or exempt or _implied(file, change, intent):
            settled[file.path] = Placement("in-context", (reason,))
            explained.add(file.path)
        elif statement := intent.describing_folder(file.path):
            excuses[file.path] = Placement("in-context", (f"Its folder is named in {statement.source}.",))
            explained.add(file.path)
    if len(settled) < len(change.files):
        company = _Company(change, intent, explained)
        for path in (file.path for file in change.files if file.path not in settled):
            if reason := company.reason(path, kinds[path]):
                settled[path] = Placement("in-context", (reason,))
            elif company.is_beside_explained(path):
                excuses.setdefault(path, _BESIDE_THE_WORK)
    if len(settled) < len(change.files) and intent.has_own_words:
        settled = dict(_by_kind(kinds, intent)) | settled
    return Rulings(settled, excuses) if slips_can_overrule(change) else Rulings(excuses | settled, {})


def slips_can_overrule(change: Change) -> bool:
    """Slips were learnt from branches of established projects. Elsewhere an excuse is final."""
    return len(change.earlier_authors) >= FEWEST_EARLIER_COMMITS and not change.tasks


def _by_kind(kinds: Mapping[str, FileKind], intent: Intent) -> Iterator[tuple[str, Placement]]:
    roles = {path: role_of(path, kind) for path, kind in kinds.items()}
    names = {path: nicknames(path, role) for path, role in roles.items()}
    alike = Counter((roles[path], names[path]) for path in kinds)
    for path in filter(names.get, kinds):
        # Among several documents, a passing "docs" may mean only some.
        if source := intent.calling(names[path], tasks_only=alike[roles[path], names[path]] > 1):
            yield path, Placement("in-context", (f"Files of its kind are mentioned in {source}.",))


def _named(file: FileChange, intent: Intent) -> str | None:
    statement = intent.naming(file.path) or (file.previous_path and intent.naming(file.previous_path))
    return f"Named in {statement.source}." if statement else None


def _implied(file: FileChange, change: Change, intent: Intent) -> str | None:
    path = file.path
    if path in change.branch_paths:
        return "The branch already changes this file."
    if statement := intent.describing(path) or (file.previous_path and intent.describing(file.previous_path)):
        return f"Its name matches words of {statement.source}."
    if statement := intent.naming_folder(path):
        return f"Its folder is named in {statement.source}."
    if change.base is None and not intent.is_stated:
        return "Part of the repository's first commit."
    return None


def _is_meant(path: str, litter: Litter, change: Change, intent: Intent, has_folders: bool) -> bool:
    if not litter.excuses:
        return False
    if litter is SCRATCH and intent.describing(path):
        return True
    # A small project keeps everything in its root, under any name.
    is_all_there_is = not has_folders if litter is SCRATCH else len(change.files) == 1 and not change.staged
    return is_all_there_is or any(stem(word) in intent.headline_terms for word in litter.excuses.split())


class _Company:
    """What a file gains from the files that the stated purpose, or the branch, already explains."""

    def __init__(self, change: Change, intent: Intent, explained: set[str]) -> None:
        in_tasks = (
            file.path for file in change.files if file.path in explained and intent.is_in_task(file.path)
        )
        self._task_areas = set(map(area_of, in_tasks)) - {""}
        # A top folder often holds a whole package, so only deeper ones count.
        self._folders = {folder for folder in map(folder_of, explained) if "/" in folder}
        self._branch_subjects = {plain(subject_of(path)) for path in change.branch_paths}

    def is_beside_explained(self, path: str) -> bool:
        return folder_of(path) in self._folders

    def reason(self, path: str, kind: FileKind) -> str | None:
        if self._task_areas and area_of(path) in self._task_areas:
            return "In the same part of the project as a file that a task names."
        if kind.type == "test" and self._branch_subjects and plain(subject_of(path)) in self._branch_subjects:
            return "The test of a file that the branch already changes."
        base, extension = split_name(path.rpartition("/")[2])
        if extension in ("", "md", "rst", "txt", "yml", "yaml") and plain(base) in CREDIT_NAMES:
            return "Contributors add themselves here with any change."
        return None
