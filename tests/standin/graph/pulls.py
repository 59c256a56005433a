"""Pull requests, with their comments, reviews and places in the merge queue."""

from functools import cache, partial

from tests.standin.graph.paging import Failure, connection, paged
from tests.standin.graph.people import actor, reviewer

CHANGE_TYPES = {"A": "ADDED", "D": "DELETED", "M": "MODIFIED", "R": "RENAMED", "T": "CHANGED"}


class PullNodes:
    def __init__(self, code):
        self.code = code
        self.hub = code.hub
        self.hosted = code.hosted

    def repository_fields(self):
        labels = self.hosted.labels
        return {
            "issue": self._numbered_issue,
            "pullRequest": self._numbered_pull,
            "pullRequests": lambda **options: self.listing(list(self.hosted.pulls.values()), **options),
            "label": lambda name: self._label(name) if name in labels else None,
            "labels": paged(lambda: labels, self._label),
            "mergeQueue": self._queue,
        }

    def by_id(self, node_id):
        for pull in list(self.hosted.pulls.values()):
            if node_id == f"PR_{pull.id}":
                return self.pull(pull)
            for comment in pull.review_comments:
                if node_id == f"PRRT_{comment.id}":
                    return self._thread(comment)
        return None

    def listing(self, pulls, states=None, baseRefName=None, headRefName=None, orderBy=None, **paging):
        self.code.require("pull_requests")
        order = orderBy or {"field": "CREATED_AT", "direction": "ASC"}
        pulls = [
            pull
            for pull in pulls
            if (not states or pull.state.upper() in states)
            and baseRefName in (None, pull.base_ref)
            and headRefName in (None, pull.head_ref)
        ]
        field = order["field"].lower()
        pulls.sort(key=lambda pull: (getattr(pull, field), pull.number), reverse=order["direction"] == "DESC")
        return connection(pulls, self.pull, **paging)

    def _numbered_pull(self, number):
        self.code.require("pull_requests")
        if number not in self.hosted.pulls:
            raise Failure("NOT_FOUND", f"Could not resolve to a PullRequest with the number of {number}.")
        return self.pull(self.hosted.pulls[number])

    def _numbered_issue(self, number):
        self.code.require("issues")
        if number not in self.hosted.issues:
            raise Failure("NOT_FOUND", f"Could not resolve to an Issue with the number of {number}.")
        return self._issue(self.hosted.issues[number])

    def _closing_issue(self, issue):
        if not self.code.request.caller.may(issue.repository, "issues=read"):
            return Failure("FORBIDDEN", "Resource not accessible by integration")  # nulls this node alone
        return self._issue(issue)

    def _issue(self, issue):
        return {
            "__typename": "Issue",
            "id": f"I_{issue.id}",
            "number": issue.number,
            "title": issue.title,
            "body": issue.body or "",
            "url": issue.html_url,
            "state": issue.state.upper(),
            "author": actor(self.hub, issue.author),
            "repository": type(self.code)(self.code.request, issue.repository).repository,
        }

    def _label(self, name):
        return {"name": name, "description": self.hosted.labels.get(name)}

    def pull(self, pull):
        code, head = self.code, pull.read_head()
        commits = cache(lambda: code.git.commits(pull.base_sha, head))
        return {
            **self._issue(pull),
            **self._review_fields(pull),
            "__typename": "PullRequest",
            "id": f"PR_{pull.id}",
            "fullDatabaseId": str(pull.id),
            "locked": pull.locked,
            "closed": pull.state != "open",
            "merged": pull.state == "merged",
            "isDraft": pull.draft,
            "isCrossRepository": bool(pull.fork),
            "createdAt": pull.created_at,
            "updatedAt": pull.updated_at,
            "closedAt": pull.closed_at,
            "mergedAt": pull.merged_at,
            "mergedBy": actor(self.hub, pull.merged_by),
            "mergeCommit": lambda: code.commit(pull.landed[-1]) if pull.landed else None,
            "headRefName": pull.head_ref,
            "headRefOid": head,
            "headRef": lambda: code.ref(pull.head_ref, head) if pull.state == "open" else None,
            "headRepository": lambda: code.repository(pull.fork),
            "baseRefName": pull.base_ref,
            "baseRefOid": pull.base_sha,
            "baseRef": lambda: code.ref(pull.base_ref),
            "baseRepository": code.repository,
            "additions": lambda: pull.size[0],
            "deletions": lambda: pull.size[1],
            "changedFiles": lambda: pull.size[2],
            "mergeQueue": lambda: self._queue(pull.base_ref),
            "mergeQueueEntry": lambda: self._entry_of(pull),
            "labels": paged(lambda: pull.labels, self._label),
            "files": paged(lambda: pull.files[: self.hub.limits.listed_files], _changed_file),
            "commits": lambda **paging: self._commits(commits(), **paging),
            "comments": paged(lambda: pull.comments, self._comment),
            "closingIssuesReferences": paged(lambda: pull.closing_issues, self._closing_issue),
        }

    def _commits(self, commits, **paging):
        # Whether GitHub stops at 250 here is unconfirmed, so the stand-in takes the harder case.
        most = self.hub.limits.pull_commits
        shown = commits[-most:] if paging.get("last") else commits[:most]
        page = connection(shown, lambda sha: {"commit": self.code.commit(sha)}, **paging)
        return page | {"totalCount": len(commits)}

    def _comment(self, comment):
        return {
            "id": f"IC_{comment.id}",
            "fullDatabaseId": str(comment.id),
            "url": f"{comment.issue.html_url}#issuecomment-{comment.id}",
            "body": comment.body,
            "author": actor(self.hub, comment.author),
            "editor": actor(self.hub, comment.editor),
            "createdAt": comment.created_at,
            "updatedAt": comment.edited_at or comment.created_at,
            "lastEditedAt": comment.edited_at,
            "isMinimized": False,
            "viewerDidAuthor": comment.author == self.code.request.caller.login,
            "userContentEdits": paged(
                lambda: reversed(comment.edits),
                lambda edit: {"editor": actor(self.hub, edit[0]), "editedAt": edit[1]},
            ),
        }

    def _review_fields(self, pull):
        def reviews(states=None, **paging):
            found = [review for review in pull.reviews if not states or review.state in states]
            return connection(found, partial(self._review, pull), **paging)

        def request(name, by=None, at=None):
            event = {"__typename": "ReviewRequestedEvent", "actor": actor(self.hub, by), "createdAt": at}
            return event | {"requestedReviewer": reviewer(self.hub, name)}

        def timeline(itemTypes=None, **paging):
            return connection(pull.review_requests, lambda event: request(*event), **paging)

        return {
            "reviews": reviews,
            "latestReviews": paged(
                lambda: {each.author: each for each in pull.reviews}.values(), partial(self._review, pull)
            ),
            "reviewThreads": paged(
                lambda: [each for each in pull.review_comments if not each.reply_to], self._thread
            ),
            "reviewRequests": paged(lambda: pull.requested_reviewers, request),
            "timelineItems": timeline,
        }

    def _review(self, pull, review):
        return {
            "id": f"PRR_{review.id}",
            "url": f"{pull.html_url}#pullrequestreview-{review.id}",
            "author": actor(self.hub, review.author),
            "body": review.body,
            "state": review.state,
            "createdAt": review.submitted_at or "2020-01-01T00:00:00Z",
            "submittedAt": review.submitted_at,
            "commit": lambda: self.code.commit(review.commit),
        }

    def _thread(self, first):
        node = self._review_comment(first)
        comments = [each for each in first.pull.review_comments if first in (each, each.reply_to)]
        return node | {
            "__typename": "PullRequestReviewThread",
            "id": f"PRRT_{first.id}",
            "isResolved": first.resolved,
            "isOutdated": node["outdated"],
            "diffSide": first.side,
            "startDiffSide": first.side if first.original_start_line else None,
            "subjectType": "LINE" if first.original_line else "FILE",
            "comments": paged(lambda: comments, self._review_comment),
        }

    def _review_comment(self, comment):
        start_line, line = comment.lines
        return {
            "id": f"PRRC_{comment.id}",
            "fullDatabaseId": str(comment.id),
            "url": f"{comment.pull.html_url}#discussion_r{comment.id}",
            "body": comment.body,
            "author": actor(self.hub, comment.review.author),
            "createdAt": comment.review.submitted_at,
            "state": "SUBMITTED",
            "path": comment.path,
            "diffHunk": lambda: comment.diff_hunk,
            "outdated": line is None and comment.original_line is not None,
            "line": line,
            "startLine": start_line,
            "originalLine": comment.original_line,
            "originalStartLine": comment.original_start_line,
            "commit": lambda: self.code.commit(comment.pull.head if line else comment.original_commit),
            "originalCommit": lambda: self.code.commit(comment.original_commit),
            "replyTo": lambda: comment.reply_to and self._review_comment(comment.reply_to),
        }

    def _queue(self, branch=None):
        entries = self._queue_entries(branch or self.hosted.default_branch)
        return {"entries": paged(entries.values, dict)} if entries else None

    def _entry_of(self, pull):
        # Whether this takes the permission is unconfirmed, so the stand-in takes the harder case.
        self.code.require("merge_queues")
        return self._queue_entries(pull.base_ref).get(pull)

    def _queue_entries(self, branch):
        """A pull request's entry has the commits of the group that ends with it, if there is one."""
        groups = [group for group in self.hosted.merge_groups if group.pulls[-1].base_ref == branch]
        own_groups = {group.pulls[-1]: group for group in groups}
        queued = dict.fromkeys(pull for group in groups for pull in group.pulls if pull.state == "open")
        return {
            pull: self._queue_entry(pull, place, own_groups.get(pull)) for place, pull in enumerate(queued, 1)
        }

    def _queue_entry(self, pull, position, group):
        return {
            "position": position,
            "pullRequest": lambda: self.pull(pull),
            "baseCommit": lambda: group and self.code.commit(group.base),
            "headCommit": lambda: group and self.code.commit(group.head),
        }


def _changed_file(file):
    counts = {"additions": file.additions, "deletions": file.deletions}
    return counts | {"path": file.path, "changeType": CHANGE_TYPES[file.status]}
