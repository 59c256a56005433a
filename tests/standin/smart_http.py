"""Fetches over HTTP, served by `git http-backend`."""

import re
import subprocess
from urllib.parse import urlencode

from tests.standin.git import ENVIRONMENT
from tests.standin.replies import Reply

PATH = re.compile(r"/([^/]+/[^/]+?)(?:\.git)?/(info/refs|git-upload-pack)")


def challenge():
    return Reply(b"Invalid username or token.", 401, {"WWW-Authenticate": 'Basic realm="GitHub"'})


def serve(request):
    call, caller = request.call, request.caller
    name, service = PATH.fullmatch(call.path).groups()
    repository = request.hub.find_repository(name)
    authorization = call.headers.get("Authorization", "basic ")
    if not authorization.lower().startswith("basic "):  # git takes a token only as a password
        return challenge()
    if repository is None or not caller.may(repository, "contents=read"):
        return challenge() if caller.kind == "anonymous" else Reply(b"Repository not found.", 404)
    if service == "info/refs":
        repository.git.publish(repository.refs(), repository.default_branch)
    environment = ENVIRONMENT | {
        "GIT_PROJECT_ROOT": str(repository.git.directory),
        "GIT_HTTP_EXPORT_ALL": "1",
        "PATH_INFO": f"/{service}",
        "QUERY_STRING": urlencode(call.query),
        "REQUEST_METHOD": call.method,
        "CONTENT_TYPE": call.headers.get("Content-Type", ""),
        "GIT_PROTOCOL": call.headers.get("Git-Protocol", ""),
    }
    if not repository.fetch_by_sha and (hidden := _hidden_commit(repository, request.content)):
        refusal = f"ERR upload-pack: not our ref {hidden}"
        headers = {"Content-Type": "application/x-git-upload-pack-result"}
        return Reply(f"{len(refusal) + 4:04x}{refusal}".encode(), headers=headers)
    command = ["git", "http-backend"]
    output = subprocess.run(command, input=request.content, env=environment, capture_output=True).stdout
    head, _, body = output.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return Reply(body, int(headers.pop("Status", "200")[:3]), headers)


def _hidden_commit(repository, content):
    """A wanted commit that is no ref's tip. Git itself would serve it, in version 2 of its protocol."""
    for sha in re.findall(r"want ([0-9a-f]{40})", content.decode(errors="replace")):
        found = repository.git.info(sha)
        if found and found[1] == "commit" and sha not in repository.refs().values():
            return sha
    return None
