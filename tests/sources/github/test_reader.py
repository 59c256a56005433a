"""The App must read what `assay check` reads, through the API and through git."""

import shutil
import tempfile

import pytest

from bot.github.client import Client, open_session
from bot.github.hosts import Hosts
from bot.github.pacing import Patience
from bot.github.repository import Repository
from bot.github.user import UserToken
from bot.model.finding import ScannedCommit
from bot.sources.git.reader import GitReader
from bot.sources.github.comparisons import Comparisons
from bot.sources.github.reader import GitHubReader
from bot.sources.github.state import read_state

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def numbered(name, count=30):
    return "".join(f"{name} line {number}\n" for number in range(count))


@pytest.fixture
def shop(github, repository):
    names = ("edited", "removed", "moved", "moved and edited", "script", "both")
    files = {f"{name}.txt": numbered(name) for name in names}
    repository.commit("Start", {**files, "old.bin": b"\0old", "gone.bin": b"\0gone"})
    repository.branch("feature")
    return github.add_repository("acme/shop", repository.path, private=True)


@pytest.fixture
async def read(github, shop, tmp_path, monkeypatch):
    clones = tmp_path / "clones"
    clones.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(clones))
    hosts = Hosts.from_api_url(github.url)

    async def read(pull, wanted=(), scanned=None, merge_group=None):
        token = UserToken(github.installation_token(shop.installation))
        remote = Repository(Client(session, hosts, token, Patience(first_pause=0)), "acme/shop")
        state = await read_state(remote, pull.number, merge_group=merge_group)
        async with Comparisons(remote) as comparisons, GitHubReader(remote, comparisons, state) as reader:
            return await reader.complete(await reader.outline(), scanned or {}, wanted)

    async with open_session(hosts) as session:
        yield read
    assert list(clones.iterdir()) == []


def essence(change):
    def of(files):
        return {
            file.path: (
                (file.status, file.previous_path, file.additions, file.deletions, file.unread),
                file.content if file.status != "removed" else None,
                [line for hunk in file.hunks for line in hunk.added_lines()],
            )
            for file in files
        }

    commits = [
        (each.sha, each.author, each.committed_at, each.message, each.parents, of(each.files))
        for each in change.commits
    ]
    return change.base, change.head, of(change.files), commits, change.unscanned, change.earlier_authors


def assert_as_local(change, repository):
    assert essence(change) == essence(GitReader(repository.path).read_branch("main", "feature"))


def used_git(github):
    return any(call.route == "git" for call in github.log.calls)


@pytest.fixture(params=["api", "compare fails", "commit fails", "only refs can be fetched"])
def by_git(request, github, shop):
    if request.param != "api":
        github.faults.add(
            "GET .*/compare/" if request.param == "compare fails" else "GET .*/commits/", 422, times=None
        )
    shop.fetch_by_sha = request.param != "only refs can be fetched"
    return request.param != "api"


async def test_every_kind_of_file(github, repository, shop, read, by_git):
    repository.commit(
        "Change all kinds\n\nOf files.",
        {
            "edited.txt": numbered("edited") + "more",
            "removed.txt": None,
            "moved.txt": None,
            "there/moved.txt": numbered("moved"),
            "moved and edited.txt": None,
            "there/é #?{x}.txt": numbered("moved and edited") + "more\n",
            "large.txt": numbered("large", 4000),
            "windows.txt": "wide\r\ntext\r\n".encode("utf-16"),
            "empty.txt": "",
            "old.bin": b"\0new",
            "gone.bin": None,
            "logo.png": PNG,
        },
    )
    (repository.path / "script.txt").chmod(0o755)
    (repository.path / "link").symlink_to("edited.txt")
    repository.stage({})
    repository.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    repository.git("commit", "-m", "Add a link and a submodule")
    change = await read(
        shop.open_pull("feature", fork="mona/shop"), ["windows.txt", "both.txt", "absent.txt"]
    )
    assert_as_local(change, repository)
    assert used_git(github) == by_git
    assert change.contents == {
        "windows.txt": "wide\r\ntext\r\n".encode("utf-16"),
        "both.txt": numbered("both").encode(),
        "absent.txt": None,
    }


async def test_a_merge_has_only_the_lines_that_no_parent_has(github, repository, shop, read, by_git):
    repository.commit(
        "Ours", {"both.txt": "ours\n" + numbered("both"), "moved.txt": None, "new.txt": numbered("moved")}
    )
    repository.switch("main")
    theirs = {f"{name}.txt": numbered(name) + "theirs\n" for name in ("both", "moved", "edited")}
    repository.commit("Theirs", theirs | {f"many/{number}.txt": f"{number}\n" for number in range(310)})
    repository.switch("feature")
    repository.git("merge", "--no-commit", "main")
    repository.commit(
        "Merge", {"edited.txt": theirs["edited.txt"] + "slipped in\n", "added.txt": "slipped in\n"}
    )
    change = await read(shop.open_pull("feature"))
    assert_as_local(change, repository)
    added = [
        line for file in change.commits[-1].files for hunk in file.hunks for _, line in hunk.added_lines()
    ]
    assert added == [b"slipped in"] * 2
    assert used_git(github) == by_git


async def test_patches_past_the_budget_of_a_reply_are_read_from_blobs(github, repository, shop, read):
    github.limits.patch_bytes_a_reply = 1000
    repository.commit(
        "Add", {f"{number}.txt": numbered(number) for number in range(9)} | {"removed.txt": None}
    )
    assert_as_local(await read(shop.open_pull("feature")), repository)
    assert not used_git(github)


@pytest.mark.parametrize(
    "files",
    [{f"{n}.txt": f"{n}\n" for n in range(320)}, {f"{n}.bin": b"\0%d" % n for n in range(40)}],
    ids=["files", "blobs"],
)
@pytest.mark.parametrize("removed_again", [False, True])
async def test_past_the_caps_git_reads(github, repository, shop, read, files, removed_again):
    repository.commit("Add many", files)
    repository.commit("Go on", dict.fromkeys(files) if removed_again else {"last.txt": "last\n"})
    assert_as_local(await read(shop.open_pull("feature")), repository)
    assert used_git(github)
    assert len(github.log.api_calls) <= 7


def add_commits(repository, count):
    stream = "".join(
        f"commit refs/heads/feature\ncommitter A <a@example.com> {2000 - n} +0000\ndata 4\nStep\n"
        + ("from refs/heads/main\n" if n == 0 else "")
        + f"M 644 inline count.txt\ndata 4\n{n:03}\n\n"
        for n in range(count)
    )
    repository.git("fast-import", "--quiet", stdin=stream.encode())


async def test_many_commits_are_paged_and_only_new_ones_read_again(github, repository, shop, read):
    add_commits(repository, 260)
    pull = shop.open_pull("feature")
    change = await read(pull)
    assert_as_local(change, repository)
    assert len(github.log.api_calls) == 4

    github.log.clear()
    again = await read(pull, scanned={each.sha: ScannedCommit(each.sha, ()) for each in change.commits[:-1]})
    assert again.commits[-1].files[0].hunks
    assert (len(github.log.api_calls), used_git(github)) == (5, False)


@pytest.mark.parametrize("in_net_diff", [True, False])
async def test_without_git_the_api_is_read_as_far_as_it_goes(
    repository, shop, read, monkeypatch, in_net_diff
):
    files = {f"{number}.txt": f"{number}\n" for number in range(320)}
    repository.commit("Add many", files)
    repository.commit("Go on", {} if in_net_diff else dict.fromkeys(files))
    monkeypatch.setattr(shutil, "which", lambda _: None)
    change = await read(shop.open_pull("feature"))
    assert len(change.commits[0].files) == 320
    expected = ["GitHub lists only the first 300 changed files", "git is not installed."]
    assert [gap.reason for gap in change.unscanned] == (expected if in_net_diff else [])


async def test_too_many_commits_are_refused_at_once(github, repository, shop, read, monkeypatch):
    monkeypatch.setattr("bot.sources.github.comparisons.MAX_COMMITS", 100)
    add_commits(repository, 120)
    change = await read(shop.open_pull("feature"))
    assert "more than" in change.unscanned[0].reason
    assert len(github.log.api_calls) == 2


async def test_a_huge_message_is_read_through_git(github, repository, shop, read):
    repository.commit(numbered("message", 5000), {"new.txt": "new\n"})
    assert_as_local(await read(shop.open_pull("feature")), repository)
    assert used_git(github)


async def test_a_renamed_repository_is_cloned_by_its_present_name(github, repository, shop, read):
    repository.commit("Add", {"new.txt": "new\n"})
    shop.rename("acme/store")
    github.faults.add("GET .*/compare/", 422, times=None)
    assert_as_local(await read(shop.open_pull("feature")), repository)


async def test_a_commit_that_the_api_does_not_know_yet_is_waited_for(github, repository, shop, read):
    repository.commit("Add", {"new.txt": "new\n"})
    github.faults.add("GET .*/compare/", 404, times=2)
    assert_as_local(await read(shop.open_pull("feature")), repository)
    assert not used_git(github)


async def test_a_merged_pull_request_is_compared_with_the_base_as_it_was(repository, shop, read):
    head = repository.commit("Add", {"new.txt": "new\n"})
    pull = shop.open_pull("feature")
    repository.branch("main", head)
    pull.merge(head)
    assert [file.path for file in (await read(pull)).files] == ["new.txt"]


def commit_by(repository, name, year, files=None):
    date = f"{year}-01-01T00:00:00Z"
    author = {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": f"{name}@example.com"}
    return repository.commit("Work", files, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date, **author)


def earlier_names(change):
    return [name for name, _ in change.earlier_authors]


async def test_earlier_authors_are_the_latest_hundred_before_the_branch_began(
    github, repository, shop, read, by_git
):
    add_commits(repository, 120)
    repository.git("reset", "--hard")
    repository.branch("side")
    commit_by(repository, "Zoë", 2002)
    repository.branch("main", "feature")
    commit_by(repository, "Kim", 2001, {".mailmap": "Other <other@example.com> <Kim@example.com>\n"})
    repository.git("merge", "--no-ff", "--no-commit", "side")
    commit_by(repository, "Merger", 2003)
    repository.branch("feature")
    commit_by(repository, "Mona", 2004, {"new.txt": "new\n"})
    repository.switch("main")
    commit_by(repository, "Later", 2005)
    repository.switch("feature")
    repository.git("merge", "--no-edit", "main")
    repository.git("config", "i18n.logOutputEncoding", "latin1")
    change = await read(shop.open_pull("feature"))
    assert_as_local(change, repository)
    assert earlier_names(change) == ["Merger", "Zoë", "Kim", *["A"] * 97]
    assert change.earlier_authors[2] == ("Kim", "Kim@example.com")
    assert sum("history(" in call.graphql for call in github.log.api_calls) == 1


async def test_earlier_authors_when_an_older_branch_was_merged_in(repository, shop, read):
    commit_by(repository, "Side", 2001, {"side.txt": "side\n"})
    repository.branch("side")
    repository.switch("main")
    commit_by(repository, "Kim", 2002)
    repository.branch("feature")
    commit_by(repository, "Mona", 2003, {"new.txt": "new\n"})
    repository.git("merge", "--no-edit", "side")
    change = await read(shop.open_pull("feature"))
    assert_as_local(change, repository)
    assert earlier_names(change) == ["Kim", "Ada Example"]


@pytest.mark.parametrize(("squashed", "expected"), [(True, ["Kim", "Ada Example"]), (False, ["Ada Example"])])
async def test_earlier_authors_of_a_merge_group(github, repository, shop, read, squashed, expected):
    commit_by(repository, "Mona", 2001, {"new.txt": "new\n"})
    pull = shop.open_pull("feature")
    repository.switch("main")
    commit_by(repository, "Kim", 2002)
    repository.branch("queue")
    repository.git("merge", "--no-commit", "--squash" if squashed else "--no-ff", "feature")
    group = shop.queue([pull], repository.commit("Queue"))
    change = await read(pull, merge_group=(group.base, group.head))
    assert change.earlier_authors == GitReader(repository.path).read_branch("main", "queue").earlier_authors
    assert earlier_names(change) == expected
    assert sum("history(" in call.graphql for call in github.log.api_calls) == 1


@pytest.mark.parametrize("field", ["history", "parents", "email"])
async def test_a_failure_to_list_earlier_authors_costs_nothing_else(github, repository, shop, read, field):
    repository.commit("Add", {"new.txt": "new\n"})
    github.faults.add("POST /graphql", "partial", field=field, times=None)
    change = await read(shop.open_pull("feature"))
    assert (change.earlier_authors, change.unscanned, len(change.files)) == ((), (), 1)


async def test_settings_come_from_the_organisation_and_the_default_branch(
    github, repository, shop, read, tmp_path
):
    shared = type(repository)(tmp_path / "shared")
    shared.commit("Share", {".github/assay.yml": "comment: never\n"})
    github.add_repository("acme/.github", shared.path)
    repository.commit("Loosen", {".github/assay.yml": "ignore: ['*']\n"})
    repository.branch("release", "main")
    repository.switch("main")
    own = "comment: findings\r\n".encode("utf-16")
    repository.commit("Set up", {".github/assay.yml": own, ".gitattributes": "*.js linguist-generated\n"})
    change = await read(shop.open_pull("feature", "release"))
    assert change.settings == (b"comment: never\n", own)
    assert change.attributes == b"*.js linguist-generated\n"


async def test_settings_that_failed_to_load_are_not_taken_for_missing(github, repository, shop, read):
    repository.commit("Add", {"new.txt": "new\n"})
    github.faults.add("POST /graphql", "partial", field="object", times=None)
    with pytest.raises(Exception, match="could not finish"):
        await read(shop.open_pull("feature"))


async def test_issues_and_every_page_of_comments(github, repository, shop, read):
    repository.commit("Add", {"new.txt": "new\n"})
    issue = shop.open_issue("Add news", "- [ ] write it")
    github.add_repository("acme/secret", repository.path, private=True).open_issue("Private plans")
    pull = shop.open_pull("feature", body=f"Fixes #{issue.number} and fixes acme/secret#1")
    pull.review_comment("new.txt", 1, "```suggestion\nnews\n```").reply("No", author="mona")
    for number in range(105):
        pull.review(body=f"Review {number}", author=None)
    pull.comment("<!-- assay -->", author=github.app.login)
    change = await read(pull)
    assert [each.title for each in change.issues] == ["Add news"]
    first, reply, *reviews = change.comments
    assert (first.path, first.side, first.line, first.original_commit_id) == (
        "new.txt",
        "RIGHT",
        1,
        pull.head,
    )
    assert (reply.path, reply.by_pull_request_author, len(reviews)) == ("new.txt", True, 105)

    del shop.installation.permissions["issues"]
    assert (await read(pull)).issues == ()
