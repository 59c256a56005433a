"""A repository as GitHub holds it."""

from dataclasses import dataclass, field

from tests.standin.pulls import Issue, Pull
from tests.standin.values import next_id, now, stable_id, timestamp


@dataclass(eq=False)
class CheckRun:
    name: str
    head_sha: str
    app_id: int
    suite_id: int
    status: str = "queued"
    conclusion: str | None = None
    external_id: str | None = None
    details_url: str | None = None
    title: str | None = None
    summary: str | None = None
    text: str | None = None
    annotations: list = field(default_factory=list)
    actions: list = field(default_factory=list)
    started_at: str = field(default_factory=now)
    completed_at: str | None = None
    id: int = field(default_factory=next_id)


@dataclass(eq=False)
class MergeGroup:
    repository: "Hosted"
    pulls: list
    ref: str
    head: str
    base: str

    @property
    def check_run(self):
        return self.repository.check_run(self.head)


class Hosted:
    def __init__(self, hub, full_name, git, installation, default_branch, private):
        self.hub = hub
        self.full_name = full_name
        self.id = stable_id(full_name)
        self.git = git
        self.installation = installation
        self.default_branch = default_branch
        self.private = private
        self.archived = False
        self.former_names = []
        self.collaborators = {}  # login: read, triage, write, maintain or admin
        self.teams = set()
        self.labels = {}  # name: description
        self.pulls = {}
        self.issues = {}
        self.check_runs = []
        self.merge_groups = []
        self.withheld_patches = set()  # paths that come without a patch, whatever their size
        self.fetch_by_sha = True  # if False, git serves only the tips of refs
        self.creates_labels = True  # if False, an unknown label needs Issues: write
        self._pinned = {}

    @property
    def owner(self):
        return self.full_name.partition("/")[0]

    @property
    def name(self):
        return self.full_name.partition("/")[2]

    @property
    def html_url(self):
        return f"{self.hub.url}/{self.full_name}"

    @property
    def open_count(self):
        return sum(each.state == "open" for each in [*self.pulls.values(), *self.issues.values()])

    def rename(self, full_name):
        self.former_names.append(self.full_name.lower())
        self.full_name = full_name

    def role(self, login):
        if login == self.owner:
            return "admin"
        return self.collaborators.get(login, "none" if self.private else "read")

    def set_branch(self, name, revision):
        """Holds a branch at a revision of the source, whatever the source's own branch does."""
        self._pinned[f"refs/heads/{name}"] = self.source_commit(revision)

    def source_commit(self, revision):
        sha = self.git.resolve(revision)
        if sha is None:
            raise LookupError(f"{revision!r} names no commit")
        return sha

    def resolve(self, name):
        """The commit that a caller of the API means by a branch, a ref or a SHA; None if there is none."""
        name = self.default_branch if name == "HEAD" else name
        own = self._own_refs() if "pull/" in name else self._pinned
        for ref in (name, f"refs/{name}", f"refs/heads/{name}"):
            if ref in own:
                return own[ref]
        return self.git.resolve(name)

    def _own_refs(self):
        return self._pinned | {
            f"refs/pull/{pull.number}/head": pull.shown_head for pull in list(self.pulls.values())
        }

    def refs(self):
        return self.git.branches() | self._own_refs()

    def open_pull(self, head, base=None, *, number=None, **details):
        """`head` is a revision of the source; `base` a branch. `details` are fields of `Pull`."""
        base = base or self.default_branch
        details.setdefault("head_ref", head)
        if "base_sha" not in details:
            details["base_sha"] = self.resolve(base)
        if "created_at" in details:
            details["created_at"] = timestamp(details["created_at"])
            details.setdefault("updated_at", details["created_at"])
        number = number or self._next_number()
        self.pulls[number] = Pull(self, number, head=self.source_commit(head), base_ref=base, **details)
        return self.pulls[number]

    def open_issue(self, title, body="", **details):
        number = self._next_number()
        self.issues[number] = Issue(self, number, title=title, body=body, **details)
        return self.issues[number]

    def _next_number(self):
        return max([0, *self.pulls, *self.issues]) + 1

    def queue(self, pulls, head, base=None):
        """A merge group, whose `head` is a commit that the test has made from the pull requests."""
        base_sha = self.source_commit(base) if base else self.resolve(pulls[-1].base_ref)
        branch = f"gh-readonly-queue/{pulls[-1].base_ref}/pr-{pulls[-1].number}-{base_sha}"
        self.set_branch(branch, head)
        group = MergeGroup(self, list(pulls), f"refs/heads/{branch}", self.source_commit(head), base_sha)
        self.merge_groups.append(group)
        return group

    def add_check_run(self, name, head_sha, *, app_id=None, **details):
        app_id = app_id or self.hub.app.id
        run = CheckRun(name, head_sha, app_id, stable_id(f"{self.id} {app_id} {head_sha}"), **details)
        self.check_runs.append(run)
        return run

    def runs_on(self, sha, latest=True):
        """Newest first. `latest` keeps one run of each App and name."""
        runs = [run for run in self.check_runs if run.head_sha == sha]
        if latest:
            runs = {(run.app_id, run.name): run for run in runs}.values()
        return sorted(runs, key=lambda run: -run.id)

    def check_run(self, sha):
        """The App's run that counts for a commit."""
        return next((run for run in self.runs_on(sha) if run.app_id == self.hub.app.id), None)

    def pulls_with(self, sha):
        """The pull requests that brought a commit, or that propose it."""
        return [
            pull
            for pull in list(self.pulls.values())
            if sha in pull.landed or (pull.state != "closed" and sha in pull.commits)
        ]
