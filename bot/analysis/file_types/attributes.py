"""What `.gitattributes` says of generated and vendored files."""

import re
from typing import NamedTuple

from bot.analysis.globs import path_matcher
from bot.model.files import Origin
from bot.model.text import decode

_ORIGIN_OF_ATTRIBUTE: dict[str, Origin] = {"linguist-generated": "generated", "linguist-vendored": "vendored"}


class Marking(NamedTuple):
    pattern: str
    literal: str  # what every matching path contains
    origin: Origin
    state: bool | None  # set, unset, or back to unspecified

    def matches(self, path: str) -> bool:
        try:
            # The cheap test first: it mostly spares the import of the pattern library.
            return self.literal in path and path_matcher((self.pattern,))(path)
        except (ValueError, re.error):  # git skips a malformed pattern too
            return False


def read_markings(attributes: bytes) -> list[Marking]:
    markings = []
    for line in map(str.strip, decode(attributes).splitlines()):
        if "linguist-" not in line or line.startswith(("#", "[attr]")):
            continue
        pattern, _, rest = line[1:].partition('"') if line[0] == '"' else line.expandtabs().partition(" ")
        literal = max(re.split(r"\[.*\]|[*?/\\]", pattern), key=len)
        for attribute in rest.split():
            name, _, value = attribute.lstrip("-!").partition("=")
            if origin := _ORIGIN_OF_ATTRIBUTE.get(name):
                state = None if attribute[0] == "!" else attribute[0] != "-" and value != "false"
                markings.append(Marking(pattern, literal, origin, state))
    return markings


def marked_origin(path: str, detected: Origin, markings: list[Marking]) -> Origin:
    """The repository's word overrules what was detected. For each attribute the last match wins."""
    if detected == "lock":  # projects unset `generated` on a lock file only to see its diff
        return detected
    states = {marking.origin: marking.state for marking in markings if marking.matches(path)}
    if states.get("generated" if detected == "minified" else detected) is False:
        detected = "authored"
    if detected == "authored":
        return next((origin for origin, state in states.items() if state), detected)
    return detected
