"""Which files belong in a change, and which commits they would make."""

from collections.abc import Mapping

from bot.model.change import Change
from bot.model.files import FileKind, Group, Placement


def place_files(change: Change, kinds: Mapping[str, FileKind]) -> dict[str, Placement]:
    stated = f"{change.title}\n{change.body}"
    named = Placement("in-context", ("Named in the description",))
    other = Placement("in-context", ("Nothing sets it apart from the other files",))
    return {path: named if path in stated else other for path in kinds}


def group_files(
    change: Change, kinds: Mapping[str, FileKind], placements: Mapping[str, Placement]
) -> tuple[tuple[Group, ...], bool]:
    paths = tuple(path for path in kinds if placements[path].context == "in-context")
    return ((Group(f"chore: update {len(paths)} files", paths),) if paths else ()), False
