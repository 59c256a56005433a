"""One name for each person, however many addresses and spellings they used."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from bot.analysis.disjoint_sets import DisjointSets
from bot.analysis.metrics.bots import NOREPLY_ADDRESS, login_of
from bot.model.period import Person

# What git, servers and tutorials fill in. Sharing one of these makes nobody the same person.
PLACEHOLDER_NAMES = frozenset(
    {"", "admin", "administrator", "root", "ubuntu", "unknown", "user", "your name"}
)
PLACEHOLDER_MAILBOXES = frozenset(
    {
        "",
        "devnull",
        "no-reply",
        "nobody",
        "none",
        "noreply",
        "root",
        "unknown",
        "you",
        "your.email",
        "youremail",
    }
)


def contributor_names(appearances: Iterable[Person]) -> dict[Person, str]:
    """The same account or address is the same person. So is the same name, unless two accounts have it."""
    counts = Counter(appearances)
    groups = DisjointSets(counts)

    first_with: dict[str, Person] = {}
    for person in counts:
        for key in _identifiers(person):
            groups.join(first_with.setdefault(key, person), person)

    accounts = {groups.leader(person) for person in counts if login_of(person)}
    for namesakes in _namesakes(counts):
        leaders = {groups.leader(person) for person in namesakes}
        with_account = leaders & accounts
        if len(with_account) > 1:
            leaders -= with_account
            with_account = set()
        target = next(iter(with_account or leaders), None)
        for leader in leaders:
            groups.join(target or leader, leader)

    members: dict[Person, Counter[Person]] = defaultdict(Counter)
    for person, count in counts.most_common():
        members[groups.leader(person)][person] = count
    return _distinct_names(members.values())


def _identifiers(person: Person) -> Iterator[str]:
    if login := login_of(person):
        yield f"login {login.lower()}"
    if person.email.lower().partition("@")[0] not in PLACEHOLDER_MAILBOXES:
        yield f"address {person.email.lower()}"
    if (private := NOREPLY_ADDRESS.fullmatch(person.email)) and private[1]:
        yield f"account {private[1]}"  # it outlasts a change of login


def _namesakes(people: Iterable[Person]) -> Iterable[list[Person]]:
    by_name: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        for name in (person.name, login_of(person)):
            plain = " ".join(unicodedata.normalize("NFC", name).casefold().split())
            if plain not in PLACEHOLDER_NAMES:
                by_name[plain].append(person)
    return by_name.values()


def _distinct_names(groups: Iterable[Counter[Person]]) -> dict[Person, str]:
    names: dict[Person, str] = {}
    uses: Counter[str] = Counter()
    # Logins go first, so that they are never the ones to get a number.
    for group in sorted(groups, key=lambda group: not any(person.login for person in group)):
        usual = name = _usual_name(group)
        while uses[name]:
            uses[usual] += 1
            name = f"{usual} ({uses[usual]})"
        uses[name] = 1
        names |= dict.fromkeys(group, name)
    return names


def _usual_name(group: Counter[Person]) -> str:
    logins: Counter[str] = Counter()
    names: Counter[str] = Counter()
    for person, count in group.items():
        logins[person.login] += count
        names[person.name] += count
    return next((name for name, _ in (*logins.most_common(), *names.most_common()) if name), "Unnamed")
