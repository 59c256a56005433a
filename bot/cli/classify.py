"""`assay classify`: the work in a metrics document, by type, purpose, impact and developer."""

import argparse
from collections.abc import Sequence
from typing import Any

from bot.analysis.classification import Work, classification_document
from bot.analysis.file_types import classify_path
from bot.analysis.masking import masked
from bot.analysis.metrics.bots import is_bot
from bot.analysis.purpose import commit_purpose
from bot.analysis.secrets import mask_texts
from bot.cli.output import wants_colour, write
from bot.model.period import CommitEntry, Metadata, MetricsInput, Person
from bot.model.timestamps import timestamp
from bot.render.json import json_text
from bot.sources.metrics_file import InvalidMetrics, read_metrics


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("metrics", metavar="METRICS.json", help="the JSON of `assay metrics`; - reads standard input")
    add("--details", action="store_true", help="list each commit's purpose and each file's type")
    add("--format", choices=("text", "json", "html"), default="text")


def run(arguments: argparse.Namespace) -> int:
    try:
        metrics = read_metrics(arguments.metrics, commits_only=arguments.format != "html")
    except InvalidMetrics as error:
        if arguments.format == "json":
            write(json_text(error.document))
        raise
    work = [_classified(commit) for commit in metrics.commits]
    if arguments.format == "html":
        write(_html(metrics, work))
        return 0
    document = classification_document(work, classify_path, _metadata(metrics.metadata))
    if arguments.details:
        document["commits"] = [_details(commit) for commit in work]
    document = _without_secrets(document)
    write(json_text(document) if arguments.format == "json" else _text(document))
    return 0


def _classified(commit: CommitEntry) -> Work:
    files = commit.file_stats()
    author = "" if not commit.author or is_bot(Person(name=commit.author)) else commit.author
    return Work(commit.sha, author, commit_purpose(commit.message, files), files, commit.repository)


def _metadata(source: Metadata) -> dict[str, Any]:
    return {
        "source": "github-metrics",
        "repository": source.repository,
        "start_date": source.start_date,
        "end_date": source.end_date,
        "classified_at": timestamp(),
    }


def _details(commit: Work) -> dict[str, Any]:
    kinds = ((file.path, classify_path(file.path)) for file in commit.files)
    files = [
        {"path": path, "type": kind.type, "impact": kind.impact, "rule": kind.rule} for path, kind in kinds
    ]
    return {"sha": commit.sha, "purpose": commit.purpose, "files": files}


def _without_secrets(result: Any) -> Any:
    """Gather the texts first: one scan of them all is far quicker than a scan of each."""
    texts: list[str] = []

    def gather(text: str) -> str:
        texts.append(text)
        return text

    masked(result, gather)
    hidden = {text: safe for text, safe in zip(texts, mask_texts(texts), strict=True) if safe != text}
    return masked(result, lambda text: hidden.get(text, text)) if hidden else result


def _text(document: dict[str, Any]) -> str:
    from bot.render.classification import render_text

    return render_text(document, colour=wants_colour())


def _html(metrics: MetricsInput, work: Sequence[Work]) -> str:
    from bot.cli.period_report import html_report  # the template engine is slow to import

    metrics, work = _without_secrets((metrics, work))
    return html_report(metrics, work, classify_path)
