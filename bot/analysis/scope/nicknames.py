"""What people call a file when they do not give its name: "CI", "the docs", "the ESLint config"."""

import re

from bot.analysis.scope.roles import Role
from bot.analysis.scope.words import word_set

_DEPENDENCIES = word_set("dependency dependencies deps")
_BY_ROLE = {
    Role.DOCUMENT: word_set("docs documentation"),
    Role.LOCK: _DEPENDENCIES,
    Role.MANIFEST: _DEPENDENCIES,
    Role.WORKFLOW: word_set("ci ci/cd workflow workflows"),
}


def nicknames(path: str, role: Role) -> frozenset[str]:
    if role not in (Role.BUILD, Role.TOOL_SETTINGS):
        return _BY_ROLE.get(role, frozenset())
    # `.eslintrc.json` and `Dockerfile` are called after their tools. "Make" is too common a word.
    name = path.rpartition("/")[2].lower().lstrip(".").partition(".")[0]
    tool = re.fullmatch(r"(\w{4,}?)(?:rc|file|-compose)", name)
    return frozenset({tool[1]} if tool and name != "makefile" else ())
