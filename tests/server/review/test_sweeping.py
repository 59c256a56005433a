"""Which pull requests a sweep finds, and that it then leaves them alone."""

import pytest

from bot.github.errors import Forbidden
from bot.server.review import review
from bot.server.sweep import Sweeper
from tests.synthetic import github_token

LONG_AGO = "2020-01-01T00:00:00Z"


async def sweep(app):
    """Run what one sweep queues, as if every change had come before the last run ended."""
    jobs = []

    async def add(job):
        jobs.append(job)

    for pull in app.shop.pulls.values():
        pull.updated_at = LONG_AGO
    await Sweeper(app.services.app, app.services.store, add, 0.01)._sweep(app.shop.installation.id)
    for job in jobs:
        await review(job, app.services)
    return sorted(job.number or job.merge_group_ref for job in jobs)


async def test_a_pass_for_another_text_is_found_whatever_the_clocks_say(app):
    pull = app.open()
    await app.run(pull)
    assert await sweep(app) == []
    pull.edit(title=f"Use {github_token()}")
    assert await sweep(app) == [1]
    assert pull.check_run.conclusion == "failure"
    assert await sweep(app) == []


async def test_a_new_pull_request_does_not_keep_the_pass_of_its_head(app):
    first = app.open()
    await app.run(first)
    second = app.shop.open_pull("feature", title=f"Use {github_token()}")
    assert await sweep(app) == [1, 2]
    assert first.check_run.conclusion == "failure"
    assert await sweep(app) == []
    second.close()
    assert await sweep(app) == [1]
    assert first.check_run.conclusion == "success"


async def test_a_pull_request_that_could_not_be_read_is_tried_again(app, github):
    pull = app.open()
    github.faults.add("query State", 502, times=None)
    await app.run(pull, last_try=True)
    assert pull.check_run.conclusion == "action_required"
    github.faults.clear()
    assert await sweep(app) == [1]
    assert pull.check_run.conclusion == "success"


async def test_locked_and_archived_ones_are_not_swept_for_ever(app):
    app.open(locked=True)
    assert [await sweep(app), await sweep(app)] == [[1], []]
    pull = app.open({"shop/total.py": "total = 0\n"}, branch="other")
    app.shop.archived = True
    with pytest.raises(Forbidden):
        await app.run(pull)
    assert await sweep(app) == []


async def queued(app):
    pull = app.open()
    await app.run(pull)
    app.git.branch("queue", "main")
    app.git.git("merge", "--squash", "feature")
    return app.shop.queue([pull], app.git.commit("Add a total to the cart (#1)"))


async def test_a_merge_group_whose_event_was_lost_is_checked_once(app):
    group = await queued(app)
    assert await sweep(app) == [group.ref]
    assert group.check_run.conclusion == "success"
    assert await sweep(app) == []


async def test_a_merge_queue_out_of_sight_does_not_stop_the_sweep(app):
    await queued(app)
    app.open({"shop/total.py": "total = 0\n"}, branch="other")
    app.shop.private = True
    del app.shop.installation.permissions["merge_queues"]
    assert await sweep(app) == [2]
