"""Made-up pull requests of a chosen size."""

import random
from collections.abc import Iterable, Mapping

from tests.repository import Repository

Commit = tuple[str, Mapping[str, str | None]]  # a message, and each file's text; None deletes

NOUNS = ("order", "price", "basket", "stock", "invoice", "parcel", "coupon", "refund", "customer", "shelf")


def import_commits(repository: Repository, branch: str, start: str | None, commits: Iterable[Commit]) -> str:
    """Put `commits` on top of `start`, wherever `branch` was, and return the new head. No file is checked out."""
    stream = []
    for message, files in commits:
        stream.append(
            f"commit refs/heads/{branch}\ncommitter Ada Example <ada@example.com> now\n{_data(message)}"
        )
        stream.append(f"from {start}\n" if start else "")
        start = None
        for path, text in files.items():
            stream.append(f"D {path}\n" if text is None else f"M 644 inline {path}\n{_data(text)}")
    repository.git("fast-import", "--quiet", "--force", "--date-format=now", stdin="".join(stream).encode())
    return repository.git("rev-parse", branch)


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def module(seed: object, functions: int = 12) -> str:
    """Ordinary Python: five lines and about 170 bytes a function."""
    chance = random.Random(str(seed))
    parts = []
    for number in range(functions):
        whole, part = chance.sample(NOUNS, 2)
        parts.append(
            f"def {whole}_{part}_{number}({whole}s):\n"
            f"    chosen = [each for each in {whole}s if each.{part} > {chance.randrange(1000)}]\n"
            f"    return sum(each.{part} for each in chosen) * {chance.randrange(2, 99)}\n\n\n"
        )
    return "".join(parts).removesuffix("\n\n")


def start_project(repository: Repository) -> str:
    files = {f"shop/{noun}.py": module(noun) for noun in NOUNS}
    return import_commits(repository, "main", None, [("Start", files | {"README.md": "# Shop\n"})])


def usual_change(seed: object) -> list[Commit]:
    """Ten text files in three commits: five edited, four new, and the README."""
    edited = {f"shop/{noun}.py": f"{module(noun)}\n\n{module((seed, noun), 2)}" for noun in NOUNS[:5]}
    added = {f"shop/{noun}_totals.py": module((seed, noun), 6) for noun in NOUNS[:2]}
    tests = {f"tests/test_{noun}_totals.py": module((seed, noun, "test"), 4) for noun in NOUNS[:2]}
    return [
        ("Add totals to the shop", edited),
        ("Add order and price totals", added),
        ("Test and document the totals", tests | {"README.md": f"# Shop\n\nTotals, edition {seed}.\n"}),
    ]


def large_change(seed: object, files: int, commits: int, functions: int = 36) -> list[Commit]:
    """New modules of about 6 KB, shared out among the commits."""
    return [
        (
            f"Import part {number} of the warehouse",
            {
                f"warehouse/area_{n % 50}/unit_{n}.py": module((seed, n), functions)
                for n in range(number, files, commits)
            },
        )
        for number in range(commits)
    ]


def with_passing_secret(commits: list[Commit], token: str) -> list[Commit]:
    """One commit in the middle adds the token and the next removes it, so the net diff does not show it."""
    middle, path = max(0, len(commits) // 2 - 1), "shop/client.py"
    planted = list(commits)
    for place, text in ((middle, f'TOKEN = "{token}"\n'), (middle + 1, "TOKEN = None\n")):
        planted[place] = commits[place][0], {**commits[place][1], path: text}
    return planted
