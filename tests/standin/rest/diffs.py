"""Changed files as the REST API lists them, with the patches that it silently leaves out."""

from urllib.parse import quote

from tests.standin.git import SUBMODULE

STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}


def diff_entries(request, files, head, *, counts_survive):
    """Once a reply's budget for patches is spent, the file that crossed it has counts of zero. Later files
    have them too in a comparison, but keep their counts elsewhere."""
    limits = request.hub.limits
    entries, spent = [], 0
    for file in files:
        was_over = spent > limits.patch_bytes_a_reply
        fits = len(file.patch) <= limits.patch_bytes and file.patch.count(b"\n") < limits.patch_lines
        fits = fits and file.path not in request.repository.withheld_patches
        spent += len(file.patch) if fits else 0
        is_over = spent > limits.patch_bytes_a_reply
        entry = _entry(request, file, head)
        if is_over and not (was_over and counts_survive):
            entry |= {"additions": 0, "deletions": 0, "changes": 0}
        if file.patch and fits and not is_over:
            entry["patch"] = file.patch.decode(errors="replace")
        entries.append(entry)
    return entries


def _entry(request, file, head):
    repository, path = request.repository, quote(file.path)
    is_submodule = SUBMODULE in (file.mode, file.old_mode)
    only_mode = file.status == "M" and file.sha == file.old_sha
    return {
        "sha": None if only_mode else file.old_sha if file.status == "D" else file.sha,
        "filename": file.path,
        "status": STATUSES[file.status],
        "additions": file.additions,
        "deletions": file.deletions,
        "changes": file.additions + file.deletions,
        "blob_url": None if is_submodule else f"{repository.html_url}/blob/{head}/{path}",
        "raw_url": None if is_submodule else f"{repository.html_url}/raw/{head}/{path}",
        "contents_url": f"{request.shapes.url(repository)}/contents/{path}?ref={head}",
        **({"previous_filename": file.old_path} if file.status == "R" else {}),
    }
