"""What a commit, or a whole change, is for."""

from collections.abc import Mapping, Sequence

from bot.analysis.purpose.declared import declared_purpose, without_autosquash
from bot.model.files import FileStat, Purpose

__all__ = ["commit_purpose", "declared_purpose", "overall_purpose"]

# A feature's tests and docs often outweigh it in lines, yet it is what the change is for.
_LEADING: tuple[Purpose, ...] = ("feature", "bug_fix", "refactor", "performance")
_LEADING_WEIGHT = 4


def commit_purpose(message: str, files: Sequence[FileStat]) -> Purpose:
    return declared_purpose(message) or _likeliest(_odds(without_autosquash(message), files))


def overall_purpose(title: str, commits: Sequence[tuple[Purpose, int]], files: Sequence[FileStat]) -> Purpose:
    """What the title declares, or else what the commits agree on, or else a vote of both.

    `commits` holds the purpose and the changed lines of each commit that is not a merge.
    """
    if declared := declared_purpose(title):
        return declared
    votes: dict[Purpose, float] = {}
    for purpose, lines in commits:
        if purpose != "uncategorized":
            weight = (lines + 1) ** 0.5 * (_LEADING_WEIGHT if purpose in _LEADING else 1)
            votes[purpose] = votes.get(purpose, 0) + weight
    if len(votes) == 1 or (votes and not title.strip()):
        return _likeliest(votes)
    odds, total = _odds(title, files), sum(votes.values())
    for purpose, weight in votes.items():
        odds[purpose] = odds.get(purpose, 0) + weight / total
    return _likeliest(odds)


def _odds(message: str, files: Sequence[FileStat]) -> dict[Purpose, float]:
    from bot.analysis.purpose.inferred import purpose_odds  # many changes declare every purpose

    return purpose_odds(message, files)


def _likeliest(weights: Mapping[Purpose, float]) -> Purpose:
    return max(weights, key=weights.__getitem__, default="uncategorized")
