"""The re-run of a whole check suite, whose event names only a commit."""

from msgspec.structs import replace

from bot.server.worker import Worker


async def test_the_pull_request_is_known_from_the_earlier_run(app):
    pull = app.open()
    await app.run(pull)
    queued = []

    async def postpone(job, seconds, failures):
        queued.append((job.number, job.trigger, seconds))

    await Worker(app.services, postpone).run(replace(app.job(pull, "rerun"), number=None), 0)
    assert queued == [(pull.number, "rerun", 0)]
