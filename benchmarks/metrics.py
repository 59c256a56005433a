"""Measure `assay metrics`.

python -m benchmarks.metrics calls              API calls, against the stand-in GitHub
python -m benchmarks.metrics speed [PATH...]    against `git log --numstat`; by default 10,000 made-up commits
python -m benchmarks.metrics counts PATH...     every file's line counts against `git log --numstat`
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from pathlib import Path

from benchmarks.timing import Cost, cost_of
from tests.history import JANUARY, NEW_YEAR, add_commits, add_merged_pulls, document_numstat, git_numstat
from tests.repository import Repository

METRICS = (sys.executable, "-m", "bot", "metrics", "--format", "json")
ALL_TIME = ("--since", "1970", "--until", "2100")
# Pull requests in the period, pull requests merged after it, commits, and the share of those made by bots.
CALL_CASES = (
    (200, 0, 500, 0.1),
    (200, 3000, 500, 0.1),
    (200, 3000, 500, 1),
    (2500, 0, 500, 0),
    (2500, 500, 500, 0),
)


def collect(*arguments, **environment):
    done = subprocess.run([*METRICS, *arguments], capture_output=True, env=os.environ | environment)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout)


def calls(folder):
    from tests.standin import StandIn  # late, since a child's peak memory starts at its parent's

    print("| Pull requests | Merged since | Commits | By bots | Found | API calls | git fetches |")
    for case, (pulls, later, commits, bot_share) in enumerate(CALL_CASES):
        repository = Repository(folder / str(case))
        shas = add_commits(repository, commits, bot_share=bot_share)
        with StandIn() as github:
            shop = github.add_repository("acme/shop", repository.path)
            add_merged_pulls(shop, pulls, landed=shas)
            add_merged_pulls(shop, later, start=NEW_YEAR + timedelta(days=40), days=300)
            environment = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.personal_token()}
            summary = collect("acme/shop", *JANUARY, **environment, XDG_CACHE_HOME=str(folder))["summary"]
            found = f"{summary['total_prs_merged']} and {summary['total_commits']}"
            used = f"{len(github.log.api_calls)} | {len(github.log.matching('info/refs'))}"
        print(f"| {pulls} | {later} | {commits} | {bot_share:.0%} | {found} | {used} |")


def make_up_history(folder):
    add_commits(repository := Repository(folder), 10_000, days=365, people=200, files=2000)
    repository.git("repack", "-adfq")


def speed(paths, runs):
    print("| Repository | Commits | git, s | assay, s | Ratio | CPU ratio | git, MB | assay, MB |")
    for path in paths:
        git = ["git", "-C", path]
        commits = int(subprocess.check_output([*git, "rev-list", "--count", "--no-merges", "HEAD"]))
        commands = ([*git, "log", "--no-merges", "--numstat"], [*METRICS, "--repo", path, *ALL_TIME])
        rounds = [[cost_of(command) for command in commands] for _ in range(runs)]
        theirs, ours = (Cost(*map(min, zip(*side, strict=True))) for side in zip(*rounds, strict=True))
        times = f"{theirs.seconds:.2f} | {ours.seconds:.2f}"
        ratios = f"{ours.seconds / theirs.seconds:.2f} | {ours.cpu_seconds / theirs.cpu_seconds:.2f}"
        print(f"| {path} | {commits} | {times} | {ratios} | {theirs.megabytes:.0f} | {ours.megabytes:.0f} |")


def counts(paths):
    print("| Repository | Commits | File changes | Commits that differ |")
    for path in paths:
        theirs = git_numstat(path)
        ours = document_numstat(collect("--repo", path, "--branch", "HEAD", *ALL_TIME))
        different = sum(theirs.get(sha) != ours.get(sha) for sha in theirs.keys() | ours.keys())
        print(f"| {path} | {len(theirs)} | {sum(map(len, theirs.values()))} | {different} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("calls", "speed", "counts"))
    parser.add_argument("paths", nargs="*")
    parser.add_argument("--runs", type=int, default=3, help="the best of how many")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.what == "calls":
            calls(Path(folder))
        elif arguments.what == "counts":
            counts(arguments.paths)
        else:
            if not arguments.paths:
                with ProcessPoolExecutor(1) as pool:
                    pool.submit(make_up_history, folder).result()
            speed(arguments.paths or [folder], arguments.runs)


if __name__ == "__main__":
    main()
