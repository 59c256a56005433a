"""`assay check`."""

import os
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from bot.cli import output
from bot.model.change import Change
from bot.model.errors import InputError, analysis_failure
from bot.model.report import Only, Report
from bot.model.suggestion import ReviewComment
from bot.model.text import decode
from bot.sources.git.reader import GitReader


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--repo", metavar="PATH", help="the repository, which may be bare (default: this folder)")
    add(
        "--base",
        metavar="REV",
        help="what to compare with and take settings from (default: the default branch)",
    )
    subject = parser.add_mutually_exclusive_group().add_argument
    subject("--head", metavar="REV", help="the branch to check (default: HEAD)")
    subject("--staged", action="store_true", help="check what is staged")
    subject("--pr", metavar="URL", help="check a pull request, read with GITHUB_TOKEN; posts nothing")
    add("--title", metavar="TEXT", type=_text, help="the pull request's title")
    add("--body", metavar="TEXT", type=_text, help="the pull request's description")
    add(
        "--task",
        metavar="TEXT",
        type=_text,
        action="append",
        default=[],
        help="a task that the change is for; repeatable",
    )
    add(
        "--suggestions",
        metavar="FILE",
        action="append",
        default=[],
        help="Markdown or review comments as JSON; repeatable",
    )
    add("--only", choices=["secrets"], help="skip every other analysis")
    add("--format", choices=["text", "json", "markdown", "sarif"], default="text")


def _text(argument: str) -> str:
    return decode(os.fsencode(argument))


def run(arguments: Namespace) -> int:
    try:
        report = _check(arguments)
    except InputError:
        raise
    except Exception as error:
        from bot.pipeline import failed_report

        report = failed_report(None, analysis_failure(error))
    output.write(_rendered(report, arguments.format))
    return 1 if report.verdict in ("blocked", "incomplete") else 0


def _check(arguments: Namespace) -> Report:
    amend = _amendment(arguments)
    if arguments.pr:
        if arguments.repo or arguments.base:
            raise InputError("--pr cannot be combined with --repo or --base.")
        from bot.cli.pull_request import check_url

        return check_url(arguments.pr, amend, arguments.only)
    reader = GitReader(arguments.repo or ".")
    with _analysis_loading(arguments.only):
        if arguments.staged:
            change = reader.read_staged(arguments.base)
        else:
            change = reader.read_branch(
                arguments.base, arguments.head or "HEAD", with_earlier_authors=not arguments.only
            )
    from bot.pipeline import check_local

    return check_local(reader, replace(amend(change), trusts_inline_allows=True), arguments.only)


@contextmanager
def _analysis_loading(only: Only) -> Iterator[None]:
    """Load the analysis while the block waits for git: on a small change each takes about as long."""

    has_read = threading.Event()

    def load() -> None:
        with suppress(Exception):  # it will fail again where it can be reported
            from bot.analysis.assay import preparations

            for _ in preparations(only):
                if has_read.wait(0.002):  # the pause lets a read that is nearly done win
                    return

    loader = threading.Thread(target=load)
    loader.start()
    try:
        yield
    finally:
        has_read.set()
        loader.join()


def _amendment(arguments: Namespace) -> Callable[[Change], Change]:
    """A function that adds what the options say to a change."""
    comments: list[ReviewComment] = []
    if arguments.suggestions:
        from pathlib import Path

        from bot.sources.suggestion_files import read_suggestion_file

        comments = [comment for name in arguments.suggestions for comment in read_suggestion_file(Path(name))]
    return lambda change: replace(
        change,
        title=change.title if arguments.title is None else arguments.title,
        body=change.body if arguments.body is None else arguments.body,
        tasks=tuple(arguments.task),
        comments=(*change.comments, *comments),
    )


def _rendered(report: Report, format_name: str) -> str:
    if format_name == "json":
        from bot.render.json import json_text

        return json_text(report)
    if format_name == "markdown":
        from bot.render.markdown import comment

        return comment(report)
    if format_name == "sarif":
        from bot.render.sarif import sarif

        return sarif(report)
    from bot.render.terminal import terminal_report

    return terminal_report(report, colour=output.wants_colour())
