"""Files that their names make one logical unit: if one of them belongs, all do."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from bot.analysis.file_types import manifests_of
from bot.analysis.scope.roles import Role, plain, subject_of
from bot.analysis.scope.words import stem
from bot.model.files import FileKind

_LAYER = re.compile(r"(?<=...)(?:controller|service|serializer|repository|model|schema|route|handler)s?$")


def counterparts(roles: Mapping[str, Role], kinds: Mapping[str, FileKind]) -> Iterator[list[str]]:
    """A module with its tests and styles, a migration with its model, and a lock file with its manifest."""
    by_subject: dict[str, list[str]] = defaultdict(list)
    for path, role in roles.items():
        if role <= Role.FIXTURE:
            by_subject[stem(_LAYER.sub("", plain(subject_of(path)))) or path].append(path)
    for paths in by_subject.values():
        # Every part of a project may have its own `models.py`.
        names = [path.rpartition("/")[2] for path in paths if roles[path] == Role.SOURCE]
        if len(paths) > 1 and len(set(names)) == len(names):
            yield paths
    for path, role in roles.items():
        if kinds[path].type == "database":
            owners = (by_subject[table][0] for table in _tables(path) if table in by_subject)
            if owner := next((owner for owner in owners if owner != path), None):
                yield [path, owner]
        elif role == Role.LOCK:
            folder, slash, _ = path.rpartition("/")
            beside = (folder + slash + name for name in manifests_of(path))
            if manifests := [manifest for manifest in beside if manifest in roles]:
                yield [path, *manifests]


def _tables(path: str) -> list[str]:
    """What a migration could be named for, the likeliest first: `0042_add_email_to_user_profiles`."""
    words = re.findall(r"[A-Za-z][a-z]*", path.rpartition("/")[2].partition(".")[0])[-8:]
    runs = (words[end - length : end] for length in (3, 2, 1) for end in range(len(words), length - 1, -1))
    return [stem("".join(run).lower()) for run in runs]
