import pytest

from tests.synthetic import github_token

SETTINGS = """
routing:
  - when: {verdict: [blocked]}
    labels: [needs/security]
    reviewers: [stranger, mona, maintainer, acme/security]
  - when: {verdict: [clean]}
    labels: [Ready]
"""
LEAK = {"shop/cart.py": f"token = '{github_token()}'\n"}


async def test_only_managed_labels_are_removed(app):
    app.settings(SETTINGS)
    pull = app.open(labels=["needs/security", "mine"])
    await app.run(pull)
    assert pull.labels == ["mine", "Ready"]
    await app.run(pull)
    assert app.writes == []


@pytest.mark.parametrize("failing", ["bot.pipeline.analyse", "bot.analysis.description.place_files"])
async def test_a_failed_run_moves_the_verdicts_labels_and_no_others(app, monkeypatch, failing):
    def fail(*_):
        raise MemoryError

    more = "  - {when: {verdict: incomplete}, labels: Unread}\n  - {when: {type: service}, labels: Code}\n"
    app.settings(SETTINGS + more)
    pull = app.open()
    await app.run(pull)
    assert pull.labels == ["Ready", "Code"]
    monkeypatch.setattr(failing, fail)
    await app.run(pull)
    assert pull.labels == ["Code", "Unread"]


async def test_a_reviewer_is_asked_once_not_on_a_draft_and_never_the_author(app):
    app.settings(SETTINGS)
    app.shop.teams.add("security")
    app.shop.installation.permissions["members"] = "read"
    pull = app.open(LEAK, draft=True, author="Mona")
    await app.run(pull)
    assert (pull.labels, pull.requested_reviewers) == (["needs/security"], [])

    pull.draft = False
    await app.run(pull)
    assert pull.requested_reviewers == ["maintainer", "acme/security"]
    pull.requested_reviewers.clear()
    await app.run(pull)
    assert pull.requested_reviewers == []
