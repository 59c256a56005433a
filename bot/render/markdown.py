"""The pull request comment, which is also the check run's summary."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from bot.model.finding import INCOMPLETE, Finding, Place
from bot.model.report import Report
from bot.model.suggestion import OWN_COMMENT_MARKER
from bot.render import wording
from bot.render.escape import markdown_code, markdown_text, terminal_text

MAX_BYTES = 65_000  # GitHub counts a comment in characters and a summary in bytes, both up to 65,535
SHOWN = 5

_VERDICT_SIGNS = {"blocked": "⛔", "incomplete": "❓", "attention": "⚠️", "clean": "✅"}
_LEVEL_SIGNS = {"block": "⛔", "warn": "⚠️", "note": "ℹ️"}
_MAX_TEXT = 600  # bytes of one message or path, so that the open part always fits
_MAX_URL = 600


def comment(report: Report) -> str:
    return f"{OWN_COMMENT_MARKER}\n{summary(report)}"


def summary(report: Report) -> str:
    """Everything is cut to GitHub's limit, the least important first."""
    at = f" · {markdown_code(wording.short(report.head))}" if report.head else ""
    findings = wording.prominent(report)
    blocks = [
        f"### {_VERDICT_SIGNS[report.verdict]} Assay: {report.verdict}{at}",
        _sentence(wording.headline(report)),
        "\n".join(_finding(report, finding) for finding in findings[:SHOWN]),
        f"…and {len(findings) - SHOWN:,} more, folded below." if len(findings) > SHOWN else "",
        _gaps(report),
        "\n".join(_allowances(report)[:SHOWN]),
        markdown_text(wording.overview(report)),
        _suggestions(report),
        "\n".join(f"- ℹ️ {_text(remark)}" for remark in report.remarks[:SHOWN]),
    ]
    text = "\n\n".join(filter(None, blocks))
    folds = [fold for fold in _folds(report, findings) if fold[2]]
    for position, (title, heading, rows) in enumerate(folds):
        later = len(folds) - position - 1
        room = MAX_BYTES - len(text.encode())
        text += _fold(title, heading, rows, room // 2 if later else room)
    return text + "\n"


def _folds(report: Report, prominent: Sequence[Finding]) -> list[tuple[str, str, list[str]]]:
    notes = [finding for finding in report.findings if finding.level == "note" and not finding.force_pushed]
    table = "| File | Classification | Signal | Notes |\n|---|---|---|---|\n"
    files = [
        f"| {_code(file.path, in_table=True)} | {label} | {_text(signal)} | {markdown_text(remarks)} |"
        for file, label, signal, remarks in wording.ranked_files(report)
    ]
    groups = [
        f"- {_code(group.message)}: {_listed(map(_code, group.files[:10]), len(group.files) - 10)}"
        for group in report.groups
    ]
    patterns = [f"- {_code(file.path)}: {_text(text)}" for file, text in wording.code_patterns(report)]
    return [
        (wording.count(len(files), "file"), table, files),
        ("More findings", "", [_finding(report, finding) for finding in prominent[SHOWN:]]),
        ("More that went unread", "", _gap_rows(report)[SHOWN:]),
        ("More that was allowed", "", _allowances(report)[SHOWN:]),
        ("This could be split into separate changes", "", groups if report.split_advised else []),
        ("Code patterns", "", patterns),
        (wording.count(len(notes), "note"), "", [_finding(report, finding) for finding in notes]),
        ("If a finding is wrong", "", _dismissals(prominent)),
    ]


def _fold(title: str, heading: str, rows: Sequence[str], room: int) -> str:
    opening, closing = f"\n\n<details><summary>{title}</summary>\n\n{heading}", "\n\n</details>"
    room -= len((opening + closing).encode()) + 120  # for the line that tells of a cut
    kept: list[str] = []
    for row in rows:
        room -= len(row.encode()) + 1
        if room < 0:
            kept.append(
                f"\n{len(rows) - len(kept):,} more do not fit in GitHub's limit; `assay check` lists them all."
            )
            break
        kept.append(row)
    return opening + "\n".join(kept) + closing


def _finding(report: Report, finding: Finding) -> str:
    where = _place(report, wording.main_place(finding)) + ": " if finding.places or finding.path else ""
    others = wording.other_places(finding)
    also = (
        f" Also in {_listed((_place(report, place) for place in others[:3]), len(others) - 3)}."
        if others
        else ""
    )
    advice = f" {_with_links(step)}" if (step := wording.next_step(finding)) else ""
    return f"- {_LEVEL_SIGNS[finding.level]} {where}{_text(wording.reason(finding))}{advice}{also}"


def _with_links(advice: str) -> str:
    """Advice comes from the rules or the settings, never from the pull request, so its addresses may work."""
    parts = re.split(r"(https://[\w./?=%#-]*[\w/])", _clipped(advice, _MAX_TEXT))
    return "".join(
        f"<{part}>" if position % 2 else markdown_text(part) for position, part in enumerate(parts)
    )


def _place(report: Report, place: Place) -> str:
    name = wording.place_name(place)
    label = _code(name) if place.path else f"The {name}"
    if not (report.repository_url and place.commit) or place.where in ("title", "body"):
        return label
    if not place.path:
        return _link(label, f"{report.repository_url}/commit/{place.commit}")
    anchor = f"?plain=1#L{place.line}" if place.line else ""
    return _link(
        label, f"{report.repository_url}/blob/{place.commit}/{quote(place.path, errors='replace')}{anchor}"
    )


def _link(label: str, url: str | None) -> str:
    if not url or not url.startswith(("https://", "http://")) or len(url) > _MAX_URL:
        return label
    return f"[{label}]({quote(url, safe=':/?#=%', errors='replace')})"


def _gap_rows(report: Report) -> list[str]:
    return [
        f"- ❓ {_code(gap.path)} was not read: {_text(gap.reason.rstrip('.'))}."
        if gap.path
        else f"- ❓ {_sentence(gap.reason)}"
        for gap in report.unscanned
    ]


def _gaps(report: Report) -> str:
    rows = _gap_rows(report)
    text = "\n".join(rows[:SHOWN])
    if len(rows) > SHOWN:
        text += f"\n\n…and {len(rows) - SHOWN:,} more, folded below."
    if report.verdict == "incomplete" and report.repository_url:
        allow = markdown_code(f"/assay allow incomplete {(report.head or '')[:12]} REASON")
        text += f"\n\nComment `/assay recheck` to try again. After checking by hand, a maintainer can comment {allow}."
    return text


def _allowances(report: Report) -> list[str]:
    paths = {finding.fingerprint: finding.path for finding in report.findings}
    rows = []
    for allowance in report.allowances:
        what = "the incomplete scan" if allowance.target == INCOMPLETE else markdown_code(allowance.target)
        where = f" in {_code(path)}" if (path := paths.get(allowance.target)) else ""
        rows.append(f"- ☑️ {_code(allowance.by)} allowed {what}{where}: {_text(allowance.reason)}")
    return rows


def _dismissals(findings: Sequence[Finding]) -> list[str]:
    rows = [
        f"- `/assay allow {finding.fingerprint} REASON` for {_code(wording.place_name(wording.main_place(finding)))}"
        f" ({markdown_text(finding.rule)})"
        for finding in findings
    ]
    return ["Someone with write access can comment:\n", *rows] if rows else []


def _suggestions(report: Report) -> str:
    if not report.suggestions:
        return ""
    unapplied = [(n, item) for n, item in enumerate(report.suggestions.items, 1) if item.patch_class == "PN"]
    links = (
        _link(f"no. {n} ({_code(item.path) if item.path else wording.snippet_name(item)})", item.url)
        for n, item in unapplied[:SHOWN]
    )
    still_open = f" Open: {_listed(links, len(unapplied) - SHOWN)}." if unapplied else ""
    return f"{wording.suggestion_count(report.suggestions)}.{still_open}"


def _listed(items: Iterable[str], more: int) -> str:
    return ", ".join(items) + (f" and {more:,} more" if more > 0 else "")


def _sentence(text: str) -> str:
    return _text(f"{text[:1].upper()}{text[1:].rstrip('.')}.")


def _text(text: str) -> str:
    return markdown_text(_clipped(text, _MAX_TEXT))


def _code(text: str, *, in_table: bool = False) -> str:
    return markdown_code(_clipped(text, _MAX_TEXT // 3), in_table=in_table)


def _clipped(text: str, size: int) -> str:
    data = terminal_text(text).encode()
    if len(data) <= size:
        return text
    return "…".join(part.decode(errors="ignore") for part in (data[: size // 2], data[-size // 2 :]))
