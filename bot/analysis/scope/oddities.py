"""What is strange about a file in itself, whatever else the change holds."""

from collections.abc import Iterator

from bot.analysis.scope.roles import SETTINGS_ROLES, Role
from bot.analysis.scope.sketch import Features


def is_odd(own: Features) -> bool:
    return any(oddities(own))


def oddities(own: Features) -> Iterator[str]:
    if own["lock without manifest"]:
        yield "The lock file changed without its manifest."
    elif own["new lock"]:
        yield "It is a new lock file, for a package that is not new."
    if own["read edit"]:
        yield from _of_edit(own)
    if own["new and empty"] and own["read"]:
        yield "It is a new, empty file."
    # `output.py` may be a module, and `obj/loader.py` may have been there for years.
    is_scratch = own["scratch name"] and not own["named by others"]
    if is_scratch or (own["litter by name"] and own["role"] > Role.SOURCE):
        yield "It is named like a file that is not meant to be shared."
    if own["focused tests"] > 0:
        yield "It focuses on one test, which switches off the others."
    if own["local"] and own["role"] in SETTINGS_ROLES:
        yield "It adds a setting that looks particular to one machine or editor."


def _of_edit(own: Features) -> Iterator[str]:
    if not own["hunks"]:
        yield "Only its file mode changed."
    elif own["only layout"]:
        yield "Only its spacing or punctuation changed."
    elif own["only order"]:
        yield "Its lines only changed places."
    if own["commented out"] >= 0.5:
        yield "It comments out code."
    if own["code"] and own["debugging share"] >= 0.5:
        yield "What it adds looks like debugging."
