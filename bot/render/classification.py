"""The classification document as tables for a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.render.columns import cut, page, table
from bot.render.escape import terminal_text
from bot.render.period_words import LABELS, number
from bot.render.wording import count

NAME_WIDTH = 24

Section = Mapping[str, Any]


def render_text(document: Section, *, colour: bool = False) -> str:
    blocks = [_summary(document)]
    if document["by_code_type"]:
        blocks += [
            _types(document["by_code_type"]),
            _shares("Purpose", "commits", document["by_purpose"]),
            _shares("Impact", "files", document["by_impact"]),
        ]
    if document.get("by_developer"):
        blocks.append(_developers(document["by_developer"]))
    if document.get("commits"):
        blocks.append(_commits(document["commits"]))
    return page(blocks, colour=colour)


def _summary(document: Section) -> list[str]:
    metadata, summary = document["metadata"], document["summary"]
    period = " to ".join(filter(None, (metadata["start_date"], metadata["end_date"])))
    title = terminal_text(", ".join(filter(None, (metadata["repository"], period))) or "Classification")
    if "message" in summary:
        return [title, f"{summary['message']}."]
    lines = [
        title,
        f"{count(summary['total_lines_classified'], 'line')} added in "
        f"{count(summary['total_files_classified'], 'file')}. "
        f"Test share: {summary['test_coverage_assessment']}.",
    ]
    if excluded := summary["total_lines_excluded"]:
        lines.append(f"Left out: {count(excluded, 'line')} of lock, generated and vendored files.")
    if unattributed := summary["total_lines_unattributed"]:
        lines.append(f"Under no developer: {count(unattributed, 'line')} by bots.")
    return lines


def _types(types: Section) -> list[str]:
    rows = [
        (
            LABELS[name],
            cut(row["top_contributor"] or "–", NAME_WIDTH),
            *(number(row[key]) for key in ("files", "commits", "additions", "deletions")),
            f"{row['percentage_of_total']}%",
        )
        for name, row in sorted(types.items(), key=lambda item: -item[1]["additions"])
    ]
    return table(("Type", "Most by", "Files", "Commits", "Added", "Deleted", "Share"), rows, words=2)


def _shares(title: str, counted: str, section: Section) -> list[str]:
    rows = [
        (LABELS[name], number(row[counted]), number(row["additions"]), f"{row['percentage']}%")
        for name, row in sorted(section.items(), key=lambda item: -item[1]["percentage"])
    ]
    share = "Share of commits" if counted == "commits" else "Share"
    return table((title, counted.capitalize(), "Added", share), rows)


def _developers(developers: Section) -> list[str]:
    added = {name: sum(row["code_types"].values()) for name, row in developers.items()}
    rows = [
        (
            cut(name, NAME_WIDTH),
            LABELS[row["primary_focus"]],
            LABELS[next(iter(row["purpose_breakdown"]))],
            number(added[name]),
        )
        for name, row in sorted(developers.items(), key=lambda item: -added[item[0]])
    ]
    return table(("Developer", "Main type", "Main purpose", "Added"), rows, words=3)


def _commits(commits: Sequence[Section]) -> list[str]:
    lines = ["Commits"]
    for commit in commits:
        lines.append(f"{terminal_text(commit['sha'][:7])}  {commit['purpose']}")
        lines += [
            f"  {file['type']:13}  {file['impact']:14}  {terminal_text(file['path'])}"
            for file in commit["files"]
        ]
    return lines
