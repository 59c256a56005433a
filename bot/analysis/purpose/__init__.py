"""What a commit, or a whole change, is for."""

from collections import Counter
from collections.abc import Sequence

from bot.analysis.purpose.declared import declared_purpose
from bot.model.files import FileStat, Purpose

__all__ = ["commit_purpose", "declared_purpose", "overall_purpose"]


def commit_purpose(message: str, files: Sequence[FileStat]) -> Purpose:
    return declared_purpose(message) or "uncategorized"


def overall_purpose(title: str, commits: Sequence[tuple[Purpose, int]], files: Sequence[FileStat]) -> Purpose:
    lines: Counter[Purpose] = Counter()
    for purpose, changed in commits:
        lines[purpose] += changed
    return declared_purpose(title) or max(lines, key=lines.__getitem__, default="uncategorized")
