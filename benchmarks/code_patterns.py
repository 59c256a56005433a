"""How often the code pattern is right on public pandas scanners and backtests, and on ordinary Python.

`code_patterns.tsv` names the files and their model-labelled patterns; the files stay in their own
repositories. Clone those anywhere, and say where with a template such as `clones/{owner}/{name}`.

    holdout    drawn mechanically, from owners that have no file in another split
    dev        drawn likewise; fitted on, and scored by leaving their owner out
    training   more files to fit on, most of them chosen for being hard
    ordinary   files of other projects that use a few words of trading

`second` is another label that the labeller could defend as well. It counts in fitting, never in scoring.
"""

import argparse
import ast
import csv
import subprocess
import time
import warnings
from collections import Counter
from pathlib import Path
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.code.languages import PYTHON
from bot.analysis.code.profile import profile
from bot.model.code import Pattern
from bot.model.limits import MAX_WHOLE_FILE_BYTES
from bot.model.text import decode

PATTERNS = get_args(Pattern)


class Example(Struct):
    owner: str
    name: str
    label: str
    text: str
    path: str = ""
    second: str = ""


def labelled_files(clones: str, split: str) -> list[Example]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == split]
    examples = []
    for row in rows:
        owner, name = row["repository"].split("/")
        show = ["git", "-C", clones.format(owner=owner, name=name), "show", f"{row['commit']}:{row['path']}"]
        text = decode(subprocess.check_output(show))
        name = f"{row['repository']} {row['path']}"
        examples.append(Example(owner, name, row["label"], text, row["path"], row["second"]))
    return examples


def renamed(example: Example) -> Example:
    """The same file without its comments, and with a meaningless name for every variable and parameter."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(example.text)
    except SyntaxError:
        return example
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    parameters = [node for node in ast.walk(tree) if isinstance(node, ast.arg)]
    bound = {use.id for use in uses if isinstance(use.ctx, ast.Store)} | {node.arg for node in parameters}
    new_names = {name: f"v{number}" for number, name in enumerate(sorted(bound - {"self", "_"}))}
    for use in uses:
        use.id = new_names.get(use.id, use.id)
    for parameter in parameters:
        parameter.arg = new_names.get(parameter.arg, parameter.arg)
    return replace(example, text=ast.unparse(tree))


def without_path(example: Example) -> Example:
    return replace(example, path="")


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
