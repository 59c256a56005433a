"""What a job is about. A check run belongs to a commit, so that is every open pull request with that head."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.github.errors import NotFound
from bot.github.pacing import together
from bot.github.repository import Repository
from bot.model.errors import InputError
from bot.model.job import Job
from bot.server.review.checks import MERGE_GROUP, Stamp, basis_of
from bot.sources.github.decisions import commands_of
from bot.sources.github.state import State, read_state


class Subject(Struct, frozen=True):
    own: State
    sharing: tuple[State, ...] = ()  # other open pull requests with the same head

    @property
    def members(self) -> list[State]:
        """Those to judge, in an order that is the same for each one's job."""
        own = [self.own] if self.own.is_open or self.own.in_merge_group else []
        return sorted([*own, *self.sharing], key=lambda state: state.number)

    @property
    def numbers(self) -> list[int]:
        return [state.number for state in self.members]

    def stamp(self, state: State) -> Stamp:
        basis = basis_of((each.number, each.base_branch, each.title, each.body) for each in self.members)
        return Stamp(
            MERGE_GROUP if state.in_merge_group else str(state.number),
            basis,
            ",".join(map(str, self.numbers)),
        )

    @property
    def is_judged(self) -> bool:
        """Whether a finished run was for the present bases and texts."""
        basis = self.stamp(self.own).basis
        return any(Stamp.of(run).basis == basis and run.conclusion for run in self.own.check_runs)

    @property
    def left_behind(self) -> set[int]:
        """Those that shared an earlier head, whose check may still show this one's verdict."""
        latest = {run.head: Stamp.of(run).numbers for run in self.own.earlier_check_runs}
        shared = (numbers for numbers in latest.values() if self.own.number in numbers)
        return set().union(*shared) - {self.own.number}

    @property
    def rechecks(self) -> list[int]:
        given = (each for state in self.members for each in commands_of(state.conversation))
        return [comment.id for comment, command in given if command.kind == "recheck"]

    @property
    def grounds(self) -> Any:
        """If this has changed, a verdict that was reached before is out of date."""
        return self.stamp(self.own), [
            (state.head, state.trusted, commands_of(state.conversation)) for state in self.members
        ]


async def read_subject(
    repository: Repository, job: Job, app_id: int, likely_head: str | None, previous_head: str | None
) -> Subject:
    if job.number is None:
        queued = re.search(r"/pr-(\d{1,9})-[0-9a-f]+\Z", job.merge_group_ref or "")
        if not (queued and job.base and job.head):
            raise InputError("The merge group's branch name does not tell its pull request.")
        return Subject(
            await read_state(repository, int(queued[1]), app_id=app_id, merge_group=(job.base, job.head))
        )

    own = await read_state(
        repository, job.number, app_id=app_id, likely_head=likely_head, previous_head=previous_head
    )

    async def read_other(number: int) -> State | None:
        try:
            return await read_state(repository, number)
        except NotFound:  # deleted, as spam is
            return None

    # GitHub does not link a fork's commit to its pull requests, so look at earlier runs and recent activity.
    stamped = {number for run in own.check_runs for number in Stamp.of(run).numbers}
    others = await together(*map(read_other, (stamped | own.recent_with_same_head) - {own.number}))
    sharing = (other for other in others if other and other.is_open and other.head == own.head)
    return Subject(own, tuple(replace(other, check_runs=own.check_runs) for other in sharing))
