"""The `assay` command. Each subcommand's module is imported only when it runs, to keep the start quick."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from bot.model.errors import InputError
from bot.render.escape import terminal_text

# Each is a module of `bot.cli` with `add_arguments(parser)` and `run(arguments) -> exit status`.
COMMANDS = {
    "check": "Check a branch, the staged change or a pull request.",
    "serve": "Run the GitHub App.",
    "doctor": "Check the App's set-up and say how to fix it.",
    "metrics": "Collect a period's pull requests and commits.",
    "classify": "Classify the work in a metrics document.",
    "totals": "Show a repository's verdicts and applied suggestions.",
}


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="assay", description="Tells what a pull request is made of.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:
            command = import_module(f"bot.cli.{name}")
            command.add_arguments(subparser)
    arguments = parser.parse_args(argv)
    try:
        return int(command.run(arguments))
    except InputError as error:
        print(f"assay: {terminal_text(str(error))}", file=sys.stderr)
        return 2


def run() -> None:
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit flushes again
        status = 141
    sys.exit(status)
