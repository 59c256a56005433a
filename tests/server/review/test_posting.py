"""One check run and one comment, whatever the events and faults."""

from concurrent.futures.process import BrokenProcessPool

import pytest
from msgspec.structs import replace

from bot.github.errors import RateLimited, RetryLater
from bot.model.suggestion import OWN_COMMENT_MARKER
from bot.server.review import review, run
from bot.sources.git.command import GitError
from tests.synthetic import github_token

LEAK = {"shop/cart.py": f"items = []\ntoken = '{github_token()}'\n"}


@pytest.fixture(autouse=True)
def _no_second_reading_on_a_slow_machine(monkeypatch):
    monkeypatch.setattr(run, "FRESH_SECONDS_TO_OVERWRITE", 600)
    monkeypatch.setattr(run, "FRESH_SECONDS_TO_CREATE", 600)


@pytest.mark.parametrize(
    "last_line", ["done = True", f"token = '{github_token()}'"], ids=["clean", "blocked"]
)
async def test_a_first_run_takes_eight_calls_in_three_rounds(app, github, last_line):
    app.git.branch("feature")
    for numbers in (range(4), range(4, 7), range(7, 10)):
        app.git.commit("Add parts", {f"shop/part{n}.py": f"size = {n}\n{last_line}\n" for n in numbers})
    pull = app.shop.open_pull("feature")
    github.latency = 0.15
    await app.run(pull)
    assert (len(github.log.api_calls), github.log.rounds) == (8, 3)
    assert pull.check_run.status == "completed"
    assert len(pull.app_comments) == 1


async def test_a_token_that_was_added_and_removed_blocks_and_is_shown_nowhere(app, github):
    pull = app.open(LEAK)
    app.git.commit("Remove the token", {"shop/cart.py": "items = []\ntoken = None\n"})
    pull.push()
    await app.run(pull)
    assert pull.check_run.conclusion == "failure"
    assert github_token() not in str([call.body for call in app.writes])


async def test_a_repeated_event_writes_nothing(app):
    pull = app.open(LEAK)
    await app.run(pull)
    await app.run(pull)
    assert app.writes == []
    assert [(note["path"], note["start_line"]) for note in pull.check_run.annotations] == [
        ("shop/cart.py", 2)
    ]


async def test_a_further_push_reads_only_its_commit_and_edits_the_comment(app, github):
    pull = app.open(LEAK)
    await app.run(pull)
    head = app.git.commit("Remove the token", {"shop/cart.py": "items = []\n"})
    pull.push()
    await app.run(pull)
    assert [call.path.split("/")[-1] for call in github.log.matching("/commits/")] == [head]
    assert len(github.log.api_calls) == 6
    assert pull.check_run.conclusion == "failure"
    [comment] = pull.app_comments
    assert head[:7] in comment.body


async def test_a_rerun_makes_a_new_check_run(app):
    pull = app.open()
    await app.run(pull)
    await app.run(pull, "rerun")
    assert [each.conclusion for each in app.shop.check_runs] == ["success", "success"]


@pytest.mark.parametrize("trigger", ["edit", "comment"])
async def test_new_text_withdraws_the_success_first(app, trigger):
    pull = app.open()
    await app.run(pull)
    pull.edit(body=f"Try it with {github_token()}")
    await app.run(pull, trigger)
    assert app.writes[0].body["status"] == "in_progress"
    assert [each.conclusion for each in app.shop.check_runs] == ["success", "failure"]


@pytest.mark.parametrize("trigger", ["edit", "push"])  # a waiting push stands in for an edit
async def test_the_success_is_withdrawn_even_while_graphql_is_out_of_reach(app, github, trigger):
    pull = app.open()
    await app.run(pull)
    github.faults.add("POST /graphql", "rate-limit", seconds=900)
    for body, status in ((None, "completed"), (f"Try it with {github_token()}", "in_progress")):
        pull.edit(body=body)
        with pytest.raises(RateLimited):
            await app.run(pull, trigger)
        assert pull.check_run.status == status


async def test_an_edit_that_the_api_does_not_show_yet_gets_one_more_look(app):
    pull = app.open()
    await app.run(pull)
    [again] = await app.run(pull, "edit")
    pull.edit(body=f"Try it with {github_token()}")
    assert not await review(again, app.services)
    assert pull.check_run.conclusion == "failure"
    assert not await review(again, app.services)


async def test_a_result_is_not_recorded_before_its_check_has_arrived(app, github):
    pull = app.open()
    github.faults.add("POST .*/check-runs", 502, times=None)
    with pytest.raises(RetryLater):
        await app.run(pull)
    assert await app.services.store.last_head(app.job(pull)) is None


async def test_a_new_base_is_judged_anew(app):
    app.git.branch("leaky")
    app.git.commit("Add a token", LEAK)
    pull = app.open({"shop/total.py": "total = 0\n"}, start="leaky", base="leaky")
    await app.run(pull)
    assert pull.check_run.conclusion == "success"
    pull.retarget("main")
    await app.run(pull, "edit")
    assert app.writes[0].body["status"] == "in_progress"
    assert pull.check_run.conclusion == "failure"


async def test_a_stale_base_in_the_event_does_not_blame_the_base_branch(app):
    pull = app.open({"shop/total.py": "total = 0\n"})
    stale = pull.base_sha
    app.git.switch("main")
    app.git.commit("Add a token", LEAK)
    app.git.switch("feature")
    app.git.git("merge", "--no-edit", "main")
    pull.push()
    pull.base_sha = stale
    await app.run(pull)
    assert pull.check_run.conclusion == "success"


async def test_a_review_updates_the_wording_of_the_same_check_run(app):
    pull = app.open(LEAK)
    await app.run(pull)
    pull.review_comment("shop/cart.py", 1, "```suggestion\nitems = list()\n```")
    await app.run(pull, "review")
    [check] = app.shop.check_runs
    assert len(check.annotations) == 1
    assert "0 of 1" in check.summary
    assert "0 of 1" in pull.app_comments[0].body


async def test_an_old_event_checks_the_present_head(app):
    pull = app.open()
    old = app.job(pull)
    app.git.commit("Add a token", LEAK)
    pull.push()
    await review(old, app.services)
    assert [(each.head_sha, each.conclusion) for each in app.shop.check_runs] == [(pull.head, "failure")]


async def test_an_event_ahead_of_the_api_is_tried_again(app):
    pull = app.open()
    app.git.commit("Add a token", LEAK)
    pull.push(lag=50)
    assert await app.run(pull) == [app.job(pull)]
    pull.push()
    assert await app.run(pull) == []
    assert pull.check_run.conclusion == "failure"


async def test_a_run_that_wakes_after_a_newer_one_does_not_overwrite_it(app, monkeypatch):
    monkeypatch.setattr(run, "FRESH_SECONDS_TO_CREATE", 0)
    pull = app.open()
    frozen = [True]

    async def offload(function, *arguments):
        if frozen and frozen.pop():
            app.git.commit("Add a token", LEAK)
            pull.push()
            await app.run(pull)
            app.github.log.clear()
        return function(*arguments)

    await review(app.job(pull), replace(app.services, offload=offload))
    assert app.writes == []
    assert "blocked" in pull.app_comments[0].body


@pytest.mark.parametrize("fault", ["lost-reply", "late-error", "reset", "broken-json", 502])
@pytest.mark.parametrize("write", ["POST .*/comments", "POST .*/check-runs", "PATCH .*/check-runs"])
async def test_a_failed_write_duplicates_nothing(app, github, write, fault):
    app.settings("comment: findings\n")
    pull = app.open(LEAK, branch="leaky")
    pull.retarget("leaky")
    await app.run(pull)
    pull.retarget("main")
    injected = github.faults.add(write, fault)
    await app.run(pull, "edit")
    assert injected.hits == 1
    assert [(each.conclusion, len(each.annotations)) for each in app.shop.check_runs] == [
        ("success", 0),
        ("failure", 1),
    ]
    assert len(pull.app_comments) == 1


async def test_duplicates_heal_and_a_pasted_marker_is_left_alone(app, github):
    pull = app.open()
    pasted = pull.comment(f"{OWN_COMMENT_MARKER} mine")
    namesake = pull.comment(f"{OWN_COMMENT_MARKER} mine", author=github.app.slug)
    first = pull.comment(f"{OWN_COMMENT_MARKER} old", author=github.app.login)
    pull.comment(f"{OWN_COMMENT_MARKER} old", author=github.app.login)
    await app.run(pull)
    assert pull.comments == [pasted, namesake, first]
    assert pasted.body == namesake.body != first.body
    assert "clean" in first.body


async def test_the_comment_is_found_on_a_later_page(app):
    pull = app.open()
    for number in range(120):
        pull.comment(f"Remark {number}")
    await app.run(pull)
    await app.run(pull)
    assert len(pull.app_comments) == 1


async def test_a_refused_comment_does_not_cost_the_check(app):
    pull = app.open(locked=True)
    await app.run(pull)
    assert (pull.check_run.conclusion, pull.app_comments) == ("success", [])


async def test_rejected_details_do_not_cost_the_verdict(app, github):
    pull = app.open(LEAK)
    github.faults.add("POST .*/check-runs", 422)
    await app.run(pull)
    assert pull.check_run.conclusion == "failure"


@pytest.mark.parametrize(
    ("setting", "files", "quiet", "comments"),
    [
        ("never", LEAK, False, 0),
        ("findings", None, False, 0),
        ("findings", LEAK, False, 1),
        ("always", LEAK, True, 0),
    ],
)
async def test_when_a_comment_is_started(app, setting, files, quiet, comments):
    app.settings(f"comment: {setting}\n")
    pull = app.open(files)
    await app.run(pull, quiet=quiet)
    assert (len(pull.app_comments), pull.check_run.status) == (comments, "completed")


async def test_a_crash_in_the_analysis_is_incomplete_and_quotes_nothing(app):
    async def offload(*_):
        raise ValueError(github_token())

    pull = app.open()
    await review(app.job(pull), replace(app.services, offload=offload))
    assert pull.check_run.conclusion == "action_required"
    assert "ValueError" in pull.check_run.summary
    assert github_token() not in pull.check_run.summary + pull.app_comments[0].body


@pytest.mark.parametrize("error", [BrokenProcessPool(), GitError("git cat-file failed: no reason given")])
async def test_a_run_whose_helper_process_was_killed_is_tried_again(app, error):
    async def offload(*_):
        raise error

    pull = app.open()
    services = replace(app.services, offload=offload)
    with pytest.raises(RetryLater):
        await review(app.job(pull), services)
    assert pull.check_run is None
    await review(app.job(pull), services, last_try=True)
    assert pull.check_run.conclusion == "action_required"


@pytest.mark.parametrize("calls", ["POST /graphql", "GET .*/(compare/|info/refs)"])
async def test_an_outage_is_retried_and_ends_as_incomplete(app, github, calls):
    pull = app.open()
    app.shop.add_check_run("Assay", pull.head, status="in_progress")
    github.faults.add(calls, 502, times=None)
    with pytest.raises(RetryLater):
        await app.run(pull)
    await app.run(pull, last_try=True)
    assert [each.conclusion for each in app.shop.check_runs] == ["action_required"]


async def test_a_long_rate_limit_frees_the_worker(app, github):
    pull = app.open()
    github.faults.add("GET .*/compare/", "rate-limit", seconds=900)
    with pytest.raises(RateLimited) as limit:
        await app.run(pull, last_try=True)
    assert 890 < limit.value.seconds < 910
    assert app.shop.check_runs == []


async def test_a_broken_database_does_not_cost_the_verdict(app):
    pull = app.open(LEAK)
    with app.services.store.engine.begin() as connection:
        for table in ("assay_pull_requests", "assay_scanned_commits"):
            connection.exec_driver_sql(f"DROP TABLE {table}")
    await app.run(pull)
    assert pull.check_run.conclusion == "failure"


async def test_a_check_that_a_crash_left_on_an_earlier_head_is_ended(app):
    pull = app.open()
    await app.run(pull)
    left = app.shop.add_check_run("Assay", pull.head, status="in_progress", external_id="1:basis:1:pending:")
    app.git.commit("Round the total", {"shop/cart.py": "total = 0.0\n"})
    pull.push()
    await app.run(pull)
    assert (left.conclusion, pull.check_run.conclusion) == ("cancelled", "success")


async def test_a_closed_pull_request_gets_nothing(app):
    pull = app.open()
    pull.close()
    await app.run(pull)
    assert app.writes == []


async def test_a_force_pushed_secret_is_still_mentioned(app):
    pull = app.open(LEAK)
    await app.run(pull)
    app.git.branch("feature", "main")
    app.git.commit("Add a total to the cart", {"shop/cart.py": "items = []\ntotal = 0\n"})
    pull.push()
    await app.run(pull)
    assert pull.check_run.conclusion == "success"
    assert "github-token" in pull.app_comments[0].body
