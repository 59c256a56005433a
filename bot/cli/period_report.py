"""The HTML report of `assay metrics` and `assay classify`."""

from collections.abc import Callable, Sequence

from bot.analysis.classification import Work
from bot.analysis.metrics.document import Kinds
from bot.analysis.metrics.overview import period_overview
from bot.analysis.purpose import commit_purpose
from bot.model.files import FileKind
from bot.model.period import CommitEntry, Metrics, MetricsInput
from bot.render.period_html import render_overview


def html_report(metrics: MetricsInput, work: Sequence[Work], kind_of: Callable[[str], FileKind]) -> str:
    """`work` is `metrics.commits`, classified."""
    return render_overview(period_overview(metrics, work, kind_of))


def collected_html_report(metrics: Metrics, kinds: Kinds) -> str:
    # Each repository has its own settings, so the same path may be of two kinds.
    by_full_path = {f"{name}/{path}": kind for name, own in kinds.items() for path, kind in own.items()}
    return html_report(metrics, [_work(commit) for commit in metrics.commits], by_full_path.__getitem__)


def _work(commit: CommitEntry) -> Work:
    purpose = commit_purpose(commit.message, commit.file_stats())
    return Work(commit.sha, commit.author or "", purpose, commit.file_stats(f"{commit.repository}/"))
