"""What maintainers allowed. It is read from the comments on every run, so no database has to keep it."""

import asyncio
from collections.abc import Sequence

from msgspec import Struct

from bot.github.errors import Forbidden, NotFound
from bot.github.pacing import together
from bot.github.repository import Repository
from bot.model.finding import INCOMPLETE, Allowance
from bot.model.report import Report
from bot.sources.github.commands import Command
from bot.sources.github.discussion import Actor, Comment

MAX_REMARKS = 3


class Permissions:
    """By the permission API: `author_association` says nothing about write access."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._answers: dict[str, asyncio.Task[bool | None]] = {}

    async def can_write(self, actor: Actor) -> bool | None:
        """None when the token may not ask."""
        if actor.kind not in ("User", "EnterpriseUserAccount"):
            return False
        if actor.login not in self._answers:
            self._answers[actor.login] = asyncio.create_task(self._ask(actor.login))
        return await self._answers[actor.login]

    async def _ask(self, login: str) -> bool | None:
        try:
            answer = await self._repository.get("/collaborators/{login}/permission", login=login)
        except NotFound:
            return False
        except Forbidden:
            return None
        return answer["permission"] in ("admin", "write")


class _Ruling(Struct, frozen=True):
    comment: Comment
    allowance: Allowance | None = None
    objection: str | None = None


class Decisions(Struct, frozen=True):
    rulings: tuple[_Ruling, ...] = ()

    @property
    def allowances(self) -> tuple[Allowance, ...]:
        return tuple(ruling.allowance for ruling in self.rulings if ruling.allowance)

    def remarks(self, report: Report) -> tuple[str, ...]:
        """Why each person's latest comment had no effect. They quote no one, since they are not masked."""
        latest = {ruling.comment.author: ruling.comment for ruling in self.rulings}
        effective = {allowance.target for allowance in report.allowances}
        remarks = []
        for ruling in self.rulings:
            objection = ruling.objection
            if ruling.allowance and ruling.allowance.target not in effective and report.base:
                unneeded = ruling.allowance.target == INCOMPLETE
                objection = "everything was read" if unneeded else "no finding has that fingerprint"
            if objection and latest[ruling.comment.author] is ruling.comment:
                remarks.append(f"A command by {ruling.comment.author.name} has no effect: {objection}.")
        return tuple(dict.fromkeys(remarks))[-MAX_REMARKS:]


def commands_of(conversation: Sequence[Comment]) -> list[tuple[Comment, Command]]:
    return [(comment, command) for comment in conversation for command in comment.commands]


async def read_decisions(conversation: Sequence[Comment], head: str, permissions: Permissions) -> Decisions:
    async def rule_on(comment: Comment, command: Command) -> _Ruling:
        if command.kind == "recheck":
            return _Ruling(comment)
        if objection := await _objection(comment, command, head, permissions):
            return _Ruling(comment, objection=objection)
        target = command.target if command.kind == "allow" else INCOMPLETE
        return _Ruling(comment, Allowance(target, comment.author.name, command.text))

    return Decisions(tuple(await together(*(rule_on(*given) for given in commands_of(conversation)))))


async def _objection(comment: Comment, command: Command, head: str, permissions: Permissions) -> str | None:
    if command.kind == "mistake":
        return command.text
    if comment.editor not in (None, comment.author):
        return "someone else edited the comment"
    can_write = await permissions.can_write(comment.author)
    if can_write is None:
        return "GitHub would not say who has write access"
    if not can_write:
        return "allowing needs write access to the repository"
    if command.kind == "allow incomplete" and not head.startswith(command.target):
        return "it names another commit than the present head"
    return None
