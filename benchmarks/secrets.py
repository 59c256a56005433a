"""How well Assay and its peers tell secrets from look-alikes.

Each case is one file. It counts as flagged when a scanner reports a secret in it: for Assay, at
level `block` or `warn`. Peers run with their default rules, offline.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.secret_cases import SPLITS, Case, build
from tests.repository import Repository

Scanner = Callable[[Path], list[str]]


def commit(cases: Sequence[Case], folder: Path) -> None:
    repository = Repository(folder)
    repository.commit("Start")
    repository.commit("Add the applications", {case.path: case.text for case in cases})


def output_of(command: Sequence[str | Path], success: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in success or (done.returncode and not done.stdout):
        sys.exit(f"{command[0]} failed with status {done.returncode}:\n{done.stderr}")
    return done.stdout


def assay(repository: Path) -> list[str]:
    check = [sys.executable, "-m", "bot", "check", "--repo", repository, "--base", "HEAD~", "--head", "HEAD"]
    report = json.loads(output_of([*check, "--only", "secrets", "--format", "json"], success=(0, 1)))
    return [
        place["path"]
        for finding in report["findings"]
        if finding["kind"] == "secret" and finding["level"] in ("block", "warn")
        for place in [finding, *finding.get("places", ())]
    ]


def kingfisher(repository: Path) -> list[str]:
    options = ["--no-validate", "--no-update-check", "--no-dedup", "--git-history", "none"]
    # It exits with 200 when it finds something.
    lines = output_of(["kingfisher", "scan", repository, *options, "--format", "jsonl"], success=(0, 200))
    records = [json.loads(line) for line in lines.splitlines()]
    return [record["finding"]["path"] for record in records if "finding" in record]


def credsweeper(repository: Path) -> list[str]:
    result = repository.with_name("credsweeper.json")
    output_of(["credsweeper", "--path", repository, "--save-json", result, "--no-stdout"])
    return [line["path"] for found in json.loads(result.read_text()) for line in found["line_data_list"]]


def print_scores(cases: Sequence[Case], flagged: dict[str, set[Case]]) -> None:
    def row(title: str, cells: Sequence[str]) -> None:
        print(f"{title:<24}" + "".join(f"{cell:>13}" for cell in cells))

    secrets = {case for case in cases if case.is_secret}
    print(f"{len(secrets)} secrets, {len(cases) - len(secrets)} look-alikes\n")
    row("", list(flagged))
    row("precision", [f"{len(found & secrets) / max(len(found), 1):.3f}" for found in flagged.values()])
    row("recall", [f"{len(found & secrets) / len(secrets):.3f}" for found in flagged.values()])
    row("F1", [f"{2 * len(found & secrets) / (len(found) + len(secrets)):.3f}" for found in flagged.values()])
    # A category holds cases of one label only, so it has a recall or a false-alarm rate but no precision.
    for is_secret, heading in ((True, "Secrets found"), (False, "Look-alikes flagged")):
        print(f"\n{heading}")
        for category in sorted({case.category for case in cases if case.is_secret == is_secret}):
            members = {case for case in cases if (case.is_secret, case.category) == (is_secret, category)}
            row(f"  {category}", [f"{len(found & members)}/{len(members)}" for found in flagged.values()])


def print_errors(cases: Sequence[Case], flagged: set[Case]) -> None:
    for case in sorted(cases, key=lambda case: (case.is_secret, case.category)):
        if case.is_secret != (case in flagged):
            print(f"\n{'Missed' if case.is_secret else 'False alarm'}: {case.category}, {case.path}")
            print(case.text[:400].rstrip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=SPLITS, default="dev")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--errors", action="store_true", help="print the cases that Assay gets wrong")
    parser.add_argument("--no-peers", action="store_true", help="run Assay alone")
    options = parser.parse_args()

    scanners: list[Scanner] = [assay]
    if not options.no_peers:
        scanners += [peer for peer in (kingfisher, credsweeper) if shutil.which(peer.__name__)]
    cases = build(options.split, options.seed)
    flagged = {}
    with tempfile.TemporaryDirectory() as folder:
        repository = Path(folder, "repository").resolve()
        commit(cases, repository)
        for scanner in scanners:
            paths = {repository / path for path in scanner(repository) if path}
            flagged[scanner.__name__] = {case for case in cases if repository / case.path in paths}
    print_scores(cases, flagged)
    if options.errors:
        print_errors(cases, flagged["assay"])


if __name__ == "__main__":
    main()
