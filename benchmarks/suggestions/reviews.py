"""How often a review suggestion is judged right, by the shape of its comment and the moment of judging.

python -m benchmarks.suggestions.reviews CASES.json... [--misses SHAPE]
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from benchmarks.suggestions.collect import Case, FileCases, plain_hunk
from bot.analysis.suggestions import judge_suggestions
from bot.model.change import Change
from bot.model.suggestion import ReviewComment

MOMENTS = ("before", "after", "moved, open", "moved, done", "last head", "reverted", "reworded")
Shape = Callable[[ReviewComment, FileCases, Case], ReviewComment]


def _with_hunk(first_line: Callable[[Case], int]) -> Shape:
    return lambda comment, file, case: replace(
        comment, diff_hunk=plain_hunk(file.before, max(0, first_line(case)), case.edit[1])
    )


# Unless the shape says otherwise, `line` is stale: it still equals `original_line`.
SHAPES: dict[str, Shape] = {
    "full hunk": lambda comment, *_: comment,
    "line null": lambda comment, *_: replace(comment, line=None, start_line=None),
    "3 lines above": _with_hunk(lambda case: case.edit[0] - 3),
    "last 4 lines": _with_hunk(lambda case: case.edit[1] - 4),
    "no line above": _with_hunk(lambda case: case.edit[0]),
    "no hunk": lambda comment, *_: replace(comment, diff_hunk=""),
}


def comment_of(file: FileCases, case: Case) -> ReviewComment:
    start, end, new_start, new_end = case.edit
    code = "".join(line + "\n" for line in file.after[new_start:new_end])
    fence = "`" * (6 if "```" in code else 3)
    first = start + 1 if end - start > 1 else None
    return ReviewComment(
        f"{fence}suggestion\n{code}{fence}",
        path=file.path,
        side="RIGHT",
        line=end,
        start_line=first,
        original_line=end,
        original_start_line=first,
        diff_hunk=case.diff_hunk,
    )


def moments(file: FileCases) -> Iterator[tuple[str, str, list[str], list[Case]]]:
    """Each moment, with the right class, the file's lines and the cases that are judged there."""
    yield "before", "PN", file.before, file.cases
    yield "after", "PA", file.after, file.cases
    header = [f"line {number} of a new header" for number in range(1 + int(file.commit[:2], 16) % 60)]
    yield "moved, open", "PN", header + file.before, file.cases
    yield "moved, done", "PA", header + file.after, file.cases
    yield "last head", "PA", file.final, [case for case in file.cases if case.final_start is not None]
    for case in file.cases:
        if (at := case.final_start) is not None:
            start, end, new_start, new_end = case.edit
            reverted = file.final[:at] + file.before[start:end] + file.final[at + new_end - new_start :]
            yield "reverted", "PN", reverted, [case]
            if reworded := _reworded(file.before[start:end]):
                yield "reworded", "PN", reverted[:at] + reworded + reverted[at + end - start :], [case]


def _reworded(lines: list[str]) -> list[str] | None:
    """The author's own fix in place of the suggested one: the last word becomes another."""
    text, count = re.subn(r"\w+(?=\W*\Z)", "otherwise", "\n".join(lines))
    return text.split("\n") if count else None


def classes(comments: list[ReviewComment], path: str, lines: list[str]) -> list[str]:
    contents: dict[str, bytes | None] = {path: "".join(line + "\n" for line in lines).encode()}
    summary = judge_suggestions(Change("base", "head", (), comments=tuple(comments), contents=contents))
    return [item.patch_class for item in summary.items] if summary else []


def substring_class(file: FileCases, case: Case, lines: list[str]) -> str:
    start, end, new_start, new_end = case.edit
    text, old, new = map("\n".join, (lines, file.before[start:end], file.after[new_start:new_end]))
    return "PA" if (new in text if new else old not in text) else "PN"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--misses", choices=SHAPES)
    options = parser.parse_args()
    shapes = {options.misses: SHAPES[options.misses]} if options.misses else SHAPES
    right: Counter[tuple[str, str]] = Counter()
    total: Counter[str] = Counter()
    for source in options.cases:
        for file in msgspec.json.decode(source.read_bytes(), type=list[FileCases]):
            for moment, truth, lines, cases in moments(file):
                total[moment] += len(cases)
                right["substring", moment] += sum(substring_class(file, c, lines) == truth for c in cases)
                comments = [shape(comment_of(file, c), file, c) for shape in shapes.values() for c in cases]
                keys = [(name, case) for name in shapes for case in cases]
                for (name, case), found in zip(keys, classes(comments, file.path, lines), strict=True):
                    right[name, moment] += found == truth
                    if options.misses and found != truth:
                        print("miss", source.stem, file.commit[:10], file.path, case.edit, moment, found)
    print(f"{'':16}" + "".join(f"{f'{moment} ({total[moment]})':>20}" for moment in MOMENTS))
    for name in (*shapes, "substring"):
        print(f"{name:16}" + "".join(f"{right[name, m] / max(1, total[m]):20.2%}" for m in MOMENTS))


if __name__ == "__main__":
    main()
