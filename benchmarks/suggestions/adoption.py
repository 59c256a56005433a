"""How often free snippets are judged as people judged them, and how often unrelated code passes as applied.

python -m benchmarks.suggestions.adoption patch-adoption.jsonl.gz MIRRORS

MIRRORS holds a clone of each repository as OWNER+NAME/repo.
"""

import argparse
import gzip
import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from benchmarks.suggestions.pulls import History
from bot.analysis.suggestions import judge_suggestions
from bot.model.change import Change
from bot.model.suggestion import ReviewComment
from bot.sources.git.reader import GitReader

OTHER_PULLS_PER_REPOSITORY = 6


def judge(change: Change, snippets: list[dict[str, str]]) -> str:
    text = "\n\n".join(f"````{snippet['language']}\n{snippet['code']}\n````" for snippet in snippets)
    summary = judge_suggestions(replace(change, comments=(ReviewComment(text, pasted=True),)))
    return summary.patch_class if summary else "none"


def other_pulls(repository: Path, skip: int) -> Iterator[Change]:
    history = History(repository)
    pulls = [(base, head) for head in sorted(history.heads)[:200] if (base := history.base_of(head))]
    for base, head in pulls[skip : skip + OTHER_PULLS_PER_REPOSITORY]:
        yield GitReader(repository).read_commits(base, head, [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("mirrors", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="pull requests to skip, for a fresh sample")
    options = parser.parse_args()
    rows = [json.loads(line) for line in gzip.decompress(options.rows.read_bytes()).splitlines()]
    for row in rows:
        row["repository"] = options.mirrors / row["id"].partition("#")[0].replace("/", "+") / "repo"
    changes = [GitReader(row["repository"]).read_commits(row["base"], row["head"], []) for row in rows]

    right, seconds = 0, []
    for row, change in zip(rows, changes, strict=True):
        started = time.process_time()
        found = judge(change, row["snippets"])
        seconds.append(time.process_time() - started)
        right += found == row["human"]
        if found != row["human"]:
            print(f"miss: {row['id']} is {row['human']}, judged {found}")
    print(f"{right} of {len(rows)} right; median {statistics.median(seconds) * 1000:.0f} ms")

    repositories = sorted({row["repository"] for row in rows})
    pools = {
        "the other rows": [(row["repository"], change) for row, change in zip(rows, changes, strict=True)],
        "further pull requests": [
            (r, change) for r in repositories for change in other_pulls(r, options.skip)
        ],
    }
    for name, pool in pools.items():
        pairs = [(row, change) for row in rows for source, change in pool if source != row["repository"]]
        applied = sum(judge(change, row["snippets"]) == "PA" for row, change in pairs)
        print(f"paired with {name}: {applied} of {len(pairs)} PA ({applied / len(pairs):.2%})")


if __name__ == "__main__":
    main()
