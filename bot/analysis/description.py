"""Everything besides the secret scan: what the change is made of, and what does not belong in it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from bot.analysis.classification import Work, classification_document, overall_impact
from bot.analysis.code import profiled_paths, profiling
from bot.analysis.file_types import classify_files, classify_path
from bot.analysis.findings import file_finding
from bot.analysis.globs import path_matcher
from bot.analysis.metrics.bots import is_bot
from bot.analysis.purpose import commit_purpose, overall_purpose
from bot.analysis.red_flags import red_flags
from bot.analysis.scope import group_files, place_files
from bot.model.change import Change, Commit, FileChange
from bot.model.code import CodeProfile
from bot.model.config import SETTINGS_PATH, Config
from bot.model.files import FileKind, Group, Placement
from bot.model.finding import Finding, Place
from bot.model.period import Person
from bot.model.report import CommitReport, FileReport, Report
from bot.model.suggestion import SuggestionSummary
from bot.model.timestamps import timestamp

_IGNORED = Placement("in-context", ("Ignored by the settings.",))
_INDIVISIBLE = "A merge, cherry-pick or revert is under way, so commit this as a whole."


def paths_to_read(change: Change, config: Config) -> list[str]:
    paths = [file.path for file in change.files if file.path == SETTINGS_PATH]
    if change.comments:
        from bot.analysis.suggestions import suggested_paths

        paths += suggested_paths(change)
    files = _without_ignored(change, config).files
    paths += profiled_paths(files, classify_files(files, config, change.attributes))
    return list(dict.fromkeys(paths))


def describe(report: Report, whole: Change, config: Config) -> Report:
    change = _without_ignored(whole, config)
    all_kinds = classify_files(whole.files, config, whole.attributes)
    kinds = {file.path: all_kinds[file.path] for file in change.files}
    with profiling(change.files, kinds, change.contents) as (profiles, remarks):
        placements = place_files(change, kinds)
        groups, split_advised = group_files(change, kinds, placements)
        suggestions = _judge_suggestions(whole)
        work = [
            Work(commit.sha, _developer(commit), commit_purpose(commit.message, commit.files), commit.files)
            for commit in change.commits
            if not commit.is_merge
        ]
    purposes = [(item.purpose, sum(file.additions + file.deletions for file in item.files)) for item in work]
    authors = {commit.sha: commit.author for commit in change.commits}
    flags = tuple(red_flags(whole, kinds, config))
    metadata = {"source": "assay-check", "classified_at": timestamp()}
    return replace(
        report,
        purpose=overall_purpose(_headline(change, groups), purposes, change.files),
        impact=overall_impact(change.files, kinds),
        files=tuple(
            _file_report(
                file, all_kinds[file.path], placements.get(file.path, _IGNORED), profiles.get(file.path)
            )
            for file in whole.files
        ),
        commits=tuple(CommitReport(item.sha, authors[item.sha], item.purpose) for item in work),
        findings=(
            *report.findings,
            *flags,
            *_out_of_context(change, placements, flags),
            *_open_suggestions(suggestions, config),
        ),
        groups=() if change.indivisible else groups,
        split_advised=split_advised and not change.indivisible,
        suggestions=suggestions,
        classification=classification_document(
            work, lambda path: all_kinds.get(path) or classify_path(path, config), metadata, change.files
        ),
        remarks=(*report.remarks, *remarks, *([_INDIVISIBLE] if change.indivisible else [])),
    )


def _headline(change: Change, groups: Sequence[Group]) -> str:
    """What is staged has no commits to speak for it, so its first group's message stands in for a title."""
    return groups[0].message if change.staged and groups and not change.title else change.title


def _developer(commit: Commit) -> str:
    return "" if is_bot(Person(commit.author, commit.email)) else commit.author


def _without_ignored(change: Change, config: Config) -> Change:
    is_ignored = path_matcher(config.ignore)
    return replace(change, files=tuple(file for file in change.files if not is_ignored(file.path)))


def _judge_suggestions(change: Change) -> SuggestionSummary | None:
    if not change.comments:
        return None
    from bot.analysis.suggestions import judge_suggestions

    return judge_suggestions(change)


def _file_report(
    file: FileChange, kind: FileKind, placement: Placement, code: CodeProfile | None
) -> FileReport:
    return FileReport(
        path=file.path,
        status=file.status,
        additions=file.additions,
        deletions=file.deletions,
        type=kind.type,
        impact=kind.impact,
        type_rule=kind.rule,
        origin=kind.origin,
        context=placement.context,
        signals=placement.signals,
        first_touch=placement.first_touch,
        previous_path=file.previous_path,
        code=code,
    )


def _out_of_context(
    change: Change, placements: Mapping[str, Placement], flags: Sequence[Finding]
) -> Iterator[Finding]:
    # For these, the advice would contradict the flag's.
    forbidden = {flag.path for flag in flags if flag.level == "block"}
    advice = (
        "If it slipped in, unstage it; if it belongs, commit it on its own."
        if change.staged
        else "If it slipped in, take it out; if it belongs, name it in the description."
    )
    for file in change.files:
        placement = placements[file.path]
        if placement.context == "out-of-context" and file.path not in forbidden:
            place = Place(commit=change.base if file.status == "removed" else change.head, path=file.path)
            yield file_finding(
                "out-of-context", "warn", "out-of-context", place, placement.signals[0], advice
            )


def _open_suggestions(suggestions: SuggestionSummary | None, config: Config) -> Iterator[Finding]:
    level = config.levels.get("open-suggestion", config.levels.get("suggestion", "off"))
    if suggestions is None or level == "off":
        return
    for position, item in enumerate(suggestions.items):
        if item.patch_class == "PN":
            message = (
                f"Suggestion {position + 1}{f' by {item.author}' if item.author else ''} is not applied."
            )
            advice = "Apply it, or ask the reviewer to withdraw it."
            subject = item.url or str(position)
            yield file_finding(
                "suggestion",
                level,
                "open-suggestion",
                Place(path=item.path),
                message,
                advice,
                subject=subject,
            )
