import pytest

from bot.analysis.metrics.bots import is_bot
from bot.analysis.metrics.people import contributor_names
from bot.model.period import Person

PRIVATE = "@users.noreply.github.com"


@pytest.mark.parametrize(
    "person",
    [
        Person(login="dependabot", is_bot_account=True),
        Person("renovate[bot]", "renovate@example.com"),
        Person("Updates", f"1+helper[bot]{PRIVATE}"),
        Person("Copilot", f"198982749+Copilot{PRIVATE}"),
        Person("Claude", "NoReply@anthropic.com"),
        Person("Cursor Agent", "cursoragent@cursor.com"),
        Person("Release", "shop-bot@example.com"),
        Person("Release", "acmebot@acme.example"),
        Person("Updates", "renovatebot@shop.example"),
        Person("Shop Bot", "devops@shop.example"),
        Person("Shop Bot", f"shopbot{PRIVATE}"),
        Person(login="shop-ci-robot"),
    ],
)
def test_programs(person):
    assert is_bot(person)


@pytest.mark.parametrize(
    "person",
    [
        Person("Claude", "claude@example.com"),
        Person("Claude Example", f"5+claude-example{PRIVATE}"),
        Person("Ann Example", "ann@anthropic.com"),
        Person("Devin Talbot", "talbot@talbot.example"),
        Person("Jan de Bot", "jan.de.bot@example.com"),
        Person("Ann", "ann@robot.example"),
        Person("Ben Bot", "ben@example.com"),
        Person("Yann Le Bot", "yannlebot@example.com"),
        Person(login="abbot"),
    ],
)
def test_people(person):
    assert not is_bot(person)


@pytest.mark.parametrize(
    ("people", "names"),
    [
        # The same address in any case, under the commonest name.
        ([("al", "A@x.example"), ("Al Ex", "a@x.example"), ("Al Ex", "a@x.example")], ["Al Ex"] * 3),
        ([("Al Ex", "a@x.example"), ("al  ex", "b@y.example")], ["Al Ex"] * 2),
        ([("René", "a@x.example"), ("Rene\u0301", "b@y.example")], ["René"] * 2),
        # An account that changed its login.
        ([("Al", f"7+old{PRIVATE}"), ("Bo", f"7+new{PRIVATE}")], ["Al", "Al"]),
        # An address that GitHub does not know, beside the profile's name or the login.
        ([("Al Ex", "a@x.example"), ("Al Ex", "", "al"), ("al", "b@y.example")], ["al"] * 3),
        # Two accounts are two people, and a third namesake belongs to neither.
        ([("Al", "", "one"), ("Al", "", "two"), ("Al", "c@x.example")], ["one", "two", "Al"]),
        ([("Al", f"1+one{PRIVATE}"), ("Al", f"2+two{PRIVATE}")], ["Al", "Al (2)"]),
        (
            [("Al", "you@example.com"), ("Bo", "you@example.com"), ("Cy", ""), ("Di", "")],
            ["Al", "Bo", "Cy", "Di"],
        ),
        ([("unknown", "a@x.example"), ("unknown", "b@x.example")], ["unknown", "unknown (2)"]),
        ([("", "")], ["Unnamed"]),
    ],
)
def test_who_is_the_same_person(people, names):
    people = [Person(*fields) for fields in people]
    found = contributor_names(people)
    assert [found[person] for person in people] == names
