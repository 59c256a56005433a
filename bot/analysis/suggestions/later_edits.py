"""What was pushed after a comment was written."""

from functools import cache, cached_property

from bot.analysis.reachable import reachable
from bot.analysis.suggestions.paths import HeadPaths
from bot.model.change import Change, Commit, FileChange

MAX_LATER_COMMITS = 50  # the App reads them anew on every run, since its cache holds no code


class LaterEdits:
    def __init__(self, change: Change, paths: HeadPaths) -> None:
        self._change = change
        self._paths = paths
        self._parents = {commit.sha: commit.parents for commit in change.commits}
        self._commits_after = cache(self.commits_after)  # asked again for each file

    def of(self, path: str, since: str) -> list[FileChange] | None:
        """A file's edits after a commit. None if they are not all at hand, as after a force push."""
        if since == self._change.head:
            return []
        commits = self._commits_after(since)
        if not commits or self._change.unscanned:
            return None
        later = [(commit, file) for commit, file in self._edits.get(path, []) if commit.sha in commits]
        if any(
            file.unread or (commit.scanned and (file.additions or file.deletions)) for commit, file in later
        ):
            return None
        return [file for _, file in later]

    def commits_after(self, since: str) -> set[str]:
        """The commits whose hunks `of` needs. There are none for a commit that is gone, or too far back."""
        if since not in self._parents:
            return set()
        later = self._parents.keys() - reachable([since], lambda sha: self._parents.get(sha, ()))
        return later if len(later) <= MAX_LATER_COMMITS else set()

    @cached_property
    def _edits(self) -> dict[str, list[tuple[Commit, FileChange]]]:
        """By the file's name at the head."""
        edits: dict[str, list[tuple[Commit, FileChange]]] = {}
        for commit in self._change.commits:
            for file in commit.files:
                edits.setdefault(self._paths.renamed(file.path), []).append((commit, file))
        return edits
