"""Conventional Commits messages for groups of files, in the author's own words where there are any."""

import re
from collections.abc import Mapping, Sequence

from bot.analysis.purpose import commit_purpose
from bot.analysis.scope.model import term_weights
from bot.analysis.scope.roles import CONTAINERS, Role, area_of
from bot.analysis.scope.words import Terms, Vocabulary
from bot.model.change import Change, FileChange
from bot.model.files import Purpose

MAX_SUBJECT = 100  # a longer sentence is passed over: cutting it could split a secret that is masked later
_MAX_WORDED_UNITS = 20
_MAX_SENTENCES = 50

_TYPE_OF_PURPOSE: dict[Purpose, str] = {
    "feature": "feat",
    "bug_fix": "fix",
    "refactor": "refactor",
    "documentation": "docs",
    "test": "test",
    "performance": "perf",
    "style": "style",
    "build": "build",
}
_TYPE_OF_ROLE = {
    Role.TEST: "test",
    Role.FIXTURE: "test",
    Role.EXAMPLE: "docs",
    Role.DOCUMENT: "docs",
    Role.README: "docs",
    Role.CHANGELOG: "docs",
    Role.GENERATED: "chore",
    Role.LOCK: "build",
    Role.MANIFEST: "build",
    Role.BUILD: "build",
    Role.WORKFLOW: "ci",
    Role.TOOL_SETTINGS: "chore",
    Role.IGNORE_LIST: "chore",
}
_DERIVED = (Role.CHANGELOG, Role.GENERATED, Role.LOCK)  # these follow a change and do not describe it
_VERBS = {"added": "add", "removed": "remove", "renamed": "move", "modified": "update"}
_TYPES = "feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert"
_CONVENTIONAL = re.compile(rf"({_TYPES})(?:\([^()]+\))?!?: \S", re.IGNORECASE)
_OTHER_PREFIX = re.compile(r"^(?:\w+\([^()]+\)|feature|bugfix|doc|tests): +", re.IGNORECASE)

Unit = Sequence[FileChange]


def commit_type_of(role: Role) -> str | None:
    """None for the product's own code, whose type depends on why it changed."""
    return _TYPE_OF_ROLE.get(role)


def messages_for(units: Sequence[Unit], change: Change, roles: Mapping[str, Role]) -> list[str]:
    sentences = _sentences(units[:_MAX_WORDED_UNITS], change)
    messages = []
    for position, unit in enumerate(units):
        role = min((roles[file.path] for file in unit), key=lambda role: (role in _DERIVED, role))
        leaders = [file for file in unit if roles[file.path] == role]
        sentence = sentences.get(position, "")
        if declared := _CONVENTIONAL.match(sentence):
            messages.append(declared[1].lower() + sentence[declared.end(1) :])
        else:
            kind = commit_type_of(role) or _type_of_code(sentence, leaders)
            scope = _scope(leaders) if role <= Role.FIXTURE else ""
            description = _as_description(sentence).removeprefix(f"{kind} ") or _described(leaders)
            messages.append(f"{kind}{scope}: {description}")
    return messages


def _sentences(units: Sequence[Unit], change: Change) -> dict[int, str]:
    """By position: a commit's subject that covers a unit, or the task or title that fits it best."""
    stated = (*change.tasks[:_MAX_SENTENCES], change.title)
    stated_lines = [line for text in stated if 0 < len(line := " ".join(text.split())) <= MAX_SUBJECT]
    if len(units) == 1 and len(stated_lines) > 1 and change.title:
        return {0: stated_lines[-1]}
    sentences = {}
    paths = [{file.path for file in unit} for unit in units]
    grouped = set().union(*paths)
    for commit in reversed(change.commits[:_MAX_SENTENCES] if len(units) > 1 or not stated_lines else ()):
        touched = {file.path for file in commit.files} & grouped
        if touched in paths and not commit.is_merge and 0 < len(commit.subject) <= MAX_SUBJECT:
            sentences[paths.index(touched)] = commit.subject
    vocabulary = Vocabulary(term_weights())
    terms = [vocabulary.read(" ".join(file.path for file in unit[:_MAX_SENTENCES])) for unit in units]
    for line in stated_lines if units else ():
        fitting = [(_best_fit(vocabulary, clause, terms), clause) for clause in _clauses(line)]
        if len({position for position, _ in fitting}) < len(fitting):
            fitting = [(_best_fit(vocabulary, line, terms), line)]
        for position, sentence in fitting:
            sentences.setdefault(position, sentence)
    return sentences


def _clauses(line: str) -> list[str]:
    """`Throttle failed logins and fix invoice rounding` says two things; `Fix login and logout` says one."""
    clauses = re.split(r",? and |; ", line)
    return clauses if all(clause.count(" ") >= 2 for clause in clauses) else [line]


def _best_fit(vocabulary: Vocabulary, sentence: str, terms: Sequence[Terms]) -> int:
    words = vocabulary.read(sentence)
    return max(range(len(terms)), key=lambda position: vocabulary.weight(words & terms[position]))


def _type_of_code(sentence: str, files: Unit) -> str:
    if sentence:
        return _TYPE_OF_PURPOSE.get(commit_purpose(sentence, files), "chore")
    statuses = {file.status for file in files}
    if statuses <= {"removed", "renamed"}:
        return "refactor"
    added, deleted = sum(file.additions for file in files), sum(file.deletions for file in files)
    # Whether an edit is a fix is the author's to say.
    return "feat" if "added" in statuses or added >= 10 + 3 * deleted else "chore"


def _scope(files: Unit) -> str:
    areas = {area_of(file.path) for file in files}
    name = areas.pop().rpartition("/")[2] if len(areas) == 1 else ""
    return f"({name})" if re.fullmatch(r"[\w.-]{2,24}", name) and name not in CONTAINERS else ""


def _as_description(sentence: str) -> str:
    first, space, rest = _OTHER_PREFIX.sub("", sentence).rstrip(".").partition(" ")
    return (first.lower() if first.isalpha() and first.istitle() else first) + space + rest


def _described(files: Unit) -> str:
    statuses = {file.status for file in files}
    verb = _VERBS[statuses.pop() if len(statuses) == 1 else "modified"]
    # A name that starts with a migration's number says less than its model's.
    worded = [file for file in files if not file.path.rpartition("/")[2][0].isdigit()]
    files = worded or files
    largest = sorted(files, key=lambda file: -file.additions - file.deletions)
    names = list(dict.fromkeys(" ".join(file.path.rpartition("/")[2].split()) for file in largest))
    if len(names) > 2:
        return f"{verb} {names[0]} and {len(files) - 1:,} other files"
    return f"{verb} {' and '.join(names)}"
