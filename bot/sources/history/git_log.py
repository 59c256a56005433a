"""A period's commits and their line counts, read with git."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.model.files import STATUS_OF_GIT_LETTER, FileStat
from bot.model.period import PastCommit, Period, Person
from bot.model.text import decode
from bot.sources.git.command import Git, input_lines
from bot.sources.history.reading import Reading

COMMITS_A_PROCESS = 4000
MAX_PROCESSES = 4
# Plumbing, with the defaults of `git log --numstat` spelled out, so that no setting changes the counts.
_DIFF_TREE = (
    *("diff-tree", "--stdin", "--root", "--always", "-r", "-z", "--raw", "--numstat", "-M", "-l1000"),
    *("--ignore-submodules=none", "--encoding=UTF-8", "--format=%H%x00%ct%x00%aN%x00%aE%x00%ae%x00%B"),
)
_CREDIT_TRAILER = re.compile(r"\n(?:[a-z]{1,20}-){1,3}by:[^\n]*", re.IGNORECASE)


class _Logged(NamedTuple):
    sha: str
    committed: int
    author: tuple[str, str, str]  # name, address, and the address before .mailmap
    message: str
    files: list[FileStat]


def offline_git(path: str | os.PathLike[str], mailmap_file: str | None = None) -> Git:
    """A git that never fetches what a partial clone lacks."""
    environment = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
    if mailmap_file:
        number = int(os.environ.get("GIT_CONFIG_COUNT") or 0)  # the caller's may hold safe.directory
        environment |= {
            "GIT_CONFIG_COUNT": str(number + 1),
            f"GIT_CONFIG_KEY_{number}": "mailmap.file",
            f"GIT_CONFIG_VALUE_{number}": mailmap_file,
        }
    return Git(path, environment)


def commits_in(git: Git, tip: str, period: Period) -> list[str]:
    """Oldest first. `--since` would stop at one commit with a wrong date, and lose all that lie behind it."""
    seconds = period.seconds
    with git.stream("rev-list", "--no-merges", "--timestamp", tip, "--") as lines:
        dated = (line.split() for line in lines)
        return [sha.decode() for committed, sha in dated if int(committed) in seconds][::-1]


def read_commits(
    path: str, shas: Sequence[str], mailmaps: Sequence[bytes], reading: Reading
) -> Iterator[list[PastCommit]]:
    """The commits in the order given, a batch at a time. Of `mailmaps`, the last to name someone wins."""
    processes = min(MAX_PROCESSES, os.cpu_count() or 1)
    # Each process starts with cold caches, so fewer batches cost less; more of them share the work better.
    size = min(COMMITS_A_PROCESS, max(50, len(shas) // (2 * processes) + 1))
    batches = [shas[start : start + size] for start in range(0, len(shas), size)]
    with TemporaryDirectory(prefix="assay-") as folder:
        mailmap = Path(folder, "mailmap")  # git would read a byte-order mark as part of a name
        mailmap.write_text("\n".join(map(decode, mailmaps)), encoding="utf-8")
        pool = ThreadPoolExecutor(processes)
        try:
            for output in pool.map(partial(_diff_tree, offline_git(path, str(mailmap))), batches):
                yield _masked(list(_parse(output))[::-1], reading)
        finally:
            pool.shutdown(cancel_futures=True)


def _diff_tree(git: Git, shas: Sequence[str]) -> bytes:
    # Packs are laid out for reading from new to old.
    return git.run(*_DIFF_TREE, stdin=input_lines(reversed(shas)))


def _parse(output: bytes) -> Iterator[_Logged]:
    """Each commit is six fields, then each file's status, then each file's counts."""
    fields = iter(output.decode(errors="backslashreplace").split("\0"))
    field = next(fields)
    while field:
        sha = field
        committed, name, email, unmapped_email, message = islice(fields, 5)
        changes = []
        field = next(fields).lstrip("\n")
        while field.startswith(":"):
            letter = field.rpartition(" ")[2][0]
            if letter == "R":
                next(fields)  # the old path
            changes.append((next(fields), letter))
            field = next(fields)
        files = []
        for path, letter in changes:
            added, deleted, _ = field.split("\t", 2)
            counts = (0, 0) if added == "-" else (int(added), int(deleted))  # binaries have none
            files.append(FileStat(path, STATUS_OF_GIT_LETTER[letter], *counts))
            if letter == "R":
                next(fields), next(fields)  # both paths again
            field = next(fields)
        message = _CREDIT_TRAILER.sub("", message).strip()
        yield _Logged(sha, int(committed or 0), (name, email, unmapped_email), message, files)


def _masked(logged: Sequence[_Logged], reading: Reading) -> list[PastCommit]:
    authors = {commit.author for commit in logged}
    safe = reading.masked(
        [
            *(text for author in authors for text in author),
            *(commit.message for commit in logged),
            *(file.path for commit in logged for file in commit.files),
        ]
    )
    people = {
        (name, email, unmapped): Person(safe[name], safe[email], unmapped_email=safe[unmapped])
        for name, email, unmapped in authors
    }
    return [
        PastCommit(
            commit.sha,
            people[commit.author],
            commit.committed,
            safe[commit.message],
            tuple([FileStat(safe[f.path], f.status, f.additions, f.deletions) for f in commit.files]),
        )
        for commit in logged
    ]
