"""From the classes of single suggestions to one class per pull request, and to a repository's counts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Final

from bot.model.suggestion import PatchClass

CLASS_PATCH_APPLIED: Final = "PA"
CLASS_PATCH_NOT_APPLIED: Final = "PN"
CLASS_NOT_EXISTING: Final = "NE"
CLASS_CANNOT_CLASSIFY: Final = "CC"
CLASS_ERROR: Final = "ERROR"
CLASS_OTHER_EXT: Final = "OTHER EXT"

_UNDECIDED: tuple[PatchClass, ...] = (CLASS_CANNOT_CLASSIFY, CLASS_NOT_EXISTING, CLASS_ERROR)
CLASSES: tuple[PatchClass, ...] = (CLASS_PATCH_APPLIED, CLASS_PATCH_NOT_APPLIED, *_UNDECIDED)


def totals_of(classes: Iterable[object]) -> dict[str, int]:
    """Count items as `total_PA` and so on. A missing or unknown class is an error."""
    counts = Counter(map(_counted_as, classes))
    return {f"total_{name}": counts[name] for name in CLASSES}


def overall_class(totals: Mapping[str, int]) -> PatchClass:
    """Any PA; else any PN; else the most frequent of CC, NE and ERROR, ties in that order."""
    if totals["total_PA"]:
        return CLASS_PATCH_APPLIED
    if totals["total_PN"]:
        return CLASS_PATCH_NOT_APPLIED
    return max(_UNDECIDED, key=lambda name: totals[f"total_{name}"])


def final_class(result_dict: Iterable[Mapping[Any, Any]]) -> list[dict[Any, Any]]:
    """Turn `[{pr: {file: {"result": [item]}}}]` into `[{pr: {"totals", "class", "project"}}]`."""
    return [{pull: _summarise(files)} for entry in result_dict for pull, files in entry.items()]


def count_all_classifications(pr_classes: Iterable[Mapping[Any, Any]]) -> dict[str, int]:
    """How many of the pull requests that `final_class` returned have each class."""
    counts = Counter(pull.get("class") for entry in pr_classes for pull in entry.values())
    return {name: counts[name] for name in CLASSES}


def _summarise(files: Mapping[str, Any]) -> dict[str, Any]:
    items = [item for file in files.values() for item in file["result"]]
    totals = totals_of(item.get("patchClass") for item in items)
    project = next((item["project"] for item in reversed(items) if "project" in item), "")
    return {"totals": totals, "class": overall_class(totals), "project": project}


def _counted_as(patch_class: object) -> object:
    if patch_class == CLASS_OTHER_EXT:
        return CLASS_CANNOT_CLASSIFY
    return patch_class if patch_class in CLASSES else CLASS_ERROR
