"""Signed webhook deliveries. Each describes the state at the moment it is built, so it can be sent late."""

import hashlib
import hmac
import json
import uuid
from dataclasses import dataclass, field
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from tests.standin.pulls import Pull
from tests.standin.rest.shapes import Shapes


@dataclass
class Delivery:
    event: str
    payload: dict
    secret: str | None
    form: bool = False  # the encoding with the JSON inside a `payload` field
    id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def body(self):
        text = json.dumps(self.payload)
        return (urlencode({"payload": text}) if self.form else text).encode()

    @property
    def headers(self):
        headers = {
            "Content-Type": "application/x-www-form-urlencoded" if self.form else "application/json",
            "User-Agent": "GitHub-Hookshot/standin",
            "X-GitHub-Event": self.event,
            "X-GitHub-Delivery": self.id,
        }
        if self.secret is not None:
            key, body = self.secret.encode(), self.body
            headers["X-Hub-Signature"] = "sha1=" + hmac.new(key, body, hashlib.sha1).hexdigest()
            headers["X-Hub-Signature-256"] = "sha256=" + hmac.new(key, body, hashlib.sha256).hexdigest()
        return headers

    def send(self, url):
        """Blocks until the answer, for at most GitHub's ten seconds, and returns its status."""
        address = urlsplit(url)
        connection = HTTPConnection(address.netloc, timeout=10)
        try:
            connection.request("POST", address.path, self.body, self.headers)
            return connection.getresponse().status
        finally:
            connection.close()


class Events:
    def __init__(self, hub):
        self._hub = hub

    @property
    def _shapes(self):
        return Shapes(self._hub, self._hub.url)

    def custom(self, event, payload):
        app = self._hub.app
        return Delivery(event, payload, app.webhook_secret, form=app.webhook_content_type == "form")

    def _on(self, repository, event, action, sender, **payload):
        common = {
            "action": action,
            "repository": self._shapes.repository(repository),
            "installation": {"id": repository.installation.id, "node_id": "I_1"},
            "sender": self._shapes.user(sender),
        }
        return self.custom(event, common | payload)

    def ping(self):
        return self.custom("ping", {"zen": "Keep it simple.", "hook_id": 1, "hook": {"type": "App"}})

    def pull_request(self, pull, action="opened", **extra):
        """For `edited`, pass GitHub's `changes`, such as `{"title": {"from": "Old"}}`."""
        if action == "synchronize":
            extra = {"before": pull.previous_head or pull.head, "after": pull.head} | extra
        if action == "edited":
            extra.setdefault("changes", {"title": {"from": "An earlier title"}})
        payload = {"number": pull.number, "pull_request": self._shapes.pull(pull, pull.head)} | extra
        return self._on(pull.repository, "pull_request", action, pull.author, **payload)

    def retarget(self, pull, base_ref):
        """Gives the pull request a new base, and returns the event."""
        changes = {"base": {"ref": {"from": pull.base_ref}, "sha": {"from": pull.base_sha}}}
        pull.retarget(base_ref)
        return self.pull_request(pull, "edited", changes=changes)

    def issue_comment(self, comment, action="created"):
        issue = self._shapes.issue(comment.issue)
        if isinstance(comment.issue, Pull):
            issue["pull_request"] = {
                "url": issue["url"].replace("/issues/", "/pulls/"),
                "html_url": issue["html_url"],
            }
        sender = comment.editor if action == "edited" else comment.author
        payload = {"issue": issue, "comment": self._shapes.comment(comment)}
        return self._on(comment.issue.repository, "issue_comment", action, sender, **payload)

    def _on_review(self, pull, event, action, sender, **payload):
        shown = self._shapes.listed_pull(pull, pull.head)
        return self._on(pull.repository, event, action, sender, pull_request=shown, **payload)

    def review(self, pull, review, action="submitted"):
        shown = self._shapes.review(pull, review) | {"state": review.state.lower()}
        return self._on_review(pull, "pull_request_review", action, review.author, review=shown)

    def review_comment(self, comment, action="created"):
        shown, sender = self._shapes.review_comment(comment), comment.review.author
        return self._on_review(comment.pull, "pull_request_review_comment", action, sender, comment=shown)

    def review_thread(self, comment, action="resolved"):
        thread = {"node_id": f"PRRT_{comment.id}", "comments": [self._shapes.review_comment(comment)]}
        return self._on_review(
            comment.pull, "pull_request_review_thread", action, "maintainer", thread=thread
        )

    def _suite(self, repository, run):
        pulls = self._shapes.pulls_at(repository, run.head_sha)
        return {
            "id": run.suite_id,
            "head_sha": run.head_sha,
            "head_branch": pulls[0]["head"]["ref"] if pulls else None,
            "status": run.status,
            "conclusion": run.conclusion,
            "pull_requests": pulls,
            "app": self._shapes.app(run.app_id),
        }

    def check_run(self, repository, run, action="rerequested", **extra):
        shown = self._shapes.check_run(repository, run) | {"check_suite": self._suite(repository, run)}
        return self._on(repository, "check_run", action, "maintainer", check_run=shown, **extra)

    def check_suite(self, repository, run, action="rerequested"):
        return self._on(
            repository, "check_suite", action, "maintainer", check_suite=self._suite(repository, run)
        )

    def merge_group(self, group, action="checks_requested"):
        commit = group.repository.git.commit(group.head)
        shown = {
            "head_sha": group.head,
            "head_ref": group.ref,
            "base_sha": group.base,
            "base_ref": f"refs/heads/{group.pulls[-1].base_ref}",
            "head_commit": {"id": commit.sha, "tree_id": commit.tree, "message": commit.message},
        }
        return self._on(group.repository, "merge_group", action, "maintainer", merge_group=shown)

    def _on_installation(self, installation, event, action, **payload):
        common = {
            "installation": self._shapes.installation(installation),
            "sender": self._shapes.user("maintainer"),
        }
        return self.custom(event, {"action": action} | common | payload)

    def installation(self, installation, action="created"):
        listed = [_brief(each) for each in self._hub.repositories if each.installation is installation]
        return self._on_installation(installation, "installation", action, repositories=listed)

    def installation_repositories(self, repository, action="added"):
        payload = {"repositories_added": [], "repositories_removed": [], "repository_selection": "selected"}
        payload[f"repositories_{action}"] = [_brief(repository)]
        return self._on_installation(repository.installation, "installation_repositories", action, **payload)


def _brief(repository):
    names = ("id", "name", "full_name", "private")
    return {name: getattr(repository, name) for name in names} | {"node_id": f"R_{repository.id}"}
