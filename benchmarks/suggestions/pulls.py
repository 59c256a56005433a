"""Find pull requests in a mirror clone, from its refs/pull/*."""

import subprocess
from collections.abc import Iterator
from pathlib import Path


def git(repository: Path, *arguments: str) -> str:
    command = ["git", "-C", str(repository), *arguments]
    return subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")


class History:
    def __init__(self, repository: Path) -> None:
        self.heads = git(repository, "rev-parse", "--glob=refs/pull/*/head").split()
        rows = map(str.split, git(repository, "rev-list", "--parents", "--all").splitlines())
        self.parents = {sha: parents for sha, *parents in rows}
        mainline = git(repository, "rev-list", "--first-parent", "HEAD").split()
        self._age = {sha: age for age, sha in enumerate(mainline)}

    def own_commits(self, head: str, limit: int = 60) -> Iterator[str]:
        """A branch's commits, newest first."""
        for _ in range(limit):
            if head in self._age or not self.parents.get(head):
                return
            yield head
            head = self.parents[head][0]

    def base_of(self, head: str) -> str | None:
        """The newest commit of the default branch that a branch has taken in."""
        reached = [p for sha in self.own_commits(head) for p in self.parents[sha] if p in self._age]
        return min(reached, key=self._age.__getitem__, default=None)
