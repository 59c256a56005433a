"""Files that are reported whatever their context."""

import glob
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from bot.analysis.file_types import manifests_of
from bot.analysis.findings import file_finding
from bot.analysis.secret_files import secret_file_flags
from bot.model.change import Change, FileChange
from bot.model.config import Config
from bot.model.files import FileKind
from bot.model.finding import Finding, Level, Place
from bot.model.limits import MB

_ORIGIN_NOTES = {
    "generated": ("This file is generated.", "Check that it was regenerated, not edited by hand."),
    "minified": ("This file is minified, so it cannot be reviewed.", "Check that it matches its source."),
    "vendored": ("This file is vendored.", "Check that it matches its upstream version."),
}
# Patterns are left as text, so that only a change with a lock file pays for compiling them.
# Whole words only, and none that is as common in other work: "login lockout", "audit log", "pod status".
_DEPENDENCY_WORK = (
    r"(?i)\b(deps?|dependenc\w+|dependabot|renovate|bump\w*|(up|down)grad\w+|lock[ -]?files?|relock\w*"
    r"|(updat|regenerat|refresh)\w* (the )?lock|(un)?pin(s|ned|ning)?"
    r"|cve-\d+|ghsa|vulnerab\w+|dedupe|release(?! (the|an?) )|audit fix"
    r"|cargo|npm|pnpm|yarn|bundler|poetry|uv|composer|cocoapods|go mod"
    r"|(bundle|flake|pod|mix) (update|install|lock)"
    r"|update[sd]? (\S+ ){0,3}(to v?\d+|packages?|crates?|gems?|pods|flake|versions?|modules?|librar\w+))\b"
)


def red_flags(change: Change, kinds: Mapping[str, FileKind], config: Config) -> Iterator[Finding]:
    """`kinds` lacks the paths that the settings ignore: only a secret-bearing name is reported for those."""
    yield from secret_file_flags(change, config)
    files = [file for file in change.files if file.path in kinds and file.status != "removed"]
    locks = [file for file in files if kinds[file.path].origin == "lock" or _is_other_lock(file, kinds)]
    if locks:
        yield from _lock_flags(change, locks)
    for file in files:
        origin = kinds[file.path].origin
        if file.content in ("binary", "media") and file.size and file.size > MB:
            message = f"A binary file of {file.size / MB:.1f} MB stays in every clone for good."
            advice = "If it is needed, consider Git LFS or a release asset."
            yield _flag("warn", "large-binary", change, file, message, advice)
        elif origin in _ORIGIN_NOTES:
            yield _flag("note", f"{origin}-file", change, file, *_ORIGIN_NOTES[origin])


def _is_other_lock(file: FileChange, kinds: Mapping[str, FileKind]) -> bool:
    """The lock file of a tool that we do not know."""
    kind = kinds[file.path]
    return file.path.endswith(".lock") and kind.origin == "authored" and kind.type != "test"


def _lock_flags(change: Change, locks: Sequence[FileChange]) -> Iterator[Finding]:
    stated = "\n".join(
        (
            change.title,
            *change.tasks,
            *(item.title for item in change.issues),
            *(c.subject for c in change.commits),
        )
    )
    about_dependencies = re.search(_DEPENDENCY_WORK, stated) or re.search(r"(?i)\block ?file", change.body)
    changed = (*(file.path for file in change.files), *change.branch_paths)
    paths = [path for path in changed if not path.endswith(".lock")]
    manifest_folders: dict[tuple[str, ...], set[str]] = {}
    for lock in locks:
        folder, name = posixpath.split(lock.path)
        patterns = manifests_of(lock.path) or _namesakes(name)
        if patterns not in manifest_folders:
            manifest_folders[patterns] = _folders_with(paths, patterns)
        # In a workspace the manifest that changed may be anywhere, so a lock file far from it only needs one.
        if manifest_folders[patterns] and (folder in manifest_folders[patterns] or lock.status != "added"):
            yield _flag("note", "lock-file", change, lock, "The lock file follows a changed manifest.", "")
        elif about_dependencies or name in stated or name in change.body or lock.status == "renamed":
            yield _flag("note", "lock-file", change, lock, "The stated purpose explains the lock file.", "")
        else:
            message = (
                "The lock file changed, but its manifest did not, and no dependency update is mentioned."
            )
            otherwise = "unless it is meant" if change.staged else "or name it in the description and say why"
            advice = f"Restore it, {otherwise}."
            yield _flag("warn", "lock-file", change, lock, message, advice)


def _namesakes(lock_name: str) -> tuple[str, ...]:
    """`Berksfile` for `Berksfile.lock`, and `tools.toml` for `tools.lock`."""
    stem = glob.escape(lock_name.removesuffix(".lock"))
    return stem, f"{stem}.*"


def _folders_with(paths: Sequence[str], patterns: Sequence[str]) -> set[str]:
    """The folders that hold a matching file, at any depth."""
    folders: set[str] = set()
    for path in paths:
        *parents, name = path.split("/")
        if any(fnmatchcase(name, pattern) for pattern in patterns):
            folders.update("/".join(parents[:depth]) for depth in range(len(parents) + 1))
    return folders


def _flag(level: Level, rule: str, change: Change, file: FileChange, message: str, advice: str) -> Finding:
    return file_finding("red-flag", level, rule, Place(commit=change.head, path=file.path), message, advice)
