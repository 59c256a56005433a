"""Hide found values in every string of a result."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from msgspec import Struct, structs

from bot.model.change import Change

T = TypeVar("T")

# Assay's own identifiers, which must keep their shape even if a weak password happens to be part of one.
_IDENTIFIERS = frozenset({"base", "head", "sha", "commit", "fingerprint", "target", "rule", "repository_url"})


def masked(value: T, mask: Callable[[str], str]) -> T:
    remembering = cache(mask)  # paths and signals repeat

    def walk(item: Any) -> Any:
        if isinstance(item, str):
            return remembering(item)
        if isinstance(item, Struct):
            return structs.replace(
                item, **{name: walk(getattr(item, name)) for name in _free_fields(type(item))}
            )
        if isinstance(item, tuple | list):
            return type(item)(map(walk, item))
        if isinstance(item, dict):
            return {walk(key): walk(entry) for key, entry in item.items()}
        return item

    result: T = walk(value)
    return result


def with_masked_words(change: Change, mask: Callable[[str], str]) -> Change:
    """For an analysis that cuts and rewords what people wrote, after which a value could not be found again."""
    return structs.replace(
        change,
        title=mask(change.title),
        body=mask(change.body),
        tasks=masked(change.tasks, mask),
        issues=masked(change.issues, mask),
        commits=tuple(structs.replace(commit, message=mask(commit.message)) for commit in change.commits),
    )


@cache
def _free_fields(struct: type[Struct]) -> list[str]:
    return [
        field.name
        for field in structs.fields(struct)
        if field.name not in _IDENTIFIERS
        and field.type not in (int, float, bool)
        and not any(get_origin(option) is Literal for option in (field.type, *get_args(field.type)))
    ]
