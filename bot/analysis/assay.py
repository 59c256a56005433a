"""The whole analysis: from a Change to a Report.

The secret scan comes first and stands alone. The rest is imported only when it is wanted, and its
failure cannot cost the scan's findings.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from msgspec.structs import replace

from bot.analysis.masking import masked, with_masked_words
from bot.analysis.secrets import scan_change
from bot.analysis.secrets.detect import detect
from bot.analysis.secrets.rulebook import searcher
from bot.analysis.settings import load_settings, settings_findings
from bot.analysis.verdict import decide, gaps_in
from bot.model.change import Change
from bot.model.errors import analysis_failure
from bot.model.finding import ScannedCommit, Unscanned
from bot.model.report import Only, Report

# Near misses that are common in code. Judging one compiles the patterns that the next ones need.
_SAMPLES = (
    b'password = "your-password-1"',
    b"log_in(user, password, key=settings2Key)",
    b"http://user:pass@host/",
)


class Analysis(NamedTuple):
    report: Report
    cacheable: tuple[ScannedCommit, ...]


def preparations(only: Only = None) -> Iterator[None]:
    """Load what an analysis needs, the surest first, a step for each turn. Any of it may be left undone."""
    searcher()
    if not only:
        import_module("bot.analysis.description")
    for finder in ("named", "formats", "encoding", "private_keys"):
        yield
        import_module(f"bot.analysis.secrets.{finder}")
    for sample in _SAMPLES:
        yield
        detect(sample, "sample.py")
    yield
    import_module("hashlib")


def wanted_paths(change: Change) -> list[str]:
    """The files that the analysis needs whole."""
    from bot.analysis.description import paths_to_read

    return paths_to_read(change, load_settings(change.settings).config)


def analyse(change: Change, only: Only = None) -> Analysis:
    config = load_settings(change.settings).config
    scan = scan_change(change, config)
    report = Report(
        base=change.base,
        head=change.head,
        verdict="incomplete",
        only=only,
        repository_url=change.pull_request.repository_url if change.pull_request else None,
        findings=(*scan.findings, *settings_findings(change)),
        unscanned=(*gaps_in(change), *scan.unscanned),
    )
    if not only:
        from bot.analysis.description import describe

        try:
            described = with_masked_words(change, scan.mask) if scan.has_values else change
            report = describe(report, described, config)
        except Exception as error:
            failure = Unscanned(None, analysis_failure(error))
            report = replace(report, unscanned=(*report.unscanned, failure))
    report = decide(report, change, config)
    if config.routing and not only:
        from bot.analysis.routing import route

        report = replace(report, routing=route(report, config))
    cacheable = scan.cacheable if change.pull_request else ()  # a local check has no cache
    return Analysis(masked(report, scan.mask) if scan.has_values else report, cacheable)


def failed_report(head: str | None, cause: str) -> Report:
    """The report of a run that could not finish. `cause` must be safe to show: see `failure_cause`."""
    return Report(base=None, head=head, verdict="incomplete", unscanned=(Unscanned(None, cause),))
