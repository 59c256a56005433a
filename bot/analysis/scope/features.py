"""What the model reads of one file: its path, its edit, its company and the stated purpose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt

from bot.analysis.scope.commit_features import Provenance
from bot.analysis.scope.intent import Intent
from bot.analysis.scope.leftovers import leftovers_in
from bot.analysis.scope.litter import has_scratch_name, has_scratch_words, is_named_like_litter, litter_of
from bot.analysis.scope.pair_features import follows_manifest, reference
from bot.analysis.scope.roles import CODE_EXTENSIONS, ENTRY_NAMES, Role, accompanies, plain, split_name
from bot.analysis.scope.sketch import Features, Sketch, ratio
from bot.analysis.scope.topics import topics_in
from bot.analysis.scope.words import Terms, Vocabulary, stem, word_set
from bot.model.change import Change

_USUAL_EXTENSIONS = word_set("md mdx rst yml yaml toml json xml css scss html erb sql snap png svg")
_TRIAL_EXTENSIONS = word_set("ipynb txt csv ini cfg env sh nix properties zip pdf db sqlite")
_SCAFFOLDING = word_set(
    "__init__.py py.typed .gitkeep .keep .gitignore .npmignore license license.md readme.md"
)


class Measurer:
    def __init__(
        self, change: Change, sketches: Sequence[Sketch], intent: Intent, vocabulary: Vocabulary
    ) -> None:
        self._sketches = sketches
        self._intent = intent
        self._vocabulary = vocabulary
        self._weight = vocabulary.weight
        self._provenance = Provenance(change, intent.headline_terms, vocabulary)
        self._headline_weight = vocabulary.weight(intent.headline_terms)
        self._shared_seen = _held_by_several(sketch.seen for sketch in sketches)
        self._shared_altered = _held_by_several(sketch.altered for sketch in sketches)
        self._headline_seen = frozenset().union(*(sketch.seen & intent.headline_terms for sketch in sketches))

    def of_files(self) -> list[Features]:
        rows = []
        for sketch in self._sketches:
            others = [other for other in self._sketches if other is not sketch]
            rows.append(
                _of_path(sketch)
                | _of_edit(sketch)
                | _of_company(sketch, others)
                | self._of_shared_words(sketch, others)
                | self._of_intent(sketch)
                | self._provenance.of(sketch, others)
            )
        return rows

    def _of_shared_words(self, sketch: Sketch, others: Sequence[Sketch]) -> Features:
        weight, vocabulary = self._weight, self._vocabulary
        return {
            "headline only here": weight(sketch.seen & self._headline_seen - self._shared_seen),
            "headline only elsewhere": weight(self._headline_seen - sketch.seen),
            "named by others": max((reference(sketch, other, vocabulary) for other in others), default=0),
            "names others": max((reference(other, sketch, vocabulary) for other in others), default=0),
            "subject shared": ratio(
                weight(sketch.subject_terms & self._shared_seen), weight(sketch.subject_terms)
            ),
            "altered shared": ratio(weight(sketch.altered & self._shared_altered), sketch.altered_weight),
            "novel shared": weight(sketch.novel & self._shared_altered),
            "novel unshared": weight(sketch.novel - self._shared_altered - self._intent.headline_terms),
        }

    def _of_intent(self, sketch: Sketch) -> Features:
        weight, intent = self._weight, self._intent
        headline, prose = intent.headline_terms, intent.prose_terms
        in_path = plain(sketch.file.path)
        return {
            **topics_in(headline, sketch.role, "headline"),
            "headline clauses": intent.headline_clauses,
            "headline in a folder": self._vocabulary.rarest(
                headline & set(map(stem, map(plain, sketch.folders)))
            ),
            "purpose stated": intent.is_stated,
            "headline weight": self._headline_weight,
            "named": intent.naming(sketch.file.path) is not None,
            "described": intent.describing(sketch.file.path) is not None,
            "headline in subject": ratio(
                weight(sketch.subject_terms & headline), weight(sketch.subject_terms)
            ),
            "headline in path": weight(sketch.path_terms & headline),
            "headline within path": weight({term for term in headline if len(term) > 3 and term in in_path}),
            "headline in changed": weight(sketch.changed & headline),
            "headline in altered": weight(sketch.altered & headline),
            "headline in names": weight(sketch.names & headline),
            "headline rarest": self._vocabulary.rarest((sketch.altered | sketch.path_terms) & headline),
            "headline covered": ratio(weight(sketch.seen & headline), self._headline_weight),
            "headline density": ratio(weight(sketch.altered & headline), sqrt(sketch.altered_weight)),
            "prose in subject": ratio(weight(sketch.subject_terms & prose), weight(sketch.subject_terms)),
            "prose in path": weight(sketch.path_terms & prose),
            "prose in altered": weight(sketch.altered & prose),
            "prose density": ratio(weight(sketch.altered & prose), sqrt(sketch.altered_weight)),
        }


def _held_by_several(term_sets: Iterable[Terms]) -> Terms:
    once: set[str] = set()
    again: set[str] = set()
    for terms in term_sets:
        again |= once & terms
        once |= terms
    return frozenset(again)


def _of_company(sketch: Sketch, others: Sequence[Sketch]) -> Features:
    roles = Counter(other.role for other in others)
    new = [other for other in others if other.file.status == "added"]
    sizes = sorted(other.size for other in (sketch, *others))
    return {
        "files": len(others) + 1,
        "sources": roles[Role.SOURCE],
        "tests": roles[Role.TEST],
        "settings": sum(count for role, count in roles.items() if role >= Role.LOCK),
        "new share": ratio(len(new), len(others)),
        "median size": sizes[len(sizes) // 2],
        "same extension": ratio(sum(other.extension == sketch.extension for other in others), len(others)),
        "same status": sum(other.status == sketch.status for other in others),
        "same folder": sum(other.folders == sketch.folders for other in others),
        "same top folder": sum(other.folders[:1] == sketch.folders[:1] for other in others),
        "same file name": sum(other.name == sketch.name for other in others),
        "above the others": ratio(sum(len(o.folders) - len(sketch.folders) for o in others), len(others)),
        "new files above": sum(_is_within(sketch, other) for other in new),
        "new files below": sum(_is_within(other, sketch) for other in new),
        "new of its role": sum(other.role == sketch.role for other in new),
        "new of its name": sum(other.subject == sketch.subject for other in new if other.role == sketch.role),
        "copied lines": max((ratio(len(sketch.lines & o.lines), len(sketch.lines)) for o in new), default=0),
        "removed files": sum(other.file.status in ("removed", "renamed") for other in others),
        "source lines": sum(other.size for other in others if other.role == Role.SOURCE),
        "manifest lines": sum(other.size for other in others if other.role == Role.MANIFEST),
        "new lock": sketch.role == Role.LOCK and _is_unasked(sketch, others),
        "usual companion": accompanies(sketch.file.path, sketch.role) in roles,
        "lock without manifest": sketch.role == Role.LOCK
        and not any(follows_manifest(sketch, other) for other in others),
    }


def _is_unasked(lock: Sketch, others: Sequence[Sketch]) -> bool:
    """New, though its package is not, and it replaces no other lock file."""
    return lock.file.status == "added" and not any(
        (other.file.status == "added" and follows_manifest(lock, other))
        or (other.file.status == "removed" and other.role == Role.LOCK)
        for other in others
    )


def _is_within(sketch: Sketch, other: Sketch) -> bool:
    """In the other's folder or below it. The root does not count."""
    return bool(other.folders) and sketch.folders[: len(other.folders)] == other.folders


def _of_path(sketch: Sketch) -> Features:
    file = sketch.file
    return {
        "role": sketch.role,
        "status": sketch.status,
        "depth": len(sketch.folders),
        "new in root": file.status == "added" and not sketch.folders,
        "litter": litter_of(file, sketch.kind) is not None,
        "scratch words": has_scratch_words(sketch.name),
        "scratch name": file.status == "added" and has_scratch_name(sketch.name),
        "scaffolding": bool(sketch.folders) and sketch.name.lower() in _SCAFFOLDING,
        "new settings": file.status == "added" and sketch.role >= Role.LOCK,
        "new and empty": file.status == "added" and not file.hunks and sketch.name != "__init__.py",
        "new and hidden": file.status == "added" and not sketch.folders and sketch.name.startswith("."),
        "odd ending": sketch.name.lower().rpartition(".")[0].rpartition(".")[2] in CODE_EXTENSIONS
        and sketch.name.count(".") > 1,
        "litter by name": is_named_like_litter(file.path),
        "trial extension": sketch.extension in _TRIAL_EXTENSIONS,
        "usual extension": sketch.extension in CODE_EXTENSIONS or sketch.extension in _USUAL_EXTENSIONS,
        "name length": len(sketch.name),
        "name digits": sum(map(str.isdigit, sketch.name)),
        "name dots": sketch.name.lstrip(".").count("."),
        "name in capitals": split_name(sketch.name)[0].isupper(),
        "hidden": sketch.name.startswith("."),
        "code": sketch.extension in CODE_EXTENSIONS,
        "no extension": not sketch.extension,
        "entry point": plain(split_name(sketch.name)[0]) in ENTRY_NAMES,
        "not text": file.content != "text",
        "submodule": file.content == "submodule",
    }


def _of_edit(sketch: Sketch) -> Features:
    file, edit = sketch.file, sketch.edit
    characters_in, characters_out = edit.differing_characters()
    is_read = file.content == "text" and not file.unread
    return {
        "read": is_read,
        "read edit": is_read and file.status == "modified",
        "additions": file.additions,
        "deletions": file.deletions,
        "size": sketch.size,
        "added share": ratio(file.additions, sketch.size),
        "hunks": len(file.hunks),
        "first line": file.hunks[0].start if file.hunks else -1,
        "characters in": characters_in,
        "characters out": characters_out,
        "only layout": edit.only_layout(),
        "layout share": round(edit.layout_share(), 3),
        "only blank lines": bool(file.hunks) and edit.complete and not (edit.added or edit.removed),
        "only order": edit.only_order(),
        "comment share": round(edit.comment_share(), 3),
        "import share": round(edit.import_share(), 3),
        **leftovers_in(edit),
        "commented out": round(edit.commented_out_share(), 3),
        "novel terms": len(sketch.novel),
        "altered terms": len(sketch.altered),
        "altered weight": sketch.altered_weight,
        "altered share": ratio(len(sketch.altered), len(sketch.changed)),
        "number share": ratio(sum([term[0].isdigit() for term in sketch.altered]), len(sketch.altered)),
    }
