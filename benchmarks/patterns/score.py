"""How often the code pattern is right on public pandas scanners and backtests, and on ordinary Python."""

import argparse
import time
from collections import Counter
from pathlib import Path
from typing import get_args

from benchmarks.patterns.examples import Example, labelled_files, renamed, without_path
from bot.analysis.code.languages import PYTHON
from bot.analysis.code.profile import profile
from bot.model.code import Pattern
from bot.model.limits import MAX_WHOLE_FILE_BYTES
from bot.model.text import decode

PATTERNS = get_args(Pattern)


def score_labelled(examples: list[Example], show_errors: bool) -> None:
    answers: Counter[tuple[str, str]] = Counter()
    for example in examples:
        found = profile(example.text, PYTHON, example.path)
        answers[example.label, found.pattern_type] += 1
        if show_errors and found.pattern_type != example.label:
            print(f"{example.name}: {example.label}, not {found.pattern_type} {found.evidence}")
    print_answers(answers)


def print_answers(answers: Counter[tuple[str, str]]) -> None:
    print(f"{'label / answer':<16}" + "".join(f"{pattern:>10}" for pattern in PATTERNS))
    for label in PATTERNS:
        print(f"{label:<16}" + "".join(f"{answers[label, pattern]:>10}" for pattern in PATTERNS))
    right = sum(answers[pattern, pattern] for pattern in PATTERNS)
    print(f"{right} of {answers.total()} right: {right / answers.total():.1%}")


def count_false_alarms(tree: Path) -> None:
    files = [path for path in sorted(tree.rglob("*.py")) if path.is_file()]
    files = [path for path in files if path.stat().st_size <= MAX_WHOLE_FILE_BYTES]
    started = time.process_time()
    alarms = 0
    for path in files:
        found = profile(decode(path.read_bytes()), PYTHON, path.relative_to(tree).as_posix())
        if found.pattern_type != "other":
            alarms += 1
            print(f"{path}: {found.pattern_type} {found.evidence}")
    seconds = time.process_time() - started
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    print(f"{tree}: {alarms} of {len(files):,} files get a pattern; {megabytes:.1f} MB in {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", help="where the labelled repositories are")
    parser.add_argument("--split", choices=("holdout", "dev", "training", "ordinary"), default="holdout")
    parser.add_argument("--errors", action="store_true", help="name the files that come out wrong")
    parser.add_argument("--clear", action="store_true", help="leave out the files that have a second label")
    parser.add_argument("--renamed", action="store_true", help="rename every variable first")
    parser.add_argument("--no-paths", action="store_true", help="hide each file's name and folder")
    parser.add_argument("--ordinary", type=Path, nargs="+", default=[], help="trees without market code")
    options = parser.parse_args()
    if not options.clones and not options.ordinary:
        parser.error("give --clones, --ordinary or both")
    if options.clones:
        examples = labelled_files(options.clones, options.split)
        if not examples:
            parser.error(f"no labelled file is in the split {options.split}")
        if options.clear:
            examples = [example for example in examples if not example.second]
        if options.no_paths:
            examples = list(map(without_path, examples))
        score_labelled(list(map(renamed, examples)) if options.renamed else examples, options.errors)
    for tree in options.ordinary:
        count_false_alarms(tree)


if __name__ == "__main__":
    main()
