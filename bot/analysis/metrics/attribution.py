"""Whose work a commit, a pull request or a review is."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from bot.analysis.metrics.bots import is_bot
from bot.analysis.metrics.people import contributor_names
from bot.model.period import History, PastCommit, PastPullRequest, Person


class Attribution:
    def __init__(self, histories: Sequence[History], also_bots: Collection[str] = ()) -> None:
        self.is_bot = cache(lambda person: is_bot(person, also_bots))
        self._histories = histories
        self._names = contributor_names(person for person in self._appearances() if not self.is_bot(person))

    def name(self, person: Person | None) -> str | None:
        """None for a bot or a deleted account."""
        return self._names.get(person) if person else None

    def of_commit(self, commit: PastCommit) -> str | None:
        return self.name(commit.author) or self.name(commit.pull_request_author)

    def reviewers(self, pull: PastPullRequest) -> tuple[str, ...]:
        """Each person once, since GitHub files every reply in a thread as a review."""
        names = {self.name(reviewer) for reviewer in pull.reviewers} - {self.name(pull.author)}
        return tuple(sorted(filter(None, names)))

    def bots_alone(self) -> Counter[str]:
        """The number of commits, by bot, that no person stands behind."""
        return Counter(
            commit.author.name or commit.author.login
            for history in self._histories
            for commit in history.commits
            if self.of_commit(commit) is None
        )

    def _appearances(self) -> Iterator[Person]:
        for history in self._histories:
            for commit in history.commits:
                yield from filter(None, (commit.author, commit.pull_request_author))
            for pull in history.pull_requests:
                yield from filter(None, (pull.author, *pull.reviewers))
