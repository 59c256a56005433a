"""Find the code that a comment proposes, and leave out what it only shows."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from msgspec import Struct

from bot.analysis.suggestions.transcripts import is_commands, is_prose, is_transcript
from bot.model.suggestion import ReviewComment

# The words just above a block, when they say that it shows what is there or what went wrong.
_INTRODUCES_QUOTATION = re.compile(
    r"(?:^\W*(?:before|old|current|original|from|(?:change|replace)(?: this)?)"
    r"|\b(?:instead of|rather than)(?: this| doing| using| writing)?"
    r"|\b(?:currently|right now|at the moment)(?: \w+){0,4}"
    r"|\b(?:current|existing|original|old) (?:code|version|implementation)(?: \w+){0,3}"
    r"|(?:^\W*|\b(?:here is the|here.s the|this|following) )(?:output|logs?|error|traceback|stack trace)"
    r"|\b(?:prints|fails with|I get|I got|I see)(?: this)?"
    r"|\b(?:reproducer?|repro|reproduction|script executed|prompt for ai agents?))\W*$",
    re.IGNORECASE,
)


class Proposal(Struct, frozen=True):
    # A replacement is a `suggestion` block. Commands are usually meant to be run, not committed.
    kind: Literal["replacement", "snippet", "commands"]
    lines: list[str]
    language: str = ""
    replaces: list[str] = []  # the old side of a `diff` block


class _Fence(Struct, frozen=True):
    language: str
    lines: list[str]
    introduction: str


def proposals_in(comment: ReviewComment) -> list[Proposal]:
    fences = list(_fences(comment))
    blocks = [Proposal("replacement", fence.lines) for fence in fences if fence.language == "suggestion"]
    # Beside a suggestion block, other code only illustrates it: review bots repeat it as a diff.
    if (blocks and not comment.pasted) or comment.by_pull_request_author:
        return blocks
    return [_snippet(fence) for fence in fences if _proposes_code(fence, comment)]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable(["inline", "text_join", "reference"])


def _fences(comment: ReviewComment) -> Iterator[_Fence]:
    quote_depth = 0
    introduction = ""
    for token in _parser().parse(comment.body):
        if token.type.startswith("blockquote"):
            quote_depth += token.nesting
        elif token.type in ("inline", "html_block"):
            last_line = token.content.rstrip().rpartition("\n")[2][-200:]
            introduction = re.sub(r"</?\w+>", "", last_line)
        elif token.type == "fence":
            # A reply quotes the comment that it answers.
            if comment.pasted or not quote_depth:
                language = re.split(r"[\s:{,]", token.info.strip().lower(), maxsplit=1)[0]
                lines = token.content.removesuffix("\n").split("\n") if token.content else []
                yield _Fence(language, lines, introduction)
            introduction = ""


def _proposes_code(fence: _Fence, comment: ReviewComment) -> bool:
    if not any(map(str.strip, fence.lines)) or is_transcript(fence.language, fence.lines):
        return False
    # On a line of the diff, plain words may well be the new wording of that line.
    if not (comment.path or comment.pasted) and is_prose(fence.language, fence.lines):
        return False
    return not _INTRODUCES_QUOTATION.search(fence.introduction)


def _snippet(fence: _Fence) -> Proposal:
    if fence.language in ("diff", "patch"):
        body = [line for line in fence.lines if not line.startswith(("+++ ", "--- ", "@@", "diff --git"))]
        added = [line[1:] for line in body if line.startswith("+")]
        return Proposal("snippet", added, replaces=[line[1:] for line in body if not line.startswith("+")])
    if is_commands(fence.language, fence.lines):
        return Proposal("commands", fence.lines, "sh")
    return Proposal("snippet", fence.lines, fence.language)
