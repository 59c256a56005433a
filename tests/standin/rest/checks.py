"""Check runs."""

from functools import partial

from tests.standin.replies import Refusal, Reply, invalid, not_found
from tests.standin.rest.code import commit_named
from tests.standin.rest.routing import route
from tests.standin.values import now

READ, WRITE = "checks=read", "checks=write"
CONCLUSIONS = {"action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out"}
OUTPUT_BYTES = 65_535
ANNOTATION_BYTES = 64 * 1024
ACTION_CHARACTERS = {"label": 20, "description": 40, "identifier": 20}
ANNOTATION_FIELDS = ("path", "start_line", "end_line", "annotation_level", "message")


def _run(request, run_id):
    run = next((run for run in request.repository.check_runs if run.id == run_id), None)
    if run is None:
        raise not_found()
    return run


@route("POST", "~/check-runs", WRITE)
def create_run(request):
    body = request.body
    _require(body.get("name") and body.get("head_sha"), "name", "name and head_sha are required")
    _require(commit_named(request, body["head_sha"]) == body["head_sha"], "head_sha", "is no full SHA")
    _validate(body)
    run = request.repository.add_check_run(body["name"], body["head_sha"], **_changes(body))
    return Reply(request.shapes.check_run(request.repository, run), 201)


@route("PATCH", "~/check-runs/{check_run_id}", WRITE)
def update_run(request, check_run_id):
    run = _run(request, check_run_id)
    if run.app_id != request.hub.app.id:
        raise Refusal(403, "Invalid app_id: the check run belongs to another App.")
    _validate(request.body)
    changes = _changes(request.body)
    if run.status == "completed":
        changes.pop("status", None)  # it cannot be reopened
    changes["annotations"] = run.annotations + changes["annotations"]
    vars(run).update(changes)
    return request.shapes.check_run(request.repository, run)


def _changes(body):
    output = body.get("output", {})
    plain = ("status", "conclusion", "external_id", "details_url", "actions", "started_at", "completed_at")
    changes = {name: body[name] for name in plain if name in body}
    changes |= {name: output[name] for name in ("title", "summary", "text") if name in output}
    if "conclusion" in body:
        changes |= {"status": "completed", "completed_at": body.get("completed_at") or now()}
    return changes | {"annotations": list(output.get("annotations", []))}


def _require(condition, field, message):
    if not condition:
        raise invalid("CheckRun", field, f"{field}: {message}", "invalid")


def _validate(body):
    _require(body.get("status", "queued") in ("queued", "in_progress", "completed"), "status", "is unknown")
    if "conclusion" in body or "completed_at" in body or body.get("status") == "completed":
        _require(body.get("conclusion") in CONCLUSIONS, "conclusion", "is missing or unknown")
    _require(len(body.get("actions", [])) <= 3, "actions", "no more than 3 are allowed")
    for action in body.get("actions", []):
        for name, most in ACTION_CHARACTERS.items():
            _require(0 < len(action.get(name, "")) <= most, name, f"needs 1 to {most} characters")
    if "output" not in body:
        return
    output = body["output"]
    _require("title" in output and "summary" in output, "output", "title and summary are required")
    for name in ("summary", "text"):
        _require(isinstance(output.get(name, ""), str), name, "is not a string")
        _require(
            len(output.get(name, "").encode()) <= OUTPUT_BYTES, name, "exceeds a maximum bytesize of 65535"
        )
    _require(len(output.get("annotations", [])) <= 50, "annotations", "no more than 50 are allowed")
    for annotation in output.get("annotations", []):
        _validate_annotation(annotation)


def _validate_annotation(annotation):
    _require(all(annotation.get(name) for name in ANNOTATION_FIELDS), "annotations", "a field is missing")
    _require(
        annotation["annotation_level"] in ("notice", "warning", "failure"), "annotation_level", "is unknown"
    )
    _require(1 <= annotation["start_line"] <= annotation["end_line"], "start_line", "is out of range")
    _require(len(annotation.get("title", "")) <= 255, "title", "only 255 characters are allowed")
    for name in ("message", "raw_details"):
        _require(len(annotation.get(name, "").encode()) <= ANNOTATION_BYTES, name, "exceeds 64 KB")
    if "start_column" in annotation or "end_column" in annotation:
        _require(annotation["start_line"] == annotation["end_line"], "start_column", "needs a single line")


@route("GET", "~/check-runs/{check_run_id}", READ)
def get_run(request, check_run_id):
    return request.shapes.check_run(request.repository, _run(request, check_run_id))


@route("GET", "~/check-runs/{check_run_id}/annotations", READ)
def list_annotations(request, check_run_id):
    run = _run(request, check_run_id)
    absent = dict.fromkeys(["start_column", "end_column", "title", "raw_details"])
    absent["blob_href"] = f"{request.repository.html_url}/blob/{run.head_sha}"
    return request.listing(run.annotations, lambda annotation: absent | annotation)


@route("GET", "~/commits/{ref}/check-runs", READ)
def list_runs_of_commit(request, ref):
    return _list_runs(request, commit_named(request, ref), request.query.get("app_id"))


@route("GET", "~/check-suites/{check_suite_id}/check-runs", READ)
def list_runs_of_suite(request, check_suite_id):
    member = next((run for run in request.repository.check_runs if run.suite_id == check_suite_id), None)
    if member is None:
        raise not_found()
    return _list_runs(request, member.head_sha, str(member.app_id))


def _list_runs(request, sha, app_id):
    query = request.query
    runs = [
        run
        for run in request.repository.runs_on(sha, latest=query.get("filter", "latest") == "latest")
        if app_id in (None, str(run.app_id))
        and query.get("check_name") in (None, run.name)
        and query.get("status") in (None, run.status)
    ]
    return request.listing(runs, partial(request.shapes.check_run, request.repository), "check_runs")
