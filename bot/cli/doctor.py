"""`assay doctor`."""

import asyncio
from argparse import ArgumentParser, Namespace

from bot.cli import output
from bot.render.escape import terminal_text
from bot.server.doctor import diagnose


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "It reads the same environment as `assay serve`, and exits 1 if it finds a fault."


def run(arguments: Namespace) -> int:
    diagnoses = asyncio.run(diagnose())
    for subject, finding, fix in diagnoses:
        output.write(f"{'FAULT' if fix else 'ok':6} {subject}: {terminal_text(finding)}\n")
        if fix:
            output.write(f"       Fix: {terminal_text(fix)}\n")
    return int(any(diagnosis.fix for diagnosis in diagnoses))
