"""What was pushed after a comment was written."""

from functools import cached_property

from bot.analysis.suggestions.paths import HeadPaths
from bot.model.change import Change, Commit, FileChange


class LaterEdits:
    def __init__(self, change: Change, paths: HeadPaths) -> None:
        self._change = change
        self._paths = paths
        self._parents = {commit.sha: commit.parents for commit in change.commits}

    def of(self, path: str, since: str) -> list[FileChange] | None:
        """A file's edits after a commit. None if they are not all at hand, as after a force push."""
        if since == self._change.head:
            return []
        if since not in self._parents or self._change.unscanned:
            return None
        earlier = self._ancestors(since)
        later = [(commit, file) for commit, file in self._edits.get(path, []) if commit.sha not in earlier]
        if any(
            file.unread or (commit.scanned and (file.additions or file.deletions)) for commit, file in later
        ):
            return None
        return [file for _, file in later]

    def _ancestors(self, sha: str) -> set[str]:
        found, waiting = set(), [sha]
        while waiting:
            if (sha := waiting.pop()) not in found:
                found.add(sha)
                waiting += self._parents.get(sha, ())
        return found

    @cached_property
    def _edits(self) -> dict[str, list[tuple[Commit, FileChange]]]:
        """By the file's name at the head."""
        edits: dict[str, list[tuple[Commit, FileChange]]] = {}
        for commit in self._change.commits:
            for file in commit.files:
                edits.setdefault(self._paths.renamed(file.path), []).append((commit, file))
        return edits
