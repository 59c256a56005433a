"""Put a local branch on the stand-in GitHub as a pull request, and print what the real server posts.

The repository may be bare, and is only read.
"""

import argparse
import json
import subprocess
from dataclasses import asdict
from pathlib import Path

from benchmarks.deployment.reviewing import Outcome, review
from benchmarks.deployment.server import deployment
from tests.standin import Hosted, Pull
from tests.standin.git import run_git


def open_pull(hosted: Hosted, base: str, head: str, **details: object) -> Pull:
    """The default branch is held at `base`, so the settings come from there, as they do for `assay check`."""
    hosted.set_branch(hosted.default_branch, base)
    is_branch = head != hosted.default_branch and hosted.git.resolve(f"refs/heads/{head}")
    return hosted.open_pull(head, head_ref=head if is_branch else "patch-1", **details)


def replay(
    path: Path, base: str, head: str, title: str = "", body: str = "", latency: float = 0.05
) -> Outcome:
    with deployment(latency) as (github, server):
        hosted = github.add_repository("acme/project", path)
        return review(server, open_pull(hosted, base, head, title=title, body=body))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("--repo", metavar="PATH", type=Path, required=True)
    parser.add_argument("--base", metavar="REV", required=True)
    parser.add_argument("--head", metavar="REV", required=True)
    parser.add_argument("--title", metavar="TEXT", default="")
    parser.add_argument("--body", metavar="TEXT", default="")
    parser.add_argument(
        "--latency-ms",
        metavar="N",
        type=float,
        default=50,
        help="of each API call (default: 50; with much less, parallel calls can count as further rounds)",
    )
    arguments = parser.parse_args()
    for revision in (arguments.base, arguments.head):
        try:
            run_git(arguments.repo, "log", "--max-count=0", "--end-of-options", revision, "--")
        except subprocess.CalledProcessError as error:
            parser.exit(2, f"replay: {error.stderr.decode(errors='replace')}")
    subject = arguments.repo, arguments.base, arguments.head, arguments.title, arguments.body
    outcome = replay(*subject, latency=arguments.latency_ms / 1000)
    print(json.dumps(asdict(outcome), indent=2))
    if outcome.check_run is None:
        parser.exit(1, "replay: the server posted no check run.\n")


if __name__ == "__main__":
    main()
