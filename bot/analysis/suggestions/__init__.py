"""Which of the reviewers' suggestions were applied."""

from bot.analysis.suggestions.aggregate import overall_class, totals_of
from bot.analysis.suggestions.later_edits import LaterEdits
from bot.analysis.suggestions.paths import HeadPaths
from bot.model.change import Change
from bot.model.suggestion import ReviewComment, SuggestionSummary, has_fence


def suggested_paths(change: Change) -> list[str]:
    """The files that `judge_suggestions` needs whole, by their names at the head."""
    paths = HeadPaths(change)
    return sorted({paths.renamed(c.path) for c in change.comments if c.path and _may_propose(c)})


def commits_after_snippets(change: Change) -> set[str]:
    """The commits that `judge_suggestions` needs with their hunks."""
    dates = set()
    for comment in filter(_may_propose, change.comments):
        if (since := comment.original_commit_id) and since != change.head and since not in dates:
            from bot.analysis.suggestions.proposals import proposals_in

            if not all(proposal.has_place(comment) for proposal in proposals_in(comment)):
                dates.add(since)
    return set().union(*map(LaterEdits(change, HeadPaths(change)).commits_after, dates))


def judge_suggestions(change: Change) -> SuggestionSummary | None:
    """One item per suggestion, in the order of `change.comments`; None when they suggest nothing."""
    comments = [comment for comment in change.comments if comment.error or _may_propose(comment)]
    if not comments:
        return None
    # Its libraries are slow to import, and most pull requests have no suggestion.
    from bot.analysis.suggestions.judge import Judge

    items = Judge(change).results(comments)
    if not items:
        return None
    totals = totals_of(item.patch_class for item in items)
    return SuggestionSummary(overall_class(totals), totals, tuple(items))


def _may_propose(comment: ReviewComment) -> bool:
    may_count = not comment.by_pull_request_author or "suggestion" in comment.body.lower()
    return may_count and has_fence(comment.body)
