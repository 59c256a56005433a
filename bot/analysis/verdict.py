"""Apply the settings and people's decisions to the findings, and reach the verdict."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.analysis.globs import path_matcher
from bot.model.change import Change
from bot.model.config import Allowed, Config
from bot.model.finding import INCOMPLETE, KINDS, LEVELS, Finding, Unscanned
from bot.model.report import Report, Verdict


def gaps_in(change: Change) -> list[Unscanned]:
    """Everything that could hold a secret and was not read."""
    in_commits = (file for commit in change.commits for file in commit.files)
    reasons = {file.path: file.unread for file in (*in_commits, *change.files) if file.unread}
    return [*change.unscanned, *(Unscanned(path, reason) for path, reason in reasons.items())]


def decide(report: Report, change: Change, config: Config) -> Report:
    allowances = {allowance.target: allowance for allowance in change.allowances}
    findings = []
    for finding in (*report.findings, *_force_pushed(report.findings, change.earlier_findings)):
        if allowance := allowances.get(finding.fingerprint):
            finding = replace(finding, level="note", allowed=f"allowed by {allowance.by}")
        elif _is_allowed(finding, config.allow):
            finding = replace(finding, level="note", allowed="allowed by the settings")
        elif not (finding.allowed or finding.force_pushed):
            by_kind = (
                finding.level if finding.level == "note" else config.levels.get(finding.kind, finding.level)
            )
            level = config.levels.get(finding.rule, by_kind)
            if level == "off":
                continue
            finding = replace(finding, level=level)
        if not (finding.allowed and finding.force_pushed):
            findings.append(finding)
    findings.sort(key=lambda finding: (LEVELS.index(finding.level), KINDS.index(finding.kind)))
    targets = {finding.fingerprint for finding in findings} | ({INCOMPLETE} if report.unscanned else set())
    return replace(
        report,
        verdict=_verdict(findings, complete=not report.unscanned or INCOMPLETE in allowances),
        findings=tuple(findings),
        allowances=tuple(allowance for target, allowance in allowances.items() if target in targets),
    )


def _verdict(findings: Sequence[Finding], *, complete: bool) -> Verdict:
    levels = {finding.level for finding in findings}
    if "block" in levels:
        return "blocked"
    if not complete:
        return "incomplete"
    return "attention" if "warn" in levels else "clean"


def _is_allowed(finding: Finding, allowed: Allowed) -> bool:
    if finding.fingerprint in allowed.fingerprints or finding.rule in allowed.rules:
        return True
    matches = path_matcher(allowed.paths)
    return bool(finding.places) and all(place.path and matches(place.path) for place in finding.places)


def _force_pushed(findings: Sequence[Finding], earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Rewriting history hides a secret from the pull request, but GitHub still serves the old commit."""
    present = {finding.fingerprint for finding in findings}
    for finding in earlier:
        mattered = finding.level != "note" or finding.force_pushed
        if finding.kind == "secret" and mattered and finding.fingerprint not in present:
            yield replace(finding, level="note", force_pushed=True, commit=None, line=None, places=())
