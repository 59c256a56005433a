"""How often the secret scan speaks up on real code: merged pull requests, and whole trees.

Takes mirror clones (`git clone --mirror`), which hold GitHub's refs/pull/*. Every finding counts as
noise here, true or not. No value is printed.
"""

import argparse
import io
import subprocess
import tarfile
from collections import Counter
from itertools import islice
from pathlib import Path

from benchmarks.mirrors import merged_pull_requests
from bot.analysis.secrets import scan_change
from bot.model.change import Change, FileChange
from bot.model.config import Config
from bot.sources.hunks import with_blobs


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
