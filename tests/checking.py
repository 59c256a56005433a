"""Run `assay check` on a small repository."""

import contextlib
import io
import json
from typing import NamedTuple

from bot.cli.main import main
from tests.repository import Repository


class Outcome(NamedTuple):
    status: int
    output: str
    errors: str


def assay(*arguments):
    output, errors = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        status = main([str(argument) for argument in arguments])
    output.seek(0)
    return Outcome(status, output.read(), errors.getvalue())


class Project(Repository):
    """`files` are on main; the branch `work` is checked out."""

    def __init__(self, path, files=None):
        super().__init__(path)
        self.commit("Start", {"README.md": "# Shop\n", **(files or {})})
        self.branch("work")

    def check(self, *options):
        return assay("check", "--repo", self.path, *options)

    def report(self, *options):
        outcome = self.check("--format", "json", *options)
        assert outcome.status in (0, 1), outcome.errors
        return json.loads(outcome.output)

    def findings(self, *options, **wanted):
        findings = self.report(*options)["findings"]
        return [finding for finding in findings if wanted.items() <= finding.items()]
