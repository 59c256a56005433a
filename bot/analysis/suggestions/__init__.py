"""Which of the reviewers' suggestions were applied."""

from bot.analysis.suggestions.aggregate import overall_class, totals_of
from bot.model.change import Change
from bot.model.suggestion import SuggestionResult, SuggestionSummary
from bot.model.text import decode


def suggested_paths(change: Change) -> list[str]:
    return sorted({c.path for c in change.comments if c.path and "```suggestion" in c.body})


def judge_suggestions(change: Change) -> SuggestionSummary | None:
    items = []
    for c in change.comments:
        if c.path and "```suggestion" in c.body:
            code = c.body.partition("```suggestion")[2].partition("```")[0].strip()
            found = code in decode(change.contents.get(c.path) or b"")
            items.append(SuggestionResult("PA" if found else "PN", found * 1.0, c.path, (), c.url, c.author))
    totals = totals_of(item.patch_class for item in items)
    return SuggestionSummary(overall_class(totals), totals, tuple(items)) if items else None
