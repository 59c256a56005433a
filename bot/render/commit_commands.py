"""Shell commands that commit a staged change group by group."""

import re
import shlex

from bot.model.report import Report

# `git commit PATH` would take in unstaged edits as well, so each group is put together in an index.
# That is a copy: whatever stops the commands, what the user staged stays as it is.
_OPENING = (
    'staged=$(git write-tree) && index=$(mktemp) && cp "$(git rev-parse --git-path index)" "$index"',
    'export GIT_INDEX_FILE="$index" && git reset --quiet',
)
_STRAY_BYTE = rb"\\x([89a-f][0-9a-f])"  # how the reader spells a name that is not UTF-8


def commit_commands(report: Report) -> str:
    """Empty if there is nothing to commit. Files with a blocking finding are left out."""
    previous_paths = {file.path: file.previous_path for file in report.files}
    left_out = {
        place.path for finding in report.findings if finding.level == "block" for place in finding.places
    }
    # The name of a file that became a folder would bring in all of the folder. Any file there displaces it.
    folders = _folders_of([file.path for file in report.files if file.status != "removed"])
    commands = []
    for group in report.groups:
        names = (
            name for path in group.files if path not in left_out for name in (path, previous_paths[path])
        )
        if paths := [name for name in names if name and name not in folders]:
            commands.append(f'git reset --quiet "$staged" -- {" ".join(map(_pathspec, paths))}')
            commands.append(f"git commit --message {_quoted(group.message.encode(errors='replace'))}")
    return "  (" + " &&\n  ".join((*_OPENING, *commands)) + ")" if commands else ""


def _folders_of(paths: list[str]) -> set[str]:
    return {path.rsplit("/", depth)[0] for path in paths for depth in range(1, path.count("/") + 1)}


def _pathspec(path: str) -> str:
    # After `:/`, git reads most punctuation as more magic.
    is_odd = not (path[0].isalnum() or path[0] == ".") or any(char in path for char in "*?[\\")
    spelled = (f":(top,literal){path}" if is_odd else f":/{path}").encode(errors="replace")
    # A name may also really hold such an escape. The spelling that matches nothing does no harm.
    unescaped = re.sub(_STRAY_BYTE, lambda escape: bytes([int(escape[1], 16)]), spelled)
    return " ".join(map(_quoted, dict.fromkeys((spelled, unescaped))))


def _quoted(data: bytes) -> str:
    text = data.decode(errors="surrogateescape")
    if text.isprintable():
        return shlex.quote(text)
    return "$'" + "".join(f"\\x{byte:02x}" for byte in data) + "'"
