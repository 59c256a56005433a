"""The stand-in's state in the JSON of GitHub's REST API and webhooks."""

from urllib.parse import quote

from tests.standin.values import stable_id, timestamp

LONG_AGO = "2020-01-01T00:00:00Z"
USER_LINKS = """avatar events followers following gists organizations received_events repos starred
    subscriptions"""
REPOSITORY_LINKS = """archive assignees blobs branches collaborators comments commits compare contents
    contributors deployments downloads events forks git_commits git_refs git_tags hooks issue_comment
    issue_events issues keys labels languages merges milestones notifications pulls releases stargazers
    statuses subscribers subscription tags teams trees git ssh svn"""
REPOSITORY_COUNTS = """forks forks_count size stargazers_count watchers
    watchers_count network_count subscribers_count"""
REPOSITORY_FEATURES = "has_downloads has_issues has_projects has_wiki has_pages has_discussions disabled"
# Private members of an organisation show as this too, so it says nothing about their rights.
ASSOCIATION = "CONTRIBUTOR"


def _links(url, names):
    return {f"{name}_url": f"{url}/{name}" for name in names.split()}


def _identity(kind, number):
    return {"id": number, "node_id": f"{kind}_{number}"}


class Shapes:
    def __init__(self, hub, api):
        self.hub = hub
        self.api = api

    def url(self, repository):
        return f"{self.api}/repos/{repository.full_name}"

    def user(self, login, kind="User"):
        login = login or "ghost"
        url = f"{self.api}/users/{quote(login)}"
        return {
            **_identity("U", stable_id(login)),
            **_links(url, USER_LINKS),
            "login": login,
            "type": "Bot" if login.endswith("[bot]") else kind,
            "url": url,
            "html_url": f"{self.hub.url}/{quote(login)}",
            "gravatar_id": "",
            "site_admin": False,
        }

    def app(self, app_id=None):
        app = self.hub.app
        ours = app_id in (None, app.id)
        return {
            **_identity("A", app_id or app.id),
            "slug": app.slug if ours else "another-app",
            "name": app.name if ours else "Another App",
            "client_id": app.client_id,
            "owner": self.user(app.owner, "Organization"),
            "description": None,
            "external_url": "https://assay.example",
            "html_url": f"{self.hub.url}/apps/{app.slug}",
            "created_at": LONG_AGO,
            "updated_at": LONG_AGO,
            "permissions": dict(app.permissions),
            "events": list(app.events),
            "installations_count": len(self.hub.installations),
        }

    def installation(self, installation):
        url = f"{self.api}/app/installations/{installation.id}"
        account = self.user(installation.account, "Organization")
        return {
            "id": installation.id,
            "app_id": self.hub.app.id,
            "app_slug": self.hub.app.slug,
            "account": account,
            "target_id": account["id"],
            "target_type": "Organization",
            "single_file_name": None,
            "repository_selection": "selected",
            **_links(url, "access_tokens repositories html"),
            "events": list(self.hub.app.events),
            "permissions": dict(installation.permissions),
            "created_at": LONG_AGO,
            "updated_at": LONG_AGO,
            "suspended_by": self.user("maintainer") if installation.suspended else None,
            "suspended_at": LONG_AGO if installation.suspended else None,
        }

    def repository(self, repository, fork=None):
        full_name = fork or repository.full_name
        owner, _, name = full_name.partition("/")
        url, html_url = f"{self.api}/repos/{full_name}", f"{self.hub.url}/{full_name}"
        return {
            **_identity("R", stable_id(fork) if fork else repository.id),
            **_links(url, REPOSITORY_LINKS),
            **dict.fromkeys(REPOSITORY_COUNTS.split(), 0),
            **dict.fromkeys(REPOSITORY_FEATURES.split(), False),
            **dict.fromkeys(["description", "homepage", "language", "mirror_url", "license"]),
            **dict.fromkeys(["created_at", "updated_at", "pushed_at"], LONG_AGO),
            **dict.fromkeys(["open_issues", "open_issues_count"], 0 if fork else repository.open_count),
            "name": name,
            "full_name": full_name,
            "owner": self.user(owner, "Organization"),
            "private": repository.private,
            "fork": bool(fork),
            "archived": repository.archived,
            "default_branch": repository.default_branch,
            "url": url,
            "html_url": html_url,
            "clone_url": f"{html_url}.git",
        }

    def commit(self, repository, sha):
        commit, url = repository.git.commit(sha), self.url(repository)
        people = {"author": commit.author, "committer": commit.committer}
        logins = {role: self.hub.login_of(person.email) for role, person in people.items()}
        return {
            "sha": sha,
            "node_id": f"C_{sha}",
            "url": f"{url}/commits/{sha}",
            "html_url": f"{repository.html_url}/commit/{sha}",
            "comments_url": f"{url}/commits/{sha}/comments",
            "commit": {
                **{
                    role: {"name": person.name, "email": person.email, "date": timestamp(person.date)}
                    for role, person in people.items()
                },
                "message": commit.message,
                "comment_count": 0,
                "tree": {"sha": commit.tree, "url": f"{url}/git/trees/{commit.tree}"},
                "url": f"{url}/git/commits/{sha}",
            },
            **{role: self.user(login) if login else None for role, login in logins.items()},
            "parents": [{"sha": parent, "url": f"{url}/commits/{parent}"} for parent in commit.parents],
        }

    def label(self, repository, name):
        return {
            **_identity("LA", stable_id(name)),
            "url": f"{self.url(repository)}/labels/{quote(name)}",
            "name": name,
            "description": repository.labels.get(name) or "",
            "color": "ededed",
            "default": False,
            "archived_at": None,
            "archived_by": None,
        }

    def issue(self, issue):
        return {
            **_identity("I", issue.id),
            "number": issue.number,
            "url": f"{self.url(issue.repository)}/issues/{issue.number}",
            "html_url": issue.html_url,
            "title": issue.title,
            "body": issue.body or None,
            "user": self.user(issue.author),
            "author_association": ASSOCIATION,
            "state": "open" if issue.state == "open" else "closed",
            "locked": issue.locked,
            "labels": [self.label(issue.repository, name) for name in issue.labels],
            "created_at": issue.created_at,
            "updated_at": issue.updated_at,
            "closed_at": issue.closed_at,
            "assignee": None,
            "milestone": None,
        }

    def listed_pull(self, pull, head=None):
        repository = pull.repository
        url = f"{self.url(repository)}/pulls/{pull.number}"
        links = "comments commits statuses html issue review_comments review_comment self"
        return {
            **_links(url, "comments commits diff patch issue review_comment review_comments statuses"),
            **self.issue(pull),
            **_identity("PR", pull.id),
            "url": url,
            "_links": {name: {"href": f"{url}/{name}"} for name in links.split()},
            "draft": pull.draft,
            "head": self._side(repository, pull.head_ref, head or pull.read_head(), pull.fork),
            "base": self._side(repository, pull.base_ref, pull.base_sha),
            "merged_at": pull.merged_at,
            "merge_commit_sha": pull.landed[-1] if pull.landed else None,
            "auto_merge": None,
            "requested_reviewers": [self.user(name) for name in pull.requested_reviewers if "/" not in name],
            "requested_teams": [self.team(name) for name in pull.requested_reviewers if "/" in name],
        }

    def pull(self, pull, head=None):
        additions, deletions, changed_files = pull.size
        return self.listed_pull(pull, head) | {
            "additions": additions,
            "deletions": deletions,
            "changed_files": changed_files,
            "commits": len(pull.commits),
            "comments": len(pull.comments),
            "review_comments": len(pull.review_comments),
            "mergeable": None,
            "mergeable_state": "unknown",
            "merged": pull.state == "merged",
            "merged_by": self.user(pull.merged_by) if pull.merged_by else None,
            "maintainer_can_modify": False,
        }

    def _side(self, repository, ref, sha, fork=None):
        home = self.repository(repository, fork)
        return {
            "label": f"{home['owner']['login']}:{ref}",
            "ref": ref,
            "sha": sha,
            "repo": home,
            "user": home["owner"],
        }

    def team(self, name):
        slug, url = name.partition("/")[2], f"{self.api}/teams/{stable_id(name)}"
        return {
            **_identity("T", stable_id(name)),
            **_links(url, "members repositories html"),
            "url": url,
            "name": slug,
            "slug": slug,
            "description": None,
            "permission": "pull",
            "parent": None,
            "type": "organization",
        }

    def comment(self, comment):
        url = self.url(comment.issue.repository)
        return {
            **_identity("IC", comment.id),
            "url": f"{url}/issues/comments/{comment.id}",
            "html_url": f"{comment.issue.html_url}#issuecomment-{comment.id}",
            "issue_url": f"{url}/issues/{comment.issue.number}",
            "body": comment.body,
            "user": self.user(comment.author),
            "author_association": ASSOCIATION,
            "created_at": comment.created_at,
            "updated_at": comment.edited_at or comment.created_at,
            "performed_via_github_app": self.app() if comment.author == self.hub.app.login else None,
        }

    def review(self, pull, review):
        url = f"{self.url(pull.repository)}/pulls/{pull.number}"
        return {
            **_identity("PRR", review.id),
            "user": self.user(review.author) if review.author else None,
            "author_association": ASSOCIATION,
            "body": review.body,
            "state": review.state,
            "commit_id": review.commit,
            "html_url": f"{pull.html_url}#pullrequestreview-{review.id}",
            "pull_request_url": url,
            "_links": {name: {"href": url} for name in ("self", "html", "pull_request")},
            **({"submitted_at": review.submitted_at} if review.submitted_at else {}),
        }

    def review_comment(self, comment):
        pull, (start_line, line) = comment.pull, comment.lines
        review = self.review(pull, comment.review)
        return {
            **_identity("PRRC", comment.id),
            **{name: review[name] for name in ("user", "author_association", "pull_request_url", "_links")},
            **({"in_reply_to_id": comment.reply_to.id} if comment.reply_to else {}),
            "url": f"{self.url(pull.repository)}/pulls/comments/{comment.id}",
            "html_url": f"{pull.html_url}#discussion_r{comment.id}",
            "pull_request_review_id": comment.review.id,
            "body": comment.body,
            "path": comment.path,
            "diff_hunk": comment.diff_hunk,
            "commit_id": pull.head if line else comment.original_commit,
            "original_commit_id": comment.original_commit,
            "start_line": start_line,
            "line": line,
            "original_start_line": comment.original_start_line,
            "original_line": comment.original_line,
            "side": comment.side,
            "start_side": comment.side if comment.original_start_line else None,
            "subject_type": "line" if comment.original_line else "file",
            "created_at": comment.review.submitted_at,
            "updated_at": comment.review.submitted_at,
        }

    def check_run(self, repository, run):
        url = f"{self.url(repository)}/check-runs/{run.id}"
        plain = "name head_sha status conclusion started_at completed_at external_id details_url"
        return {
            **_identity("CR", run.id),
            **{name: getattr(run, name) for name in plain.split()},
            "url": url,
            "html_url": f"{repository.html_url}/runs/{run.id}",
            "check_suite": {"id": run.suite_id},
            "app": self.app(run.app_id),
            "output": {
                "title": run.title,
                "summary": run.summary,
                "text": run.text,
                "annotations_count": len(run.annotations),
                "annotations_url": f"{url}/annotations",
            },
            "pull_requests": self.pulls_at(repository, run.head_sha),
        }

    def pulls_at(self, repository, sha):
        """Those from forks are left out, as on GitHub."""
        home = {"id": repository.id, "url": self.url(repository), "name": repository.name}
        return [
            {
                "id": pull.id,
                "number": pull.number,
                "url": f"{home['url']}/pulls/{pull.number}",
                "head": {"ref": pull.head_ref, "sha": pull.head, "repo": home},
                "base": {"ref": pull.base_ref, "sha": pull.base_sha, "repo": home},
            }
            for pull in list(repository.pulls.values())
            if pull.head == sha and pull.state == "open" and not pull.fork
        ]
