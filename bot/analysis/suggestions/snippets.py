"""Judge a free snippet against the lines that a change adds."""

from bot.analysis.suggestions.added_code import ChangedFile
from bot.analysis.suggestions.earlier_code import EarlierCode
from bot.analysis.suggestions.outcome import Outcome
from bot.analysis.suggestions.overlap import RENAMING_DISCOUNT, Overlap, Snippet, overlap_of
from bot.analysis.suggestions.shapes import Shapes

# Evidence is in the units of `tokens.weight`: an ordinary name is 1.
MIN_SHARE = 0.6
MIN_EVIDENCE = 1.0
MIN_SHARE_OF_SHORT = 0.9
MIN_EVIDENCE_OF_ONE_LINE = 2.0
MIN_SHARE_BORROWED = 0.1  # at MIN_EVIDENCE; twice the evidence needs half the share
EVIDENCE_AT_ANY_SHARE = 2.5


def judge_snippet(snippet: Snippet, files: list[ChangedFile], earlier: EarlierCode) -> Outcome:
    overlaps = [overlap_of(snippet, file, earlier) for file in files]
    if applied := [found for found in overlaps if _is_applied(found, snippet)]:
        best = max(applied, key=lambda found: found.evidence)
        return Outcome("PA", best.share, tuple(sorted(best.numbers)), path=best.file.path)
    # A reviewer writes for this very code, so their names are no placeholders.
    if snippet.pasted and (copy := _renamed_copy(snippet, overlaps)):
        return copy
    return Outcome("PN", max((found.share for found in overlaps), default=0.0))


def _is_applied(found: Overlap, snippet: Snippet) -> bool:
    if found.new_lines <= (1 if snippet.pasted else 2):
        return _is_short_one_applied(found, snippet)
    if found.evidence < MIN_EVIDENCE:
        return False
    if not snippet.pasted:
        return found.share >= MIN_SHARE
    # People take a few lines from an assistant's long example. A reviewer means all of theirs.
    return found.evidence * found.share >= MIN_SHARE_BORROWED or found.evidence >= EVIDENCE_AT_ANY_SHARE


def _is_short_one_applied(found: Overlap, snippet: Snippet) -> bool:
    """A line or two are about their details: another value is another proposal."""
    if not found.lacking:
        return found.share >= MIN_SHARE_OF_SHORT and found.evidence > 0
    keeps_its_values = snippet.pasted and found.lacking.isdisjoint(snippet.values)
    return keeps_its_values and found.share >= MIN_SHARE and found.evidence >= MIN_EVIDENCE_OF_ONE_LINE


def _renamed_copy(snippet: Snippet, overlaps: list[Overlap]) -> Outcome | None:
    shapes = Shapes(dict(enumerate(snippet.text)), snippet.language)
    for found in overlaps:
        proposed = {number for number, line in enumerate(snippet.code) if line in found.wholly_new}
        if len(proposed) > 1 and (copy := shapes.copy_in(found.file.shapes, proposed)):
            share = RENAMING_DISCOUNT * len(copy.original & proposed) / len(proposed)
            return Outcome("PA", max(share, found.share), tuple(sorted(copy.copied)), path=found.file.path)
    return None
