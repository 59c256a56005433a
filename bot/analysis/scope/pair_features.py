"""What the model reads of two files: how much they have in common."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import combinations, takewhile
from math import sqrt
from operator import eq

from bot.analysis.file_types import manifests_of
from bot.analysis.scope.roles import Role
from bot.analysis.scope.sketch import Features, Sketch, ratio
from bot.analysis.scope.words import Terms, Vocabulary

Pairs = dict[tuple[int, int], Features]  # by positions, the lower first


def measure_pairs(sketches: Sequence[Sketch], vocabulary: Vocabulary, headline: Terms) -> Pairs:
    return {
        (n, m): _of_pair(sketches[n], sketches[m], vocabulary, headline, len(sketches))
        for n, m in combinations(range(len(sketches)), 2)
    }


def reference(named: Sketch, naming: Sketch, vocabulary: Vocabulary) -> float:
    """How surely the lines of one file import or mention the other."""
    if named.subject not in naming.seen:
        return 0
    directness = 2 if named.subject in naming.altered else 1.5 if named.subject in naming.changed else 1
    return round(directness * vocabulary.weight({named.subject}), 3)


def follows_manifest(lock: Sketch, manifest: Sketch) -> bool:
    patterns: Sequence[str] = manifests_of(lock.file.path) if lock.role == Role.LOCK else ()
    return any(fnmatchcase(manifest.name, pattern) for pattern in patterns)


def _of_pair(a: Sketch, b: Sketch, vocabulary: Vocabulary, headline: Terms, files: int) -> Features:
    """The same whichever comes first."""
    if (a.role, a.size, a.file.path) > (b.role, b.size, b.file.path):
        a, b = b, a
    weight, rarest = vocabulary.weight, vocabulary.rarest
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
        "first status": a.status,
        "second status": b.status,
        "first size": a.size,
        "second size": b.size,
        "size ratio": (a.size + 1) / (b.size + 1),
        "files": files,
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
        "path overlap": ratio(weight(in_both_paths), weight(a.path_terms | b.path_terms)),
        "first named by second": reference(a, b, vocabulary),
        "second named by first": reference(b, a, vocabulary),
        "lock follows manifest": follows_manifest(a, b) or follows_manifest(b, a),
        "changed overlap": changed_weight,
        "changed cosine": ratio(changed_weight, sqrt(a.changed_weight * b.changed_weight)),
        "changed containment": ratio(changed_weight, min(a.changed_weight, b.changed_weight)),
        "altered overlap": altered_weight,
        "altered cosine": ratio(altered_weight, sqrt(a.altered_weight * b.altered_weight)),
        "altered containment": ratio(altered_weight, min(a.altered_weight, b.altered_weight)),
        "rarest altered": rarest(altered - in_both_paths),
        "dropped overlap": ratio(len(a.dropped & b.dropped), len(a.dropped | b.dropped)),
        "shared names": weight(a.names & b.names - in_both_paths),
        "shared altered names": weight(a.names & altered - in_both_paths),
        "names seen": weight((a.names & b.seen | b.names & a.seen) - in_both_paths),
        "first seen by second": ratio(weight(a.altered & b.seen), a.altered_weight),
        "second seen by first": ratio(weight(b.altered & a.seen), b.altered_weight),
        "shared headline": weight(changed & headline),
        "shared lines": lines,
        "shared line share": ratio(lines, min(len(a.lines), len(b.lines))),
        "shared commits": commits,
        "shared commit share": ratio(commits, len(a.commits | b.commits)) if a.commits or b.commits else 1,
    }
