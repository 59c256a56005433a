import pytest

from bot.sources.github.commands import Command, commands_in

ALLOW = Command("allow", "0123456789ab", "a test key")


@pytest.mark.parametrize(
    ("body", "commands"),
    [
        ("/assay recheck", [Command("recheck")]),
        ("\ufeff /Assay  RECHECK.\r\n", [Command("recheck")]),
        ("Fine.\r\n/assay allow 0123456789AB a test key\r\n\r\n/assay recheck", [ALLOW, Command("recheck")]),
        ("`/assay allow 0123456789ab a test key`", [ALLOW]),
        ("/assay allow `0123456789ab`: a test key", [ALLOW]),
        (
            "/assay allow incomplete 0123456789ab read it",
            [Command("allow incomplete", "0123456789ab", "read it")],
        ),
        ("Try /assay recheck", []),
        ("`/assay allow 0123456789ab a test key` is what you would type", []),
        ("/assayer recheck", []),
        ("> /assay recheck", []),
        ("- /assay recheck", []),
        ("```\n/assay recheck\n```", []),
        ("<!--\n/assay recheck\n-->", []),
    ],
)
def test_commands(body, commands):
    assert commands_in(body) == commands


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("/assay", "recheck and allow"),
        ("/assay allow everything please", "fingerprint"),
        ("/assay allow 0123456789ab", "reason"),
        ("/assay allow 0123456789ab REASON", "reason"),
        ("/assay allow incomplete 0123456 read it", "12 characters"),
    ],
)
def test_mistakes(body, complaint):
    [command] = commands_in(body)
    assert command.kind == "mistake"
    assert complaint in command.text
