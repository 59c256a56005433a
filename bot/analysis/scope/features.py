"""The measurements that the model reads: of one file, and of a pair of files."""

from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from math import sqrt
from operator import eq

from bot.analysis.file_types import manifests_of
from bot.analysis.scope.intent import MAX_MESSAGE_CHARS, Intent
from bot.analysis.scope.litter import has_scratch_words, litter_of
from bot.analysis.scope.roles import CODE_EXTENSIONS, ENTRY_NAMES, Role, accompanies, plain, split_name
from bot.analysis.scope.sketch import Sketch
from bot.analysis.scope.words import Terms, Vocabulary, stem, word_set
from bot.model.change import Change

Features = dict[str, float]

_STATUS_ORDER = {"added": 0, "modified": 1, "renamed": 2, "removed": 3}
_USUAL_EXTENSIONS = word_set("md mdx rst yml yaml toml json xml css scss html erb sql snap png svg")
_TOPIC_WORDS = {
    "docs": "doc docs documentation document readme docstring guide tutorial comment link example",
    "tests": "test tests tst spec coverage flaky",
    "build": "ci build workflow action travis docker release publish pipeline makefile",
    "dependencies": "dep deps dependency bump upgrade pin version lock",
    "tidying": "typo spelling lint format style cleanup clean warning unused clippy misc minor various",
    "reshaping": "refactor rename move replace migrate remove drop deprecate use convert split",
    "adding": "add feat feature implement support new introduce create",
    "translating": "translation translate locale localization i18n l10n language",
    "fixing": "fix bug error crash handle prevent avoid",
}
_TOPICS = {topic: frozenset(map(stem, words.split())) for topic, words in _TOPIC_WORDS.items()}
_TOPIC_OF_ROLE = {
    Role.TEST: "tests",
    Role.FIXTURE: "tests",
    Role.EXAMPLE: "docs",
    Role.DOCUMENT: "docs",
    Role.README: "docs",
    Role.LOCK: "dependencies",
    Role.MANIFEST: "dependencies",
    Role.BUILD: "build",
    Role.WORKFLOW: "build",
    Role.TOOL_SETTINGS: "tidying",
}


class Measurer:
    def __init__(self, change: Change, intent: Intent, vocabulary: Vocabulary) -> None:
        self._change = change
        self._intent = intent
        self._vocabulary = vocabulary
        self._weight = vocabulary.weight
        self._commits = [n for n, commit in enumerate(change.commits) if not commit.is_merge]
        self._messages: dict[int, Terms] = {}
        self._headline_weight = vocabulary.weight(intent.headline_terms)
        self._authors = Counter(change.commits[n].author for n in self._commits)
        self._first_on_topic = max(
            self._commits[:30],
            key=lambda n: self._weight(self._message(n) & intent.headline_terms),
            default=0,
        )
        self._topics = {
            topic: not words.isdisjoint(intent.headline_terms) for topic, words in _TOPICS.items()
        }

    def of_files(self, sketches: Sequence[Sketch]) -> list[Features]:
        holders = Counter(term for sketch in sketches for term in sketch.seen & self._intent.headline_terms)
        held_once = {term for term, count in holders.items() if count == 1}
        extensions = Counter(sketch.extension for sketch in sketches)
        statuses = Counter(sketch.file.status for sketch in sketches)
        folders = Counter(sketch.folders for sketch in sketches)
        top_folders = Counter(sketch.folders[:1] for sketch in sketches)
        names = Counter(sketch.name.lower() for sketch in sketches)
        mean_depth = _ratio(sum(len(sketch.folders) for sketch in sketches), len(sketches))
        return [
            {
                **_of_path(sketch),
                **_of_edit(sketch),
                **self._of_intent(sketch),
                **self._of_commits(sketch),
                "files": len(sketches),
                "headline only here": self._weight(sketch.seen & held_once),
                "headline only elsewhere": self._weight(holders.keys() - sketch.seen),
                "same extension": extensions[sketch.extension] - 1,
                "same status": statuses[sketch.file.status] - 1,
                "same folder": folders[sketch.folders] - 1,
                "same top folder": top_folders[sketch.folders[:1]] - 1,
                "same file name": names[sketch.name.lower()] - 1,
                "named by others": max(self._reference(sketch, other) for other in sketches),
                "names others": max(self._reference(other, sketch) for other in sketches),
                "usual companion": _is_usual_companion(sketch, sketches),
                "above the others": mean_depth - len(sketch.folders),
                "lock without manifest": sketch.role == Role.LOCK
                and not any(follows_manifest(sketch, other) for other in sketches),
            }
            for sketch in sketches
        ]

    def of_pair(self, a: Sketch, b: Sketch) -> Features:
        """The same whichever comes first."""
        if (a.role, _size(a), a.file.path) > (b.role, _size(b), b.file.path):
            a, b = b, a
        weight, rarest = self._weight, self._vocabulary.rarest
        shared_depth = sum(takewhile(bool, map(eq, a.folders, b.folders)))
        in_both_paths = a.path_terms & b.path_terms
        changed = a.changed & b.changed
        altered = a.altered & b.altered
        changed_weight, altered_weight = weight(changed), weight(altered)
        lines = len(a.lines & b.lines)
        commits = len(a.commits & b.commits)
        return {
            "first role": a.role,
            "second role": b.role,
            "same role": a.role == b.role,
            "first status": _STATUS_ORDER[a.file.status],
            "second status": _STATUS_ORDER[b.file.status],
            "first size": _size(a),
            "second size": _size(b),
            "size ratio": (_size(a) + 1) / (_size(b) + 1),
            "files": len(self._change.files),
            "shared depth": shared_depth,
            "distance": len(a.folders) + len(b.folders) - 2 * shared_depth,
            "same last folder": a.folders[-1:] == b.folders[-1:],
            "same name": a.name == b.name,
            "same extension": a.extension == b.extension,
            "same subject": a.subject == b.subject,
            "test of the other": a.role < Role.TEST and b.role == Role.TEST and a.subject == b.subject,
            "subject within subject": min(len(a.subject), len(b.subject))
            * (a.subject in b.subject or b.subject in a.subject),
            "subject overlap": weight(a.subject_terms & b.subject_terms),
            "subject in path": max(
                weight(a.subject_terms & b.path_terms), weight(b.subject_terms & a.path_terms)
            ),
            "path overlap": _ratio(weight(in_both_paths), weight(a.path_terms | b.path_terms)),
            "first named by second": self._reference(a, b),
            "second named by first": self._reference(b, a),
            "lock follows manifest": follows_manifest(a, b) or follows_manifest(b, a),
            "changed overlap": changed_weight,
            "changed cosine": _ratio(changed_weight, sqrt(a.changed_weight * b.changed_weight)),
            "changed containment": _ratio(changed_weight, min(a.changed_weight, b.changed_weight)),
            "altered overlap": altered_weight,
            "altered cosine": _ratio(altered_weight, sqrt(a.altered_weight * b.altered_weight)),
            "altered containment": _ratio(altered_weight, min(a.altered_weight, b.altered_weight)),
            "rarest altered": rarest(altered - in_both_paths),
            "dropped overlap": _ratio(len(a.dropped & b.dropped), len(a.dropped | b.dropped)),
            "shared names": weight(a.names & b.names - in_both_paths),
            "shared altered names": weight(a.names & altered - in_both_paths),
            "names seen": weight((a.names & b.seen | b.names & a.seen) - in_both_paths),
            "first seen by second": _ratio(weight(a.altered & b.seen), a.altered_weight),
            "second seen by first": _ratio(weight(b.altered & a.seen), b.altered_weight),
            "shared headline": weight(changed & self._intent.headline_terms),
            "shared lines": lines,
            "shared line share": _ratio(lines, min(len(a.lines), len(b.lines))),
            "shared commits": commits,
            "shared commit share": _ratio(commits, len(a.commits | b.commits)) if self._commits else 1,
        }

    def _reference(self, named: Sketch, naming: Sketch) -> float:
        """How surely the lines of one file import or mention the other."""
        if named is naming or named.subject not in naming.seen:
            return 0
        directness = 2 if named.subject in naming.altered else 1.5 if named.subject in naming.changed else 1
        return round(directness * self._weight({named.subject}), 3)

    def _of_intent(self, sketch: Sketch) -> Features:
        weight, intent = self._weight, self._intent
        headline, prose = intent.headline_terms, intent.prose_terms
        in_path = plain(sketch.file.path)
        return {
            **{f"about {topic}": found for topic, found in self._topics.items()},
            "about its role": self._topics.get(_TOPIC_OF_ROLE.get(sketch.role, ""), -1),
            "purpose stated": intent.is_stated,
            "headline weight": self._headline_weight,
            "named": intent.naming(sketch.file.path) is not None,
            "described": intent.describing(sketch.file.path) is not None,
            "headline in subject": _ratio(
                weight(sketch.subject_terms & headline), weight(sketch.subject_terms)
            ),
            "headline in path": weight(sketch.path_terms & headline),
            "headline within path": weight({term for term in headline if len(term) > 3 and term in in_path}),
            "headline in changed": weight(sketch.changed & headline),
            "headline in altered": weight(sketch.altered & headline),
            "headline in names": weight(sketch.names & headline),
            "headline rarest": self._vocabulary.rarest((sketch.altered | sketch.path_terms) & headline),
            "headline covered": _ratio(weight(sketch.seen & headline), self._headline_weight),
            "headline density": _ratio(weight(sketch.altered & headline), sqrt(sketch.altered_weight)),
            "prose in subject": _ratio(weight(sketch.subject_terms & prose), weight(sketch.subject_terms)),
            "prose in path": weight(sketch.path_terms & prose),
            "prose in altered": weight(sketch.altered & prose),
            "prose density": _ratio(weight(sketch.altered & prose), sqrt(sketch.altered_weight)),
        }

    def _of_commits(self, sketch: Sketch) -> Features:
        weight, everything = self._weight, self._change.commits
        positions = sorted(sketch.commits)[:10]
        commits = [everything[position] for position in positions]
        messages = [self._message(position) for position in positions]
        headline = self._intent.headline_terms
        own = sketch.altered | sketch.path_terms
        last_author = everything[self._commits[-1]].author if self._commits else ""
        on_topic = [_ratio(weight(message & headline), self._headline_weight) for message in messages]
        stats = (file for commit in commits for file in commit.files if file.path == sketch.file.path)
        touched = sum(file.additions + file.deletions for file in stats)
        return {
            "commits": len(self._commits),
            "its commits": len(sketch.commits),
            "its commit share": _ratio(len(sketch.commits), len(self._commits)),
            "commits before it": sum(n < positions[0] for n in self._commits[:50]) if positions else -1,
            "commits after it": sum(n > positions[-1] for n in self._commits[-50:]) if positions else -1,
            "smallest commit": min((len(commit.files) for commit in commits), default=0),
            "rework": _ratio(touched, _size(sketch)),
            "shortest subject": min((len(commit.subject) for commit in commits), default=-1),
            "author's share": _ratio(
                max((self._authors[c.author] for c in commits), default=0), len(self._commits)
            ),
            "merges": len(everything) - len(self._commits),
            "from another pull request": any(_is_squashed(commit.subject) for commit in commits),
            "before the topic": bool(positions) and positions[-1] < self._first_on_topic,
            "by last author": any(commit.author == last_author for commit in commits),
            "commit on topic": max(on_topic, default=-1),
            "message in file": max((weight(message & own) for message in messages), default=-1),
            "message covered": max((_ratio(weight(m & own), weight(m)) for m in messages), default=-1),
            "message in path": max((weight(message & sketch.path_terms) for message in messages), default=-1),
            "message names it": any(sketch.name in commit.subject for commit in commits),
        }

    def _message(self, position: int) -> Terms:
        if position not in self._messages:
            subject = self._change.commits[position].subject
            self._messages[position] = self._vocabulary.read(subject[:MAX_MESSAGE_CHARS])
        return self._messages[position]


def follows_manifest(lock: Sketch, manifest: Sketch) -> bool:
    patterns: Sequence[str] = manifests_of(lock.file.path) if lock.role == Role.LOCK else ()
    return any(fnmatchcase(manifest.name, pattern) for pattern in patterns)


def _is_usual_companion(sketch: Sketch, sketches: Sequence[Sketch]) -> bool:
    leader = accompanies(sketch.file.path, sketch.role)
    return any(other.role == leader and other is not sketch for other in sketches)


def _of_path(sketch: Sketch) -> Features:
    file = sketch.file
    return {
        "role": sketch.role,
        "status": _STATUS_ORDER[file.status],
        "depth": len(sketch.folders),
        "new in root": file.status == "added" and not sketch.folders,
        "litter": litter_of(file, sketch.kind) is not None,
        "scratch words": has_scratch_words(sketch.name),
        "new settings": file.status == "added" and sketch.role >= Role.LOCK,
        "new and empty": file.status == "added" and not file.hunks and sketch.name != "__init__.py",
        "usual extension": sketch.extension in CODE_EXTENSIONS or sketch.extension in _USUAL_EXTENSIONS,
        "name length": len(sketch.name),
        "hidden": sketch.name.startswith("."),
        "code": sketch.extension in CODE_EXTENSIONS,
        "no extension": not sketch.extension,
        "entry point": plain(split_name(sketch.name)[0]) in ENTRY_NAMES,
        "not text": file.content != "text",
        "submodule": file.content == "submodule",
    }


def _of_edit(sketch: Sketch) -> Features:
    file, edit = sketch.file, sketch.edit
    return {
        "additions": file.additions,
        "deletions": file.deletions,
        "size": _size(sketch),
        "added share": _ratio(file.additions, _size(sketch)),
        "hunks": len(file.hunks),
        "only layout": edit.only_layout(),
        "only order": edit.only_order(),
        "comment share": round(edit.comment_share(), 3),
        "import share": round(edit.import_share(), 3),
        "debugging share": round(edit.debugging_share(), 3),
        "local": edit.is_local(),
        "comments out": edit.comments_out(),
        "altered terms": len(sketch.altered),
        "altered weight": sketch.altered_weight,
        "altered share": _ratio(len(sketch.altered), len(sketch.changed)),
        "number share": _ratio(sum([term[0].isdigit() for term in sketch.altered]), len(sketch.altered)),
    }


def _is_squashed(subject: str) -> bool:
    return subject.endswith(")") and subject[:-1].rpartition("(#")[2].isdigit()


def _size(sketch: Sketch) -> int:
    return sketch.file.additions + sketch.file.deletions


def _ratio(part: float, whole: float) -> float:
    return round(part / whole, 3) if whole else 0.0
