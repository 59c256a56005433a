"""Issues, pull requests and what people do to them. An author of None is a deleted account."""

import re
from dataclasses import KW_ONLY, dataclass, field

from tests.standin.values import next_id, now, timestamp

CLOSING = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +([\w.-]+/[\w.-]+)?#(\d+)", re.I)


@dataclass(eq=False)
class Comment:
    issue: "Issue" = field(repr=False)
    body: str
    author: str | None
    created_at: str = field(default_factory=now)
    edited_at: str | None = None
    editor: str | None = None
    edits: list = field(default_factory=list)  # (editor, time), oldest first
    reactions: set = field(default_factory=set)  # (login, content)
    id: int = field(default_factory=next_id)

    def edit(self, body, editor):
        self.body, self.editor, self.edited_at = body, editor, now()
        self.edits.append((editor, self.edited_at))

    def delete(self):
        self.issue.comments.remove(self)


@dataclass(eq=False)
class Review:
    author: str | None
    state: str
    submitted_at: str | None
    commit: str
    body: str = ""
    id: int = field(default_factory=next_id)


@dataclass(eq=False)
class ReviewComment:
    pull: "Pull" = field(repr=False)
    review: Review
    body: str
    path: str
    original_line: int | None
    original_start_line: int | None
    original_commit: str
    side: str = "RIGHT"
    reply_to: "ReviewComment | None" = None
    resolved: bool = False
    id: int = field(default_factory=next_id)

    def reply(self, body, author="reviewer"):
        place = {"start_line": self.original_start_line, "commit": self.original_commit, "side": self.side}
        return self.pull.review_comment(self.path, self.original_line, body, author, reply_to=self, **place)

    @property
    def lines(self):
        """The start line and line at the head; both None once outdated."""
        if self.original_line is None:
            return None, None
        if self.side == "LEFT" or self.original_commit == self.pull.head:
            return self.original_start_line, self.original_line
        first = self.original_start_line or self.original_line
        wanted = self._file(self.original_commit)[first - 1 : self.original_line]
        current = self._file(self.pull.head)
        starts = [n + 1 for n in range(len(current)) if current[n : n + len(wanted)] == wanted]
        if not starts:
            return None, None
        shift = min((start - first for start in starts), key=abs)
        return self.original_start_line and first + shift, self.original_line + shift

    def _file(self, commit):
        return (self.pull.repository.git.read(f"{commit}:{self.path}") or b"").split(b"\n")

    @property
    def diff_hunk(self):
        """The hunk that holds the line, cut after it."""
        git = self.pull.repository.git
        files = git.diff(git.merge_base(self.pull.base_sha, self.original_commit), self.original_commit)
        patch = next((file.patch for file in files if file.path == self.path), b"")
        sign, other = ("+", "-") if self.side == "RIGHT" else ("-", "+")
        hunk, number = [], 0
        for line in patch.decode(errors="replace").split("\n"):
            if line.startswith("@@"):
                hunk, number = [line], int(re.search(rf"[{sign}](\d+)", line)[1]) - 1
                continue
            hunk.append(line)
            number += not line.startswith((other, "\\"))
            if number == self.original_line:
                return "\n".join(hunk)
        return ""


@dataclass(eq=False)
class Issue:
    repository: object = field(repr=False)
    number: int
    _: KW_ONLY
    title: str = "Update the project"
    body: str | None = None
    author: str | None = "mona"
    state: str = "open"  # open, closed or, for a pull request, merged
    locked: bool = False
    labels: list = field(default_factory=list)
    comments: list = field(default_factory=list, repr=False)
    created_at: str = field(default_factory=now)
    updated_at: str = field(default_factory=now)
    closed_at: str | None = None
    id: int = field(default_factory=next_id)

    @property
    def html_url(self):
        return f"{self.repository.html_url}/{'pull' if isinstance(self, Pull) else 'issues'}/{self.number}"

    @property
    def app_comments(self):
        return [comment for comment in self.comments if comment.author == self.repository.hub.app.login]

    def comment(self, body, author="mona"):
        comment = Comment(self, body, author)
        self.comments.append(comment)
        self.updated_at = now()
        return comment

    def edit(self, **fields):
        vars(self).update(fields, updated_at=now())

    def close(self, at=None):
        self.state = "closed"
        self.closed_at = self.updated_at = timestamp(at) or now()


@dataclass(eq=False, kw_only=True)
class Pull(Issue):
    head: str
    head_ref: str
    base_ref: str
    base_sha: str  # the base's tip at the last push, as on GitHub
    fork: str | None = None  # owner/name
    draft: bool = False
    previous_head: str | None = None
    merged_at: str | None = None
    merged_by: str | None = None
    landed: tuple = ()  # the commits that the merge put on the base, the merge commit last
    reviews: list = field(default_factory=list, repr=False)
    review_comments: list = field(default_factory=list, repr=False)
    requested_reviewers: list = field(default_factory=list)  # logins, and teams as org/slug
    review_requests: list = field(default_factory=list)  # (reviewer, by whom, time) of every request
    counts: tuple | None = None  # additions, deletions and files, for one that is only a record
    _lag: int = 0

    def push(self, revision=None, *, lag=0):
        """Moves the head. The next `lag` reads of the pull request still show the old one."""
        head = self.repository.source_commit(revision or self.head_ref)
        self.previous_head, self.head, self._lag = self.head, head, lag
        self.retarget(self.base_ref)

    def retarget(self, base_ref):
        self.base_ref, self.base_sha, self.updated_at = base_ref, self.repository.resolve(base_ref), now()

    @property
    def shown_head(self):
        return self.previous_head if self._lag else self.head

    def read_head(self):
        head = self.shown_head
        self._lag = max(0, self._lag - 1)
        return head

    @property
    def commits(self):
        return self.repository.git.commits(self.base_sha, self.shown_head)

    @property
    def files(self):
        git, head = self.repository.git, self.shown_head
        return git.diff(git.merge_base(self.base_sha, head) or self.base_sha, head)

    @property
    def size(self):
        """Additions, deletions and changed files."""
        if self.counts:
            return self.counts
        files = self.files
        return sum(file.additions for file in files), sum(file.deletions for file in files), len(files)

    @property
    def check_run(self):
        return self.repository.check_run(self.head)

    @property
    def closing_issues(self):
        if self.base_ref != self.repository.default_branch:
            return []
        issues = []
        for name, number in dict.fromkeys(CLOSING.findall(self.body or "")):
            home = self.repository.hub.find_repository(name) if name else self.repository
            if home and int(number) in home.issues:
                issues.append(home.issues[int(number)])
        return issues

    def merge(self, *landed, at=None, by="maintainer"):
        """Records a merge that the test has made in git: the merge or squash commit, or each rebased one."""
        self.close(at)
        self.state, self.merged_at, self.merged_by = "merged", self.closed_at, by
        self.landed = tuple(map(self.repository.source_commit, landed))

    def review(self, author="reviewer", state="APPROVED", *, at=None, body=""):
        submitted_at = None if state == "PENDING" else timestamp(at) or now()
        review = Review(author, state, submitted_at, self.head, body)
        self.reviews.append(review)
        if author in self.requested_reviewers:
            self.requested_reviewers.remove(author)
        return review

    def review_comment(self, path, line, body, author="reviewer", *, start_line=None, commit=None, **details):
        commit = self.repository.source_commit(commit) if commit else self.head
        review = self.review(author, "COMMENTED")
        comment = ReviewComment(self, review, body, path, line, start_line, commit, **details)
        self.review_comments.append(comment)
        return comment

    def request_review(self, reviewer, by="maintainer"):
        if reviewer not in self.requested_reviewers:
            self.requested_reviewers.append(reviewer)
        self.review_requests.append((reviewer, by, now()))
