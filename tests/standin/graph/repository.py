"""A repository, its git objects and their checks."""

import posixpath
import re
from functools import cache

from tests.standin.graph.paging import Failure, connection, paged
from tests.standin.graph.people import user
from tests.standin.graph.pulls import PullNodes
from tests.standin.values import stable_id, timestamp


class RepositoryNodes:
    def __init__(self, request, hosted):
        self.request = request
        self.hub = request.hub
        self.hosted = hosted
        self.git = hosted.git
        self.pulls = PullNodes(self)

    def require(self, permission):
        if not self.request.caller.may(self.hosted, f"{permission}=read"):
            raise Failure("FORBIDDEN", "Resource not accessible by integration")

    def by_id(self, node_id):
        if node_id == f"R_{self.hosted.id}":
            return self.repository()
        if node_id.startswith("C_") and self.git.resolve(node_id[2:]):
            return self.commit(node_id[2:])
        return self.pulls.by_id(node_id)

    def repository(self, fork=None):
        hosted = self.hosted
        full_name, number = fork or hosted.full_name, stable_id(fork) if fork else hosted.id
        owner, _, name = full_name.partition("/")
        return {
            "__typename": "Repository",
            "id": f"R_{number}",
            "databaseId": number,
            "name": name,
            "nameWithOwner": full_name,
            "url": f"{self.hub.url}/{full_name}",
            "owner": user(self.hub, owner) | {"__typename": "Organization"},
            "isArchived": hosted.archived,
            "isEmpty": lambda: hosted.resolve("HEAD") is None,
            "isFork": bool(fork),
            "isPrivate": hosted.private,
            "defaultBranchRef": lambda: self.ref(hosted.default_branch),
            "ref": lambda qualifiedName: self.ref(qualifiedName.removeprefix("refs/heads/")),
            "object": self._object,
            **self.pulls.repository_fields(),
        }

    def ref(self, branch, sha=None):
        self.require("contents")
        sha = sha or self.hosted.resolve(f"refs/heads/{branch}")
        return sha and {"name": branch, "prefix": "refs/heads/", "target": lambda: self.commit(sha)}

    def _object(self, oid=None, expression=None):
        self.require("contents")
        if oid is not None:
            if not re.fullmatch(r"[0-9a-f]{40}", oid):
                raise Failure("INVALID", f"Could not coerce value {oid!r} to GitObjectID")
            return self._named(oid)
        revision, colon, path = (expression or "").partition(":")
        return self._named(f"{self.hosted.resolve(revision) or revision}{colon}{path}", path)

    def _named(self, name, path=""):
        found = self.git.info(name)
        if not found:
            return None
        sha, kind, size = found
        if kind == "blob":
            return self._blob(sha, size)
        return self._tree(sha, path) if kind == "tree" else self.commit(self.git.resolve(sha))

    def _blob(self, sha, size):
        most = self.hub.limits.graphql_text_bytes
        content = cache(lambda: self.git.read(sha))

        def is_binary():
            return b"\0" in content()[:8000]

        return _git_object("Blob", sha) | {
            "byteSize": size,
            "isBinary": is_binary,
            "isTruncated": lambda: size > most and not is_binary(),
            "text": lambda: None if is_binary() else content()[:most].decode(errors="replace"),
        }

    def _tree(self, sha, path=""):
        def entries():
            return [self._entry(each, posixpath.join(path, each.path)) for each in self.git.tree(sha)]

        return _git_object("Tree", sha) | {"entries": entries}

    def _entry(self, entry, path):
        return {
            "name": entry.path,
            "path": path,
            "mode": int(entry.mode, 8),
            "type": entry.type,
            "oid": entry.sha,
            "size": entry.size or 0,
            "object": lambda: self._named(entry.sha, path),
        }

    def _file(self, sha, path):
        entry = self.git.entry(sha, path)
        if entry is None:
            raise Failure("NOT_FOUND", f"Could not resolve file for path '{path}'.")
        return self._entry(entry, path)

    def commit(self, sha):
        commit = self.git.commit(sha)
        headline, _, body = commit.message.partition("\n")

        def history(path=None, since=None, until=None, **paging):
            commits = self.git.history(sha, timestamp(since), timestamp(until), path)
            return connection(commits, self.commit, **paging)

        return _git_object("Commit", sha) | {
            "id": f"C_{sha}",
            "url": f"{self.hosted.html_url}/commit/{sha}",
            "message": commit.message,
            "messageHeadline": headline if len(headline) <= 72 else f"{headline[:69]}…",
            "messageBody": body.strip("\n"),
            "author": lambda: self._git_actor(commit.author),
            "committer": lambda: self._git_actor(commit.committer),
            "authoredDate": lambda: timestamp(commit.author.date),
            "committedDate": lambda: timestamp(commit.committer.date),
            "additions": lambda: sum(file.additions for file in self.git.commit_diff(sha)),
            "deletions": lambda: sum(file.deletions for file in self.git.commit_diff(sha)),
            "changedFilesIfAvailable": lambda: len(self.git.commit_diff(sha)),
            "tree": lambda: self._tree(commit.tree),
            "file": lambda path: self._file(sha, path),
            "parents": paged(lambda: commit.parents, self.commit),
            "history": history,
            "associatedPullRequests": lambda **options: self.pulls.listing(
                self.hosted.pulls_with(sha), **options
            ),
            "checkSuites": lambda **options: self._suites(sha, **options),
        }

    def _git_actor(self, person):
        login = self.hub.login_of(person.email)
        account = user(self.hub, login) if login else None
        return {"name": person.name, "email": person.email, "date": person.date.isoformat(), "user": account}

    def _suites(self, sha, filterBy=None, **paging):
        self.require("checks")
        newest = {run.suite_id: run for run in reversed(_filtered(self.hosted.runs_on(sha), filterBy or {}))}
        return connection(newest.values(), self._suite, **paging)

    def _suite(self, newest):
        app = self.request.shapes.app(newest.app_id)

        def runs(filterBy=None, **paging):
            wanted = (filterBy or {}) | {"appId": newest.app_id}
            found = self.hosted.runs_on(newest.head_sha, latest=wanted.get("checkType") != "ALL")
            return connection(reversed(_filtered(found, wanted)), self._run, **paging)

        return self._run(newest) | {
            "databaseId": newest.suite_id,
            "app": app | {"id": app["node_id"], "databaseId": app["id"]},
            "checkRuns": runs,
        }

    def _run(self, run):
        return {
            "id": f"CR_{run.id}",
            "databaseId": run.id,
            "name": run.name,
            "externalId": run.external_id,
            "status": run.status.upper(),
            "conclusion": run.conclusion and run.conclusion.upper(),
            "title": run.title,
            "summary": run.summary,
            "text": run.text,
            "startedAt": run.started_at,
            "completedAt": run.completed_at,
            "url": f"{self.hosted.html_url}/runs/{run.id}",
            "annotations": paged(lambda: run.annotations, lambda annotation: {"title": None} | annotation),
        }


def _git_object(kind, sha):
    return {"__typename": kind, "oid": sha, "abbreviatedOid": sha[:7]}


def _filtered(runs, wanted):
    return [
        run
        for run in runs
        if wanted.get("appId") in (None, run.app_id)
        and wanted.get("checkName") in (None, run.name)
        and wanted.get("status") in (None, run.status.upper())
    ]
