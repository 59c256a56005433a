"""Put the files that belong into atomic commits: by logical unit, then by type, then by folder."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations

from bot.analysis.scope.counterparts import counterparts
from bot.analysis.scope.exemptions import exemption
from bot.analysis.scope.messages import commit_type_of, messages_for
from bot.analysis.scope.roles import Role, area_of, role_of
from bot.model.change import Change, FileChange
from bot.model.files import FileKind, Group, Placement

# In log-odds that two files are of the same work.
SAME_UNIT = 2.5
SEPARATE = -1.0
SUBSTANTIAL_LINES = 20

Unit = list[FileChange]


def group_files(
    change: Change, kinds: Mapping[str, FileKind], placements: Mapping[str, Placement]
) -> tuple[tuple[Group, ...], bool]:
    """The groups, and whether they are separate enough to advise a split."""
    files = [file for file in change.files if placements[file.path].context == "in-context"]
    files.sort(key=lambda file: file.path)
    roles = {file.path: role_of(file.path, kinds[file.path]) for file in files}
    units = [files] if files and exemption(change) else _units(files, roles, kinds, placements)
    # What the others build on comes first.
    units.sort(key=lambda unit: (min(roles[file.path] for file in unit), -_lines(unit)))
    messages = messages_for(units, change, roles)
    groups = (
        Group(message, tuple(f.path for f in unit)) for message, unit in zip(messages, units, strict=True)
    )
    return tuple(groups), _holds_separate_changes(units, roles, placements)


class _Partition:
    def __init__(self, files: Sequence[FileChange]) -> None:
        self._files = files
        self._parents = {file.path: file.path for file in files}

    def join(self, paths: Iterable[str]) -> None:
        roots = [self._root(path) for path in paths]
        for root in roots:
            self._parents[root] = roots[0]

    def units(self) -> list[Unit]:
        units = defaultdict(list)
        for file in self._files:
            units[self._root(file.path)].append(file)
        return list(units.values())

    def _root(self, path: str) -> str:
        while (parent := self._parents[path]) != path:
            self._parents[path] = self._parents[parent]
            path = parent
        return path


def _units(
    files: Sequence[FileChange],
    roles: Mapping[str, Role],
    kinds: Mapping[str, FileKind],
    placements: Mapping[str, Placement],
) -> list[Unit]:
    partition = _Partition(files)
    for paths in counterparts(roles, kinds):
        partition.join(paths)
    for path, role in roles.items():
        links = {other: link for other, link in placements[path].links.items() if other in roles}
        if role < Role.TEST:
            partition.join([path, *(o for o in links if links[o] >= SAME_UNIT and roles[o] < Role.TEST)])
        elif leaders := [other for other in links if roles[other] < role and roles[other] != Role.CHANGELOG]:
            # What accompanies a change follows one file only, so that it cannot tie two changes together.
            leader = max(leaders, key=links.__getitem__)
            is_dependent = role in (Role.TEST, Role.FIXTURE, Role.CHANGELOG, Role.GENERATED)
            if links[leader] >= (0 if is_dependent else SAME_UNIT):
                partition.join((leader, path))
    alike: dict[Hashable, list[str]] = defaultdict(list)
    for unit in partition.units():
        leader = min((file.path for file in unit), key=roles.__getitem__)
        alike[commit_type_of(roles[leader]) or ("code", area_of(leader))].append(leader)
    code = [paths for kind, paths in alike.items() if isinstance(kind, tuple)]
    if len(code) == 1:  # then that is what the tests are of
        code[0] += alike.pop("test", [])
    for paths in alike.values():
        partition.join(paths)
    return partition.units()


def _holds_separate_changes(
    units: Sequence[Unit], roles: Mapping[str, Role], placements: Mapping[str, Placement]
) -> bool:
    """Two pieces of real work, with every file of one compared with the other's and found unrelated."""
    work = [[file for file in unit if roles[file.path] <= Role.TEST] for unit in units]
    substantial = [
        unit
        for unit in work
        if any(roles[file.path] == Role.SOURCE for file in unit)
        and (len(unit) > 1 or _lines(unit) >= SUBSTANTIAL_LINES)
        and all(placements[file.path].links for file in unit)
    ]
    apart = [
        all(placements[a.path].links[b.path] < SEPARATE for a in first for b in second)
        for first, second in combinations(substantial, 2)
    ]
    return bool(apart) and all(apart)


def _lines(unit: Unit) -> int:
    return sum(file.additions + file.deletions for file in unit)
