"""What people wrote on a pull request: comments, reviews and review threads."""

import asyncio
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, convert, field
from msgspec.structs import replace

from bot.github.repository import Repository
from bot.model.change import Commit
from bot.model.suggestion import ReviewComment, has_fence
from bot.model.timestamps import unix_time
from bot.sources.github import queries
from bot.sources.github.commands import Command, commands_in

MAX_PAGES = 30  # of 100; GitHub closes a conversation at 2,500 comments


class Actor(Struct, frozen=True):
    login: str  # a bot's lacks "[bot]", so it can equal a person's
    kind: str = field(name="__typename")

    @property
    def is_bot(self) -> bool:
        return self.kind == "Bot"

    @property
    def name(self) -> str:
        return f"{self.login.removesuffix('[bot]')}[bot]" if self.is_bot else self.login


DELETED_ACCOUNT = Actor("ghost", "Deleted")


class Comment(Struct, frozen=True, rename="camel"):
    """In the conversation, as a review's body, or on the diff."""

    body: str
    url: str
    author: Actor = DELETED_ACCOUNT
    id: int = field(default=0, name="fullDatabaseId")
    created_at: str | None = None  # asked for in the conversation only
    editor: Actor | None = None
    viewer_did_author: bool = False
    path: str | None = None
    diff_side: str | None = None
    line: int | None = None
    start_line: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    diff_hunk: str = ""
    original_commit: dict[str, str] = {}
    commands: tuple[Command, ...] = ()

    def as_review_comment(self, pull_request_author: Actor, commits: Sequence[Commit]) -> ReviewComment:
        return ReviewComment(
            self.body,
            author=self.author.name,
            url=self.url,
            by_pull_request_author=self.author == pull_request_author != DELETED_ACCOUNT,
            path=self.path,
            side=self.diff_side,
            line=self.line,
            start_line=self.start_line,
            original_line=self.original_line,
            original_start_line=self.original_start_line,
            diff_hunk=self.diff_hunk,
            original_commit_id=self.original_commit.get("oid") or self._head_when_written(commits),
        )

    def _head_when_written(self, commits: Sequence[Commit]) -> str | None:
        """GitHub ties the conversation to no commit. What was committed before a comment cannot answer it."""
        if not (self.created_at and commits and has_fence(self.body)):
            return None
        written_at, head = unix_time(self.created_at), commits[-1].sha
        for commit in reversed(commits):  # along first parents: a merged branch's commits were never the head
            if commit.sha == head:
                if commit.committed_at <= written_at:
                    return head
                head = commit.parents[0] if commit.parents else ""
        return None


def author_of(pull: dict[str, Any]) -> Actor:
    return convert(pull["author"], Actor) if pull["author"] else DELETED_ACCOUNT


def nodes_of(connection: dict[str, Any] | None) -> list[dict[str, Any]]:
    """GraphQL puts a null wherever the token may not look."""
    return [node for node in (connection or {}).get("nodes") or () if node]


async def read_comments(
    repository: Repository, number: int, name: str, first_page: dict[str, Any]
) -> tuple[Comment, ...]:
    """All of one of `queries.PAGED_CONNECTIONS`, oldest first."""
    pages = [first_page]
    while pages[-1]["pageInfo"]["hasNextPage"] and len(pages) < MAX_PAGES:
        cursor = pages[-1]["pageInfo"]["endCursor"]
        found = await repository.query(queries.next_page(name), number=number, after=cursor)
        pages.append(found["pullRequest"][name])
    nodes = [node for page in pages for node in nodes_of(page)]
    if name == "reviewThreads":
        nodes = [
            {**comment, "diffSide": thread["diffSide"]}
            for thread in nodes
            for comment in nodes_of(thread["comments"])
        ]
    present = ({key: value for key, value in node.items() if value is not None} for node in nodes)
    comments = tuple(convert(node, Comment, strict=False) for node in present)  # ids come as strings
    # One long comment can take half a second to parse, and webhooks must not wait for that.
    return await asyncio.to_thread(_with_commands, comments) if name == "comments" and comments else comments


def _with_commands(conversation: tuple[Comment, ...]) -> tuple[Comment, ...]:
    """Bots give no commands, and may well quote ours."""
    return tuple(
        comment if comment.author.is_bot else replace(comment, commands=tuple(commands_in(comment.body)))
        for comment in conversation
    )
