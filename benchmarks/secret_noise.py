"""How often the secret scan speaks up on real code: merged pull requests, and whole trees.

Takes mirror clones (`git clone --mirror`), which hold GitHub's refs/pull/*. Every finding counts as
noise here, true or not. No value is printed.
"""

import argparse
import io
import re
import subprocess
import tarfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from bot.analysis.secrets import scan_change
from bot.model.change import Change, FileChange
from bot.model.config import Config
from bot.model.errors import InputError
from bot.sources.git.reader import GitReader
from bot.sources.hunks import with_blobs

PULL_NUMBER = re.compile(r"^Merge pull request #(\d+)|\(#(\d+)\)$")
MOST_COMMITS = 100  # more means that the history was rewritten under the pull request


def merged_pull_requests(repository: Path) -> Iterator[Change]:
    """Newest first, each with all its commits. Those of bots would only flatter the figures."""
    reader = GitReader(repository)
    for record in reader.git.text("log", "--first-parent", "-z", "--format=%P%n%B").split("\0"):
        parents, _, message = record.partition("\n")
        title, _, body = message.partition("\n")
        if number := PULL_NUMBER.search(title):
            try:
                change = reader.read_branch(parents.split()[0], f"refs/pull/{number[1] or number[2]}/head")
            except InputError:
                continue
            by_people = any("[bot]" not in commit.author for commit in change.commits)
            if by_people and len(change.commits) <= MOST_COMMITS:
                yield replace(change, title=title, body=body)


def whole_tree(repository: Path) -> Change:
    """The default branch, as if one pull request added all of it."""
    archive = subprocess.run(["git", "-C", repository, "archive", "HEAD"], capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        contents = {
            member.name: file.read()
            for member in tar
            if member.isfile() and (file := tar.extractfile(member))
        }
    files = [with_blobs(FileChange(path, "added", 0, 0), content, []) for path, content in contents.items()]
    return Change(None, "HEAD", tuple(files))


def levels_in(change: Change) -> Counter[str]:
    return Counter(finding.level for finding in scan_change(change, Config()).findings)


def measure(repository: Path, count: int) -> Counter[str]:
    totals: Counter[str] = Counter()
    for change in islice(merged_pull_requests(repository), count):
        levels = levels_in(change)
        totals.update(pulls=1, flagged=int(bool(levels)), blocked=int(bool(levels["block"])))
    try:
        tree = whole_tree(repository)
    except subprocess.CalledProcessError:
        return totals  # a partial clone
    totals.update(levels_in(tree), files=len(tree.files))
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=100, help="pull requests for each repository")
    arguments = parser.parse_args()

    columns = "pulls", "flagged", "blocked", "files", "warn", "block"
    print("".join(f"{column:>9}" for column in columns))
    totals: Counter[str] = Counter()
    for repository in arguments.repositories:
        figures = measure(repository, arguments.count)
        totals += figures
        print("".join(f"{figures[column]:>9}" for column in columns), "", repository, flush=True)
    print("".join(f"{totals[column]:>9}" for column in columns), " all")
    pulls = max(1, totals["pulls"])
    print(f"Pull requests flagged: {totals['flagged'] / pulls:.2%}, blocked: {totals['blocked'] / pulls:.2%}")


if __name__ == "__main__":
    main()
