"""CPU time of judging suggestions, on a typical change and on large and repetitive ones of two sizes.

python -m benchmarks.suggestions.speed
"""

import time
from collections.abc import Callable

from benchmarks.suggestions.collect import plain_hunk
from bot.analysis.suggestions import judge_suggestions
from bot.model.change import Change, FileChange
from bot.model.suggestion import ReviewComment
from bot.sources.hunks import with_blobs


def varied(count: int, seed: int = 0) -> list[str]:
    return [f"total_{seed}_{n} = price_{n % 97}(order_{n % 31}, rate={n})" for n in range(count)]


def repetitive(count: int) -> list[str]:
    return ["rows.append(cell(0, 0))"] * count


def change_of(files: list[list[str]], comments: list[ReviewComment]) -> Change:
    contents = {f"src/part{n}.py": "\n".join(lines).encode() for n, lines in enumerate(files)}
    added = tuple(with_blobs(FileChange(path, "added", 0, 0), text, []) for path, text in contents.items())
    return Change("base", "head", added, comments=tuple(comments), contents=dict(contents))


def blocks(lines: list[str], count: int) -> list[ReviewComment]:
    return [
        ReviewComment(
            f"```suggestion\n{lines[end - 1]}.strip()\n```",
            path="src/part0.py",
            original_line=end,
            diff_hunk=plain_hunk(lines, max(0, end - 50), end),
        )
        for end in range(1, len(lines), len(lines) // count)
    ]


def snippets(count: int, length: int) -> list[ReviewComment]:
    bodies = ([*varied(length, seed=-n), "rows.append(cell(0, 1))"] for n in range(count))
    return [ReviewComment("\n".join(["```python", *body, "```"]), pasted=True) for body in bodies]


def typical(scale: int) -> Change:
    files = [varied(100, seed) for seed in range(10 * scale)]
    return change_of(files, blocks(files[0], 5 * scale) + snippets(2 * scale, 20))


SCENARIOS: dict[str, Callable[[int], Change]] = {
    "10 files, 5 blocks, 2 snippets": typical,
    "500 files of 100 lines, 10 snippets": lambda scale: change_of(
        [varied(100, seed) for seed in range(500 * scale)], snippets(10 * scale, 30)
    ),
    "5,000 equal lines, 100 blocks": lambda scale: change_of(
        [repetitive(5000 * scale)], blocks(repetitive(5000 * scale), 100 * scale)
    ),
    "20,000 lines, a 1,000-line snippet": lambda scale: change_of(
        [varied(10_000 * scale) + repetitive(10_000 * scale)], snippets(1, 1000 * scale)
    ),
}


def milliseconds(change: Change) -> float:
    started = time.process_time()
    judge_suggestions(change)
    return (time.process_time() - started) * 1000


if __name__ == "__main__":
    print(f"first call, with imports: {milliseconds(typical(1)):.0f} ms")
    for name, build in SCENARIOS.items():
        print(f"{name}: {milliseconds(build(1)):.0f} ms; at four times that: {milliseconds(build(4)):.0f} ms")
