"""Phrases that every format shares. All are plain text, still to be escaped."""

from collections.abc import Sequence

from bot.model.files import SOURCE_TYPES
from bot.model.finding import Finding, Place
from bot.model.report import FileReport, Report
from bot.model.suggestion import SuggestionResult, SuggestionSummary

_PLACE_NAMES = {"message": "commit message", "title": "title", "body": "description"}
_OTHER_CLASSES = {
    "total_NE": "for a file that is not there",
    "total_CC": "unclear",
    "total_ERROR": "unreadable",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short(sha: str | None) -> str:
    return (sha or "")[:7]


def headline(report: Report) -> str:
    """What the verdict rests on."""
    levels = [finding.level for finding in report.findings]
    if report.verdict == "blocked":
        step = "merging" if report.head else "committing"
        return f"{count(levels.count('block'), 'finding')} to fix before {step}"
    if report.verdict == "incomplete":
        return "not everything could be checked"
    if report.verdict == "attention":
        return f"{count(levels.count('warn'), 'finding')} worth a look"
    if report.unscanned or any(finding.allowed or finding.force_pushed for finding in report.findings):
        return "nothing left that blocks"
    return "no secrets found" if report.only else "no secrets found, nothing out of place"


def prominent(report: Report) -> list[Finding]:
    """The findings that ask for action. The rest are notes."""
    return [finding for finding in report.findings if finding.level != "note" or finding.force_pushed]


def place_name(place: Place) -> str:
    if place.path:
        return f"{place.path}:{place.line}" if place.line else place.path
    name = _PLACE_NAMES.get(place.where, "conversation")
    return f"{name} {short(place.commit)}" if place.where == "message" else name


def main_place(finding: Finding) -> Place:
    return finding.places[0] if finding.places else Place(path=finding.path)


def reason(finding: Finding) -> str:
    sentences = [finding.message]
    place = main_place(finding)
    if finding.force_pushed:
        sentences.append("It is no longer found here, but readers could see it, so it still needs rotating.")
    elif finding.kind == "secret" and place.where == "file" and place.commit and not place.at_head:
        sentences.append(f"It is in commit {short(place.commit)}.")
    if finding.allowed:
        sentences.append(f"({finding.allowed[0].upper()}{finding.allowed[1:]}.)")
    return " ".join(sentences)


def next_step(finding: Finding) -> str:
    return "" if finding.allowed or finding.force_pushed else finding.advice


def explanation(finding: Finding) -> str:
    return f"{reason(finding)} {next_step(finding)}".strip()


def other_places(finding: Finding) -> Sequence[Place]:
    """Further places, leaving out the commits that led to a place already named."""
    named = {(main_place(finding).where, finding.path)}
    others = []
    for place in finding.places[1:]:
        if place.at_head or place.where == "message" or (place.where, place.path) not in named:
            others.append(place)
            named.add((place.where, place.path))
    return others


def overview(report: Report) -> str:
    """Purpose, impact, size and test share."""
    if not report.files:
        return ""
    additions = sum(file.additions for file in report.files)
    deletions = sum(file.deletions for file in report.files)
    parts = [f"{count(len(report.files), 'file')}, +{additions:,} −{deletions:,}"]
    if report.impact:
        parts.insert(0, f"{report.impact.replace('_', '-')} impact")
    if report.purpose and report.purpose != "uncategorized":
        parts.insert(0, report.purpose.replace("_", " "))
    coverage = (report.classification or {}).get("test_coverage", {})
    if coverage.get("test_lines_added"):
        parts.append(f"tests are {max(1, coverage['test_percentage']):.0f}% of added lines")
    elif any(file.type in SOURCE_TYPES and file.additions for file in report.files):
        parts.append("no tests added")
    line = " · ".join(parts)
    return line[0].upper() + line[1:]


def suggestion_count(suggestions: SuggestionSummary) -> str:
    applied = f"{suggestions.totals['total_PA']} of {count(len(suggestions.items), 'suggestion')} applied"
    others = [
        f"{suggestions.totals[key]} {name}" for key, name in _OTHER_CLASSES.items() if suggestions.totals[key]
    ]
    return f"{applied} ({', '.join(others)})" if others else applied


def snippet_name(item: SuggestionResult) -> str:
    return f"the snippet at line {item.markdown_line}" if item.markdown_line else "a snippet"


def ranked_files(report: Report) -> list[tuple[FileReport, str, str, str]]:
    """Each file with its classification, signal and notes, those that need a look first."""
    flags: dict[str | None, list[Finding]] = {}
    for finding in report.findings:
        if finding.kind in ("secret", "red-flag") and not finding.force_pushed:
            flags.setdefault(finding.path, []).append(finding)
    rows = []
    for file in report.files:
        findings = flags.get(file.path, [])
        flag = next((finding for finding in findings if finding.level != "note"), None)
        label, signal = ("RED FLAG", flag.message) if flag else (file.context, file.signals[0])
        rows.append((file, label, signal, ", ".join(_notes(file, findings))))
    order = ("RED FLAG", "out-of-context", "uncertain", "in-context")
    return sorted(rows, key=lambda row: order.index(row[1]))


def _notes(file: FileReport, findings: Sequence[Finding]) -> list[str]:
    notes = [file.type.replace("_", " ").replace("ui ", "UI ").replace("api ", "API ")]
    if file.status != "modified":
        notes.append("new" if file.status == "added" else file.status)
    if file.first_touch:
        notes.append("first-touch")
    notes += dict.fromkeys(map(_flag_name, findings))
    return notes


def _flag_name(finding: Finding) -> str:
    if finding.rule == "secret-file" and finding.level == "note":
        return "sensitive name"
    return "secret" if finding.kind == "secret" else finding.rule.replace("-", " ")


def code_patterns(report: Report) -> list[tuple[FileReport, str]]:
    """Files with a recognised pattern, and what to say of each. Ordinary code gets no mention."""
    described = []
    for file in report.files:
        if (code := file.code) and code.pattern_type != "other":
            summary = f"{code.pattern_type}, {code.complexity} complexity, {code.source_type}."
            notes = [f"{note.rstrip('.')}." for note in code.special_notes]
            noun = "line" if len(code.evidence) == 1 else "lines"
            lines = [f"See {noun} {', '.join(map(str, code.evidence))}."] if code.evidence else []
            described.append((file, " ".join([summary, *notes, *lines, f"Skill: {code.recommended_skill}."])))
    return described
