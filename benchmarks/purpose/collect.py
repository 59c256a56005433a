"""Turn a repository that uses Conventional Commits into labelled commits: the prefix is the label.

python -m benchmarks.purpose.collect OWNER/NAME CLONE OUTPUT.jsonl.gz [--pull-requests] [--per-type N]
"""

import argparse
import gzip
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator

TYPES = "feat|fix|refactor|docs|test|perf|style|build|ci|chore"
PREFIX = re.compile(rf"^([*\- ]*)({TYPES})(?:\([^)\n]*\))?!?: *", re.IGNORECASE | re.MULTILINE)
TRAILER = re.compile(r"^[\w-]+-(?:by|id): .*$", re.IGNORECASE | re.MULTILINE)
BOT = re.compile(r"\bbot\b|renovate|dependabot|greenkeeper|github-actions|semantic-release", re.IGNORECASE)
COMMITS_PER_TYPE = 1000
PULL_REQUEST_COMMITS_PER_TYPE = 300


def git(clone: str, *arguments: str, stdin: str = "") -> str:
    done = subprocess.run(
        ["git", "-C", clone, *arguments], input=stdin.encode(), capture_output=True, check=True
    )
    return done.stdout.decode(errors="replace")


def labelled_messages(clone: str, revisions: list[str], per_type: int) -> Iterator[tuple[str, str, str]]:
    """The lowest hashes of each type, without bots and repeated subjects."""
    subjects = set()
    kept: dict[str, int] = defaultdict(int)
    log = git(clone, "log", "--no-merges", "-z", "--format=%H%n%an %ae%n%B", *revisions)
    for entry in sorted(filter(None, log.split("\0"))):
        sha, author, message = entry.split("\n", 2)
        prefix = PREFIX.match(message)
        if not prefix or BOT.search(author):
            continue
        label = prefix[2].lower()
        message = TRAILER.sub("", PREFIX.sub(r"\1", message)).strip()[:1000]
        subject = re.sub(r"\d+", "", message.partition("\n")[0].lower())
        if subject not in subjects and kept[label] < per_type:
            subjects.add(subject)
            kept[label] += 1
            yield sha, label, message


def changed_files(clone: str, shas: list[str]) -> dict[str, list[list[str | int]]]:
    options = ["--no-walk", "--stdin", "--ignore-missing", "--raw", "--numstat", "-M", "--format=%x00%H"]
    files = {}
    for entry in git(clone, "log", *options, stdin="\n".join(shas)).split("\0")[1:]:
        sha, *lines = filter(None, entry.split("\n"))
        raw = [line.split("\t") for line in lines if line.startswith(":")]
        counts = [line.replace("-", "0").split("\t") for line in lines[len(raw) :]]
        files[sha] = [
            [names[-1], names[0].split()[-1][0], int(count[0]), int(count[1])]
            for names, count in zip(raw, counts, strict=True)
        ]
    return files


def readable_files(clone: str, shas: list[str]) -> dict[str, list[list[str | int]]]:
    """A partial clone lacks some blobs: halve the batch until only their commits are left out."""
    try:
        return changed_files(clone, shas)
    except subprocess.CalledProcessError:
        if len(shas) == 1:
            return {}
        middle = len(shas) // 2
        return readable_files(clone, shas[:middle]) | readable_files(clone, shas[middle:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("repository", "clone", "output"):
        parser.add_argument(name)
    parser.add_argument("--pull-requests", action="store_true", help="take the commits that HEAD lacks")
    parser.add_argument("--per-type", type=int, help="keep at most this many commits of each type")
    arguments = parser.parse_args()
    if arguments.pull_requests:
        revisions, per_type = ["--all", "--not", "HEAD"], PULL_REQUEST_COMMITS_PER_TYPE
    else:
        revisions, per_type = ["HEAD"], COMMITS_PER_TYPE
    commits = list(labelled_messages(arguments.clone, revisions, arguments.per_type or per_type))
    with gzip.open(arguments.output, "wt") as output:
        for start in range(0, len(commits), 100):
            batch = commits[start : start + 100]
            files = readable_files(arguments.clone, [sha for sha, _, _ in batch])
            for sha, label, message in batch:
                if files.get(sha):
                    row = {"repo": arguments.repository, "sha": sha, "type": label, "message": message}
                    more = {"files": files[sha][:100], "in_pull_request": arguments.pull_requests}
                    print(json.dumps(row | more), file=output)


if __name__ == "__main__":
    main()
