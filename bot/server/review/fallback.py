"""What can still be done for a job by REST alone, when the pull request's state cannot be read."""

from contextlib import suppress

from msgspec.structs import replace

from bot.github.errors import GitHubError, RateLimited
from bot.github.repository import Repository
from bot.model.job import Job
from bot.server.review.assessment import report_of_failure
from bot.server.review.checks import MERGE_GROUP, UNKNOWN_BASIS, Checks, Stamp, basis_of, list_runs


async def withdraw_success(repository: Repository, job: Job, app_id: int) -> None:
    """After an edit, the old pass must not stand for as long as the job is put off."""
    if job.number is None:
        return
    with suppress(GitHubError, RateLimited):
        pull = await repository.get("/pulls/{number}", number=job.number)
        if pull["state"] == "open":
            head = pull["head"]["sha"]
            basis = basis_of([(job.number, pull["base"]["ref"], pull["title"], pull["body"] or "")])
            runs = await list_runs(repository, head, app_id)
            await Checks(repository, head, runs).withdraw_success(Stamp(str(job.number), basis))


async def give_up(repository: Repository, job: Job, app_id: int, error: Exception) -> None:
    """End the check as `incomplete`, unless it already holds a result that is worth more."""
    pull = await repository.get("/pulls/{number}", number=job.number) if job.number else None
    head = pull["head"]["sha"] if pull else job.head
    if head is None or (pull and pull["state"] != "open"):
        return
    runs = await list_runs(repository, head, app_id)
    conclusion = runs[-1].conclusion if runs else None
    if conclusion == "failure" or (conclusion and job.trigger == "review"):
        raise error
    url = f"{repository.client.hosts.web}/{job.repository}"
    report = replace(report_of_failure(head, error), repository_url=url)
    stamp = Stamp(str(job.number or MERGE_GROUP), UNKNOWN_BASIS)
    await Checks(repository, head, runs).complete(report, stamp, url, asked=None, afresh=False)
