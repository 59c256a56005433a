"""The purpose that a commit's author or a pull request's title states outright."""

import re

from bot.model.files import Purpose

_TYPE_WORDS: dict[Purpose, str] = {
    "feature": "feat feats feature features add enh enhancement",
    "bug_fix": "fix fixes fixed bugfix bug hotfix",
    "refactor": "refactor refactoring refact ref rfct",
    "documentation": "docs doc documentation",
    "test": "test tests tst",
    "performance": "perf performance",
    "maintenance": "chore chores maint maintenance mnt release revert",
    "style": "style styles format sty",
    "build": "build ci cicd ci/cd bld deps",
}
_PURPOSE_OF_WORD = {word: purpose for purpose, words in _TYPE_WORDS.items() for word in words.split()}
_PREFIX = re.compile(r"([\w/]+) ?(?:\([^()]*\))?!? ?:")


def declared_purpose(subject: str) -> Purpose | None:
    prefix = _PREFIX.match(subject)
    return _PURPOSE_OF_WORD.get(prefix[1].lower()) if prefix else None
