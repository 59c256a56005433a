"""A repository's totals, as tables with bars."""

from collections.abc import Iterator, Mapping
from typing import Any

from bot.render.escape import terminal_text
from bot.render.wording import count

_BAR_WIDTH = 30
_CLASS_NAMES = {
    "PA": "PA applied",
    "PN": "PN not applied",
    "NE": "NE no such file",
    "CC": "CC cannot tell",
    "ERROR": "ERROR",
}


def totals_text(totals: Mapping[str, Any]) -> str:
    repository = terminal_text(totals["repository"])
    if not totals["pull_requests"]:
        return (
            f"No results are stored for {repository}. Is this the server's DATABASE_URL or ASSAY_DATA_DIR?\n"
        )
    lines = [
        f"{repository}: {count(totals['pull_requests'], 'pull request')}",
        *_table("Verdicts", totals["verdicts"]),
    ]
    if any(totals["classes"].values()):
        lines += _table("Pull requests with suggestions, by class", totals["classes"])
        lines += _table(
            "Suggestions", {name.removeprefix("total_"): n for name, n in totals["totals"].items()}
        )
    return "\n".join(lines) + "\n"


def _table(title: str, counts: Mapping[str, int]) -> Iterator[str]:
    yield f"\n{title}"
    for name, number in counts.items():
        share = number / sum(counts.values())
        bar = "█" * max(round(share * _BAR_WIDTH), bool(number))
        yield f"  {_CLASS_NAMES.get(name, name):16}{number:7,} {share:5.0%}  {bar}".rstrip()
