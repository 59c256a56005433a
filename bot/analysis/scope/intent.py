"""What a change says that it is for: its title, description, tasks, closed issues and commit messages."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bot.analysis.scope.roles import folder_of, plain, split_name, subject_of
from bot.analysis.scope.words import Terms, Vocabulary, stem
from bot.model.change import Change

MAX_STATEMENT_CHARS = 70_000  # GitHub's own limit on a body is 65,536
MAX_MESSAGE_CHARS = 1000
MAX_PROSE_CHARS = 4000
# The weight from which a file's or a folder's name, found among other words, is no coincidence.
TELLING_IN_A_LINE = 0.15
TELLING_IN_PROSE = 0.25
TELLING_FOLDER = 0.35

_LINE_TERMS = 25
_TITLE = "the title"
_TASK = "a task"
_CHECKLIST_ITEM = re.compile(r"^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[[ xX]\][ \t]+(.+)", re.MULTILINE)
_CLAUSE_END = re.compile(r"[,;] | (?:and|&|\+) ")
_PATH_LIKE = re.compile(r"[\w.@+~/\\-]+")


class Statement(NamedTuple):
    source: str  # as it reads in a sentence: "the title"
    text: str  # in lower case
    mentions: frozenset[str]  # what could be a path, a file's name or a folder
    terms: Terms
    is_task: bool

    def names(self, path: str) -> bool:
        path = path.lower()
        name = path.rpartition("/")[2]
        # What has spaces, brackets and the like cannot be picked out of a sentence, only looked for.
        if any(not _PATH_LIKE.fullmatch(spelling) and spelling in self.text for spelling in (path, name)):
            return True
        # A bare word such as `install` is no file's name, unless it is the whole path.
        return path in self.mentions or (("." in name or name.endswith("file")) and name in self.mentions)


class Intent:
    def __init__(self, change: Change, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._naming_folder = cache(self._find_naming_folder)
        self._describing_folder = cache(self._find_describing_folder)
        self.statements = [self._statement(*item) for item in _statements(change) if item[1].strip()]
        self._own_words = [(source, set(_mentions(text.lower()))) for source, text in _own_words(change)]
        self.has_own_words = any(words for _, words in self._own_words)
        stated = "\n".join((change.title, *change.tasks, *(issue.title for issue in change.issues)))
        self.is_stated = bool(stated.strip())
        subjects = [commit.subject for commit in change.commits if not commit.is_merge]
        # With no title, the first commit is the nearest thing to one, or else the branch's earlier work.
        earlier = subjects[0] if subjects else " ".join(map(subject_of, sorted(change.branch_paths)[:20]))
        earlier_source = "the first commit's message" if subjects else "the branch's other files"
        self.headline_source = "the stated purpose" if self.is_stated else earlier_source
        self.headline = (stated.strip() or earlier)[:MAX_MESSAGE_CHARS]
        self.headline_clauses = len(_CLAUSE_END.split(self.headline))
        self.headline_terms = vocabulary.read(self.headline)
        bodies = (change.body, *(issue.body for issue in change.issues))
        messages = (commit.message for commit in change.commits[:30] if not commit.is_merge)
        self.prose_terms = self.headline_terms.union(
            *(vocabulary.read(_visible(body)[:MAX_PROSE_CHARS]) for body in bodies),
            *(vocabulary.read(message[:MAX_MESSAGE_CHARS]) for message in messages),
        )

    def naming(self, path: str) -> Statement | None:
        """The statement that gives the file's path, or its name."""
        return next((statement for statement in self.statements if statement.names(path)), None)

    def naming_folder(self, path: str) -> Statement | None:
        """The statement that gives the path of a folder above the file."""
        return self._naming_folder(folder_of(path).lower())

    def describing_folder(self, path: str) -> Statement | None:
        """The statement that uses the name of the file's own folder as a word."""
        return self._describing_folder(folder_of(path).rpartition("/")[2])

    def describing(self, path: str) -> Statement | None:
        """The statement that holds every word of the file's subject: "rate limiter" for `rate_limit.py`."""
        return self._describing(path, self.statements)

    def calling(self, names: frozenset[str], *, tasks_only: bool) -> str | None:
        """Where the author uses one of these words."""
        sources = (source for source, words in self._own_words if not names.isdisjoint(words))
        return next((source for source in sources if source == _TASK or not tasks_only), None)

    def covers(self, path: str) -> bool:
        return any(
            find(path) for find in (self.naming, self.describing, self.naming_folder, self.describing_folder)
        )

    def is_subject_of(self, message: str, path: str) -> bool:
        """Whether a message speaks of the file's topic. "Update rates.py" only repeats its name."""
        statement = self._statement("a commit", message[:MAX_MESSAGE_CHARS], False)
        return not statement.names(path) and any(
            self._holding(name, [statement], 0) for name in (subject_of(path), *path.split("/")[-2:-1])
        )

    def is_in_task(self, path: str) -> bool:
        tasks = [statement for statement in self.statements if statement.is_task]
        return any(task.names(path) for task in tasks) or self._describing(path, tasks) is not None

    def _find_naming_folder(self, folder: str) -> Statement | None:
        while folder:
            for statement in self.statements:
                if f"{folder}/" in statement.mentions or ("/" in folder and folder in statement.mentions):
                    return statement
            folder = folder_of(folder)
        return None

    def _find_describing_folder(self, name: str) -> Statement | None:
        # A title often holds the project's own name, which is also its main folder's: the model weighs those.
        statements = [statement for statement in self.statements if statement.source != _TITLE]
        return self._holding(name, statements, TELLING_FOLDER)

    def _describing(self, path: str, statements: list[Statement]) -> Statement | None:
        return self._holding(subject_of(path), statements, TELLING_IN_A_LINE) if statements else None

    def _holding(self, name: str, statements: list[Statement], least_weight: float) -> Statement | None:
        whole = stem(plain(name))
        if len(whole) < 3:
            return None
        words = self._vocabulary.read(name) - {whole} or frozenset({whole})
        for statement in statements:
            if whole in statement.terms or words <= statement.terms:
                needed = max(least_weight, TELLING_IN_PROSE if len(statement.terms) > _LINE_TERMS else 0)
                if self._vocabulary.weight(words) >= needed:
                    return statement
        return None

    def _statement(self, source: str, text: str, is_task: bool) -> Statement:
        text = text[:MAX_STATEMENT_CHARS]
        lowered = text.lower()
        return Statement(source, lowered, frozenset(_mentions(lowered)), self._vocabulary.read(text), is_task)


def _statements(change: Change) -> Iterator[tuple[str, str, bool]]:
    body = _description(change)
    issue_bodies = [_visible(issue.body) for issue in change.issues]
    checklists = (item for text in (body, *issue_bodies) for item in _CHECKLIST_ITEM.findall(text))
    yield _TITLE, change.title, False
    yield _TASK, "\n".join((*change.tasks, *checklists)), True
    yield "the description", body, False
    for issue, text in zip(change.issues, issue_bodies, strict=True):
        yield f"issue {issue.number}", f"{issue.title}\n{text}", False


def _description(change: Change) -> str:
    # A pasted log names whatever a commit touched, slips included, so it explains nothing.
    log = {f"* {commit.subject}" for commit in change.commits}
    return "\n".join(line for line in _visible(change.body).splitlines() if line not in log)


def _own_words(change: Change) -> Iterator[tuple[str, str]]:
    """Without headings, checklists and quotations, in which every template speaks of docs and CI."""
    lines = _description(change)[:MAX_PROSE_CHARS].splitlines()
    prose = (
        line
        for line in lines
        if not (line.lstrip().startswith(("#", ">", "**")) or _CHECKLIST_ITEM.match(line))
    )
    # A title's first clause is its topic, which the model weighs: not all docs belong to "docs: fix a link".
    yield _TITLE, " ".join(_CLAUSE_END.split(change.title[:MAX_MESSAGE_CHARS])[1:])
    yield _TASK, "\n".join(change.tasks)[:MAX_STATEMENT_CHARS]
    yield "the description", "\n".join(prose)


def _visible(body: str) -> str:
    """Without HTML comments, where templates keep their instructions."""
    first, *rest = body[:MAX_STATEMENT_CHARS].split("<!--")
    return first + "".join(part.partition("-->")[2] for part in rest)


def _mentions(text: str) -> Iterator[str]:
    for found in set(_PATH_LIKE.findall(text)):
        mention = found.replace("\\_", "_").replace("\\", "/").rstrip(".").removeprefix("./")
        yield from (mention, mention.strip("_-"))
        # Links and tracebacks put more in front of a path. Its last part alone could be another file.
        parts = mention.split("/")[-12:]
        yield from ("/".join(parts[start:]) for start in range(len(parts) - 1))
        if len(parts) > 1 and ("/blob/" in mention or not parts[0]) and split_name(parts[-1])[1]:
            yield parts[-1]
