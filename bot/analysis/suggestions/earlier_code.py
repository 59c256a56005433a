"""Tell what a snippet proposes from what it only repeats of the code that was there."""

from bot.analysis.suggestions.added_code import ChangedFile
from bot.analysis.suggestions.code_index import CodeIndex, weight_of
from bot.analysis.suggestions.tokens import Line

MIN_SHARE_OF_REWRITE = 0.5  # for a line to count as a new version of an old one


class EarlierCode:
    """The code that a snippet may have been written from."""

    def __init__(self, seen: list[CodeIndex], origins: list[ChangedFile]) -> None:
        self._seen = seen  # what its author was looking at
        self._origins = origins

    def holds_all(self, lines: list[Line], files: list[ChangedFile]) -> bool:
        """Whether one file had all these lines."""
        unseen = {line for line in lines if not any(line in code.whole_lines for code in self._seen)}

        def was_there(line: Line, file: ChangedFile) -> bool:
            return line in file.removed.whole_lines or (
                line not in file.added.whole_lines and line in file.context
            )

        return not unseen or any(all(was_there(line, f) for line in unseen) for f in files + self._origins)

    def novel_tokens(self, line: Line, file: ChangedFile) -> frozenset[int]:
        """What a line would bring to a file: all of it, or only the difference from a line that it rewrites."""
        whole = frozenset(range(len(line)))
        files = dict.fromkeys([file, *self._origins])
        replaced = [*self._seen, *(other.removed for other in files)]
        if any(line in code.whole_lines for code in replaced):
            return frozenset()
        if line in file.added.whole_lines:
            return whole
        if any(line in other.context for other in files):
            return frozenset()
        earlier = max((code.match(line).tokens for code in replaced), key=len)
        rewrites = weight_of(line, earlier) >= MIN_SHARE_OF_REWRITE * weight_of(line, whole)
        return whole - earlier if rewrites else whole
