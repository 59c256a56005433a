"""The profile of one source file."""

from bot.analysis.code.complexity import grade
from bot.analysis.code.languages import Language
from bot.analysis.code.structure import measure
from bot.model.code import CodeProfile


def profile(text: str, language: Language) -> CodeProfile:
    found = measure(text, language)
    lines = len(text.splitlines())
    complexity = grade(
        lines=lines, nested_loops=found.nested_loops, lookback_days=0, functions=found.functions
    )
    return CodeProfile("other", complexity, "custom", (), None, lines, found.nested_loops, found.functions, 0)
