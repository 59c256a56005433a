"""The HTML report, as text and in a real browser."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.cli.main import main
from tests.history import JANUARY, add_commits, add_merged_pulls, commit_on

MARKUP = "<img src=x onerror=alert(1)>{{7*7}}"


@pytest.fixture
def report(tmp_path):
    def report(*arguments):
        path = tmp_path / "report.html"
        assert main(["metrics", *JANUARY, *map(str, arguments), "--output", str(path)]) == 0
        return path

    return report


@pytest.fixture
def classified(tmp_path, capsys):
    def classified(commits):
        (path := tmp_path / "metrics.json").write_text(json.dumps({"commits": commits}))
        assert main(["classify", str(path), "--format", "html"]) == 0
        return capsys.readouterr().out

    return classified


def tooltips(page):
    return set(re.findall(r"<title>([^<]*)</title>", page))


def sections(page):
    return re.findall(r'<section id="(\w+)"', page)


def test_charts_show_each_days_work_without_lock_files(repository, report):
    files = {"cart.py": "a\n" * 30, "tests/test_cart.py": "t\n" * 10, "uv.lock": "x\n" * 500}
    commit_on(repository, "2025-01-02", files, "feat: cart")
    commit_on(repository, "2025-01-09", {"README.md": "a\n"}, "docs: cart")
    page = report("--repo", repository.path).read_text()
    assert sections(page) == ["type", "purpose", "impact", "tests", "contributors"]
    assert tooltips(page) >= {
        "Logic, 2 January 2025: 30 lines",
        "Features, 2 January 2025: 1 commit",
        "User-facing, 9 January 2025: 100%",
        "Tests, 2 January 2025: 25.0%",
    }
    assert "leave out 500 added lines" in page


@pytest.mark.parametrize(
    ("since", "until", "stretch"),
    [
        ("2025-01-01", "2025-03-31", "week of 6 January 2025"),
        ("2024-07-01", "2025-06-30", "January 2025"),
        ("1970", "2100", "9 January 2025"),
    ],
)
def test_the_step_suits_the_period(repository, report, since, until, stretch):
    commit_on(repository, "2025-01-09", {"cart.py": "a\n"})
    page = report("--repo", repository.path, "--since", since, "--until", until).read_text()
    assert f"Logic, {stretch}: 1 line" in tooltips(page)


def test_an_empty_period_says_so(repository, report):
    page = report("--repo", repository.path).read_text()
    assert "No commits and no merged pull requests" in page
    assert not sections(page)


def test_commits_that_add_nothing(repository, report):
    commit_on(repository, "2024-01-09", {"cart.py": "a\n"})
    commit_on(repository, "2025-01-09", {"cart.py": None})
    assert sections(report("--repo", repository.path).read_text()) == ["purpose", "contributors"]


def test_classify_draws_the_same_report_and_keeps_text_as_text(classified):
    commit = {"sha": "1", "author": MARKUP, "message": "fix: a", "files": [{"path": "a.py", "additions": 3}]}
    page = classified([commit | {"date": "2025-01-01 23:30:00 -0200"}])
    assert "Bug fixes, 2 January 2025: 1 commit" in tooltips(page)
    assert "&lt;img src=x onerror=alert(1)&gt;{{7*7}}" in page
    assert "<img" not in page

    undated = classified([commit])
    assert "type" in sections(undated)
    assert "<svg" not in undated


def test_in_a_browser(github, repository, report, monkeypatch, browser):
    shop = github.add_repository("acme/shop", repository.path)
    github.add_repository("acme/mirror", repository.path)
    add_commits(repository, 60)
    add_merged_pulls(shop, 30)
    commit_on(repository, "2025-01-31", by=f"{'Long' * 40} <long@example.com>")
    monkeypatch.setenv("GITHUB_TOKEN", github.personal_token())
    with ThreadPoolExecutor(1) as pool:  # Playwright holds this thread's event loop
        address = pool.submit(report, "acme/shop", "acme/mirror").result().as_uri()
    for width in (1280, 768, 360):
        page, seen = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
        page.on("request", lambda request, seen=seen: seen.append(request.url))
        page.on("console", lambda message, seen=seen: seen.append(message.text))
        page.goto(address)
        page.click("summary")
        assert seen == [address]
        assert page.locator("script").count() == 0
        assert page.locator("svg:visible").count() == 5
        assert page.locator("#contributors tbody tr:visible").count() > 12
        assert page.locator("#cycle tr", has_text="1 to 3 days").inner_text().split()[-2:] == ["30", "100%"]
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.locator("svg:visible text", has_text="Jan").first.bounding_box()["height"] >= 11


def test_the_test_share_is_rounded_once(classified):
    files = [{"path": "tests/test_a.py", "additions": 7253}, {"path": "a.py", "additions": 2747}]
    page = classified([{"sha": "a", "message": "test: a", "files": files}])
    assert "<dt>Test share</dt><dd>73%</dd>" in page
