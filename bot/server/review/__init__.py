"""One run of a job, from reading to posting."""

from bot.server.review.run import review
from bot.server.review.services import ReviewStore, Services

__all__ = ["ReviewStore", "Services", "review"]
