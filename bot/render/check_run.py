"""The body of a completed check run."""

from typing import Any

from bot.model.report import Report
from bot.render import wording
from bot.render.escape import terminal_text
from bot.render.markdown import summary

# One request holds 50, and a further one could not be retried without doubling its annotations.
MAX_ANNOTATIONS = 50

CONCLUSIONS = {
    "blocked": "failure",
    "incomplete": "action_required",
    "attention": "neutral",
    "clean": "success",
}
_ANNOTATION_LEVELS = {"block": "failure", "warn": "warning"}


def check_run(report: Report) -> dict[str, Any]:
    """`conclusion` and `output`, as GitHub's API takes them."""
    annotations = _annotations(report)
    output: dict[str, Any] = {
        "title": f"{report.verdict.capitalize()}: {wording.headline(report)}",
        "summary": summary(report),
        "annotations": annotations[:MAX_ANNOTATIONS],
    }
    if len(annotations) > MAX_ANNOTATIONS:
        output["text"] = f"The {MAX_ANNOTATIONS} most important of {len(annotations):,} places are annotated."
    return {"conclusion": CONCLUSIONS[report.verdict], "output": output}


def _annotations(report: Report) -> list[dict[str, Any]]:
    """Only places at the head can be annotated. Each finding gets its first before any gets a second."""
    ranked = [
        (position, finding, place)
        for finding in report.findings
        if finding.level != "note"
        for position, place in enumerate(finding.places)
        if place.path and (place.at_head or (place.line is None and place.commit == report.head))
    ]
    return [
        {
            "path": place.path,
            "start_line": place.line or 1,
            "end_line": place.line or 1,
            "annotation_level": _ANNOTATION_LEVELS[finding.level],
            "title": terminal_text(finding.rule)[:255],
            "message": terminal_text(wording.explanation(finding))[:4000],
        }
        for _, finding, place in sorted(ranked, key=lambda item: item[0])
    ]
