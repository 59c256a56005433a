"""One parsed source file. The searching is left to ast-grep, since visiting nodes from Python is slow."""

from functools import cached_property

from ast_grep_py import SgNode, SgRoot

from bot.analysis.code.languages import Language, Rule

# The parser fills a gap, such as a missing bracket, with a node that has no text.
_SYNTAX_ERROR = {"any": [{"kind": "ERROR"}, {"regex": "^$"}]}


def span(node: SgNode) -> tuple[int, int]:
    where = node.range()
    return where.start.index, where.end.index


class Source:
    def __init__(self, text: str, language: Language, path: str = "") -> None:
        self.path = path
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.language = language
        self._root = SgRoot(self.text, language.grammar).root()

    def find_all(self, rule: Rule) -> list[SgNode]:
        """Matches in the order in which they start, an outer node before those inside it."""
        return self._root.find_all(**rule)

    @cached_property
    def code(self) -> str:
        """The text with its comments and docstrings blanked, and all else at the same position."""
        pieces: list[str] = []
        position = 0
        for start, end in self._prose_spans:
            if start >= position:
                lines = self.text[start:end].split("\n")
                pieces += self.text[position:start], "\n".join(" " * len(line) for line in lines)
                position = end
        return "".join([*pieces, self.text[position:]])

    @cached_property
    def prose(self) -> str:
        """The comments and docstrings."""
        return "\n".join(self.text[start:end] for start, end in self._prose_spans)

    @cached_property
    def _prose_spans(self) -> list[tuple[int, int]]:
        return list(map(span, self.find_all(self.language.prose)))

    def line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def count_lines(self) -> int:
        return self.line_at(len(self.text) - 1) if self.text else 0

    def count_functions(self) -> int:
        return len(self.find_all(self.language.functions))

    def count_nested_loops(self) -> int:
        """How many loops lie inside another loop."""
        nested = outer_start = outer_end = 0
        for start, end in map(span, self.find_all(self.language.loops)):
            if start >= outer_end:
                outer_start, outer_end = start, end
            # In a chain such as `a.map { }.each { }` the calls start together, and run one after the other.
            elif start > outer_start:
                nested += 1
        return nested

    def first_broken_line(self) -> int | None:
        errors = self.find_all(_SYNTAX_ERROR) if self.text.strip() else []
        return errors[0].range().start.line + 1 if errors else None
