"""Put the files that belong into atomic commits: by logical unit, then by type, then by folder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from bot.analysis.disjoint_sets import DisjointSets
from bot.analysis.scope.counterparts import counterparts
from bot.analysis.scope.exemptions import exemption
from bot.analysis.scope.messages import commit_type_of, messages_for
from bot.analysis.scope.model import SAME_UNIT, SEPARATE
from bot.analysis.scope.roles import Role, area_of, role_of
from bot.model.change import Change, FileChange
from bot.model.files import FileKind, Group, Placement

SUBSTANTIAL_LINES = 20

Unit = list[FileChange]


def group_files(
    change: Change, kinds: Mapping[str, FileKind], placements: Mapping[str, Placement]
) -> tuple[tuple[Group, ...], bool]:
    """The groups, and whether they are separate enough to advise a split."""
    files = [file for file in change.files if placements[file.path].context == "in-context"]
    files.sort(key=lambda file: file.path)
    roles = {file.path: role_of(file.path, kinds[file.path]) for file in files}
    if files and exemption(change):
        units = [files]
    else:
        partition = _logical_units(roles, kinds, placements)
        _join_by_type_and_folder(partition, _units_of(partition, files), roles, placements)
        units = _units_of(partition, files)
    # What the others build on comes first.
    units.sort(key=lambda unit: (min(roles[file.path] for file in unit), -_lines(unit)))
    messages = messages_for(units, change, roles)
    groups = (
        Group(message, tuple(f.path for f in unit)) for message, unit in zip(messages, units, strict=True)
    )
    return tuple(groups), bool(_separate_changes(units, roles, placements))


def _units_of(partition: DisjointSets[str], files: Sequence[FileChange]) -> list[Unit]:
    by_path = {file.path: file for file in files}
    return [[by_path[path] for path in paths] for paths in partition.sets()]


def _logical_units(
    roles: Mapping[str, Role], kinds: Mapping[str, FileKind], placements: Mapping[str, Placement]
) -> DisjointSets[str]:
    partition = DisjointSets(roles)
    for paths in counterparts(roles, kinds):
        partition.join(*paths)
    for path, role in roles.items():
        links = {other: link for other, link in placements[path].links.items() if other in roles}
        if role < Role.TEST:
            partition.join(path, *(o for o in links if links[o] >= SAME_UNIT and roles[o] < Role.TEST))
        elif leaders := [other for other in links if roles[other] < role and roles[other] != Role.CHANGELOG]:
            # What accompanies a change follows one file only, so that it cannot tie two changes together.
            leader = max(leaders, key=links.__getitem__)
            is_dependent = role in (Role.TEST, Role.FIXTURE, Role.CHANGELOG, Role.GENERATED)
            if links[leader] >= (0 if is_dependent else SAME_UNIT):
                partition.join(leader, path)
    return partition


def _join_by_type_and_folder(
    partition: DisjointSets[str],
    units: Sequence[Unit],
    roles: Mapping[str, Role],
    placements: Mapping[str, Placement],
) -> None:
    separate = _separate_changes(units, roles, placements)
    code: dict[str, list[str]] = defaultdict(list)
    others: dict[str, list[str]] = defaultdict(list)
    for unit in units:
        leader = min((file.path for file in unit), key=roles.__getitem__)
        if commit_type := commit_type_of(roles[leader]):
            others[commit_type].append(leader)
        else:
            code[leader if unit in separate else area_of(leader)].append(leader)
    if len(code) == 1:  # then that is what the tests are of
        next(iter(code.values())).extend(others.pop("test", []))
    for paths in (*code.values(), *others.values()):
        partition.join(*paths)


def _separate_changes(
    units: Sequence[Unit], roles: Mapping[str, Role], placements: Mapping[str, Placement]
) -> list[Unit]:
    """Pieces of real work that were compared with every other such piece, and found unrelated."""
    substantial = []
    for unit in units:
        work = [file for file in unit if roles[file.path] <= Role.TEST]
        if any(roles[f.path] == Role.SOURCE for f in work) and is_substantial(work):
            substantial.append((unit, [file.path for file in work]))
    paths = [path for _, work in substantial for path in work]
    if len(substantial) < 2 or not all(placements[path].links for path in paths):
        return []
    return [
        unit
        for unit, work in substantial
        if all(placements[a].links[b] < SEPARATE for a in work for b in paths if b not in work)
    ]


def is_substantial(work: Unit) -> bool:
    return len(work) > 1 or _lines(work) >= SUBSTANTIAL_LINES


def _lines(unit: Unit) -> int:
    return sum(file.additions + file.deletions for file in unit)
