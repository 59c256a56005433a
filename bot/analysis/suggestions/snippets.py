"""Judge a free snippet against the lines that a change adds."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from bot.analysis.suggestions.added_code import ChangedFile
from bot.analysis.suggestions.code_index import CodeIndex, LineMatch, weight_of
from bot.analysis.suggestions.outcome import Outcome
from bot.analysis.suggestions.tokens import WORD, Line, is_import, weight

# Weights are those of `tokens.weight`: an ordinary name is 1.
TRIVIAL_WEIGHT = 0.65  # below it, a line is a brace, an `else` or a `return None`
IMPORT_DISCOUNT = 0.15
RENAMING_DISCOUNT = 0.5
BOILERPLATE_DISCOUNT = 0.2  # for a match of everyday words only
MIN_LINE_SHARE = 0.35  # for a line to count as found at all
MIN_SHARE_OF_REWRITE = 0.5  # for a line to count as a new version of an old one

MIN_SHARE_OF_SHORT = 0.9
MIN_SHARE = 0.6
MIN_EVIDENCE = 1.0
MIN_SHARE_BORROWED = 0.08
MIN_EVIDENCE_BORROWED = 1.2
EVIDENCE_AT_ANY_SHARE = 2.5


class Snippet(Struct, frozen=True):
    lines: list[Line]
    seen: CodeIndex  # code that its author was looking at, which therefore proves nothing
    pasted: bool
    untouched: bool  # nothing was pushed since it was proposed


class Overlap(Struct):
    """How much of what a snippet would bring to one file is among that file's added lines."""

    path: str | None
    proposed: float = 0.0
    found: float = 0.0
    evidence: float = 0.0  # like `found`, but a line that is only partly there counts for much less
    new_lines: int = 0
    lacks_a_word: bool = False
    numbers: list[int] = []

    @property
    def share(self) -> float:
        return self.found / self.proposed if self.proposed else 0.0


def is_quotation(snippet: Snippet, files: list[ChangedFile]) -> bool:
    """Whether all that it shows was there before it was written."""
    unseen = set(filter(tells_anything, snippet.lines)).difference(snippet.seen.whole_lines)

    def was_there(line: Line, file: ChangedFile) -> bool:
        if line in file.removed.whole_lines:
            return True
        return snippet.untouched if line in file.added.whole_lines else line in file.context

    return not unseen or any(all(was_there(line, file) for line in unseen) for file in files)


def judge_snippet(snippet: Snippet, files: list[ChangedFile]) -> Outcome:
    overlaps = [_overlap(snippet, file) for file in files]
    applied = [found for found in overlaps if _is_applied(found, snippet)]
    if not applied:
        return Outcome("PN", max((found.share for found in overlaps), default=0.0))
    best = max(applied, key=lambda found: found.evidence)
    return Outcome("PA", best.share, tuple(sorted(set(best.numbers))), path=best.path)


def tells_anything(line: Line) -> bool:
    return weight_of(line, range(len(line))) >= TRIVIAL_WEIGHT


def _overlap(snippet: Snippet, file: ChangedFile) -> Overlap:
    result = Overlap(file.path)
    only_imports = all(map(is_import, snippet.lines))
    matches = list(_matches(snippet, file))
    swaps = Counter((line[index], name) for line, _, match in matches for index, name in match.swaps)
    for line, novel, match in matches:
        scale = IMPORT_DISCOUNT if is_import(line) and not only_imports else 1.0
        proposed = weight_of(line, novel)
        result.proposed += scale * proposed
        result.new_lines += tells_anything(line)
        result.lacks_a_word |= any(WORD.match(line[index]) for index in novel - match.tokens)
        # An example's names are placeholders. One that gives way to the same name twice was renamed.
        renamed = {i for i, name in match.swaps if snippet.pasted and swaps[line[i], name] > 1} & novel
        found = weight_of(line, novel & match.tokens) + RENAMING_DISCOUNT * weight_of(line, renamed)
        line_share = weight_of(line, match.tokens | renamed) / weight_of(line, range(len(line)))
        if found and line_share >= MIN_LINE_SHARE:
            result.found += scale * found
            result.numbers += match.numbers
            if not renamed and all(weight(line[index]) < 1 for index in novel & match.tokens):
                scale *= BOILERPLATE_DISCOUNT
            result.evidence += scale * found * (found / proposed) * tells_anything(line)
    return result


def _matches(snippet: Snippet, file: ChangedFile) -> Iterator[tuple[Line, frozenset[int], LineMatch]]:
    """Each line that proposes something, the tokens that it proposes, and its match in the added code."""
    last_number = 0
    for line in snippet.lines:
        if novel := _novel_tokens(line, file, snippet.seen):
            match = file.added.match(line, after=last_number)
            last_number = max(match.numbers, default=last_number)
            yield line, novel, match


def _novel_tokens(line: Line, file: ChangedFile, seen: CodeIndex) -> frozenset[int]:
    """What a line proposes: all of it, or only the difference when it rewrites a line that was there."""
    whole = frozenset(range(len(line)))
    if line in seen.whole_lines or line in file.removed.whole_lines:
        return frozenset()
    if line in file.added.whole_lines:
        return whole
    if line in file.context:
        return frozenset()
    earlier = max((index.match(line).tokens for index in (seen, file.removed)), key=len)
    rewrites = weight_of(line, earlier) >= MIN_SHARE_OF_REWRITE * weight_of(line, whole)
    return whole - earlier if rewrites else whole


def _is_applied(found: Overlap, snippet: Snippet) -> bool:
    if snippet.untouched:
        return False
    if found.new_lines <= (1 if snippet.pasted else 2):
        # A line or two are about their details: another value is another proposal.
        return found.share >= MIN_SHARE_OF_SHORT and found.evidence > 0 and not found.lacks_a_word
    if found.share >= MIN_SHARE and found.evidence >= MIN_EVIDENCE:
        return True
    # People take a few lines from an assistant's long example. A reviewer means all of theirs.
    needed = MIN_EVIDENCE_BORROWED if found.share >= MIN_SHARE_BORROWED else EVIDENCE_AT_ANY_SHARE
    return snippet.pasted and found.evidence >= needed
