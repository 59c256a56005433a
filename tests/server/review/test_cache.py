"""When a scanned commit has to be read again."""

import shutil

import pytest

from bot import pipeline


async def reads_commits(app, pull):
    await app.run(pull, "comment")
    return bool(app.github.log.matching("/commits/"))


@pytest.mark.parametrize(
    ("changed", "reads_again"),
    [
        ("sources/hunks.py", True),
        ("sources/github/api_diffs.py", True),
        ("model/text.py", True),
        ("analysis/secrets/rules/cloud.toml", True),
        ("render/markdown.py", False),
    ],
)
async def test_after_a_release_that_reads_or_scans_differently(
    app, tmp_path, monkeypatch, changed, reads_again
):
    pull = app.open()
    assert await reads_commits(app, pull)
    release = shutil.copytree(pipeline._PACKAGE, tmp_path / "release", ignore=lambda *_: ["__pycache__"])
    (release / changed).write_text("# mended\n")
    monkeypatch.setattr(pipeline, "_PACKAGE", release)
    assert await reads_commits(app, pull) == reads_again


async def test_after_a_new_rule_in_the_settings(app):
    pull = app.open({"shop/cart.py": "items = []\nacme_12345678 = 0\n"})
    await app.run(pull)
    app.settings("secrets: {rules: [{id: acme, pattern: 'acme_[0-9]{8}'}]}")
    assert await reads_commits(app, pull)
    assert pull.check_run.conclusion == "failure"


async def test_a_cached_rename_still_leads_a_suggestion_to_its_file(app):
    code = "".join(f"fee{number} = {number}\n" for number in range(10))
    pull = app.open({"shop/fees.py": code})
    pull.review_comment("shop/fees.py", 1, "```suggestion\nfee0 = RATE\n```")
    app.git.commit("Move the fees", {"shop/fees.py": None, "shop/cost.py": code.replace("= 0", "= RATE")})
    pull.push()
    for is_first in (True, False):
        assert await reads_commits(app, pull) == is_first
        assert "1 of 1 suggestion applied" in pull.app_comments[0].body
