"""The model's answer in words. A sentence states only what was measured, and never quotes the code."""

from collections.abc import Iterator, Sequence

from bot.analysis.scope.comparison import Comparison
from bot.analysis.scope.model import SURE_LINK
from bot.analysis.scope.oddities import oddities
from bot.analysis.scope.roles import SETTINGS_ROLES, Role
from bot.analysis.scope.sketch import Features, Sketch
from bot.model.change import Change

MAX_SIGNALS = 3
NOTHING_AMISS = "Nothing sets it apart from the rest of the change."

_TELLING = 0.3  # the weight of shared words from which they are worth mentioning


def reasons_for(comparison: Comparison, n: int, core: Sequence[int], purpose: str) -> Iterator[str]:
    """Why a file belongs. `core` holds the files that are in context."""
    own, sketch = comparison.own[n], comparison.sketches[n]
    if own["headline in path"] >= _TELLING:
        yield f"Its path matches words of {purpose}."
    if tie := _best_tie(comparison, n, core):
        yield tie
    if own["headline in altered"] >= _TELLING:
        yield f"Its changed lines use words of {purpose}."
    if sketch.role == Role.CHANGELOG:
        yield "It is where changes are recorded."
    if neighbour := _neighbour(comparison, n, core):
        yield f"In the same folder as {neighbour.name}."


def reasons_against(comparison: Comparison, n: int, core: Sequence[int], change: Change) -> Iterator[str]:
    """Why a file may not belong. There is always one."""
    own = comparison.own[n]
    sketch = comparison.sketches[n]
    yield from oddities(own)
    is_unused = not own["named by others"] and sketch.role in (Role.SOURCE, Role.DATA)
    if sketch.file.status == "added" and is_unused and not own["new and empty"]:
        where = "" if sketch.folders else " in the project's root"
        yield f"It is a new file{where}, and no use of it was found in the other changes."
    yield _isolation(comparison, n, core)
    if own["its commits"] == 1 and own["commits"] > 1:
        [position] = sketch.commits
        yield f"It came with commit {change.commits[position].sha[:7]}."
    if own["purpose stated"]:
        yield "The stated purpose does not name it."


def _isolation(comparison: Comparison, n: int, core: Sequence[int]) -> str:
    sketch = comparison.sketches[n]
    if tie := _best_tie(comparison, n, [m for m in core if m != n and _is_close(comparison, n, m)]):
        return f"{tie} Check that it is needed as well."
    if sketch.role in SETTINGS_ROLES:
        return "It changes the project's settings, and little ties it to the rest of the change."
    if neighbour := _neighbour(comparison, n, core):
        return f"It lies beside {neighbour.name}, but little else ties it to the change."
    main = min((comparison.sketches[m] for m in core), key=lambda other: other.role, default=sketch)
    if sketch.folders[: len(main.folders)] != main.folders and sketch.folders:
        return f"Unrelated directory: the main change is in {'/'.join(main.folders)}, with few ties to this file."
    return "Little ties it to the rest of the change."


def _is_close(comparison: Comparison, n: int, m: int) -> bool:
    pair = comparison.pair(n, m)
    return bool(
        comparison.links[n][m] >= SURE_LINK or pair["test of the other"] or pair["lock follows manifest"]
    )


def _neighbour(comparison: Comparison, n: int, core: Sequence[int]) -> Sketch | None:
    folders = comparison.sketches[n].folders
    neighbours = (comparison.sketches[m] for m in core if m != n)
    return next((other for other in neighbours if folders and other.folders == folders), None)


def _best_tie(comparison: Comparison, n: int, core: Sequence[int]) -> str | None:
    sketches = comparison.sketches
    # A test shares its module's words, and the module is the one to name.
    others = sorted(
        (m for m in core if m != n),
        key=lambda m: (
            sketches[m].role == Role.TEST and not comparison.pair(n, m)["test of the other"],
            -comparison.links[n][m],
        ),
    )
    ties = (_tie(sketches[n], sketches[m], comparison.pair(n, m)) for m in others)
    return next(filter(None, ties), None)


def _tie(sketch: Sketch, other: Sketch, pair: Features) -> str | None:
    name = other.name
    if pair["test of the other"]:
        return f"The test of {name}." if sketch.role == Role.TEST else f"Its test, {name}, changes too."
    if pair["lock follows manifest"]:
        return (
            f"The lock file of {name}."
            if sketch.role == Role.LOCK
            else f"Its lock file, {name}, changes too."
        )
    if pair["shared line share"] >= 0.7:
        return f"Changes the same lines as {name}."
    if pair["shared names"] >= 2 * _TELLING:
        return f"Its changed lines share names with those of {name}."
    if max(pair["first named by second"], pair["second named by first"]) >= 1:
        if sketch.subject in other.changed:
            return f"The changes to {name} use its name."
        if other.subject in sketch.changed:
            return f"Its changes use the name of {name}."
    if pair["subject overlap"] >= _TELLING or (pair["same subject"] and sketch.subject):
        return f"Named like {name}."
    if pair["altered cosine"] >= 0.2 and pair["altered overlap"] >= 1:
        return f"Its changed lines share words with those of {name}."
    return None
