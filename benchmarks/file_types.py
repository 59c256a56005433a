"""Score the file-type rules against labelled paths, and time them.

python -m benchmarks.file_types [LABELS.tsv] [--errors]

Each line of the file is a repository, a type and a path, separated by tabs. The two tables beside this
script are model-labelled. Tune on `file_types_tuning.tsv`; the default is `file_types_held_out.tsv`.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from bot.analysis.file_types import classify_path

HELD_OUT = Path(__file__).with_name("file_types_held_out.tsv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="?", default=HELD_OUT)
    parser.add_argument("--errors", action="store_true", help="list the paths that came out wrong")
    arguments = parser.parse_args()
    rows = [line.split("\t") for line in arguments.labels.read_text(encoding="utf-8").splitlines()]

    started = time.process_time()
    for _, _, path in rows[:10]:
        classify_path(path)
    print(f"Loading the rules and classifying 10 paths: {(time.process_time() - started) * 1000:.1f} ms")

    right: Counter[str] = Counter()
    for repository, label, path in rows:
        kind = classify_path(path)
        right[label] += kind.type == label
        if arguments.errors and kind.type != label:
            print(f"{repository}  {path}: {label}, not {kind.type} ({kind.rule})")
    for label, count in Counter(label for _, label, _ in rows).most_common():
        print(f"{label:14} {right[label]:4} of {count}")
    repositories = len({repository for repository, _, _ in rows})
    print(f"{right.total() / len(rows):.1%} of {len(rows)} paths from {repositories} repositories")


if __name__ == "__main__":
    main()
