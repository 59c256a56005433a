"""Pull requests in a mirror clone (`git clone --mirror`), which holds GitHub's refs/pull/*."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from bot.model.change import Change
from bot.model.errors import InputError
from bot.sources.git.reader import GitReader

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
