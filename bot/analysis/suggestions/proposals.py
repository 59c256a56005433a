"""Find the code that a comment proposes, and leave out what it only shows."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.suggestions.transcripts import is_commands, is_prose, is_transcript
from bot.model.suggestion import ReviewComment

# The words just above a block, when they say that it shows what is there or what went wrong.
_INTRODUCES_QUOTATION = re.compile(
    r"(?:^\W*(?:before|old|current|original|from|(?:change|replace)(?: this)?)"
    r"|\b(?:instead of|rather than)(?: this| doing| using| writing)?"
    r"|\b(?:currently|right now|at the moment)(?: \w+){0,4}"
    r"|\b(?:current|existing|original|old) (?:code|version|implementation)(?: \w+){0,3}"
    r"|(?:^\W*|\b(?:here is the|here.s the|this|following) )(?:output|logs?|error|traceback|stack trace)"
    r"|\b(?:looks|seems) (?:off|wrong|odd|broken|suspicious)(?: to me)?"
    r"|\bwhat (?:does|is) this(?: \w+)? (?:do|for|mean)|\b(?:we|you) already have(?: this)?"
    r"|\b(?:prints|fails with|I get|I got|I see)(?: this)?"
    r"|\b(?:reproducer?|repro|reproduction|script executed|prompt for ai agents?))\W*$",
    re.IGNORECASE,
)

# How saved conversations mark a turn: "## You", "**User:**", "ChatGPT said:".
_SPEAKER = re.compile(
    r"\W{0,6}(?:(?P<asker>you|user|me|human|prompt|question)"
    r"|assistant|ai|response|answer|chatgpt|claude|gemini|cursor|(?:github )?copilot)"
    r"(?: said| asked)?[*_]*(?::|$)",
    re.IGNORECASE | re.MULTILINE,
)
MAX_BLOCKS_SHOWN = 3


class Proposal(Struct, frozen=True):
    # A replacement is a `suggestion` block. Commands are usually meant to be run, not committed.
    kind: Literal["replacement", "snippet", "commands"]
    lines: list[str]
    language: str = ""
    replaces: list[str] = []  # the old side of a `diff` block
    shown: tuple[str, ...] = ()  # in a conversation, the last blocks that the asker gave
    line: int = 0  # of the block's opening fence in the comment

    def has_place(self, comment: ReviewComment) -> bool:
        """Whether it replaces given lines of a file. Any other is judged as a free snippet."""
        return self.kind == "replacement" and bool(comment.path) and comment.side != "LEFT"


class _Fence(Struct, frozen=True):
    language: str
    lines: list[str]
    introduction: str
    line: int
    by_asker: bool = False


def proposals_in(comment: ReviewComment) -> list[Proposal]:
    fences = list(_fences(comment))
    blocks = [Proposal("replacement", fence.lines) for fence in fences if fence.language == "suggestion"]
    # Beside a suggestion block, other code only illustrates it: review bots repeat it as a diff.
    if (blocks and not comment.pasted) or comment.by_pull_request_author:
        return blocks
    proposals = []
    shown: tuple[str, ...] = ()
    for fence in fences:
        if fence.by_asker:
            shown = (*shown, "\n".join(fence.lines))[-MAX_BLOCKS_SHOWN:]
        elif _proposes_code(fence, comment):
            proposals.append(replace(_snippet(fence), shown=shown, line=fence.line))
    return proposals


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable(["inline", "text_join", "reference"])


def _fences(comment: ReviewComment) -> Iterator[_Fence]:
    quote_depth = 0
    introduction = ""
    tokens = _parser().parse(comment.body)
    askers_turns = _askers_turns(tokens) if comment.pasted else set()
    for position, token in enumerate(tokens):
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
                line = token.map[0] + 1 if token.map else 0
                yield _Fence(language, lines, introduction, line, by_asker=position in askers_turns)
            introduction = ""


def _askers_turns(tokens: list[Token]) -> set[int]:
    """From each mark of the asker to the assistant's. One that nobody answers may be a mere heading."""
    positions: set[int] = set()
    start = None
    for position, token in enumerate(tokens):
        if token.type == "inline" and (speaker := _SPEAKER.match(token.content)):
            if speaker["asker"]:
                start = position
            elif start is not None:
                positions.update(range(start, position))
                start = None
    return positions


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
