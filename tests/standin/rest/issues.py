"""Comments and labels, which pull requests share with issues."""

from functools import partial

from tests.standin.replies import Refusal, Reply, invalid, not_found
from tests.standin.rest.routing import route

READ, WRITE = "issues=read; pull_requests=read", "issues=write; pull_requests=write"
COMMENT_CHARACTERS = 65_536
LABEL_CHARACTERS = 50
LABEL_DESCRIPTION_CHARACTERS = 100


def _issue(request, number):
    issue = request.repository.pulls.get(number) or request.repository.issues.get(number)
    if issue is None:
        raise not_found()
    return issue


def _comment(request, comment_id):
    for issue in [*request.repository.pulls.values(), *request.repository.issues.values()]:
        for comment in issue.comments:
            if comment.id == comment_id:
                return comment
    raise not_found()


def _comment_text(request):
    body = request.body.get("body")
    if not isinstance(body, str) or not body.strip():
        raise invalid("IssueComment", "body", "Body cannot be blank")
    if len(body) > COMMENT_CHARACTERS:
        raise invalid("IssueComment", "body", "Body is too long (maximum is 65536 characters)")
    return body


@route("GET", "~/issues/{issue_number}/comments", READ)
def list_comments(request, issue_number):
    comments = _issue(request, issue_number).comments
    since = request.query.get("since", "")
    comments = [comment for comment in comments if (comment.edited_at or comment.created_at) >= since]
    return request.listing(comments, request.shapes.comment)


@route("POST", "~/issues/{issue_number}/comments", WRITE)
def create_comment(request, issue_number):
    issue = _issue(request, issue_number)
    if issue.locked:
        raise Refusal(403, "Unable to create comment because issue is locked.")
    return Reply(request.shapes.comment(issue.comment(_comment_text(request), request.caller.login)), 201)


@route("GET", "~/issues/comments/{comment_id}", READ)
def get_comment(request, comment_id):
    return request.shapes.comment(_comment(request, comment_id))


@route("PATCH", "~/issues/comments/{comment_id}", WRITE)
def update_comment(request, comment_id):
    comment = _comment(request, comment_id)
    comment.edit(_comment_text(request), request.caller.login)
    return request.shapes.comment(comment)


@route("DELETE", "~/issues/comments/{comment_id}", WRITE)
def delete_comment(request, comment_id):
    _comment(request, comment_id).delete()
    return Reply(status=204)


@route("POST", "~/issues/comments/{comment_id}/reactions", WRITE)
def react(request, comment_id):
    comment = _comment(request, comment_id)
    reaction = request.caller.login, request.body["content"]
    status = 200 if reaction in comment.reactions else 201
    comment.reactions.add(reaction)
    body = {"id": comment.id, "node_id": "REA_1", "content": reaction[1], "created_at": comment.created_at}
    return Reply(body | {"user": request.shapes.user(reaction[0])}, status)


@route("GET", "~/labels", READ)
def list_labels(request):
    return request.listing(list(request.repository.labels), partial(request.shapes.label, request.repository))


@route("POST", "~/labels", WRITE)
def create_label(request):
    name = request.body["name"]
    if _spelling(request.repository.labels, name):
        raise invalid("Label", "name", "name already exists", "already_exists")
    _create_label(request, name, request.body.get("description") or "")
    return Reply(request.shapes.label(request.repository, name), 201)


def _create_label(request, name, description=""):
    repository = request.repository
    if not repository.creates_labels and not request.caller.may(repository, "issues=write"):
        raise Refusal(403, "You do not have permission to create labels on this repository.")
    if len(name) > LABEL_CHARACTERS or len(description) > LABEL_DESCRIPTION_CHARACTERS:
        raise invalid("Label", "name", "is too long", "invalid")
    repository.labels[name] = description
    return name


def _spelling(labels, name):
    """Labels ignore letter case."""
    return next((label for label in labels if label.lower() == name.lower()), None)


@route("GET", "~/issues/{issue_number}/labels", READ)
def list_issue_labels(request, issue_number):
    return [request.shapes.label(request.repository, name) for name in _issue(request, issue_number).labels]


@route("POST", "~/issues/{issue_number}/labels", WRITE)
def add_labels(request, issue_number):
    issue = _issue(request, issue_number)
    for name in request.body if isinstance(request.body, list) else request.body["labels"]:
        name = _spelling(request.repository.labels, name) or _create_label(request, name)
        if not _spelling(issue.labels, name):
            issue.labels.append(name)
    return list_issue_labels(request, issue_number)


@route("DELETE", "~/issues/{issue_number}/labels/{name}", WRITE)
def remove_label(request, issue_number, name):
    issue = _issue(request, issue_number)
    if not (label := _spelling(issue.labels, name)):
        raise Refusal(404, "Label does not exist")
    issue.labels.remove(label)
    return list_issue_labels(request, issue_number)
