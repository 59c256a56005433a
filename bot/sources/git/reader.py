"""Read a Change from a git repository: a branch, given commits, or what is staged."""

import os
from collections.abc import Sequence

from msgspec.structs import replace

from bot.model.change import Change, Commit, branch_point
from bot.model.config import SETTINGS_PATH
from bot.model.errors import InputError
from bot.model.finding import Unscanned
from bot.model.limits import EARLIER_COMMITS, MAX_COMMITS, MAX_FILES, MAX_WHOLE_FILE_BYTES
from bot.sources.git.command import Git, GitError, input_lines
from bot.sources.git.contents import (
    PATCH_OPTIONS,
    Edit,
    edit_of,
    fill_in,
    has_patch,
    read_blobs,
    read_patches,
)
from bot.sources.git.entries import Entry, parse_raw_diffs
from bot.sources.hunks import own_files

_DIFF_OPTIONS = ("-r", "--ignore-submodules=none", "-l1000")
_RAW_OPTIONS = ("--raw", "-z", "--no-abbrev")
_COMMIT_FORMAT = "--format=%x00%H%x00%P%x00%an%x00%ae%x00%cn%x00%ce%x00%ct%x00%B%x00"
# Like GitHub, %an and %ae ignore .mailmap.
_EARLIER_AUTHORS_OPTIONS = (
    f"--max-count={EARLIER_COMMITS}",
    "--encoding=UTF-8",
    "--format=%x00%an%x00%ae%x00",
)


class GitReader:
    def __init__(self, repository: Git | str | os.PathLike[str]) -> None:
        self.git = repository if isinstance(repository, Git) else Git(repository)

    def read_branch(self, base: str | None, head: str, *, with_earlier_authors: bool = True) -> Change:
        """What `head` adds to its merge base with `base`, by default the default branch."""
        base = base or self.git.default_branch()
        head_sha, base_sha = self.git.find_commits(head, base or head)
        if head == "HEAD" and base is None and not head_sha:
            raise InputError("This repository has no commits yet. To check what is staged, add --staged.")
        head_sha = head_sha or self.git.resolve(head)  # which tells what is wrong
        if base is None:
            self.git.refuse_shallow("it has no default branch to compare with")
            raise InputError("Cannot tell the default branch. Name it with --base.")
        base_sha = base_sha or self.git.resolve(base)
        try:
            merge_base = self.git.text("merge-base", base_sha, head_sha)
        except GitError:
            self.git.refuse_shallow(f"it does not reach the point where '{head}' left '{base}'")
            raise InputError(f"'{base}' and '{head}' have no commit in common.") from None
        commits = self.list_commits(base_sha, head_sha)
        if not all(commit.parents for commit in commits):
            self.git.refuse_shallow(f"it lacks some of the commits of '{head}'")

        def read() -> Change:
            return self._with_settings(self.read_commits(merge_base, head_sha, commits), base_sha)

        start = branch_point(commits)
        if not (start and with_earlier_authors):
            return read()
        with self.git.meanwhile("rev-list", *_EARLIER_AUTHORS_OPTIONS, start, "--") as output:
            change = read()
            fields = output().decode(errors="replace").split("\0")
        return replace(change, earlier_authors=tuple(zip(fields[1::3], fields[2::3], strict=True)))

    def read_commits(self, merge_base: str, head: str, commits: Sequence[Commit]) -> Change:
        """Read the net diff, and the files of those `commits` that no earlier run has scanned."""
        if len(commits) > MAX_COMMITS:
            return _too_large(merge_base, head, f"{MAX_COMMITS:,} commits")
        unread = [commit for commit in commits if commit.scanned is None]
        # The net diff goes last, since git remembers the parent that it is given for `head`.
        requests = [*(" ".join((commit.sha, *commit.parents)) for commit in unread), f"{head} {merge_base}"]
        command = ("diff-tree", "--stdin", "--root", *_DIFF_OPTIONS)
        diffs = self._list_entries(*command, "--always", "-c", stdin=input_lines(requests))[1:]
        if len(diffs) != len(requests):
            raise GitError("Some commits of this change are missing from the repository.")
        if max(map(len, diffs)) > MAX_FILES:
            return _too_large(merge_base, head, f"{MAX_FILES:,} files")
        patched = input_lines(_with_new_edits(requests, diffs))
        patch_command = (*command, "--no-commit-id", "-M", *PATCH_OPTIONS)
        patches = read_patches(self.git, *patch_command, stdin=patched) if patched else {}
        net, *commit_files = fill_in(self.git, [diffs[-1], *diffs[:-1]], patches)
        read = {
            commit.sha: replace(commit, files=own_files(files) if commit.is_merge else tuple(files))
            for commit, files in zip(unread, commit_files, strict=True)
        }
        return Change(merge_base, head, tuple(net), tuple(read.get(commit.sha, commit) for commit in commits))

    def read_staged(self, base: str | None) -> Change:
        """What the next commit would add. `base` gives the settings and the branch's earlier work."""
        if self.git.text("rev-parse", "--is-bare-repository") == "true":
            raise InputError("A bare repository has nothing staged.")
        parent, merged, *picked = self.git.find_commits(
            "HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"
        )
        tree = parent or self.git.text("hash-object", "-t", "tree", "--stdin")
        command = ("diff-index", "--cached", "--ita-invisible-in-index", *_DIFF_OPTIONS)
        [entries] = self._list_entries(*command, tree)
        if len(entries) > MAX_FILES:
            return _too_large(parent, None, f"{MAX_FILES:,} files")
        if merged:
            [others] = self._list_entries(*command, merged)
            files = own_files(fill_in(self.git, [_in_both(entries, others)], {})[0])
        else:
            edited = any(map(has_patch, entries))
            patches = read_patches(self.git, *command, "-M", *PATCH_OPTIONS, tree) if edited else {}
            files = tuple(fill_in(self.git, [entries], patches)[0])
        change = Change(parent, None, files, indivisible=any((merged, *picked)))
        base = base or self.git.default_branch() or parent
        if base is None or not (parent or self.git.text("rev-list", "-1", "--all")):
            return change  # before a repository's first commit, even its default branch is not there
        base_sha = self.git.resolve(base)
        touched = self._touched(base_sha, parent) if parent else frozenset()
        return self._with_settings(replace(change, branch_paths=touched), base_sha)

    def read_files(self, change: Change, paths: Sequence[str]) -> dict[str, bytes | None]:
        """Whole files at the head, as `Change.contents` wants them."""
        blob_ids = {file.path: file.blob for file in change.files}
        names = {
            path: blob_ids.get(path) or f"{change.head or ':0'}:{path}" for path in paths if _is_plain(path)
        }
        blobs = read_blobs(self.git, names.values(), max_each=MAX_WHOLE_FILE_BYTES)
        found = {path: blobs.get(names.get(path, "")) for path in paths}
        return {path: blob for path, blob in found.items() if blob is None or isinstance(blob, bytes)}

    def list_commits(self, base: str, head: str) -> list[Commit]:
        order = ("--topo-order", "--reverse", f"--max-count={MAX_COMMITS + 1}")
        output = self.git.run("rev-list", *order, "--encoding=UTF-8", _COMMIT_FORMAT, head, f"^{base}", "--")
        fields = output.decode(errors="replace").split("\0")
        records = (fields[start : start + 8] for start in range(1, len(fields), 9))
        return [
            Commit(
                sha,
                author,
                message.rstrip("\n"),
                tuple(parents.split()),
                email,
                committer=committer,
                committer_email=committer_email,
                committed_at=int(time or 0),
            )
            for sha, parents, author, email, committer, committer_email, time, message in records
        ]

    def _list_entries(self, command: str, *options: str, stdin: bytes = b"") -> list[list[Entry]]:
        try:
            output = self.git.run(command, "-M", *_RAW_OPTIONS, *options, stdin=stdin)
        except GitError:  # finding edited renames needs every blob, and a clone may lack some
            output = self.git.run(command, "-M100%", *_RAW_OPTIONS, *options, stdin=stdin)
        return parse_raw_diffs(output)

    def _touched(self, base: str, head: str) -> frozenset[str]:
        commits = self.git.run(
            "rev-list", "--no-merges", f"--max-count={MAX_COMMITS}", head, f"^{base}", "--"
        )
        if not commits:
            return frozenset()
        names = self.git.run(
            "diff-tree", "--stdin", "-r", "--root", "--no-commit-id", "--name-only", "-z", stdin=commits
        )
        return frozenset(names.decode(errors="backslashreplace").split("\0")[:-1])

    def _with_settings(self, change: Change, commit: str) -> Change:
        names = (f"{commit}:{SETTINGS_PATH}", f"{commit}:.gitattributes")
        settings, attributes = map(read_blobs(self.git, names).get, names)
        return replace(
            change,
            settings=(settings,) if isinstance(settings, bytes) else (),
            attributes=attributes if isinstance(attributes, bytes) else b"",
        )


def _with_new_edits(requests: Sequence[str], diffs: Sequence[Sequence[Entry]]) -> list[str]:
    """The requests that are worth a patch: a one-commit branch, for one, repeats itself in the net diff."""
    seen: set[Edit] = set()
    worthwhile = []
    for request, diff in zip(requests, diffs, strict=True):
        edits = {edit_of(entry) for entry in diff if has_patch(entry)}
        if not edits <= seen:
            worthwhile.append(request)
            seen |= edits
    return worthwhile


def _in_both(entries: Sequence[Entry], others: Sequence[Entry]) -> list[Entry]:
    olds = {other.file.path: other.olds for other in others}
    return [Entry(file, own + olds[file.path]) for file, own in entries if file.path in olds]


def _is_plain(path: str) -> bool:
    """Reviewers' paths are users' text, and git would resolve `./` and `../` against the working folder."""
    return bool(path) and not path.startswith(("./", "../")) and "\0" not in path


def _too_large(base: str | None, head: str | None, limit: str) -> Change:
    return Change(base, head, (), unscanned=(Unscanned(None, f"the change has more than {limit}"),))
