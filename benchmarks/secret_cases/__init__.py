"""Labelled cases for the secrets benchmark, built from the templates in `dev.txt` and `holdout.txt`.

A split is a list of sections. `[secret CATEGORY]` and `[look-alike CATEGORY]` hold one case per
entry, written `path | first line`, with further lines as `  | next line`. Each `«generator arguments»`
is replaced by a seeded value from `values.py`, innermost first; an empty `«»` only breaks up a literal.

OpenSSH keys aside, which hold a few random bytes, one seed always gives the same cases.

After a comma, a section may say `twice` (two cases per entry) or `carried`: its entries are then
`variable name | value`, and each is put into the next template of `[carriers]`.
`[words]` holds what the split's people make passwords from.
"""

import re
from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.secret_cases.values import Values

SPLITS = ("dev", "holdout")

_INNERMOST = re.compile("«([^«»]*)»")


class Case(NamedTuple):
    path: str
    text: str
    is_secret: bool
    category: str


def build(split: str, seed: int) -> list[Case]:
    sections = _sections(Path(__file__).with_name(f"{split}.txt").read_text(encoding="utf-8"))
    random = Random(f"{split} {seed}")
    values = Values(random, words=" ".join(sections.pop("words")).split())
    carriers = [entry.split(" | ", 1) for entry in sections.pop("carriers")]
    random.shuffle(carriers)
    next_carrier = cycle(carriers)

    cases = []
    for heading, entries in sections.items():
        title, _, option = heading.partition(", ")
        label, category = title.split(" ", 1)
        for entry in entries * (2 if option == "twice" else 1):
            path, template = entry.split(" | ", 1)
            if option == "carried":
                path, template = _carry(path, template, *next(next_carrier))
            text = _fill(template, values) + "\n"
            cases.append(Case(_fill(path, values), text, label == "secret", category))
    # Each case gets a folder of its own, whose name says nothing of the label.
    random.shuffle(cases)
    return [case._replace(path=f"app{number:03}/{case.path}") for number, case in enumerate(cases)]


def _sections(source: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    entries: list[str] = []
    for line in source.splitlines():
        if line.startswith("["):
            entries = sections[line.strip("[]")] = []
        elif line.startswith("  |"):
            entries[-1] += "\n" + line[4:]
        elif line and not line.startswith("#"):
            entries.append(line)
    return sections


def _carry(name: str, value: str, path: str, carrier: str) -> tuple[str, str]:
    words = name.split()
    slots = {
        "NAME": "_".join(words).upper(),
        "snake_name": "_".join(words),
        "dotted.name": ".".join(words),
        "camelName": words[0] + "".join(word.title() for word in words[1:]),
        "value": value,
    }
    return path, _INNERMOST.sub(lambda slot: slots.get(slot[1], slot[0]), carrier)


def _fill(template: str, values: Values) -> str:
    while _INNERMOST.search(template):
        template = _INNERMOST.sub(lambda slot: values.make(slot[1]), template)
    return template
