"""Whole-process times of `assay check`, taken in turns with Kingfisher if it is on the PATH."""

import argparse
import shutil
import statistics
import sys
import sysconfig
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.mirrors import merged_pull_requests
from benchmarks.timing import cost_of
from bot.sources.git.command import Git
from tests.repository import Repository

ASSAY = Path(sys.executable).with_name("assay")
LIBRARY = Path(sysconfig.get_path("stdlib"))
SUCCESS = (0, 1, 200)  # Assay exits with 1 when it blocks, Kingfisher with 200 when it finds something
MOST_PULLS_SEARCHED = 400
OBJECT_FOLDER = ("rev-parse", "--path-format=absolute", "--git-path", "objects")
USUAL_EDITED = ("bisect", "colorsys", "fnmatch", "netrc", "queue", "shlex")
USUAL_ADDED = ("getopt", "graphlib", "linecache", "sched")


def usual_change(folder: Path) -> Repository:
    """Ten modules of Python's library in three commits: six get their last fifth, and four are new."""
    repository = Repository(folder)
    texts = {f"{name}.py": (LIBRARY / f"{name}.py").read_text() for name in USUAL_EDITED + USUAL_ADDED}
    lines = {name: text.splitlines(keepends=True) for name, text in list(texts.items())[: len(USUAL_EDITED)]}
    repository.commit("Start", {name: "".join(text[: len(text) * 4 // 5]) for name, text in lines.items()})
    return _in_three_commits(repository, texts)


def large_change(folder: Path) -> Repository:
    """Every `.py` file of Python's library, added in three commits."""
    repository = Repository(folder)
    repository.commit("Start", {"README.md": "A library\n"})
    paths = sorted(path for path in LIBRARY.rglob("*.py") if "site-packages" not in path.parts)
    return _in_three_commits(
        repository, {str(path.relative_to(LIBRARY)): path.read_bytes() for path in paths}
    )


def _in_three_commits(repository: Repository, files: dict) -> Repository:
    repository.branch("work")
    for part in range(3):
        repository.commit(f"Bring in part {part + 1} of the library", dict(list(files.items())[part::3]))
    repository.git("gc", "--quiet")
    return repository


def real_changes(mirror: Path, folder: Path) -> Iterator[tuple[str, Repository]]:
    """The newest merged pull request of the usual size, and the newest of ten times that, each checked out."""
    for sizes in (range(8, 13), range(80, 200)):
        pulls = islice(merged_pull_requests(mirror), MOST_PULLS_SEARCHED)
        if change := next((pull for pull in pulls if len(pull.files) in sizes), None):
            repository = Repository(folder / change.head)
            (repository.path / ".git/objects/info/alternates").write_text(Git(mirror).text(*OBJECT_FOLDER))
            repository.git("branch", "main", change.base)
            repository.branch("work", change.head)
            yield f"{mirror}: {len(change.files)} files in {len(change.commits)} commits", repository


def branch_commands(path: Path) -> Iterator[tuple[str, list]]:
    if peer := shutil.which("kingfisher"):
        offline = ("--no-validate", "--no-update-check")
        yield "Kingfisher", [peer, "scan", path, "--since-commit", "main", "--branch", "work", *offline]
    check = [ASSAY, "check", "--repo", path, "--base", "main", "--head", "work"]
    yield "assay check --only secrets", [*check, "--only", "secrets"]
    yield "assay check", check


def compare(title: str, repository: Repository, runs: int) -> None:
    repository.git("symbolic-ref", "HEAD", "refs/heads/main")  # which leaves the whole change staged
    named = dict(branch_commands(repository.path))
    named["assay check --staged"] = [ASSAY, "check", "--repo", repository.path, "--staged"]
    _, *rounds = (
        {name: cost_of(command, SUCCESS) for name, command in named.items()} for _ in range(runs + 1)
    )
    seconds = {name: statistics.median(turn[name].seconds for turn in rounds) for name in named}
    print(f"\n{title}")
    for name in named:
        share = f"{seconds[name] / seconds['Kingfisher']:5.2f} of Kingfisher" if "Kingfisher" in named else ""
        megabytes = max(turn[name].megabytes for turn in rounds)
        print(f"  {name:28}{seconds[name]:7.3f} s {megabytes:6.0f} MB  {share}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11, help="after one to warm up; the median is shown")
    parser.add_argument("mirrors", nargs="*", type=Path, help="time their pull requests instead")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if not arguments.mirrors:
            compare("10 files in 3 commits", usual_change(Path(folder, "usual")), arguments.runs)
            compare("Python's library in 3 commits", large_change(Path(folder, "large")), arguments.runs)
        for mirror in arguments.mirrors:
            for title, repository in real_changes(mirror, Path(folder)):
                compare(title, repository, arguments.runs)


if __name__ == "__main__":
    main()
