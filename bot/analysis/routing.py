"""The labels and reviewers that the settings map to a report."""

from collections.abc import Iterable

from bot.model.config import Condition, Config
from bot.model.report import FileReport, Report, Routing


def route(report: Report, config: Config) -> Routing:
    rules = config.routing
    if report.unscanned and not report.files:  # a run that failed knows only its verdict
        rules = tuple(rule for rule in rules if rule.when == Condition(verdict=rule.when.verdict))
    matched = [rule for rule in rules if _matches(rule.when, report)]
    return Routing(
        labels=_distinct(label for rule in matched for label in rule.labels),
        reviewers=_distinct(name.removeprefix("@") for rule in matched for name in rule.reviewers),
        managed_labels=_distinct(label for rule in rules for label in rule.labels),
    )


def _matches(when: Condition, report: Report) -> bool:
    """Purpose, impact and verdict are the whole change's. One file must meet the other keys together."""
    asks_for_file = when.type or when.pattern or when.complexity
    return (
        _allows(when.purpose, report.purpose)
        and _allows(when.impact, report.impact)
        and _allows(when.verdict, report.verdict)
        and (not asks_for_file or any(_file_matches(when, file) for file in report.files))
    )


def _file_matches(when: Condition, file: FileReport) -> bool:
    return (
        _allows(when.type, file.type)
        and _allows(when.pattern, file.code.pattern_type if file.code else None)
        and _allows(when.complexity, file.code.complexity if file.code else None)
    )


def _allows(wanted: tuple[str, ...], value: str | None) -> bool:
    return not wanted or value in wanted


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    """GitHub ignores letter case in labels and logins, so keep the first spelling of each."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name.casefold(), name)
    return tuple(spellings.values())
