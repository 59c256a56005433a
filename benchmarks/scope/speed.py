"""CPU time of placing and grouping, on made-up changes from small to the largest.

python -m benchmarks.scope.speed
"""

import random
import string
import time

from bot.analysis.file_types import classify_files
from bot.analysis.scope import group_files, place_files
from bot.model.change import Change, Commit, FileChange
from bot.model.config import Config
from bot.sources.hunks import with_blobs

# Files, lines in each, commits. The first also pays for loading the weights.
SIZES = (
    (10, 30, 3),
    (10, 30, 3),
    (40, 200, 10),
    (5000, 30, 1),
    (5000, 30, 2500),
    (4, 200_000, 1),
    (50_000, 2, 1),
)


def made_up(file_count: int, line_count: int, commit_count: int) -> Change:
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(1500)]
    lines = ["{}_{} = {}({}, {})\n".format(*rng.sample(words, 5)) for _ in range(2000)]
    files = tuple(
        with_blobs(
            FileChange(f"src/{words[n // 5 % 1000]}/{rng.choice(words)}_{n}.py", "added", 0, 0),
            "".join(rng.choices(lines, k=line_count)).encode(),
            [],
        )
        for n in range(file_count)
    )
    commits = tuple(
        Commit(f"{n:040x}", "Author", f"Add {rng.choice(words)}", ("0" * 40,), files=files[n::commit_count])
        for n in range(commit_count)
    )
    body = " ".join(rng.choices(words, k=150)) + "\n- [x] Add tests"
    return Change("0" * 40, "1" * 40, files, commits, title=f"Add {words[0]}", body=body)


def main() -> None:
    print("| Files | Added text | Commits | CPU time |\n|---|---|---|---|")
    for size in SIZES:
        change = made_up(*size)
        kinds = classify_files(change.files, Config(), b"")
        start = time.process_time()
        group_files(change, kinds, place_files(change, kinds))
        milliseconds = (time.process_time() - start) * 1000
        megabytes = sum(len(hunk.text) for file in change.files for hunk in file.hunks) / 1e6
        print(f"| {size[0]:,} | {megabytes:.2f} MB | {size[2]:,} | {milliseconds:,.0f} ms |")


if __name__ == "__main__":
    main()
