"""More examples from the same cases: other pairings of pull requests, and other ways to be asked."""

import random
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from benchmarks.scope.cases import Case
from bot.model.change import Change

NEIGHBOURS = 5  # on each side, by number: work from about the same time
VIEWED_SHARE = 0.4  # the same for every kind, or the lack of a title would itself look like a slip
# Of the strays, those that come in a commit of their own, which does not explain them.
OWN_COMMIT_SHARE = 0.05
VAGUE_SUBJECTS = ("wip", "fix", "update", "changes", "more fixes", "cleanup", "address review comments")


def variants(cases: Sequence[Case], rng: random.Random) -> Iterator[Case]:
    """`cases` are those of one repository."""
    hosts = sorted(
        (_cleaned(case) for case in cases if case.kind in ("clean", "injected")), key=lambda case: case.pr
    )
    yield from (host for host in hosts if host.id.endswith("-cleaned"))
    for position, host in enumerate(hosts):
        donors = hosts[max(0, position - NEIGHBOURS) : position + NEIGHBOURS + 1]
        if mixed := _injected(host, donors, rng):
            yield mixed
        if rng.random() < VIEWED_SHARE and (mixed := _injected(host, donors, rng)):
            yield from _viewed((host, mixed), rng)
    for case in cases:
        if case.kind in ("natural", "reverted") and rng.random() < VIEWED_SHARE:
            yield from _viewed((case,), rng)


def _viewed(cases: Sequence[Case], rng: random.Random) -> Iterator[Case]:
    view = rng.choice((_untitled, _staged, _staged_with_task))
    return (replace(case, id=f"{case.id}-view", change=view(case.change)) for case in cases)


def _cleaned(case: Case) -> Case:
    if case.kind == "clean":
        return case
    change = case.change
    commits = tuple(
        replace(commit, files=tuple(file for file in commit.files if file.path not in case.foreign))
        for commit in change.commits
    )
    files = tuple(file for file in change.files if file.path not in case.foreign)
    change = replace(change, files=files, commits=commits)
    return replace(case, id=f"{case.id}-cleaned", kind="clean", change=change, foreign=frozenset())


def _injected(host: Case, neighbours: Sequence[Case], rng: random.Random) -> Case | None:
    paths = {file.path for file in host.change.files}
    authors = {commit.author for commit in host.change.commits}
    donors = [
        case.change
        for case in neighbours
        if paths.isdisjoint(file.path for file in case.change.files)
        and authors.isdisjoint(commit.author for commit in case.change.commits)
    ]
    ordinary = [commit for commit in host.change.commits if not commit.is_merge]
    offered = [file for file in rng.choice(donors).files if file.status != "renamed"] if donors else []
    if not (offered and ordinary):
        return None
    strays = tuple(rng.sample(offered, min(len(offered), rng.choice((1, 2)))))
    target = rng.choice(ordinary)
    if rng.random() < OWN_COMMIT_SHARE:
        commits = (
            *host.change.commits,
            replace(target, message=rng.choice(VAGUE_SUBJECTS), files=strays),
        )
    else:
        commits = tuple(
            replace(commit, files=commit.files + strays) if commit is target else commit
            for commit in host.change.commits
        )
    change = replace(host.change, files=host.change.files + strays, commits=commits)
    foreign = frozenset(file.path for file in strays)
    return replace(host, id=f"{host.id}-mixed", kind="injected", change=change, foreign=foreign)


def _untitled(change: Change) -> Change:
    return replace(change, title="", body="")


def _staged(change: Change) -> Change:
    return replace(_untitled(change), head=None, commits=(), earlier_authors=())


def _staged_with_task(change: Change) -> Change:
    return replace(_staged(change), title=change.title)
