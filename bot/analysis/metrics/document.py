"""The metrics document: every pull request and commit of a period, and their totals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bot.analysis.metrics.attribution import Attribution
from bot.analysis.metrics.cycle_time import mean_days, median_days
from bot.model.files import FileKind, Status
from bot.model.period import (
    SECONDS_A_DAY,
    TYPE_SPELLING,
    CommitEntry,
    Contributor,
    FileEntry,
    History,
    Metadata,
    Metrics,
    Period,
    PullRequestEntry,
    Summary,
    TypeTotal,
    Unattributed,
)
from bot.model.timestamps import timestamp

GIT_LETTERS: dict[Status, str] = {"added": "A", "modified": "M", "removed": "D", "renamed": "R"}

Kinds = Mapping[str, Mapping[str, FileKind]]  # by repository, then by path


def metrics_document(
    histories: Sequence[History], period: Period, kinds: Kinds, attribution: Attribution, now: float
) -> Metrics:
    prs = tuple(sorted(_pull_requests(histories, attribution), key=lambda pr: (pr.merged_at, pr.number)))
    commits = tuple(sorted(_commits(histories, kinds, attribution), key=lambda commit: commit.date))
    contributors = contributors_of(prs, commits)
    by_type = _type_totals(commits)
    repositories = tuple(history.repository for history in histories)
    metadata = Metadata(
        repository=", ".join(repositories),
        repositories=repositories,
        source=histories[0].source,
        start_date=period.first_day.isoformat(),
        end_date=period.last_day.isoformat(),
        collected_at=timestamp(now),
    )
    by_nobody = [commit for commit in commits if commit.author is None]
    summary = Summary(
        total_prs_merged=len(prs),
        total_commits=len(commits),
        total_additions=sum(total.additions for total in by_type.values()),
        total_deletions=sum(total.deletions for total in by_type.values()),
        total_files_changed=sum(total.files for total in by_type.values()),
        avg_pr_cycle_time_days=mean_days(prs),
        median_pr_cycle_time_days=median_days(prs),
        unique_contributors=len(contributors),
        unattributed=Unattributed(
            prs_merged=sum(pr.author is None for pr in prs),
            commits=len(by_nobody),
            additions=sum(commit.additions for commit in by_nobody),
            deletions=sum(commit.deletions for commit in by_nobody),
        ),
        message=None if prs else _why_no_pull_requests(metadata, commits),
    )
    return Metrics(metadata, prs, commits, contributors, file_changes_by_type=by_type, summary=summary)


def _why_no_pull_requests(metadata: Metadata, commits: Sequence[CommitEntry]) -> str:
    if metadata.source == "github":
        return "No merged PRs found in the specified period"
    if commits:
        return "A local clone has no record of pull requests or reviews"
    return "No commits found in the specified period"


def _pull_requests(histories: Sequence[History], attribution: Attribution) -> Iterator[PullRequestEntry]:
    for history in histories:
        for pull in history.pull_requests:
            reviewers = attribution.reviewers(pull)
            yield PullRequestEntry(
                number=pull.number,
                repository=history.repository,
                title=pull.title,
                author=attribution.name(pull.author),
                automated=pull.author is not None and attribution.is_bot(pull.author),
                created_at=timestamp(pull.created),
                merged_at=timestamp(pull.merged),
                cycle_time_days=round(max(0, pull.merged - pull.created) / SECONDS_A_DAY, 2),
                additions=pull.additions,
                deletions=pull.deletions,
                files_changed=pull.files_changed,
                labels=pull.labels,
                reviews=len(reviewers),
                reviewers=reviewers,
            )


def _commits(histories: Sequence[History], kinds: Kinds, attribution: Attribution) -> Iterator[CommitEntry]:
    seen: set[str] = set()  # a fork shares commits with its origin
    for history in histories:
        types = {path: TYPE_SPELLING[kind.type] for path, kind in kinds[history.repository].items()}
        for commit in history.commits:
            if commit.sha in seen:
                continue
            seen.add(commit.sha)
            files = [
                FileEntry(
                    file.path, file.additions, file.deletions, types[file.path], GIT_LETTERS[file.status]
                )
                for file in commit.files
            ]
            yield CommitEntry(
                sha=commit.sha,
                repository=history.repository,
                author=attribution.of_commit(commit),
                automated=attribution.is_bot(commit.author),
                date=timestamp(commit.committed),
                message=commit.message,
                additions=sum([file.additions for file in files]),
                deletions=sum([file.deletions for file in files]),
                files=tuple(files),
            )


def _type_totals(commits: Iterable[CommitEntry]) -> dict[str, TypeTotal]:
    paths: dict[str, set[tuple[str, str]]] = {name: set() for name in TYPE_SPELLING.values()}
    additions = dict.fromkeys(paths, 0)
    deletions = dict.fromkeys(paths, 0)
    for commit in commits:
        for file in commit.files:
            paths[file.type].add((commit.repository, file.path))
            additions[file.type] += file.additions
            deletions[file.type] += file.deletions
    return {name: TypeTotal(len(paths[name]), additions[name], deletions[name]) for name in paths}


def contributors_of(
    prs: Sequence[PullRequestEntry], commits: Sequence[CommitEntry]
) -> tuple[Contributor, ...]:
    prs_of: dict[str | None, list[PullRequestEntry]] = defaultdict(list)
    commits_of: dict[str | None, list[CommitEntry]] = defaultdict(list)
    for pr in prs:
        prs_of[pr.author].append(pr)
    for commit in commits:
        commits_of[commit.author].append(commit)
    reviews = Counter(name for pr in prs for name in pr.reviewers)
    contributors = [
        Contributor(
            name=name,
            prs_merged=len(prs_of[name]),
            commits=len(own := commits_of[name]),
            additions=sum(commit.additions for commit in own),
            deletions=sum(commit.deletions for commit in own),
            files_changed=len({(commit.repository, file.path) for commit in own for file in commit.files}),
            reviews_given=reviews[name],
            avg_pr_cycle_time_days=mean_days(prs_of[name]),
        )
        for name in {*prs_of, *commits_of, *reviews}
        if name is not None
    ]
    contributors.sort(key=lambda one: (-one.commits, -one.prs_merged, -one.reviews_given, one.name))
    return tuple(contributors)
