"""What a file's changed lines say, read up to a fixed length."""

import re
from os.path import commonprefix
from typing import NamedTuple

from bot.analysis.scope.words import tokens_of
from bot.model.change import FileChange
from bot.model.text import decode

READ_BYTES = 6000  # each of the added, removed and surrounding text
_SAMPLED_LINES = 30
_COMMENT_OPENINGS = ("# ", "//", "/*", "*", "--", "<!--", '"""', ";")
_SILENCERS = ("#", "//", "<!--", "/*", "--")
_COMMENT_MARKS = "#/<!->*; \t"
_IMPORT_OPENINGS = (
    "import ",
    "from ",
    "use ",
    "pub use ",
    "pub mod ",
    "mod ",
    "using ",
    "#include",
    "require",
)
_LAYOUT = re.compile(r"""[\s,;'"`()\\]+""")


class Edit(NamedTuple):
    added: list[str]  # lines, stripped, without the blank ones
    removed: list[str]
    surroundings: str
    complete: bool  # nothing was past the limit

    def tokens(self) -> tuple[set[str], set[str]]:
        """Of the added lines, and of the removed ones."""
        return set(tokens_of("\n".join(self.added))), set(tokens_of("\n".join(self.removed)))

    def only_layout(self) -> bool:
        """Spacing, wrapping, quotes and commas, as a formatter would change them."""
        return self.complete and _LAYOUT.sub("", "".join(self.added)) == _LAYOUT.sub(
            "", "".join(self.removed)
        )

    def layout_share(self) -> float:
        """Of the added lines, those that were only laid out anew. It also tells of an edit too long to read."""
        if not (self.added and self.removed):
            return 0.0
        before = _LAYOUT.sub("", "".join(self.removed))
        sample = self.added[:_SAMPLED_LINES]
        return sum([_LAYOUT.sub("", line) in before for line in sample]) / len(sample)

    def only_order(self) -> bool:
        return self.complete and sorted(self.added) == sorted(self.removed)

    def comment_share(self) -> float:
        return self._share(_COMMENT_OPENINGS)

    def import_share(self) -> float:
        return self._share(_IMPORT_OPENINGS)

    def commented_out_share(self) -> float:
        """Of the added lines, those that are a removed line behind a comment mark."""
        code = {line.strip(_COMMENT_MARKS) for line in self.removed if not line.startswith(_SILENCERS)}
        silenced = [
            line for line in self.added if line.startswith(_SILENCERS) and line.strip(_COMMENT_MARKS) in code
        ]
        return len(silenced) / len(self.added) if self.added else 0.0

    def differing_characters(self) -> tuple[int, int]:
        """How many came and went, between the start and the end that both sides share."""
        added, removed = "".join(self.added), "".join(self.removed)
        start = len(commonprefix((added, removed)))  # noqa: RUF071
        shared = start + len(commonprefix((added[start:][::-1], removed[start:][::-1])))  # noqa: RUF071
        return len(added) - shared, len(removed) - shared

    def _share(self, openings: tuple[str, ...]) -> float:
        lines = self.added + self.removed
        return sum([line.startswith(openings) for line in lines]) / len(lines) if lines else 0.0


def read_edit(file: FileChange, limit: int = READ_BYTES) -> Edit:
    if file.content != "text":
        return Edit([], [], "", complete=False)
    added, removed, around = bytearray(), bytearray(), bytearray()
    complete = not file.unread
    for hunk in file.hunks:
        if len(added) + len(removed) > 2 * limit:
            complete = False
            break
        complete = complete and len(hunk.text) <= 2 * limit
        lines = hunk.text[: 2 * limit].splitlines(keepends=True)
        position = 0
        for first, end in hunk.added:
            if position >= len(lines):
                break
            around += b"".join(lines[position : first - hunk.start])
            position = end - hunk.start
            added += b"".join(lines[first - hunk.start : position])
        around += b"".join(lines[position:])
        removed += hunk.removed[: limit + 1]
    complete = complete and max(len(added), len(removed)) <= limit
    return Edit(_lines(added[:limit]), _lines(removed[:limit]), decode(bytes(around[:limit])), complete)


def _lines(text: bytearray) -> list[str]:
    return [stripped for line in decode(bytes(text)).split("\n") if (stripped := line.strip())]
