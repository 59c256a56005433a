"""The `assay` command. Each subcommand's module is imported only when it runs, to keep the start quick."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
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
    # A fixed width, since asking for the terminal's would import three compression libraries.
    layout = partial(argparse.HelpFormatter, width=100)
    about = "Tells what a pull request is made of."
    parser = argparse.ArgumentParser(prog="assay", description=about, formatter_class=layout)
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary, formatter_class=layout)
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
    # A thread that has waited for I/O would wait 5 ms more for the interpreter's lock, each time.
    sys.setswitchinterval(0.0002)
    gc.set_threshold(100_000)  # most objects here live to the end, so looking for garbage is wasted
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit flushes again
        status = 141
    if sys.argv[1:2] == ["check"]:
        # Nothing is left to close, and taking the interpreter apart costs a tenth of the run.
        os._exit(status)
    sys.exit(status)
