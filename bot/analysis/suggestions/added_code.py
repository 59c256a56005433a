"""The lines that a change adds, file by file, prepared only as far as a snippet needs them."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from bot.analysis.file_types import classify_path
from bot.analysis.suggestions.code_index import CodeIndex
from bot.analysis.suggestions.tokens import WORD, Line, code_lines, language_of, weight
from bot.model.change import Change, FileChange

MAX_FILES_COMPARED = 4
MAX_FILES_PER_WORD = 200  # a word that more files hold singles out none of them


class ChangedFile:
    def __init__(self, file: FileChange, content: bytes | None) -> None:
        self.path = file.path
        self._content = content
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
        """The lines that the change left alone, as far as they are known."""
        pieces = [(1, self._content)] if self._content else [(hunk.start, hunk.text) for hunk in self._hunks]
        numbered = (entry for start, text in pieces for entry in enumerate(text.split(b"\n"), start))
        return set(self._code(_text(line) for number, line in numbered if number not in self._added))

    def _code(self, lines: Iterable[str]) -> list[Line]:
        return code_lines(lines, language_of(self.path))


class AddedCode:
    def __init__(self, change: Change) -> None:
        self._files = {
            file.path: ChangedFile(file, change.contents.get(file.path))
            for file in change.files
            if file.content == "text" and classify_path(file.path).origin == "authored"
        }
        self._paths_by_word: dict[str, list[str]] = {}
        for path, file in self._files.items():
            for word in file.words():
                self._paths_by_word.setdefault(word, []).append(path)

    def likely_files(self, lines: Iterable[Line], commented_path: str | None) -> list[ChangedFile]:
        """The file that was commented on, and the few that share the most telling words with a snippet."""
        shared: Counter[str] = Counter()
        for word in sorted({token for line in lines for token in line}):
            paths = self._paths_by_word.get(word, [])
            shared.update(dict.fromkeys(paths[:MAX_FILES_PER_WORD], round(10 * weight(word))))
        likely = [commented_path, *(path for path, _ in shared.most_common(MAX_FILES_COMPARED))]
        return [self._files[path] for path in dict.fromkeys(likely) if path in self._files]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")  # hunks are UTF-8 already
