"""How a call to GitHub can fail. Messages hold our own words only: GitHub's can quote a user's content."""

import math

from bot.model.errors import InputError


class GitHubError(InputError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Unauthorized(GitHubError):
    """The token or the App's key was not accepted."""


class Forbidden(GitHubError):
    """A missing permission, a suspended installation, a locked conversation or an archived repository."""


class NotFound(GitHubError):
    """Not there, not there yet, or out of the token's reach."""


class Rejected(GitHubError):
    """GitHub will not do this, such as build a huge diff. Asking again does not help."""


class Unavailable(GitHubError):
    """Server errors or timeouts outlasted the retries. A write may have gone through all the same."""


class RetryLater(InputError):
    """The work should be done again after `seconds`.

    Not a `GitHubError`, so that code which works around a failed call does not swallow it.
    """

    def __init__(self, cause: str, seconds: float) -> None:
        super().__init__(f"{cause} Try again in {math.ceil(seconds)} s.")
        self.cause = cause
        self.seconds = seconds


class RateLimited(RetryLater):
    def __init__(self, seconds: float) -> None:
        super().__init__("GitHub's rate limit is used up.", seconds)


class Moving(RetryLater):
    def __init__(self) -> None:
        super().__init__("The pull request kept changing while it was read.", 1)
