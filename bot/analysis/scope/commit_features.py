"""What the model reads of how a file came into the branch: by which commits, when, and by whom."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.analysis.scope.intent import MAX_MESSAGE_CHARS
from bot.analysis.scope.sketch import Features, Sketch, ratio
from bot.analysis.scope.topics import topics_in
from bot.analysis.scope.words import Terms, Vocabulary
from bot.model.change import Change, Commit

_READ_COMMITS = 10  # of each file
_PREFIX_CHARS = 25
# A younger project says nothing of its authors, and a staged change has none yet: take a typical one.
FEWEST_EARLIER_COMMITS = 20
_OCCASIONAL = 1
# The committer of what is done on GitHub's pages, where no file is added unseen.
_GITHUB = "noreply@github.com"


class Provenance:
    def __init__(self, change: Change, headline: Terms, vocabulary: Vocabulary) -> None:
        self._commits = change.commits
        self._headline = headline
        self._vocabulary = vocabulary
        self._ordinary = [n for n, commit in enumerate(change.commits) if not commit.is_merge]
        self._subjects: dict[int, Terms] = {}
        self._lines: dict[int, Counter[str]] = {}
        self._authors = Counter(change.commits[n].author for n in self._ordinary)
        self._earlier = Counter((name.lower(), email.lower()) for name, email in change.earlier_authors)
        self._branch_familiarity = self._familiarity(change.commits[n] for n in self._ordinary)

    def of(self, sketch: Sketch, others: Sequence[Sketch]) -> Features:
        positions = sorted(sketch.commits)[:_READ_COMMITS]
        commits = [self._commits[n] for n in positions]
        return {
            **self._of_order(sketch, positions, others),
            **self._of_messages(sketch, positions),
            "author's share": ratio(
                max((self._authors[commit.author] for commit in commits), default=0), len(self._ordinary)
            ),
            "familiarity": self._familiarity(commits) if commits else self._branch_familiarity,
            "branch's familiarity": self._branch_familiarity,
            "project's authors": ratio(len(self._earlier), self._earlier.total()),
            "made in the browser": ratio(sum(c.committer_email == _GITHUB for c in commits), len(commits)),
        }

    def _of_order(self, sketch: Sketch, positions: list[int], others: Sequence[Sketch]) -> Features:
        ordinary, path = self._ordinary, sketch.file.path
        lines = [self._lines_by_path(n) for n in positions]
        return {
            "commits": len(ordinary),
            "merges": len(self._commits) - len(ordinary),
            "its commits": len(sketch.commits),
            "its commit share": ratio(len(sketch.commits), len(ordinary)),
            "commits before it": sum(n < positions[0] for n in ordinary[:50]) if positions else -1,
            "commits after it": sum(n > positions[-1] for n in ordinary[-50:]) if positions else -1,
            "smallest commit": min(map(len, lines), default=0),
            "largest commit": max(map(len, lines), default=0),
            "files in its commit": ratio(max(map(len, lines), default=0), len(others) + 1),
            "share of its commit": max((ratio(sizes[path], sizes.total()) for sizes in lines), default=-1),
            "rework": ratio(sum(sizes[path] for sizes in lines), sketch.size),
            "others reworked": ratio(sum(len(other.commits) > 1 for other in others), len(others)),
        }

    def _of_messages(self, sketch: Sketch, positions: list[int]) -> Features:
        weight, headline = self._vocabulary.weight, self._headline
        commits = [self._commits[n] for n in positions]
        subjects = [self._subject(n) for n in positions]
        own = sketch.altered | sketch.path_terms
        return {
            **topics_in(frozenset().union(*subjects), sketch.role, "commit"),
            "shortest subject": min((len(commit.subject) for commit in commits), default=-1),
            "longest message": max((len(commit.message) for commit in commits), default=-1),
            "subject weight": max(map(weight, subjects), default=-1),
            "commit on topic": max(
                (ratio(weight(s & headline), weight(headline)) for s in subjects), default=-1
            ),
            "message in file": max((weight(subject & own) for subject in subjects), default=-1),
            "message covered": max((ratio(weight(s & own), weight(s)) for s in subjects), default=-1),
            "message in path": max((weight(s & sketch.path_terms) for s in subjects), default=-1),
            "message is the title": any(subject == headline for subject in subjects),
            "message from elsewhere": any(
                commit.subject.endswith(")") and "(#" in commit.subject for commit in commits
            ),
            "message with prefix": any(": " in commit.subject[:_PREFIX_CHARS] for commit in commits),
            "message names it": any(sketch.name in commit.subject for commit in commits),
        }

    def _familiarity(self, commits: Iterable[Commit]) -> float:
        """The authors' percentage of the project's latest commits. People who work there daily slip far less."""
        if self._earlier.total() < FEWEST_EARLIER_COMMITS:
            return _OCCASIONAL
        known = {word.lower() for commit in commits for word in (commit.author, commit.email) if word}
        theirs = sum(count for author, count in self._earlier.items() if not known.isdisjoint(author))
        return ratio(100 * theirs, self._earlier.total())

    def _subject(self, position: int) -> Terms:
        if position not in self._subjects:
            subject = self._commits[position].subject
            self._subjects[position] = self._vocabulary.read(subject[:MAX_MESSAGE_CHARS])
        return self._subjects[position]

    def _lines_by_path(self, position: int) -> Counter[str]:
        if position not in self._lines:
            files = self._commits[position].files
            self._lines[position] = Counter({file.path: file.additions + file.deletions for file in files})
        return self._lines[position]
