"""Measure how much of what a snippet would bring to a file is among that file's added lines."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from bot.analysis.suggestions.added_code import ChangedFile
from bot.analysis.suggestions.code_index import LineMatch, weight_of
from bot.analysis.suggestions.earlier_code import EarlierCode
from bot.analysis.suggestions.tokens import WORD, Line, code_lines, is_everyday, is_import, values_in

TRIVIAL_WEIGHT = 0.65  # below it, a line is a brace, an `else` or a `return None`
IMPORT_DISCOUNT = 0.15
RENAMING_DISCOUNT = 0.5
BOILERPLATE_DISCOUNT = 0.2  # for a match of everyday words only
MIN_LINE_SHARE = 0.35  # for a line to count as found at all
MIN_SHARE_OF_FRAME = 0.6  # of a line's tokens, for the rest to be taken as blanks that were filled in
FILLED_IN_COMPLETENESS = 0.8


class Snippet:
    def __init__(self, text: list[str], language: str, *, pasted: bool) -> None:
        self.text = text
        self.language = language
        self.pasted = pasted
        self.code = code_lines(text, language)  # one entry for each line of `text`
        self.lines = list(dict.fromkeys(filter(None, self.code)))
        self.values = values_in(text)


class Overlap(Struct):
    file: ChangedFile
    proposed: float = 0.0
    found: float = 0.0
    evidence: float = 0.0  # like `found`, but a line that is only partly there counts for much less
    new_lines: int = 0
    wholly_new: set[Line] = set()  # the lines that rewrite no old one, imports aside
    lacking: set[str] = set()  # proposed words that were not found
    numbers: set[int] = set()

    @property
    def share(self) -> float:
        return self.found / self.proposed if self.proposed else 0.0


class _Proposed(Struct, frozen=True):
    line: Line
    novel: frozenset[int]  # which of its tokens are proposed
    match: LineMatch


def tells_anything(line: Line) -> bool:
    return weight_of(line, range(len(line))) >= TRIVIAL_WEIGHT


def overlap_of(snippet: Snippet, file: ChangedFile, earlier: EarlierCode) -> Overlap:
    result = Overlap(file)
    only_imports = all(map(is_import, snippet.lines))
    proposals = list(_proposed_lines(snippet, file, earlier))
    renamings = _renamings(proposals) if snippet.pasted else set()
    evidence: dict[int, float] = {}  # by added line, which counts once however many lines resemble it
    for proposal in proposals:
        line, novel, match = proposal.line, proposal.novel, proposal.match
        imports = is_import(line)
        scale = IMPORT_DISCOUNT if imports and not only_imports else 1.0
        result.proposed += scale * weight_of(line, novel)
        result.new_lines += tells_anything(line)
        result.lacking.update(filter(WORD.match, (line[index] for index in novel - match.tokens)))
        if len(novel) == len(line) and not imports:
            result.wholly_new.add(line)
        found, telling = _weigh(proposal, renamings, is_example=snippet.pasted)
        if found:
            result.found += scale * found
            result.numbers.update(match.numbers)
            number = min(match.numbers, default=0)
            evidence[number] = max(evidence.get(number, 0.0), scale * telling)
    result.evidence = sum(evidence.values())
    return result


def _proposed_lines(snippet: Snippet, file: ChangedFile, earlier: EarlierCode) -> Iterator[_Proposed]:
    last_number = 0
    for line in snippet.lines:
        if novel := earlier.novel_tokens(line, file):
            match = file.added.match(line, after=last_number)
            last_number = max(match.numbers, default=last_number)
            yield _Proposed(line, novel, match)


def _renamings(proposals: list[_Proposed]) -> set[tuple[str, Line]]:
    """An example's names are placeholders. One that gives way to the same name in two places was renamed."""
    places = {
        (proposal.line[index], name, proposal.line[index - 1 : index + 2], proposal.match.numbers)
        for proposal in proposals
        for index, name in proposal.match.swaps
        if proposal.line[index].isidentifier()
    }
    counts = Counter((old, new) for old, new, *_ in places)
    return {renaming for renaming, count in counts.items() if count > 1}


def _weigh(proposal: _Proposed, renamings: set[tuple[str, Line]], *, is_example: bool) -> tuple[float, float]:
    """The weight of a line that was found, and how much of that is evidence."""
    line, novel, match = proposal.line, proposal.novel, proposal.match
    same = novel & match.tokens
    renamed = novel & {index for index, name in match.swaps if (line[index], name) in renamings}
    filled_in = is_example and _is_filled_in(line, match)
    line_share = weight_of(line, match.tokens | renamed) / weight_of(line, range(len(line)))
    if line_share < MIN_LINE_SHARE and not filled_in:
        return 0.0, 0.0
    found = weight_of(line, same) + RENAMING_DISCOUNT * weight_of(line, renamed)
    completeness = max(found / weight_of(line, novel), FILLED_IN_COMPLETENESS * filled_in)
    if is_everyday(line[index] for index in same | renamed):
        completeness *= BOILERPLATE_DISCOUNT
    return found, found * completeness * tells_anything(line)


def _is_filled_in(line: Line, match: LineMatch) -> bool:
    """Whether only names and values differ. Another method is another design."""
    blanks = {i for i, _ in match.swaps if (*line[i - 1 : i], *line[i + 1 : i + 2]) != (".", "(")}
    missing = set(range(len(line))) - match.tokens - blanks
    return len(match.tokens) >= MIN_SHARE_OF_FRAME * len(line) and not any(
        WORD.match(line[i]) for i in missing
    )
