"""A reviewer's snippet is judged by what was pushed after it, by the App and by `--pr` alike."""

import asyncio

import pytest

from tests.checking import assay

FEE = "def handling_fee(order):\n    return order.weight * HANDLING_RATE\n"
CENTS = "def round_to_cents(amount):\n    return Decimal(amount).quantize(ONE_CENT)\n"


def push(app, pull, year, files):
    pull.push(app.git.commit("Go on", files, GIT_COMMITTER_DATE=f"{year}-01-01T00:00:00Z"))


def in_review(pull, body):
    pull.review(state="COMMENTED", body=body)


def in_conversation(pull, body):
    pull.comment(body, "reviewer").created_at = "2002-01-01T00:00:00Z"


def on_diff(pull, body):
    pull.review_comment("shop/cart.py", 2, body)


@pytest.fixture
def pull(app):
    pull = app.open()
    push(app, pull, 2001, {"shop/fees.py": FEE})
    return pull


async def assert_both_say(app, pull, words):
    await app.run(pull)
    assert words in pull.app_comments[0].body
    outcome = await asyncio.to_thread(assay, "check", "--pr", pull.html_url)
    assert words in outcome.output


@pytest.mark.parametrize("write", [in_review, in_conversation, on_diff])
async def test_a_quotation_is_never_applied_and_a_proposal_can_be(app, pull, write, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", app.github.url)
    monkeypatch.setenv("GITHUB_TOKEN", app.github.personal_token("mona"))
    for code in (FEE, CENTS):
        write(pull, f"Hmm:\n```python\n{code}```")
    await assert_both_say(app, pull, "0 of 1 suggestion applied")
    push(app, pull, 2003, {"shop/fees.py": FEE + CENTS})
    await assert_both_say(app, pull, "1 of 1 suggestion applied")
    push(app, pull, 2004, {"README.md": "# The shop\n"})  # the others are in the cache by now
    await assert_both_say(app, pull, "1 of 1 suggestion applied")


@pytest.mark.parametrize(
    ("language", "most", "read"), [("python", 2, 2), ("python", 1, 0), ("suggestion", 2, 0)]
)
async def test_only_commits_after_a_free_snippet_are_read_again(app, pull, monkeypatch, language, most, read):
    monkeypatch.setattr("bot.analysis.suggestions.later_edits.MAX_LATER_COMMITS", most)
    on_diff(pull, f"```{language}\n{CENTS}```")
    for year in (2003, 2004):
        push(app, pull, year, {"year.txt": f"{year}\n"})
    await app.run(pull)
    await app.run(pull, "comment")
    assert len(app.github.log.matching("/commits/")) == read
