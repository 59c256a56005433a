"""The metrics document as JSON, a piece at a time: as one string, a long history would triple the memory."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.model.period import Metrics
from bot.render.json import json_text

COMMITS_A_PIECE = 200
_OPENING = '\n  "commits": ['  # a string cannot hold a line break, so this is the top-level key


def json_pieces(metrics: Metrics) -> Iterator[str]:
    before, _, after = json_text(replace(metrics, commits=())).partition(_OPENING)
    yield before + _OPENING
    for start in range(0, len(metrics.commits), COMMITS_A_PIECE):
        piece = json_text({"commits": metrics.commits[start : start + COMMITS_A_PIECE]})
        yield ("," if start else "") + piece.partition(_OPENING)[2].removesuffix("\n  ]\n}\n")
    yield ("\n  " if metrics.commits else "") + after
