"""The table of false alarms and finds."""

from collections.abc import Mapping, Sequence, Set
from statistics import fmean
from typing import NamedTuple

from benchmarks.scope.cases import Kind


class Outcome(NamedTuple):
    kind: Kind
    foreign: Set[str]
    labels: Mapping[str, str]  # by path


def print_tally(outcomes: Sequence[Outcome]) -> None:
    print("| Label | Clean pull requests flagged | Injected found | Natural found |\n|---|---|---|---|")
    for title, flags in (
        ("`out-of-context`", {"out-of-context"}),
        ("that or `uncertain`", {"out-of-context", "uncertain"}),
    ):
        cells = [_cell(outcomes, kind, flags) for kind in ("clean", "injected", "natural")]
        print(f"| {title} | {' | '.join(cells)} |")


def _cell(outcomes: Sequence[Outcome], kind: Kind, flags: Set[str]) -> str:
    """A clean case counts if any file is flagged; another by the share of its foreign files that are."""
    shares = []
    for outcome in outcomes:
        if outcome.kind == kind:
            flagged = {path for path, label in outcome.labels.items() if label in flags}
            found = len(flagged & outcome.foreign) / max(1, len(outcome.foreign))
            shares.append(bool(flagged) if kind == "clean" else found)
    return f"{fmean(shares):.1%} of {len(shares):,}" if shares else "none"
