"""`assay totals`."""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from bot.analysis.suggestions.aggregate import CLASSES, count_all_classifications
from bot.cli import output
from bot.cli.period_arguments import parse_repository
from bot.github.hosts import Hosts
from bot.model.report import VERDICTS
from bot.render.json import json_text
from bot.render.totals import totals_text
from bot.store.database import database_url, open_database
from bot.store.results import read_totals


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("repository", metavar="OWNER/REPO")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(arguments: Namespace) -> int:
    repository = parse_repository(arguments.repository, Hosts.from_environment().web_host)
    pulls = _stored(repository)
    verdicts = Counter(pull["verdict"] for pull in pulls.values())
    suggestions = [pull["totals"] for pull in pulls.values() if pull["totals"]]
    totals = {
        "repository": repository,
        "pull_requests": len(pulls),
        "verdicts": {verdict: verdicts[verdict] for verdict in VERDICTS},
        "classes": count_all_classifications([pulls]),
        "totals": {f"total_{name}": sum(item[f"total_{name}"] for item in suggestions) for name in CLASSES},
    }
    output.write(json_text(totals) if arguments.format == "json" else totals_text(totals))
    return 0


def _stored(repository: str) -> dict[int, dict[str, Any]]:
    url = database_url()
    if url.drivername == "sqlite" and not os.path.exists(str(url.database)):
        return {}  # opening it would create it
    with open_database(url).connect() as connection:
        return read_totals(connection, repository)
