"""The model-labelled files of public repositories.

`files.tsv` names them; the files stay in their own repositories. Clone those anywhere, and say where
with a template such as `clones/{owner}/{name}`.

    holdout    drawn mechanically, from owners that have no file in another split
    dev        drawn likewise; fitted on, and scored by leaving their owner out
    training   more files to fit on, most of them chosen for being hard
    ordinary   files of other projects that use a few words of trading

`second` is another label that the labeller could defend as well, and `kind` is a finer label. They count
in fitting, never in scoring.
"""

import ast
import csv
import subprocess
import warnings
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bot.model.text import decode


class Example(Struct):
    owner: str
    name: str
    label: str
    text: str
    path: str = ""
    second: str = ""
    kind: str = ""


def labelled_files(clones: str, split: str) -> list[Example]:
    with Path(__file__).with_name("files.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == split]
    examples = []
    for row in rows:
        owner, name = row["repository"].split("/")
        show = ["git", "-C", clones.format(owner=owner, name=name), "show", f"{row['commit']}:{row['path']}"]
        text = decode(subprocess.check_output(show))
        name = f"{row['repository']} {row['path']}"
        examples.append(Example(owner, name, row["label"], text, row["path"], row["second"], row["kind"]))
    return examples


def renamed(example: Example) -> Example:
    """The same file without its comments, and with a meaningless name for every variable and parameter."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return replace(example, text=ast.unparse(_rename(ast.parse(example.text))))
    # Python cannot write back every formatted string that it can read.
    except (SyntaxError, ValueError):
        return example


def _rename(tree: ast.Module) -> ast.Module:
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    parameters = [node for node in ast.walk(tree) if isinstance(node, ast.arg)]
    bound = {use.id for use in uses if isinstance(use.ctx, ast.Store)} | {node.arg for node in parameters}
    new_names = {name: f"v{number}" for number, name in enumerate(sorted(bound - {"self", "_"}))}
    for use in uses:
        use.id = new_names.get(use.id, use.id)
    for parameter in parameters:
        parameter.arg = new_names.get(parameter.arg, parameter.arg)
    return tree


def without_path(example: Example) -> Example:
    return replace(example, path="")
