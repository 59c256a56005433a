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
    wanted = budget.within_budget(sources, kinds)
    readable = {path: content for path in wanted if (content := contents.get(path)) is not None}
    affordable = budget.within_bytes(readable)
    profiles = _profile_all(affordable)

    left_out = {
        f"larger than {MAX_WHOLE_FILE_BYTES // 1000} kB, or not readable as a whole": len(wanted)
        - len(readable),
        f"past the budget of {budget.SUMMARY}": len(sources) - len(wanted) + len(readable) - len(affordable),
        "parsing failed or took too long": len(affordable) - len(profiles),
    }
    total = f"{len(sources):,} source {'file' if len(sources) == 1 else 'files'}"
    return profiles, tuple(
        f"Code pattern and complexity are left out for {count:,} of {total}: {reason}."
        for reason, count in left_out.items()
        if count
    )


def _profile_all(contents: Mapping[str, bytes]) -> dict[str, CodeProfile]:
    # Loading the grammars is wasted on a change without source files.
    from bot.analysis.code.isolation import run_isolated
    from bot.analysis.code.profile import profile

    languages = {path: language for path in contents if (language := language_of(path))}
    return run_isolated(list(languages), lambda path: profile(decode(contents[path]), languages[path]))
