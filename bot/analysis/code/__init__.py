"""The code pattern and complexity of a change's source files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from bot.analysis.code import budget
from bot.analysis.code.isolation import isolated
from bot.analysis.code.languages import language_of
from bot.analysis.code.profile import profile
from bot.model.change import FileChange
from bot.model.code import CodeProfile
from bot.model.files import FileKind
from bot.model.limits import MAX_WHOLE_FILE_BYTES
from bot.model.text import decode


def profiled_paths(files: Sequence[FileChange], kinds: Mapping[str, FileKind]) -> list[str]:
    """The files that `profiling` wants whole, as they are at the head."""
    return budget.within_budget(budget.source_files(files, kinds), kinds)


@contextmanager
def profiling(
    files: Sequence[FileChange], kinds: Mapping[str, FileKind], contents: Mapping[str, bytes | None]
) -> Iterator[tuple[dict[str, CodeProfile], list[str]]]:
    """Parses on another core while the block runs.

    After the block, it has filled in the profiles by path, and remarks on the source files that got none.
    """
    sources = budget.source_files(files, kinds)
    wanted = budget.within_budget(sources, kinds)
    readable = {path: content for path in wanted if (content := contents.get(path)) is not None}
    affordable = budget.within_bytes(readable)
    languages = {path: language for path in affordable if (language := language_of(path))}
    remarks: list[str] = []
    with isolated(
        list(languages), lambda path: profile(decode(affordable[path]), languages[path], path)
    ) as profiles:
        yield profiles, remarks

    unreadable = len(wanted) - len(readable)
    left_out = {
        f"larger than {MAX_WHOLE_FILE_BYTES // 1000} kB, or not readable as a whole": unreadable,
        f"past the budget of {budget.SUMMARY}": len(sources) - unreadable - len(affordable),
        "parsing failed or took too long": len(affordable) - len(profiles),
    }
    total = f"{len(sources):,} source {'file' if len(sources) == 1 else 'files'}"
    remarks += (
        f"Code pattern and complexity are left out for {count:,} of {total}: {reason}."
        for reason, count in left_out.items()
        if count
    )
