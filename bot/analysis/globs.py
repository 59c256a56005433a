"""Path patterns, as .gitignore spells them."""

from collections.abc import Callable
from functools import lru_cache


@lru_cache(maxsize=512)
def path_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec  # slow to import, and most repositories need none

    return GitIgnoreSpec.from_lines(patterns).match_file
