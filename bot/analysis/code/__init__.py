"""The code pattern and complexity of a change's source files."""

from collections.abc import Mapping, Sequence

from bot.analysis.code import budget
from bot.analysis.code.languages import language_of
from bot.model.change import FileChange
from bot.model.code import CodeProfile
from bot.model.files import FileKind
from bot.model.limits import MAX_WHOLE_FILE_BYTES
from bot.model.text import decode


def profiled_paths(files: Sequence[FileChange], kinds: Mapping[str, FileKind]) -> list[str]:
    """The files that `profile_files` wants whole, as they are at the head."""
    return budget.within_budget(budget.source_files(files, kinds), kinds)


def profile_files(
    files: Sequence[FileChange], kinds: Mapping[str, FileKind], contents: Mapping[str, bytes | None]
) -> tuple[dict[str, CodeProfile], tuple[str, ...]]:
    """Profiles by path, and remarks on the source files that got none."""
    sources = budget.source_files(files, kinds)
    if not sources:
        return {}, ()
    # Loading the grammars is wasted on a change without source files.
    from bot.analysis.code.profile import profile

    profiles: dict[str, CodeProfile] = {}
    unread = 0
    bytes_left = budget.MAX_BYTES
    for path in budget.within_budget(sources, kinds):
        content, language = contents.get(path), language_of(path)
        if content is None or language is None:
            unread += 1
        elif len(content) <= bytes_left:
            bytes_left -= len(content)
            profiles[path] = profile(decode(content), language)
    return profiles, _remarks(len(sources), unread, over_budget=len(sources) - unread - len(profiles))


def _remarks(total: int, unread: int, over_budget: int) -> tuple[str, ...]:
    reasons = {
        f"larger than {MAX_WHOLE_FILE_BYTES // 1000} kB, or not readable as a whole": unread,
        f"past the budget of {budget.MAX_FILES} files, {budget.MAX_ADDED_LINES:,} added lines "
        f"and {budget.MAX_BYTES // 1_000_000} MB": over_budget,
    }
    noun = "source file" if total == 1 else "source files"
    return tuple(
        f"Code pattern and complexity are left out for {count:,} of {total:,} {noun}: {reason}."
        for reason, count in reasons.items()
        if count
    )
