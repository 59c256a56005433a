"""The verdicts on real merged pull requests, and the rules behind those that are not clean.

Takes mirror clones (`git clone --mirror`), which hold GitHub's refs/pull/*.
"""

import argparse
from collections import Counter
from itertools import islice
from pathlib import Path

from benchmarks.mirrors import merged_pull_requests
from bot.pipeline import check_local
from bot.sources.git.reader import GitReader


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verdicts", description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=50, help="pull requests for each repository")
    parser.add_argument("--list", action="store_true", help="print each finding that is not a note")
    arguments = parser.parse_args()
    verdicts: Counter[str] = Counter()
    rules: Counter[str] = Counter()
    for path in arguments.repositories:
        for change in islice(merged_pull_requests(path), arguments.count):
            report = check_local(GitReader(path), change)
            findings = [finding for finding in report.findings if finding.level != "note"]
            verdicts[report.verdict] += 1
            rules.update({f"{finding.level} {finding.rule}" for finding in findings})
            for item in (*findings[:3], *report.unscanned[:3]) if arguments.list else ():
                print(path, f"{change.base[:10]}..{change.head[:10]}", item.path, getattr(item, "rule", item))
    print(f"{verdicts.total():,} pull requests")
    for name, count in (*verdicts.most_common(), *rules.most_common()):
        print(f"{count:6} {count / verdicts.total():7.1%}  {name}")


if __name__ == "__main__":
    main()
