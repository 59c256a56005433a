"""Pull requests. They are described as they stand at the instant of each call."""

from functools import partial

from tests.standin.replies import Refusal, Reply, not_found
from tests.standin.rest.code import commit_named
from tests.standin.rest.diffs import diff_entries
from tests.standin.rest.routing import route

READ, WRITE = "pull_requests=read", "pull_requests=write"


def _pull(request, number):
    if number not in request.repository.pulls:
        raise not_found()
    return request.repository.pulls[number]


@route("GET", "~/pulls", READ)
def list_pulls(request):
    query, repository = request.query, request.repository
    states = {"open": ["open"], "closed": ["closed", "merged"], "all": ["open", "closed", "merged"]}
    pulls = [
        pull
        for pull in list(repository.pulls.values())
        if pull.state in states[query.get("state", "open")]
        and query.get("base") in (None, pull.base_ref)
        and query.get("head")
        in (None, f"{(pull.fork or repository.owner).partition('/')[0]}:{pull.head_ref}")
    ]
    order = query.get("sort", "created")
    direction = query.get("direction", "desc" if order == "created" else "asc")
    pulls.sort(key=lambda pull: (getattr(pull, f"{order}_at"), pull.number), reverse=direction == "desc")
    return request.listing(pulls, request.shapes.listed_pull)


@route("GET", "~/pulls/{pull_number}", f"{READ}; contents=read")
def get_pull(request, pull_number):
    return request.shapes.pull(_pull(request, pull_number))


@route("GET", "~/commits/{commit_sha}/pulls", READ)
def list_pulls_of_commit(request, commit_sha):
    pulls = request.repository.pulls_with(commit_named(request, commit_sha))
    return request.listing(
        [pull for pull in pulls if pull.landed or not pull.fork], request.shapes.listed_pull
    )


@route("GET", "~/pulls/{pull_number}/files", READ)
def list_files(request, pull_number):
    pull = _pull(request, pull_number)
    shown, headers = request.page(pull.files[: request.hub.limits.listed_files])
    return Reply(diff_entries(request, shown, pull.read_head(), counts_survive=True), headers=headers)


@route("GET", "~/pulls/{pull_number}/commits", READ)
def list_commits(request, pull_number):
    commits = _pull(request, pull_number).commits[: request.hub.limits.pull_commits]
    return request.listing(commits, partial(request.shapes.commit, request.repository))


@route("GET", "~/pulls/{pull_number}/comments", READ)
def list_review_comments(request, pull_number):
    return request.listing(_pull(request, pull_number).review_comments, request.shapes.review_comment)


@route("GET", "~/pulls/{pull_number}/reviews", READ)
def list_reviews(request, pull_number):
    pull = _pull(request, pull_number)
    return request.listing(pull.reviews, partial(request.shapes.review, pull))


@route("GET", "~/pulls/{pull_number}/requested_reviewers", READ)
def list_requested_reviewers(request, pull_number):
    pull = _pull(request, pull_number)
    shown = request.shapes.listed_pull(pull, pull.head)
    return {"users": shown["requested_reviewers"], "teams": shown["requested_teams"]}


@route("POST", "~/pulls/{pull_number}/requested_reviewers", WRITE)
def request_reviewers(request, pull_number):
    repository, pull = request.repository, _pull(request, pull_number)
    users, teams = request.body.get("reviewers", []), request.body.get("team_reviewers", [])
    if pull.author in users:
        raise Refusal(422, "Review cannot be requested from pull request author.")
    if teams and "members" not in request.caller.permissions:
        raise Refusal(422, "Could not resolve to a node with the global id of the team.")
    if set(users) - set(repository.collaborators) or set(teams) - repository.teams:
        raise Refusal(422, "Reviews may only be requested from collaborators.")
    for reviewer in [*users, *(f"{repository.owner}/{team}" for team in teams)]:
        pull.request_review(reviewer, by=request.caller.login)
    return Reply(request.shapes.listed_pull(pull, pull.head), 201)
