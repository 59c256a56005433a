"""From the places where values were seen to one finding for each value."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.secrets.fingerprint import fingerprint, is_unguessable
from bot.analysis.secrets.hit import Doubt, Hit
from bot.analysis.secrets.rulebook import Rule
from bot.model.finding import LEVELS, Finding, Level, Place

# What stands for a value: its fingerprint where that is quick to make, or else the value itself.
Identity = str | bytes

_DOUBTS: dict[Doubt | None, str] = {
    None: "",
    "checksum": " Its checksum is wrong, so it may be mistyped or made up.",
    "sample": " In a test, example or document it may be a throwaway.",
    "guess": " It may be harmless.",
    "encrypted": " Only its passphrase protects it.",
}


class Sighting(Struct, frozen=True, gc=False):
    rule: Rule
    doubt: Doubt | None
    place: Place
    marked: bool = False  # by an inline allow

    @property
    def level(self) -> Level:
        return "warn" if self.doubt and self.rule.level == "block" else self.rule.level


def identity_of(hit: Hit) -> Identity:
    return fingerprint(hit.value) if is_unguessable(hit.value) else hit.value


def gravest(sightings: Sequence[Sighting]) -> Sighting:
    return min(sightings, key=lambda sighting: LEVELS.index(sighting.level))


def finding_of(identity: Identity, sightings: Sequence[Sighting], trusts_marks: bool) -> Finding:
    """`sightings` come in the order: the head, the commits from the oldest, then texts."""
    in_commits = [seen.place.commit for seen in sightings if _is_history(seen.place)]
    # Where a file still has the value, that file's earlier states add nothing.
    current_paths = {seen.place.path for seen in sightings if seen.place.at_head}
    shown = [seen for seen in sightings if not (_is_history(seen.place) and seen.place.path in current_paths)]
    shown.sort(key=lambda seen: (not seen.place.at_head, seen.place.path is None, LEVELS.index(seen.level)))
    main, worst = shown[0].place, gravest(shown)
    is_allowed = trusts_marks and all(seen.marked for seen in shown)
    finding = Finding(
        kind="secret",
        level=worst.level,
        rule=worst.rule.id,
        message=_message(worst, main),
        advice=_advice(worst.rule, main),
        fingerprint=identity if isinstance(identity, str) else fingerprint(identity),
        commit=in_commits[0] if main.at_head and in_commits else main.commit,
        path=main.path,
        line=main.line,
        places=tuple(dict.fromkeys(seen.place for seen in shown)),
    )
    return replace(finding, level="note", allowed="allowed by an inline comment") if is_allowed else finding


def _is_history(place: Place) -> bool:
    return place.path is not None and not place.at_head


def _message(seen: Sighting, place: Place) -> str:
    state = "was removed, but is still in the history" if _is_history(place) else "is exposed"
    return f"{seen.rule.name} {state}.{_DOUBTS[seen.doubt]}"


def _advice(rule: Rule, place: Place) -> str:
    where = rule.revoke_at or "the service that issued it"
    rotate = rule.advice or f"Revoke it at {where} and keep the new one in the environment or a secret store."
    if place.where in ("title", "body"):
        return f"{rotate} Editing the text leaves it in the edit history."
    if place.commit is None:
        return f"Take it out before you commit. If it has been shared: {rotate[0].lower()}{rotate[1:]}"
    return f"{rotate} Then rewrite the commit: a later one cannot take it out of the history."
