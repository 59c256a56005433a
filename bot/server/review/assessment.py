"""From a pull request's state to its report, whatever goes wrong on the way."""

from concurrent.futures import BrokenExecutor

import structlog
from msgspec.structs import replace

from bot.analysis.routing import route
from bot.analysis.secrets import mask_text
from bot.analysis.settings import load_settings
from bot.github.errors import NotFound, RetryLater, Unauthorized, Unavailable
from bot.github.repository import Repository
from bot.model.errors import InputError, analysis_failure
from bot.model.finding import INCOMPLETE
from bot.model.report import Report
from bot.pipeline import check_remote, failed_report
from bot.server.review.memory import Memory
from bot.server.review.services import Services
from bot.sources.git.command import GitError
from bot.sources.git.remote import CloneError, CloneOverLimit
from bot.sources.github.comparisons import Comparisons
from bot.sources.github.decisions import Permissions, read_decisions
from bot.sources.github.reader import GitHubReader
from bot.sources.github.state import State

RETRY_SECONDS = 5

log = structlog.get_logger(__name__)


async def assess(
    state: State,
    services: Services,
    repository: Repository,
    comparisons: Comparisons,
    memory: Memory,
    last_try: bool,
) -> Report:
    """Raises only `RetryLater`."""
    try:
        earlier = () if state.in_merge_group else await memory.last_findings(state.number)
        async with GitHubReader(
            repository,
            comparisons,
            state,
            earlier_findings=earlier,
            clone_slots=services.clone_slots,
            last_try=last_try,
        ) as reader:
            report = await check_remote(reader, cache=memory, offload=services.offload)
            return reader.with_remarks(report)
    except RetryLater:
        raise
    except Exception as error:
        if may_pass(error) and not last_try:
            raise retry_after(error) from None
        log.warning("review failed", exc_info=error)
        report = replace(report_of_failure(state.head, error), repository_url=state.repository_url)
    report = await _if_allowed(report, repository, state)
    return replace(report, routing=route(report, load_settings(state.trusted.settings).config))


def may_pass(error: Exception) -> bool:
    passing = isinstance(error, RetryLater | Unavailable | Unauthorized | NotFound | CloneError)
    # Heroku and systemd send SIGTERM to git and the analysis too.
    killed = isinstance(error, BrokenExecutor | GitError)
    return (passing or killed) and not isinstance(error, CloneOverLimit)


def retry_after(error: Exception) -> RetryLater:
    return error if isinstance(error, RetryLater) else RetryLater(str(error), RETRY_SECONDS)


def report_of_failure(head: str, error: Exception) -> Report:
    cause = str(error) if isinstance(error, InputError) else analysis_failure(error)
    return failed_report(head, mask_text(cause))


async def _if_allowed(report: Report, repository: Repository, state: State) -> Report:
    """A maintainer can let a failed run pass, but it must not hide what an earlier run found to block."""
    try:
        decisions = await read_decisions(state.conversation, state.pull_request_head, Permissions(repository))
    except (Unavailable, Unauthorized):
        return report
    granted = [allowance for allowance in decisions.allowances if allowance.target == INCOMPLETE]
    report = replace(report, remarks=decisions.remarks(report))
    if not granted:
        return report
    if any(run.conclusion == "failure" for run in state.check_runs):
        remark = "An earlier run blocked this commit, so a run that failed cannot be allowed."
        return replace(report, remarks=(remark, *report.remarks))
    return replace(
        report, verdict="clean", allowances=(replace(granted[-1], reason=mask_text(granted[-1].reason)),)
    )
