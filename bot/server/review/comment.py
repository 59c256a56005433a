"""The one comment on a pull request."""

import asyncio
from contextlib import suppress

import structlog

from bot.analysis.settings import load_settings
from bot.github.errors import Forbidden, NotFound, Rejected, Unavailable
from bot.github.repository import Repository
from bot.model.report import Report
from bot.model.suggestion import OWN_COMMENT_MARKER
from bot.render import markdown
from bot.sources.github.decisions import commands_of
from bot.sources.github.discussion import Comment
from bot.sources.github.state import State

log = structlog.get_logger(__name__)


def own_comments(state: State) -> list[Comment]:
    """By author and marker, since anyone can paste the marker."""
    return [
        comment
        for comment in state.conversation
        if OWN_COMMENT_MARKER in comment.body
        and (comment.viewer_did_author or comment.author.name == state.app_login)
    ]


async def post_comment(repository: Repository, state: State, report: Report, *, quiet: bool) -> bool:
    """Bring it up to date, and say whether it was created. After `Unavailable`, read the state again."""
    body = await asyncio.to_thread(markdown.comment, report)
    try:
        if comments := own_comments(state):
            await _update(repository, comments, body)
        elif not quiet and _is_wanted(state, report):
            await repository.post("/issues/{number}/comments", {"body": body}, number=state.number)
            return True
    except (Forbidden, Rejected, NotFound) as error:  # locked, archived, or no permission
        log.warning("comment refused", exc_info=error)
    return False


async def _update(repository: Repository, comments: list[Comment], body: str) -> None:
    first, *duplicates = comments
    if first.body.replace("\r\n", "\n").strip() != body.strip():
        try:
            await repository.patch("/issues/comments/{id}", {"body": body}, id=first.id)
        except NotFound:
            raise Unavailable("Assay's comment was deleted while it was being updated.") from None
    for duplicate in duplicates:  # from two replicas that overlapped
        with suppress(NotFound):
            await repository.delete("/issues/comments/{id}", id=duplicate.id)


def _is_wanted(state: State, report: Report) -> bool:
    setting = load_settings(state.trusted.settings).config.comment
    if setting != "findings":
        return setting == "always"
    needs_rotating = any(finding.force_pushed for finding in report.findings)
    return report.verdict != "clean" or needs_rotating or bool(commands_of(state.conversation))
