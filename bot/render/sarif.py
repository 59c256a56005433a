"""SARIF 2.1.0, for code scanning dashboards."""

from typing import Any
from urllib.parse import quote

from bot.model.finding import Finding, Place
from bot.model.report import Report
from bot.render import wording
from bot.render.json import json_text

_LEVELS = {"block": "error", "warn": "warning", "note": "note"}
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})  # links and placeholders


def sarif(report: Report) -> str:
    kinds = {finding.rule: finding.kind for finding in report.findings}
    rules = [
        {"id": rule, "shortDescription": _message(rule), "properties": {"tags": [kind]}}
        for rule, kind in kinds.items()
    ]
    gaps = [
        {"level": "error", "message": _message(f"Not read: {gap.path or 'part of the change'}: {gap.reason}")}
        for gap in report.unscanned
    ]
    run = {
        "tool": {"driver": {"name": "Assay", "rules": rules}},
        "invocations": [{"executionSuccessful": not gaps, "toolExecutionNotifications": gaps}],
        "results": [_result(finding) for finding in report.findings],
        "properties": {"verdict": report.verdict, "base": report.base, "head": report.head},
    }
    return json_text(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _result(finding: Finding) -> dict[str, Any]:
    others = wording.other_places(finding)
    result = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.level],
        "message": _message(wording.explanation(finding)),
        "locations": [_location(wording.main_place(finding))],
        "relatedLocations": [{"id": number, **_location(place)} for number, place in enumerate(others)],
        "partialFingerprints": {"assay/v1": finding.fingerprint},
        "properties": {"commit": finding.commit},
    }
    if finding.allowed:
        result["suppressions"] = [{"kind": "external", "justification": finding.allowed}]
    return result


def _location(place: Place) -> dict[str, Any]:
    # GitHub refuses a result without a physical location, so a message or title gets a name in its place.
    uri = quote(place.path or wording.place_name(place), errors="replace")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": place.line or 1}}}


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_ESCAPES)}
