import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.model.files import Group
from bot.model.finding import Allowance, Finding, Place, Unscanned
from bot.model.report import FileReport, Report
from bot.model.suggestion import SuggestionResult, SuggestionSummary
from bot.render.check_run import check_run
from bot.render.json import json_text
from bot.render.markdown import comment
from bot.render.sarif import sarif
from bot.render.terminal import terminal_report

HEAD = "a" * 40
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FRAGMENTS = [
    *(
        "`",
        "``",
        "|",
        "\\",
        "\n",
        "\r",
        " ",
        "*a*",
        "_a_",
        "~~a~~",
        "$a$",
        "# ",
        "- ",
        "[a](b)",
        "![a](b)",
        ")",
        "]",
    ),
    *(
        "<b>",
        "</details>",
        "<!--",
        "&#64;",
        "@mona",
        "#12",
        "https://a.test",
        "www.a.test",
        "\x1b[2J",
        "\x9b",
        "\u202e",
    ),
]
hostile = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map(lambda parts: "".join(parts) or "a")
seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def report(text, count=1, head=HEAD):
    place = Place("file", HEAD, text, 3, at_head=True)
    finding = Finding(
        "secret", "block", "a-rule", f"A {text} b.", "Act.", "f1", HEAD, text, 3, (place, place)
    )
    file = FileReport(
        text, "added", 1, 0, "service", "internal", "source", "authored", "uncertain", (text,), True
    )
    totals = {"total_PA": 0, "total_PN": 1, "total_NE": 0, "total_CC": 0, "total_ERROR": 0}
    item = SuggestionResult("PN", 0.0, text, url=f"https://git.test/{text}", author=text, reason=text)
    return Report(
        base=HEAD,
        head=head,
        verdict="blocked",
        repository_url="https://git.test/acme/shop",
        files=(file,) * count,
        findings=(finding,) * count,
        unscanned=(Unscanned(text, text), Unscanned(None, text)) * count,
        allowances=(Allowance("f1", text, text),) * count,
        groups=(Group(text, (text,)),) * count,
        split_advised=True,
        suggestions=SuggestionSummary("PN", totals, (item,)),
        remarks=(text,) * count,
    )


def tokens(markdown):
    return [token for block in MARKDOWN.parse(markdown) for token in (block, *(block.children or ()))]


def structure(markdown):
    return [
        (token.type, token.content if "html" in token.type else "")
        for token in tokens(markdown)
        if token.type != "text"
    ]


@seeded
@given(hostile)
def test_users_text_adds_no_markup_mention_or_link(text):
    markdown = comment(report(text))
    assert structure(markdown) == structure(comment(report("plain")))
    prose = "\n".join(token.content for token in tokens(markdown) if token.type == "text")
    assert not re.search(r"@\w|#\d|://|www\.", prose)


@seeded
@given(hostile)
def test_users_text_cannot_steer_a_terminal(text):
    outputs = [terminal_report(report(text, head=head), colour=False) for head in (HEAD, None)]
    for output in (*outputs, json_text(report(text)), sarif(report(text)), comment(report(text))):
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", output)
    assert outputs[0].count("\n") == terminal_report(report("plain"), colour=False).count("\n")
    assert json.loads(json_text(report(text)))["files"][0]["path"] == text


def test_a_huge_report_is_cut_to_githubs_limits_and_says_so():
    for text in ("a.py", "𝒳" * 4000, "<" * 4000):
        output = check_run(report(text, count=2000))["output"]
        assert len(output["summary"].encode()) < 65_500
        assert "do not fit" in output["summary"]
        assert output["summary"].count("<details>") == output["summary"].count("</details>")
        assert len(output["annotations"]) == 50
        assert "4,000 places" in output["text"]


def test_the_open_part_shows_five_findings_with_links():
    shown = comment(report("src/a b.py", count=7)).partition("<details>")[0]
    assert (
        shown.count(f"- ⛔ [`src/a b.py:3`](https://git.test/acme/shop/blob/{HEAD}/src/a%20b.py?plain=1#L3)")
        == 5
    )


def test_the_address_in_a_rules_advice_is_a_link():
    finding = Finding("secret", "block", "a-rule", "Found.", "Revoke it at https://a.test/api_keys.", "f1")
    markdown = comment(Report(base=HEAD, head=HEAD, verdict="blocked", findings=(finding,)))
    assert '<a href="https://a.test/api_keys">' in MARKDOWN.render(markdown)


def test_empty_sections_are_left_out():
    expected = "<!-- assay -->\n### ✅ Assay: clean · `aaaaaaa`\n\nNo secrets found, nothing out of place.\n"
    assert comment(Report(base=HEAD, head=HEAD, verdict="clean")) == expected


def test_an_incomplete_scan_does_not_satisfy_a_required_check():
    verdicts = ("blocked", "incomplete", "attention", "clean")
    conclusions = [
        check_run(Report(base=HEAD, head=HEAD, verdict=verdict))["conclusion"] for verdict in verdicts
    ]
    assert conclusions == ["failure", "action_required", "neutral", "success"]
