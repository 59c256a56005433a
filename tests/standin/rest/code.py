"""Repositories, comparisons, commits and their files."""

import base64
import posixpath
import re
from urllib.parse import quote

from tests.standin.git import SYMLINK
from tests.standin.replies import Refusal, Reply, invalid, not_found
from tests.standin.rest.diffs import diff_entries
from tests.standin.rest.routing import route
from tests.standin.values import timestamp

CONTENTS = "contents=read"
TREE_ENTRY_BYTES = 60  # besides the path
RAW = {"Content-Type": "application/vnd.github.raw"}


@route("GET", "~", "metadata=read")
def get_repository(request):
    return request.shapes.repository(request.repository)


@route("GET", "~/collaborators/{username}/permission", "metadata=read")
def get_permission(request, username):
    caller, repository = request.caller, request.repository
    if not caller.installed_on(repository) and not caller.may(repository, "contents=write"):
        raise Refusal(403, "Must have push access to view collaborator permission.")
    if username == "ghost":
        raise Refusal(404, f"{username} is not a user")
    role = repository.role(username)
    return {
        "permission": {"maintain": "write", "triage": "read"}.get(role, role),
        "role_name": role,
        "user": request.shapes.user(username) | {"role_name": role},
    }


@route("GET", "~/compare/{basehead}", CONTENTS)
def compare(request, basehead):
    repository, limits, shapes = request.repository, request.hub.limits, request.shapes
    base, head = (repository.resolve(name.rpartition(":")[2]) for name in basehead.partition("...")[::2])
    if not base or not head:
        raise not_found()
    merge_base = repository.git.merge_base(base, head)
    if merge_base is None:
        raise Refusal(404, f"No common ancestor between {base} and {head}.")
    ahead = repository.git.commits(base, head)
    behind = [] if merge_base == base else repository.git.commits(head, base)
    if "page" in request.query or "per_page" in request.query:
        shown, headers = request.page(ahead)
    else:
        shown, headers = ahead[-limits.compare_commits :], {}
    html_url = f"{repository.html_url}/compare/{base}...{head}"
    body = {
        "url": f"{shapes.url(repository)}/compare/{base}...{head}",
        **dict.fromkeys(["html_url", "permalink_url", "diff_url", "patch_url"], html_url),
        "base_commit": shapes.commit(repository, base),
        "merge_base_commit": shapes.commit(repository, merge_base),
        "status": [["identical", "behind"], ["ahead", "diverged"]][bool(ahead)][bool(behind)],
        "ahead_by": len(ahead),
        "behind_by": len(behind),
        "total_commits": len(ahead),
        "commits": [shapes.commit(repository, sha) for sha in shown],
    }
    if request.query.get("page", "1") == "1":
        files = repository.git.diff(merge_base, head)[: limits.compare_files]
        body["files"] = diff_entries(request, files, head, counts_survive=False)
    return Reply(body, headers=headers)


def commit_named(request, ref):
    sha = request.repository.resolve(ref)
    if sha is None:
        raise Refusal(422, f"No commit found for SHA: {ref}")
    return sha


@route("GET", "~/commits/{ref}", CONTENTS)
def get_commit(request, ref):
    repository, limits = request.repository, request.hub.limits
    sha = commit_named(request, ref)
    files = repository.git.commit_diff(sha)
    size = limits.commit_files_a_page
    shown, headers = request.page(files[: limits.listed_files], default=size, most=size)
    additions, deletions = sum(file.additions for file in files), sum(file.deletions for file in files)
    body = request.shapes.commit(repository, sha) | {
        "stats": {"additions": additions, "deletions": deletions, "total": additions + deletions},
        "files": diff_entries(request, shown, sha, counts_survive=True),
    }
    return Reply(body, headers=headers)


@route("GET", "~/commits", CONTENTS)
def list_commits(request):
    repository, query = request.repository, request.query
    head = repository.resolve(query.get("sha", "HEAD"))
    if head is None:
        raise not_found()
    period = timestamp(query.get("since")), timestamp(query.get("until"))
    commits = repository.git.history(head, *period, query.get("path"))
    return request.listing(commits, lambda sha: request.shapes.commit(repository, sha))


@route("GET", "~/git/blobs/{file_sha}", CONTENTS)
def get_blob(request, file_sha):
    if not re.fullmatch(r"[0-9a-f]{40}", file_sha):
        raise Refusal(422, "The sha parameter must be exactly 40 characters and contain only [0-9a-f].")
    content = _blob(request, file_sha)
    if request.wants_raw:
        return Reply(content, headers=dict(RAW))
    return {
        "sha": file_sha,
        "node_id": f"B_{file_sha}",
        "url": request.api + request.call.path,
        "size": len(content),
        "content": base64.encodebytes(content).decode(),
        "encoding": "base64",
    }


def _blob(request, sha):
    found = request.repository.git.info(sha)
    if not found or found[1] != "blob":
        raise not_found()
    if found[2] > request.hub.limits.blob_bytes:
        refusal = invalid("Blob", "data", "This API returns blobs up to 100 MB in size.", "too_large")
        refusal.reply.status = 403
        raise refusal
    return request.repository.git.read(sha)


@route("GET", "~/git/trees/{tree_sha}", CONTENTS)
def get_tree(request, tree_sha):
    repository, limits = request.repository, request.hub.limits
    revision, _, path = tree_sha.partition(":")
    found = repository.git.info(f"{repository.resolve(revision) or revision}:{path}")
    if not found or found[1] != "tree":
        raise not_found()
    entries = repository.git.tree(found[0], "recursive" in request.query)
    shown, size = [], 0
    for entry in entries[: limits.tree_entries]:
        size += TREE_ENTRY_BYTES + len(entry.path)
        if size > limits.tree_bytes:
            break
        shown.append({name: value for name, value in vars(entry).items() if value is not None})
    return {"sha": found[0], "tree": shown, "truncated": len(shown) < len(entries)}


@route("GET", "~/contents/{path}", CONTENTS)
def get_content(request, path=""):
    git = request.repository.git
    commit = request.repository.resolve(request.query.get("ref", "HEAD"))
    if commit is None:
        raise Refusal(404, f"No commit found for the ref {request.query.get('ref')}")
    entry = git.entry(commit, path)
    if not path or (entry and entry.type == "tree"):
        listed = git.tree(entry.sha if entry else commit)[:1000]
        return [_content(request, posixpath.join(path, each.path), each) for each in listed]
    if entry and entry.mode == SYMLINK:
        target = posixpath.join(posixpath.dirname(path), git.read(entry.sha).decode())
        entry = git.entry(commit, posixpath.normpath(target)) or entry
    if entry is None:
        raise not_found()
    content = _blob(request, entry.sha)
    if request.wants_raw:
        return Reply(content, headers=dict(RAW))
    if len(content) > request.hub.limits.content_bytes:
        return _content(request, path, entry) | {"content": "", "encoding": "none"}
    return _content(request, path, entry) | {
        "content": base64.encodebytes(content).decode(),
        "encoding": "base64",
    }


def _content(request, path, entry):
    url = f"{request.shapes.url(request.repository)}/contents/{quote(path)}"
    return {
        "type": "dir" if entry.type == "tree" else "file",
        "name": posixpath.basename(path),
        "path": path,
        "sha": entry.sha,
        "size": entry.size or 0,
        "url": url,
        **dict.fromkeys(["git_url", "html_url", "download_url"]),
        "_links": {"self": url, "git": None, "html": None},
    }
