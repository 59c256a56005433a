"""One changed file, reduced to what can be compared with other files and with the stated purpose."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from bot.analysis.scope.edits import Edit, read_edit
from bot.analysis.scope.roles import Role, plain, role_of, split_name, subject_of
from bot.analysis.scope.words import Terms, Vocabulary, stem, tokens_of
from bot.model.change import Change, FileChange
from bot.model.files import FileKind

Features = dict[str, float]  # measurements, by name

STATUSES = ("added", "modified", "renamed", "removed")


class Sketch(Struct, frozen=True):
    file: FileChange
    kind: FileKind
    role: Role
    status: int  # its position in STATUSES
    size: int  # in changed lines
    folders: tuple[str, ...]
    name: str
    extension: str
    subject: str  # as one term
    subject_terms: Terms
    path_terms: Terms
    commits: frozenset[int]  # positions in `Change.commits`

    edit: Edit
    lines: frozenset[str]  # the changed lines that are long enough to mean something
    changed: Terms  # all that the changed lines hold
    altered: Terms  # of the tokens that came or went, rather than stood on a changed line
    dropped: Terms  # of those that went
    novel: Terms  # of those that came, and are not in the surrounding lines either
    names: Terms  # the compound tokens among `changed`
    seen: Terms  # changed, surrounding and in the path
    changed_weight: float
    altered_weight: float


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 3) if whole else 0.0


def sketch_files(
    change: Change, files: Sequence[FileChange], kinds: Mapping[str, FileKind], vocabulary: Vocabulary
) -> list[Sketch]:
    touches = _commits_by_path(change)
    return [_sketch(file, kinds[file.path], touches.get(file.path, []), vocabulary) for file in files]


def _commits_by_path(change: Change) -> dict[str, list[int]]:
    touches: dict[str, list[int]] = {}
    for position, commit in enumerate(change.commits):
        if not commit.is_merge:
            for file in commit.files:
                touches.setdefault(file.path, []).append(position)
    return touches


def _sketch(file: FileChange, kind: FileKind, commits: list[int], vocabulary: Vocabulary) -> Sketch:
    *folders, name = file.path.split("/")
    subject = subject_of(file.path)
    path_terms = vocabulary.read("/".join((*folders, name.rpartition(".")[0] or name)))
    edit = read_edit(file)
    added, removed = edit.tokens()
    around = set(tokens_of(edit.surroundings))
    changed = vocabulary.terms(added | removed)
    altered = vocabulary.terms(added ^ removed) if added and removed else changed
    return Sketch(
        file=file,
        kind=kind,
        role=role_of(file.path, kind),
        status=STATUSES.index(file.status),
        size=file.additions + file.deletions,
        folders=tuple(folders),
        name=name,
        extension=split_name(name)[1],
        subject=stem(plain(subject)),
        subject_terms=vocabulary.read(subject),
        path_terms=path_terms,
        commits=frozenset(commits),
        edit=edit,
        lines=frozenset(line for line in (*edit.added, *edit.removed) if len(line) > 9),
        changed=changed,
        altered=altered,
        dropped=vocabulary.terms(removed - added),
        novel=vocabulary.terms(added - removed - around) if removed or around else changed,
        names=vocabulary.compounds(added | removed),
        seen=changed | path_terms | vocabulary.terms(around),
        changed_weight=vocabulary.weight(changed),
        altered_weight=vocabulary.weight(altered),
    )
