"""The `/assay` commands in a comment."""

import re
from typing import Literal

from msgspec import Struct

from bot.model.finding import INCOMPLETE

# A shorter prefix is cheap to forge: the author could swap in another commit that starts the same.
SHORTEST_SHA = 12
MAX_COMMANDS = 100  # in one comment


class Command(Struct, frozen=True):
    kind: Literal["recheck", "allow", "allow incomplete", "mistake"]
    target: str = ""  # a fingerprint, or the start of a commit id
    text: str = ""  # the reason; for a mistake, what is wrong, in our words


def commands_in(body: str) -> list[Command]:
    """Lines that start with `/assay`, outside of code blocks, quotations and lists."""
    if "/assay" not in body.lower():
        return []
    from markdown_it import MarkdownIt

    tokens = MarkdownIt().disable("inline").parse(body.removeprefix("\ufeff"))
    lines = (
        line.strip()
        for token in tokens
        if token.type == "inline" and token.level == 1
        for line in token.content.split("\n")
    )
    # People copy a command with its backticks. Followed by more words, it is only talked about.
    bare = (line.strip("`") if line.endswith("`") else line for line in lines)
    words = (line.split() for line in bare)
    return [_parse(line[1:]) for line in words if line and line[0].lower() == "/assay"][:MAX_COMMANDS]


def _parse(words: list[str]) -> Command:
    verb, target, commit = (word.lower().strip("`.,:") for word in [*words, "", "", ""][:3])
    if verb == "recheck":
        return Command("recheck")
    if verb != "allow":
        return Command("mistake", text="the commands are recheck and allow")
    if target == INCOMPLETE:
        if not re.fullmatch(rf"[0-9a-f]{{{SHORTEST_SHA},64}}", commit):
            return Command(
                "mistake", text=f"it needs at least {SHORTEST_SHA} characters of the head commit's id"
            )
        command = Command("allow incomplete", commit, " ".join(words[3:]))
    elif re.fullmatch(r"[0-9a-f]{8,64}", target):
        command = Command("allow", target, " ".join(words[2:]))
    else:
        return Command("mistake", text="it needs a finding's fingerprint, as this comment lists them")
    return command if command.text not in ("", "REASON") else Command("mistake", text="it needs a reason")
