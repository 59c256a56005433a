"""A period's report as one HTML file that needs neither a network nor scripts."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.model.overview import Overview
from bot.render import period_words as words
from bot.render.escape import terminal_text
from bot.render.period_charts import Timeline
from bot.render.wording import count

CONTRIBUTORS_SHOWN = 12
# Each band's name, and the days at which it ends.
CYCLE_BANDS = {
    "Under an hour": 1 / 24,
    "1 to 24 hours": 1,
    "1 to 3 days": 3,
    "3 to 7 days": 7,
    "1 to 4 weeks": 28,
    "Longer": float("inf"),
}


class _Row(NamedTuple):
    name: str
    amount: int
    share: float


class _Breakdown(NamedTuple):
    title: str
    unit: str
    rows: list[_Row]
    chart: Markup | None


def render_overview(overview: Overview) -> str:
    environment = Environment(
        loader=PackageLoader("bot.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "label": lambda name: words.LABELS.get(name, name),
        "number": words.number,
        "percent": words.percent,
        "test_share": _test_share,
        "duration": words.duration,
        "day": words.day_words,
        "counted": count,
        "visible": terminal_text,  # a direction override in a name would turn its whole row round
    }
    timeline = Timeline(overview.step, list(overview.timeline))
    breakdowns = {
        "type": _breakdown(overview, timeline, "Work by type", "by_code_type", "additions"),
        "purpose": _breakdown(overview, timeline, "Work by purpose", "by_purpose", "commits"),
        "impact": _breakdown(overview, timeline, "Work by impact", "by_impact", "additions", as_shares=True),
    }
    return environment.get_template("period.html").render(
        overview=overview,
        whole=overview.whole,
        developers=overview.whole.classification.get("by_developer", {}),
        breakdowns=breakdowns,
        test_chart=_test_chart(overview, timeline),
        cycle_chart=_cycle_chart(overview, timeline),
        cycle_rows=_cycle_rows(overview),
        shown=CONTRIBUTORS_SHOWN,
    )


def _breakdown(
    overview: Overview, timeline: Timeline, title: str, section: str, field: str, as_shares: bool = False
) -> _Breakdown:
    def amounts(classification: Mapping[str, Any]) -> Counter[str]:
        return Counter({name: row[field] for name, row in classification.get(section, {}).items()})

    totals = +amounts(overview.whole.classification)
    rows = [_Row(name, amount, 100 * amount / totals.total()) for name, amount in totals.most_common()]
    stretches = [amounts(stretch.classification) for stretch in overview.timeline.values()]
    series = {row.name: [stretch[row.name] for stretch in stretches] for row in rows}
    unit, noun = ("Lines added", "line") if field == "additions" else ("Commits", "commit")
    if not (rows and stretches):
        return _Breakdown(title, unit, rows, None)
    if as_shares:
        return _Breakdown(title, unit, rows, timeline.stacked_shares(title, series))
    return _Breakdown(title, unit, rows, timeline.stacked(title, series, lambda amount: count(amount, noun)))


def _test_chart(overview: Overview, timeline: Timeline) -> Markup | None:
    coverages = [stretch.classification.get("test_coverage", {}) for stretch in overview.timeline.values()]
    shares = [each["test_percentage"] if each.get("total_lines_added") else None for each in coverages]
    return timeline.share("Test share", "test", shares) if set(shares) - {None} else None


def _cycle_chart(overview: Overview, timeline: Timeline) -> Markup | None:
    medians = [stretch.median_cycle_days for stretch in overview.timeline.values()]
    if not set(medians) - {None}:
        return None
    return timeline.stacked("Median cycle time", {"cycle": medians}, words.duration, unit=" d")


def _cycle_rows(overview: Overview) -> list[_Row]:
    ends = list(CYCLE_BANDS.values())
    days = [pr.cycle_time_days for pr in overview.pull_requests if pr.cycle_time_days is not None]
    bands = Counter(bisect_right(ends, each) for each in days)
    return [_Row(name, bands[n], 100 * bands[n] / len(days)) for n, name in enumerate(CYCLE_BANDS) if days]


def _test_share(coverage: dict[str, float]) -> str:
    """From the counts: rounding the document's rounded figure again would disagree with the tables."""
    return words.percent(100 * coverage.get("test_lines_added", 0) / (coverage.get("total_lines_added") or 1))
