"""Dated histories for the tests and benchmarks of `assay metrics`."""

import random
import subprocess
from datetime import UTC, datetime, timedelta

JANUARY = ("--since", "2025-01-01", "--until", "2025-01-31")
NEW_YEAR = datetime(2025, 1, 1, tzinfo=UTC)
_FOLDERS = ("src/core", "src/api", "src/components", "tests", "docs")
_SUBJECTS = ("feat: add {}", "fix: repair {}", "Tidy up {}", "Update {}")


def commit_on(repository, moment, files=None, message="Work", by="Ada Example <ada@example.com>"):
    """`moment` is a day, or a time with its zone. The author date is always far from it."""
    name, _, email = by.removesuffix(">").partition(" <")
    return repository.commit(
        message,
        files,
        GIT_AUTHOR_NAME=name,
        GIT_AUTHOR_EMAIL=email,
        GIT_AUTHOR_DATE="2020-06-01T12:00:00Z",
        GIT_COMMITTER_DATE=moment if len(moment) > 10 else f"{moment}T12:00:00Z",
    )


def add_commits(repository, number, *, days=30, people=20, files=200, bot_share=0.0):
    """Fill an empty repository with small edits, evenly spread from 1 January 2025. Returns their ids."""
    chance, contents, stream = random.Random(number), {}, []
    for index in range(number):
        who = chance.randrange(people)
        author = f"Person {who} <person{who}@example.com>"
        if chance.random() < bot_share:
            author = "helper[bot] <1+helper[bot]@users.noreply.github.com>"
        moment = int(NEW_YEAR.timestamp()) + index * days * 86_400 // number
        message = chance.choice(_SUBJECTS).format(f"part {index}")
        stream.append(f"commit refs/heads/main\ncommitter {author} {moment} +0000\n")
        stream.append(f"data {len(message)}\n{message}\n")
        for file in chance.sample(range(files), chance.randint(1, 4)):
            lines = contents.setdefault(file, [f"value_{n} = {file}\n" for n in range(60)])
            start = chance.randrange(len(lines))
            lines[start : start + chance.randint(0, 4)] = [f"step_{index} = {n}\n" for n in range(3)]
            text = "".join(lines)
            stream.append(f"M 644 inline {_FOLDERS[file % 5]}/part_{file}.py\ndata {len(text)}\n{text}\n")
    repository.git("fast-import", "--quiet", stdin="".join(stream).encode())
    return repository.git("rev-list", "--reverse", "main").split()


def add_merged_pulls(hosted, number, *, start=NEW_YEAR, days=30, people=20, landed=()):
    """Evenly spread, each open for a day and a half and reviewed once, sharing out the commits `landed`."""
    base, pulls = hosted.resolve("HEAD"), []
    for index in range(number):
        merged = start + timedelta(seconds=index * days * 86_400 // number)
        pull = hosted.open_pull(
            base,
            base_sha=base,
            author=f"person{index % people}",
            counts=(10, 2, 1),
            created_at=(merged - timedelta(hours=36)).isoformat(),
        )
        pull.review(f"person{(index + 1) % people}")
        pull.merge(*landed[index::number], at=merged.isoformat())
        pulls.append(pull)
    return pulls


def git_numstat(path):
    """What plain `git log --numstat` counts: `{sha: [(path, added, deleted), ...]}`."""
    command = ["git", "-C", path, "log", "--no-merges", "--numstat", "-z", "--format=%H"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    fields, counts = iter(output.decode(errors="backslashreplace").split("\0")), {}
    for field in fields:
        if "\t" in field:
            added, deleted, name = field.lstrip("\n").split("\t", 2)
            name = name or [next(fields), next(fields)][1]
            counts[next(reversed(counts))].append(
                (name, int(added.strip("-") or 0), int(deleted.strip("-") or 0))
            )
        elif field:
            counts[field] = []
    return counts


def document_numstat(document):
    return {
        commit["sha"]: [(file["path"], file["additions"], file["deletions"]) for file in commit["files"]]
        for commit in document["commits"]
    }


def add_awkward_commits(repository):
    """Renames, binaries, links, a submodule, odd names, an empty commit and a merge."""
    text = "".join(f"line {n}\n" for n in range(40))
    odd = (
        "with space.py",
        "tab\there.py",
        "new\nline.py",
        'quo"te.py',
        "ünï/日本.py",
        ":colon",
        "a => b",
        "-n",
    )
    first = {"old/name.py": text, "logo.png": b"\x89PNG\0\1", "run.sh": "true\n", "link": "plain\n"}
    commit_on(repository, "2025-01-02", first | dict.fromkeys(odd, "one\ntwo"))
    commit_on(repository, "2025-01-03", {"old/name.py": None, "new/name.py": text + "more\n"}, ":100644 odd")
    commit_on(repository, "2025-01-04", {}, "Nothing\n\n1\t2\tnot-a-file")
    (repository.path / "run.sh").chmod(0o755)
    (repository.path / "link").unlink()
    (repository.path / "link").symlink_to("run.sh")
    commit_on(repository, "2025-01-05", {"logo.png": b"\x89PNG\0\2", "caf\udce9.txt": "x\n", "-n": None})
    repository.branch("side")
    commit_on(repository, "2025-01-06", {"side.py": "side\r\n"})
    repository.switch("main")
    (repository.path / "module").mkdir()
    repository.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    commit_on(repository, "2025-01-07")
    repository.git("merge", "--quiet", "--no-edit", "side", GIT_COMMITTER_DATE="2025-01-08T12:00:00Z")
