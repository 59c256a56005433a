"""The metrics document as tables for a terminal."""

from bot.model.period import TYPE_SPELLING, Metrics
from bot.render.columns import cut, page, table
from bot.render.escape import terminal_text
from bot.render.period_words import LABELS, duration, number
from bot.render.wording import count

MOST_ROWS = 25
NAME_WIDTH = 24
TITLE_WIDTH = 40


def render_metrics(metrics: Metrics, *, colour: bool = False) -> str:
    metadata = metrics.metadata
    blocks = [[f"{terminal_text(metadata.repository)}, {metadata.start_date} to {metadata.end_date}"]]
    blocks[0] += _summary(metrics)
    if len(metadata.repositories) > 1:
        blocks.append(_repositories(metrics))
    if metrics.summary.total_files_changed:
        blocks.append(_types(metrics))
    if metrics.contributors:
        blocks.append(_contributors(metrics))
    if metrics.prs:
        blocks.append(_pull_requests(metrics))
    return page(blocks, colour=colour)


def _summary(metrics: Metrics) -> list[str]:
    summary, lines = metrics.summary, []
    if summary.total_commits:
        lines.append(
            f"{count(summary.total_commits, 'commit')}, +{summary.total_additions:,} "
            f"-{summary.total_deletions:,} lines in {count(summary.total_files_changed, 'file')}, "
            f"{count(summary.unique_contributors, 'contributor')}."
        )
    if summary.total_prs_merged:
        lines.append(
            f"{count(summary.total_prs_merged, 'pull request')} merged. Cycle time: median "
            f"{duration(summary.median_pr_cycle_time_days)}, mean {duration(summary.avg_pr_cycle_time_days)}."
        )
    apart = ((summary.unattributed.commits, "commit"), (summary.unattributed.prs_merged, "pull request"))
    if parts := [count(amount, noun) for amount, noun in apart if amount]:
        lines.append(f"Of these, by bots or deleted accounts: {' and '.join(parts)}.")
    return lines + ([f"{summary.message}."] if summary.message else [])


def _repositories(metrics: Metrics) -> list[str]:
    rows = []
    for name in metrics.metadata.repositories:
        commits = [commit for commit in metrics.commits if commit.repository == name]
        prs = sum(pr.repository == name for pr in metrics.prs)
        lines = sum(commit.additions for commit in commits), sum(commit.deletions for commit in commits)
        rows.append((cut(name, TITLE_WIDTH), *map(number, (prs, len(commits), *lines))))
    return table(("Repository", "PRs", "Commits", "Added", "Deleted"), rows)


def _types(metrics: Metrics) -> list[str]:
    totals = {LABELS[name]: metrics.file_changes_by_type[spelled] for name, spelled in TYPE_SPELLING.items()}
    rows = [
        (label, *map(number, (total.files, total.additions, total.deletions)))
        for label, total in sorted(totals.items(), key=lambda item: -item[1].additions)
        if total.files
    ]
    return table(("Type", "Files", "Added", "Deleted"), rows)


def _contributors(metrics: Metrics) -> list[str]:
    heading = ("Contributor", "Commits", "Added", "Deleted", "Files", "PRs", "Reviews", "Mean cycle")
    rows = [
        (
            cut(one.name, NAME_WIDTH),
            *map(number, (one.commits, one.additions, one.deletions, one.files_changed)),
            *map(number, (one.prs_merged, one.reviews_given)),
            duration(one.avg_pr_cycle_time_days),
        )
        for one in metrics.contributors[:MOST_ROWS]
    ]
    columns = len(heading) if metrics.prs else heading.index("PRs")
    return table(heading[:columns], (row[:columns] for row in rows)) + _rest(len(metrics.contributors))


def _pull_requests(metrics: Metrics) -> list[str]:
    several = len(metrics.metadata.repositories) > 1
    rows = [
        (
            cut(f"{pr.repository.partition('/')[2] if several else ''}#{pr.number} {pr.title}", TITLE_WIDTH),
            cut(pr.author or ("(bot)" if pr.automated else "(deleted)"), 14),
            pr.merged_at[:10],
            duration(pr.cycle_time_days),
        )
        for pr in metrics.prs[::-1][:MOST_ROWS]
    ]
    return table(("Pull request", "Author", "Merged", "Cycle"), rows, words=2) + _rest(len(metrics.prs))


def _rest(rows: int) -> list[str]:
    return [f"… and {rows - MOST_ROWS:,} more; --format json has all."] if rows > MOST_ROWS else []
