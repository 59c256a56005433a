"""The lines that a change adds, file by file, prepared only as far as a snippet needs them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from bot.analysis.file_types import classify_path
from bot.analysis.suggestions.code_index import CodeIndex
from bot.analysis.suggestions.later_edits import LaterEdits
from bot.analysis.suggestions.shapes import Shapes
from bot.analysis.suggestions.tokens import WORD, Line, code_lines, language_of, weight
from bot.model.change import Change, FileChange

MAX_FILES_COMPARED = 4
MAX_ORIGINS = 2
MAX_DATES_PER_FILE = 10  # the file is prepared anew for each commit that was commented on
MAX_FILES_PER_WORD = 200  # a word that more files hold singles out none of them


class ChangedFile:
    def __init__(
        self, file: FileChange, content: bytes | None, later: list[FileChange] | None = None
    ) -> None:
        """With the `later` edits, what was added before them counts as code that was there."""
        self.path = file.path
        self._content = content
        self._file = file
        self._removed = _removed_lines(file)
        self._pieces = [(hunk.start, hunk.text) for hunk in file.hunks]
        self._added = {n: _text(line) for hunk in file.hunks for n, line in hunk.added_lines()}
        if later is not None:
            recent: set[str] = set()
            for edit in later:
                self._removed += [line for line in _removed_lines(edit) if line.strip() not in recent]
                recent.update(_text(line).strip() for hunk in edit.hunks for _, line in hunk.added_lines())
            self._added = {number: line for number, line in self._added.items() if line.strip() in recent}

    def changed_by(self, later: list[FileChange] | None) -> "ChangedFile":
        return self if later is None else ChangedFile(self._file, self._content, later)

    def added_words(self) -> set[str]:
        return set(WORD.findall("\n".join(self._added.values())))

    def earlier_words(self) -> set[str]:
        return set(WORD.findall("\n".join([*self._removed, *self._kept(self._pieces)])))

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self._added, language_of(self.path))

    @cached_property
    def added(self) -> CodeIndex:
        return CodeIndex(zip(self._added, self._code(self._added.values()), strict=True))

    @cached_property
    def removed(self) -> CodeIndex:
        return CodeIndex(enumerate(self._code(self._removed)))

    @cached_property
    def context(self) -> set[Line]:
        """The lines that the change left alone, as far as they are known."""
        return set(self._code(self._kept([(1, self._content)] if self._content else self._pieces)))

    def _kept(self, pieces: list[tuple[int, bytes]]) -> Iterator[str]:
        numbered = (entry for start, text in pieces for entry in enumerate(text.split(b"\n"), start))
        return (_text(line) for number, line in numbered if number not in self._added)

    def _code(self, lines: Iterable[str]) -> list[Line]:
        return code_lines(lines, language_of(self.path))


class AddedCode:
    def __init__(self, change: Change, later_edits: LaterEdits) -> None:
        self._head = change.head
        self._later_edits = later_edits
        self._dated: dict[str, dict[str | None, ChangedFile]] = {}
        self._files = {
            file.path: ChangedFile(file, change.contents.get(file.path))
            for file in change.files
            if file.content == "text" and classify_path(file.path).origin == "authored"
        }
        self._by_added_words = _WordIndex({path: file.added_words() for path, file in self._files.items()})
        self._by_earlier_words = _WordIndex(
            {path: file.earlier_words() for path, file in self._files.items()}
        )

    def likely_files(
        self, lines: list[Line], commented_path: str | None, since: str | None
    ) -> list[ChangedFile]:
        """The file that was commented on, and the few whose added lines are most like a snippet."""
        return self._named([commented_path, *self._by_added_words.nearest(lines, MAX_FILES_COMPARED)], since)

    def likely_origins(self, lines: list[Line], since: str | None) -> list[ChangedFile]:
        """The files whose old lines are most like a snippet."""
        return self._named(self._by_earlier_words.nearest(lines, MAX_ORIGINS), since)

    def _named(self, paths: Iterable[str | None], since: str | None) -> list[ChangedFile]:
        return [self._since(path, since) for path in dict.fromkeys(paths) if path in self._files]

    def _since(self, path: str, commit: str | None) -> ChangedFile:
        file, dated = self._files[path], self._dated.setdefault(path, {})
        if commit and commit not in dated and (len(dated) < MAX_DATES_PER_FILE or commit == self._head):
            dated[commit] = file.changed_by(self._later_edits.of(path, commit))
        return dated.get(commit, file)


class _WordIndex:
    def __init__(self, words_by_path: dict[str, set[str]]) -> None:
        self._paths: dict[str, list[str]] = {}
        for path, words in words_by_path.items():
            for word in words:
                self._paths.setdefault(word, []).append(path)

    def nearest(self, lines: Iterable[Line], count: int) -> list[str]:
        """The paths that share the most telling words with these lines."""
        shared: Counter[str] = Counter()
        for word in sorted({token for line in lines for token in line}):
            paths = self._paths.get(word, [])
            shared.update(dict.fromkeys(paths[:MAX_FILES_PER_WORD], round(10 * weight(word))))
        return [path for path, _ in shared.most_common(count)]


def _removed_lines(file: FileChange) -> list[str]:
    return [line for hunk in file.hunks for line in _text(hunk.removed).split("\n")]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")  # hunks are UTF-8 already
