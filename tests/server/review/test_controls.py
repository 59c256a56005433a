"""Maintainers' commands, merge queues, long-lived branches and shared heads."""

import re
import threading

import pytest
from msgspec.structs import replace

from bot.server.review import review
from bot.sources.git import contents
from bot.sources.github import api_diffs, discussion
from tests.synthetic import github_token, password

LEAK = {"shop/cart.py": f"items = []\ntoken = '{github_token()}'\n"}
MARKED = {"shop/cart.py": f"items = []\ntoken = '{github_token()}'  # assay:allow\n"}
UNREADABLE = {"shop/cart.bin": b"\0cart" * 1000}


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(api_diffs, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(contents, "MAX_FILE_BYTES", 1000)


def fingerprint(pull):
    return re.search(r"/assay allow ([0-9a-f]+) ", pull.app_comments[0].body)[1]


async def allowed(app, **details):
    pull = app.open(LEAK, **details)
    await app.run(pull)
    pull.comment(f"/assay allow {fingerprint(pull)} revoked long ago", author="maintainer")
    return pull


async def test_an_allowance_survives_a_rebase_and_the_loss_of_the_database(app):
    pull = await allowed(app)
    await app.run(pull, "comment")
    assert pull.check_run.conclusion == "success"
    assert re.search("maintainer.* allowed .*revoked long ago", pull.app_comments[0].body)

    await app.services.store.forget(app.shop.installation.id)
    app.git.branch("feature", "main")
    app.git.commit("Add the cart's token", {"shop/cart.py": "# The cart\n" + LEAK["shop/cart.py"]})
    pull.push()
    await app.run(pull)
    assert pull.check_run.conclusion == "success"


async def test_deleting_the_comment_takes_the_allowance_back(app):
    pull = await allowed(app)
    await app.run(pull, "comment")
    pull.comments[-1].delete()
    await app.run(pull, "comment")
    assert pull.check_run.conclusion == "failure"


@pytest.mark.parametrize(
    ("author", "editor", "text", "remark"),
    [
        ("mona", None, "/assay allow {} fine", "needs write access"),
        ("triager", None, "/assay allow {} fine", "needs write access"),
        ("maintainer", "mona", "/assay allow {} fine", "someone else edited"),
        ("maintainer", None, "/assay allow {}", "needs a reason"),
        ("maintainer", None, "/assay allow 0123456789ab fine", "no finding has that fingerprint"),
        ("maintainer", None, "/assay allow incomplete 0123456789ab fine", "another commit"),
        ("maintainer", None, "> /assay allow {} fine", None),
        ("maintainer[bot]", None, "/assay allow {} fine", None),
    ],
)
async def test_commands_without_effect(app, author, editor, text, remark):
    app.shop.collaborators["triager"] = "triage"
    pull = app.open(LEAK)
    await app.run(pull)
    comment = pull.comment(text.format(fingerprint(pull)), author=author)
    if editor:
        comment.edit(comment.body, editor)
    await app.run(pull, "comment")
    assert pull.check_run.conclusion == "failure"
    body = pull.app_comments[0].body
    assert remark in body if remark else "no effect" not in body


async def test_a_recheck_makes_one_new_check_run(app):
    pull = app.open()
    await app.run(pull)
    pull.comment("/assay recheck")
    await app.run(pull, "comment")
    await app.run(pull, "comment")
    assert len(app.shop.check_runs) == 2


async def test_comments_are_parsed_away_from_the_event_loop(app, monkeypatch):
    threads = set()
    monkeypatch.setattr(discussion, "commands_in", lambda _: threads.add(threading.current_thread()) or [])
    pull = app.open()
    pull.comment("/assay recheck")
    await app.run(pull, "comment")
    assert threads
    assert threading.current_thread() not in threads


async def test_allow_incomplete_holds_for_one_head(app, small_limit):
    pull = app.open(UNREADABLE)
    await app.run(pull)
    assert pull.check_run.conclusion == "action_required"
    pull.comment(f"/assay allow incomplete {pull.head[:12]} I read it", author="maintainer")
    await app.run(pull, "comment")
    assert pull.check_run.conclusion in ("success", "neutral")
    app.git.commit("Add more", {"shop/more.py": "more = 1\n"})
    pull.push()
    await app.run(pull)
    assert pull.check_run.conclusion == "action_required"


@pytest.mark.parametrize(("files", "conclusion"), [(None, "success"), (LEAK, "action_required")])
async def test_a_failed_run_can_be_allowed_unless_an_earlier_one_blocked(app, files, conclusion):
    async def offload(*_):
        raise MemoryError

    pull = app.open(files)
    await app.run(pull)
    pull.comment(f"/assay allow incomplete {pull.head} I read it", author="maintainer")
    await review(app.job(pull, "comment"), replace(app.services, offload=offload))
    assert pull.check_run.conclusion == conclusion


async def test_a_shared_head_does_not_get_round_that(app):
    async def offload(function, change, only):
        if change.pull_request.number == 1:
            raise MemoryError
        return function(change, only)

    blocked = app.open(title=f"Use {github_token()}")
    await app.run(blocked)
    blocked.comment(f"/assay allow incomplete {blocked.head} I read it", author="maintainer")
    other = app.shop.open_pull("feature")
    await review(app.job(other), replace(app.services, offload=offload))
    assert other.check_run.conclusion == "action_required"


@pytest.mark.parametrize(("author", "conclusion"), [("maintainer", "success"), ("mona", "failure")])
async def test_inline_allows_need_an_author_with_write_access(app, author, conclusion):
    pull = app.open(MARKED, author=author)
    await app.run(pull)
    assert pull.check_run.conclusion == conclusion
    app.git.commit("Remove the token", {"shop/cart.py": "items = []\ntotal = 0\n"})
    pull.push()
    await app.run(pull)  # now the mark is only in a cached commit
    assert pull.check_run.conclusion == conclusion


def squashed(app, *branches):
    app.git.branch("queue", "main")
    heads = []
    for branch in branches:
        app.git.git("merge", "--squash", branch)
        heads.append(app.git.commit(f"Squash {branch}"))
    return heads


async def test_a_merge_group_is_checked_with_its_pull_requests_allowances(app):
    pull = await allowed(app)
    group = app.shop.queue([pull], *squashed(app, "feature"))
    await app.run_group(group)
    assert group.check_run.conclusion == "success"
    assert group.check_run.external_id.startswith("queue:")
    pull.comments[-1].delete()
    await app.run_group(group)
    assert group.check_run.conclusion == "failure"


async def test_a_merge_group_of_two_has_the_allowances_of_both(app):
    first = await allowed(app)
    second = app.open({"shop/cart_total.py": "total = 0\n"}, branch="other")
    first_head, head = squashed(app, "feature", "other")
    app.shop.queue([first], first_head)
    group = app.shop.queue([first, second], head)
    await app.run_group(group)
    assert group.check_run.conclusion in ("success", "neutral")


async def released(app, pull):
    app.git.switch("develop")
    app.git.git("merge", "--squash", "feature")
    pull.merge(app.git.commit("Add a total to the cart"))
    release = app.shop.open_pull("develop", title="Release the cart")
    await app.run(release)
    return release


async def test_what_was_allowed_and_merged_does_not_block_a_release(app):
    app.git.branch("develop")
    release = await released(app, await allowed(app, base="develop"))
    assert release.check_run.conclusion == "success"
    assert "in pull request 1" in release.app_comments[0].body

    app.git.commit("Add a token", {"shop/cart_key.py": f"token = '{github_token(1)}'\n"})
    release.push()
    await app.run(release)
    assert release.check_run.conclusion == "failure"


async def test_an_inherited_reason_is_masked(app):
    app.git.branch("develop")
    pull = app.open({".env": "DEBUG=1\n"}, base="develop")
    await app.run(pull)
    pull.comment(f'/assay allow {fingerprint(pull)} only password="{password()}" was in it', "maintainer")
    release = await released(app, pull)
    assert "was in it" in release.check_run.summary
    assert password() not in str([call.body for call in app.writes])


@pytest.mark.parametrize(("author", "conclusion"), [("maintainer", "success"), ("stranger", "failure")])
async def test_a_merged_inline_allow_counts_by_its_own_author(app, author, conclusion):
    app.git.branch("develop")
    release = await released(app, app.open(MARKED, base="develop", author=author))
    assert release.check_run.conclusion == conclusion


async def test_an_unread_file_that_was_allowed_and_merged_is_excused_until_it_changes(app, small_limit):
    app.git.branch("develop")
    pull = app.open(UNREADABLE, base="develop")
    pull.comment(f"/assay allow incomplete {pull.head} I read it", author="maintainer")
    release = await released(app, pull)
    assert release.check_run.conclusion in ("success", "neutral")

    app.git.commit("Change it", {"shop/cart.bin": b"\0more" * 1000})
    release.push()
    await app.run(release)
    assert release.check_run.conclusion == "action_required"


@pytest.mark.parametrize(("blocked_first", "closes"), [(True, True), (False, True), (True, False)])
async def test_a_shared_head_stays_red_until_the_blocked_one_leaves(app, blocked_first, closes):
    blocked = app.open(LEAK, fork="mona/shop")
    app.git.branch("leaky")
    app.git.switch("feature")
    app.git.commit("Add a total", {"shop/total.py": "total = 0\n"})
    blocked.push()
    clean = app.shop.open_pull("feature", "leaky", title="Add a total", fork="mona/shop")
    for pull in (blocked, clean) if blocked_first else (clean, blocked):
        await app.run(pull)
        assert pull.check_run.conclusion == "failure"
    assert len(app.shop.check_runs) == 1
    assert "Pull requests 1, 2 share this commit" in clean.check_run.summary

    if closes:
        blocked.close()
    else:
        blocked.push(app.git.commit("Round the total", {"shop/total.py": "total = 0.0\n"}))
    for follow_up in await app.run(blocked):
        assert await review(follow_up, app.services) == []
    assert clean.check_run.conclusion == "success"
