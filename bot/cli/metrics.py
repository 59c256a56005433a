"""`assay metrics`: a period's pull requests and commits, from GitHub or from a local clone."""

import argparse
import os
import sys
import time
from collections.abc import Iterable, Sequence

from bot.analysis.file_types import classify_files
from bot.analysis.metrics.attribution import Attribution
from bot.analysis.metrics.bots import is_bot
from bot.analysis.metrics.document import Kinds, metrics_document
from bot.analysis.secrets import mask_texts
from bot.analysis.settings import load_settings
from bot.cli.output import wants_colour, write
from bot.cli.period_arguments import parse_period
from bot.cli.progress import progress_display
from bot.model.change import FileChange
from bot.model.config import SETTINGS_PATH
from bot.model.errors import InputError
from bot.model.files import FileKind
from bot.model.period import CollectionError, History, Metrics
from bot.render.escape import terminal_text
from bot.render.json import json_text
from bot.render.period_json import json_pieces
from bot.sources.history.local import read_local_history
from bot.sources.history.reading import Reading

MOST_BOTS_NAMED = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("repositories", nargs="*", metavar="OWNER/REPO", help="repositories on GitHub, by name or address")
    add("--repo", metavar="PATH", help="read a local clone instead, offline")
    add("--branch", metavar="REV", help="with --repo: read this branch, not the default one")
    add("--since", required=True, metavar="DATE", help="the period's first day, in UTC")
    add("--until", required=True, metavar="DATE", help="the period's last day, in UTC")
    add("--bot", action="append", default=[], metavar="WHO", help="a login or address that is no person")
    add("--format", choices=("text", "json", "html"), help="default: by the ending of --output, else text")
    add("--output", metavar="FILE", help="write to this file")


def run(arguments: argparse.Namespace) -> int:
    _check_call(arguments)
    period = parse_period(arguments.since, arguments.until)
    output_format = arguments.format or _format_of(arguments.output or "")
    also_bots = {who.strip().lower() for who in arguments.bot}
    try:
        with progress_display() as progress:
            reading = Reading(period, mask_texts, lambda person: is_bot(person, also_bots), progress)
            histories = _read(arguments, reading)
    except CollectionError as error:
        if output_format == "json":
            write(json_text(error.document))  # never to --output, which may hold an earlier result
        raise

    attribution = Attribution(histories, also_bots)
    kinds = {history.repository: _kinds(history) for history in histories}
    metrics = metrics_document(histories, period, kinds, attribution, time.time())
    _log_bots(attribution)
    write(_render(metrics, kinds, output_format, arguments.output), arguments.output)
    return 0


def _check_call(arguments: argparse.Namespace) -> None:
    if bool(arguments.repositories) == (arguments.repo is not None):
        raise InputError("Give either repositories on GitHub (OWNER/REPO) or a local clone (--repo PATH).")
    if arguments.branch and arguments.repositories:
        raise InputError("--branch goes with --repo.")
    # Found out now, not after minutes of reading.
    if arguments.output and not os.path.isdir(os.path.dirname(arguments.output) or "."):
        raise InputError(f"Cannot write {arguments.output}: its folder does not exist.")
    if arguments.output and os.path.isdir(arguments.output):
        raise InputError(f"Cannot write {arguments.output}: it is a folder.")


def _format_of(path: str) -> str:
    return {".json": "json", ".html": "html", ".htm": "html"}.get(os.path.splitext(path)[1].lower(), "text")


def _read(arguments: argparse.Namespace, reading: Reading) -> Sequence[History]:
    if arguments.repo is not None:
        return [read_local_history(arguments.repo, arguments.branch, reading)]
    from bot.cli.period_github import read_from_github  # aiohttp is slow to import

    return read_from_github(arguments.repositories, reading)


def _kinds(history: History) -> dict[str, FileKind]:
    settings = load_settings(history.settings)
    for problem in mask_texts(settings.problems):
        _log(f"{history.repository}, {SETTINGS_PATH}: {problem}")
    paths = {file.path for commit in history.commits for file in commit.files}
    files = [FileChange(path, "modified", 0, 0) for path in paths]
    return classify_files(files, settings.config, history.attributes)


def _log_bots(attribution: Attribution) -> None:
    if bots := attribution.bots_alone():
        named = [f"{name} ({commits:,})" for name, commits in bots.most_common(MOST_BOTS_NAMED)]
        rest = " and others" if len(bots) > MOST_BOTS_NAMED else ""
        _log(f"Commits with no person behind them are counted apart: {', '.join(named)}{rest}.")


def _log(message: str) -> None:
    print(f"assay: {terminal_text(message)}", file=sys.stderr)


def _render(metrics: Metrics, kinds: Kinds, output_format: str, output: str | None) -> str | Iterable[str]:
    if output_format == "json":
        return json_pieces(metrics)
    if output_format == "html":
        from bot.cli.period_report import collected_html_report

        return collected_html_report(metrics, kinds)
    from bot.render.period_text import render_metrics

    return render_metrics(metrics, colour=output in (None, "-") and wants_colour())
