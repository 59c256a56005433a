"""The lines that a change adds, file by file, prepared only as far as a snippet needs them."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from bot.analysis.suggestions.code_index import CodeIndex
from bot.analysis.suggestions.tokens import WORD, Line, code_lines, language_of, weight
from bot.model.change import FileChange

MAX_FILES_COMPARED = 4


class ChangedFile:
    def __init__(self, file: FileChange) -> None:
        self.path = file.path
        self._hunks = file.hunks
        self._added = {n: _text(line) for hunk in file.hunks for n, line in hunk.added_lines()}

    def words(self) -> set[str]:
        return set(WORD.findall("\n".join(self._added.values())))

    @cached_property
    def added(self) -> CodeIndex:
        return CodeIndex(zip(self._added, self._code(self._added.values()), strict=True))

    @cached_property
    def removed(self) -> CodeIndex:
        lines = (line for hunk in self._hunks for line in _text(hunk.removed).split("\n"))
        return CodeIndex(enumerate(self._code(lines)))

    @cached_property
    def context(self) -> set[Line]:
        numbered = (entry for hunk in self._hunks for entry in enumerate(hunk.text.split(b"\n"), hunk.start))
        return set(self._code(_text(line) for number, line in numbered if number not in self._added))

    def _code(self, lines: Iterable[str]) -> list[Line]:
        return code_lines(lines, language_of(self.path))


class AddedCode:
    def __init__(self, files: Iterable[FileChange]) -> None:
        self.files = {file.path: ChangedFile(file) for file in files if file.content == "text"}
        self._paths_by_word: dict[str, list[str]] = {}
        for path, file in self.files.items():
            for word in file.words():
                self._paths_by_word.setdefault(word, []).append(path)

    def likely_files(self, lines: Iterable[Line]) -> list[ChangedFile]:
        """The few files that share the most telling words with a snippet."""
        shared: Counter[str] = Counter()
        for word in sorted({token for line in lines for token in line}):
            for path in self._paths_by_word.get(word, [])[:200]:
                shared[path] += round(10 * weight(word))
        return [self.files[path] for path, _ in shared.most_common(MAX_FILES_COMPARED)]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")  # hunks are UTF-8 already
