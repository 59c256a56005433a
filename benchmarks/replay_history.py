"""Replay real merged pull requests through one server, and compare each with `assay check` on the clone.

Takes mirror clones (`git clone --mirror`), which hold GitHub's refs/pull/*.
"""

import argparse
import json
import os
import statistics
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.deployment.reviewing import Outcome, review
from benchmarks.deployment.server import deployment
from benchmarks.mirrors import merged_pull_requests
from benchmarks.replay import open_pull
from tests.checking import assay
from tests.standin import Pull

CONCLUSIONS = {
    "blocked": "failure",
    "incomplete": "action_required",
    "attention": "neutral",
    "clean": "success",
}
COMPARED = (
    "base",
    "head",
    "verdict",
    "findings",
    "unscanned",
    "files",
    "commits",
    "groups",
    "purpose",
    "impact",
)


def differences(path: Path, pull: Pull, outcome: Outcome) -> Iterator[str]:
    """What the server posted must be what `--pr` reports, and that must be what the clone gives."""
    revisions = "--repo", path, "--base", pull.base_sha, "--head", pull.head
    local = _report(*revisions, f"--title={pull.title}", f"--body={pull.body or ''}")
    github = pull.repository.hub
    with patch.dict(os.environ, GITHUB_API_URL=github.url, GITHUB_TOKEN=github.personal_token()):
        remote = _report("--pr", pull.html_url)
        comment = assay("check", "--pr", pull.html_url, "--format", "markdown").output
    yield from (f"{name} differ" for name in COMPARED if local[name] != remote[name])
    if not outcome.check_run or outcome.check_run["conclusion"] != CONCLUSIONS[local["verdict"]]:
        yield "the check run's conclusion differs"
    if comment.strip() not in (outcome.comment or ""):
        yield "the comment differs"


def _report(*options: object) -> dict[str, Any]:
    outcome = assay("check", *options, "--format", "json")
    if outcome.status == 2:
        raise RuntimeError(outcome.errors)
    return json.loads(outcome.output)


def measure(repositories: list[Path], count: int, skip: int = 0) -> dict[str, Any]:
    outcomes, differing = [], 0
    with deployment() as (github, server):
        github.limits.comments_a_minute = github.limits.comments_an_hour = count * len(repositories)
        for number, path in enumerate(repositories):
            hosted = github.add_repository(f"owner-{number}/project", path)
            for change in islice(merged_pull_requests(path), skip, skip + count):
                pull = open_pull(hosted, change.base, change.head, title=change.title, body=change.body)
                outcomes.append(review(server, pull))
                if found := list(differences(path, pull, outcomes[-1])):
                    differing += 1
                    print(f"{path} {change.base[:10]}..{change.head[:10]}: {', '.join(found)}", flush=True)
                pull.close()
        errors = [line for line in server.log.splitlines() if '"level": "info"' not in line]
    return {
        "pull_requests": len(outcomes),
        "differing": differing,
        "errors": errors,
        "conclusions": Counter((outcome.check_run or {}).get("conclusion") for outcome in outcomes),
        "median_calls": statistics.median(outcome.calls for outcome in outcomes),
        "most_calls": max(outcome.calls for outcome in outcomes),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay_history", description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=35, help="pull requests for each repository")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the newest")
    arguments = parser.parse_args()
    figures = measure(arguments.repositories, arguments.count, arguments.skip)
    print(json.dumps(figures, indent=2))
    raise SystemExit(bool(figures["differing"] or figures["errors"]))


if __name__ == "__main__":
    main()
