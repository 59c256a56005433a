"""The classification document: added lines by type, purpose, impact and developer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, get_args

from msgspec import Struct

from bot.model.files import FileKind, FileStat, FileType, Impact, Purpose

Key = TypeVar("Key", bound=str)

IMPACT_DESCRIPTIONS: dict[Impact, str] = {
    "user_facing": "Interface, API, styling and documentation",
    "internal": "Logic and tests",
    "infrastructure": "Build, configuration and database",
    "mixed": "Assets, translations and everything else",
}
# The least test percentage of each band.
TEST_BANDS = ((50, "High"), (25, "Good"), (10, "Moderate"), (0, "Low"))


class Work(Struct, frozen=True):
    """One commit that is not a merge."""

    sha: str
    author: str  # empty when no person stands behind it
    purpose: Purpose
    files: Sequence[FileStat]
    repository: str = ""


class _Tally(Struct):
    """One row of a section. Lines of lock, generated, minified and vendored files are counted apart."""

    paths: set[tuple[str, str]] = set()  # with their repositories
    commits: set[int] = set()
    additions: int = 0
    deletions: int = 0
    excluded_additions: int = 0

    def add(self, repository: str, file: FileStat, kind: FileKind) -> None:
        self.paths.add((repository, file.path))
        if kind.origin == "authored":
            self.additions += file.additions
            self.deletions += file.deletions
        else:
            self.excluded_additions += file.additions

    @property
    def weight(self) -> tuple[int, int, int]:
        return self.additions, self.deletions, len(self.paths)


def classification_document(
    work: Sequence[Work],
    kind_of: Callable[[str], FileKind],
    metadata: dict[str, Any],
    net_files: Sequence[FileStat] | None = None,
) -> dict[str, Any]:
    """Given `net_files`, count only their lines, shared among the commits that touched each file."""
    by_type: dict[FileType, _Tally] = defaultdict(_Tally)
    by_impact: dict[Impact, _Tally] = defaultdict(_Tally)
    by_purpose: dict[Purpose, _Tally] = defaultdict(_Tally)
    by_author: dict[str, dict[FileType, _Tally]] = defaultdict(lambda: defaultdict(_Tally))
    for index, file in _edits(work) if net_files is None else _net_edits(work, net_files):
        kind = kind_of(file.path)
        tallies = [by_type[kind.type], by_impact[kind.impact]]
        repository = ""
        if index is not None:
            commit = work[index]
            repository = commit.repository
            by_type[kind.type].commits.add(index)
            tallies += by_purpose[commit.purpose], by_author[commit.author][kind.type]
        for tally in tallies:
            tally.add(repository, file, kind)
    if not by_type:
        summary = {"total_files_classified": 0, "message": "No file changes found in input data"}
        return {"metadata": metadata, "by_code_type": {}, "summary": summary}

    unattributed = by_author.pop("", {})
    total = sum(tally.additions for tally in by_type.values())
    types = _type_rows(by_type, by_author, total)
    purposes = _purpose_rows(work, by_purpose)
    coverage = _test_coverage(by_type.get("test", _Tally()).additions, total)
    return {
        "metadata": metadata,
        "by_code_type": types,
        "by_purpose": purposes,
        "by_impact": _impact_rows(by_impact, total),
        "test_coverage": coverage,
        "by_developer": _developer_rows(work, by_author),
        "summary": {
            "total_files_classified": sum(len(tally.paths) for tally in by_type.values()),
            "total_lines_classified": total,
            "total_lines_excluded": sum(tally.excluded_additions for tally in by_type.values()),
            "total_lines_unattributed": sum(tally.additions for tally in unattributed.values()),
            "most_common_type": _heaviest(by_type),
            "most_common_purpose": next(iter(purposes), "uncategorized"),
            "most_common_impact": _heaviest(by_impact),
            "test_coverage_assessment": f"{coverage['assessment']} ({coverage['test_percentage']}%)",
            "documentation_percentage": types.get("documentation", {}).get("percentage_of_total", 0.0),
        },
    }


def overall_impact(files: Sequence[FileStat], kinds: Mapping[str, FileKind]) -> Impact:
    """The impact of at least two thirds of the changed lines, or else `mixed`.

    Tests, docs and files that tools wrote go with any change, so they decide only when there is nothing else.
    """
    authored = [file for file in files if kinds[file.path].origin == "authored"]
    main = [file for file in authored if kinds[file.path].type not in ("test", "documentation")]
    lines: Counter[Impact] = Counter()
    for file in main or authored or files:
        lines[kinds[file.path].impact] += max(1, file.additions + file.deletions)
    return next((impact for impact, count in lines.items() if 3 * count >= 2 * lines.total()), "mixed")


def _edits(work: Sequence[Work]) -> Iterator[tuple[int, FileStat]]:
    return ((index, file) for index, commit in enumerate(work) for file in commit.files)


def _net_edits(work: Sequence[Work], net_files: Sequence[FileStat]) -> Iterator[tuple[int | None, FileStat]]:
    touches: dict[str, list[tuple[int, FileStat]]] = defaultdict(list)
    for index, file in _edits(work):
        if file.previous_path:  # the work on a file follows it to its new name
            touches[file.path] += touches.pop(file.previous_path, [])
        touches[file.path].append((index, file))
    for file in net_files:
        edits = touches.get(file.path, [])
        if len(edits) > 1:
            additions = _apportion(file.additions, [edit.additions for _, edit in edits])
            deletions = _apportion(file.deletions, [edit.deletions for _, edit in edits])
            for (index, _), added, deleted in zip(edits, additions, deletions, strict=True):
                yield index, FileStat(file.path, file.status, added, deleted)
        elif edits:
            yield edits[0][0], file
        else:  # only a merge touched it, or the change is staged
            yield len(work) - 1 if work else None, file


def _apportion(total: int, weights: Sequence[int]) -> Iterator[int]:
    """Whole numbers in proportion to `weights` that add up to `total`."""
    if not any(weights):
        weights = [1] * len(weights)
    remaining = sum(weights)
    for weight in weights:
        share = total * weight // remaining if weight else 0
        total -= share
        remaining -= weight
        yield share


def _type_rows(
    by_type: Mapping[FileType, _Tally], by_author: Mapping[str, Mapping[FileType, _Tally]], total: int
) -> dict[str, dict[str, Any]]:
    return {
        name: {
            "files": len(tally.paths),
            "commits": len(tally.commits),
            "additions": tally.additions,
            "deletions": tally.deletions,
            "excluded_additions": tally.excluded_additions,
            "percentage_of_total": _percentage(tally.additions, total),
            "top_contributor": _heaviest({who: own[name] for who, own in by_author.items() if name in own}),
        }
        for name in get_args(FileType)
        if (tally := by_type.get(name))
    }


def _purpose_rows(work: Sequence[Work], by_purpose: Mapping[Purpose, _Tally]) -> dict[str, dict[str, Any]]:
    commits = Counter(commit.purpose for commit in work)
    additions = {name: by_purpose.get(name, _Tally()).additions for name in commits}
    return {
        name: {
            "commits": commits[name],
            "additions": additions[name],
            "percentage": _percentage(commits[name], len(work)),
        }
        for name in sorted(commits, key=lambda name: (-commits[name], -additions[name], name))
    }


def _impact_rows(by_impact: Mapping[Impact, _Tally], total: int) -> dict[str, dict[str, Any]]:
    return {
        name: {
            "files": len(tally.paths),
            "additions": tally.additions,
            "percentage": _percentage(tally.additions, total),
            "description": description,
        }
        for name, description in IMPACT_DESCRIPTIONS.items()
        if (tally := by_impact.get(name))
    }


def _developer_rows(
    work: Sequence[Work], by_author: Mapping[str, Mapping[FileType, _Tally]]
) -> dict[str, dict[str, Any]]:
    purposes: dict[str, Counter[Purpose]] = defaultdict(Counter)
    for commit in work:
        if commit.author:
            purposes[commit.author][commit.purpose] += 1
    rows = {}
    for author, commits in sorted(purposes.items(), key=lambda item: (-item[1].total(), item[0])):
        types = by_author.get(author, {})
        rows[author] = {
            "primary_focus": _heaviest(types) or "other",
            "code_types": {name: types[name].additions for name in _ranked(types)},
            "purpose_breakdown": {
                name: _percentage(count, commits.total()) for name, count in commits.most_common()
            },
        }
    return rows


def _test_coverage(tests: int, total: int) -> dict[str, Any]:
    percentage = _percentage(tests, total)
    return {
        "test_lines_added": tests,
        "total_lines_added": total,
        "test_percentage": percentage,
        "test_to_code_ratio": f"1:{total / tests:.1f}" if tests else f"0:{min(total, 1)}",
        "assessment": next(band for least, band in TEST_BANDS if percentage >= least) if tests else "None",
    }


def _ranked(tallies: Mapping[Key, _Tally]) -> Iterable[Key]:
    return sorted(sorted(tallies), key=lambda name: tallies[name].weight, reverse=True)


def _heaviest(tallies: Mapping[Key, _Tally]) -> Key | None:
    return next(iter(_ranked(tallies)), None)


def _percentage(part: int, whole: int) -> float:
    return round(100 * part / whole, 1) if whole else 0.0
