"""Score the placing of files, and count advice to split, on case folders that training has not seen.

python -m benchmarks.scope.score FOLDER... [--results FILE]
"""

import argparse
import json
import time
from pathlib import Path
from statistics import fmean, median

from benchmarks.scope.cases import load_cases
from benchmarks.scope.tally import Outcome, print_tally
from bot.analysis.scope import group_files, place_files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--results", type=Path, help="write each case's labels here, one object a line")
    arguments = parser.parse_args()
    outcomes, lines, splits, ten_file_seconds = [], [], [], []
    for case in (case for folder in arguments.folders for case in load_cases(folder)):
        kinds = case.kinds()
        start = time.process_time()
        placements = place_files(case.change, kinds)
        _, split_advised = group_files(case.change, kinds, placements)
        if 8 <= len(kinds) <= 12:
            ten_file_seconds.append(time.process_time() - start)
        if case.kind == "clean":
            splits.append(split_advised)
        labels = {path: placement.context for path, placement in placements.items()}
        outcomes.append(Outcome(case.kind, case.foreign, labels))
        lines.append(json.dumps({"id": case.id, "files": labels}) + "\n")
    print_tally(outcomes)
    print(f"\nA split is advised for {fmean(splits or [0]):.1%} of clean pull requests.")
    print(f"8 to 12 files take {median(ten_file_seconds or [0]) * 1000:.1f} ms of CPU time (median).")
    if arguments.results:
        arguments.results.write_text("".join(lines))


if __name__ == "__main__":
    main()
