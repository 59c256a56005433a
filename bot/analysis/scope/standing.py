"""How each file stands among the others: the measurements for the model's last step."""

from collections.abc import Sequence

from bot.analysis.scope.pair_features import Pairs
from bot.analysis.scope.roles import Role
from bot.analysis.scope.sketch import Features

Links = Sequence[Sequence[float]]  # log-odds that two files are of the same work

NO_LINK = -9.0
_COMPARED = ("headline covered", "headline in path", "headline density", "prose density", "commit on topic")
# Carelessness with one file makes a slip with another more likely.
_AVERAGED = (
    "litter",
    "scratch name",
    "new in root",
    "only layout",
    "local",
    "commented out",
    "reminders",
    "debugging share",
    "lock without manifest",
    "rework",
    "commit on topic",
    "message in file",
    "shortest subject",
)
_STRONGEST = (
    "shared depth",
    "subject overlap",
    "subject within subject",
    "changed containment",
    "names seen",
    "altered cosine",
    "shared altered names",
    "shared line share",
    "shared commits",
    "shared commit share",
    "lock follows manifest",
)


def standings(own: Sequence[Features], pairs: Pairs, doubts: Sequence[float], links: Links) -> list[Features]:
    """`doubts` are the log-odds that each file is a stray, judged by itself."""
    everyone = range(len(own))
    roles = [features["role"] for features in own]
    # A changelog goes with everything, so it can neither stand for the change nor join two parts of it.
    substance = [n for n in everyone if roles[n] != Role.CHANGELOG] or list(everyone)
    anchor = min(substance, key=lambda n: doubts[n])
    reach = _reach(anchor, links, frozenset(substance))
    total_size = sum(features["size"] for features in own)
    means = {f"mean {name}": sum(features[name] for features in own) / len(own) for name in _AVERAGED}
    means["mean doubt"] = sum(doubts) / len(doubts)
    rows = []
    for n in everyone:
        others = [m for m in everyone if m != n]
        ranked = sorted(others, key=lambda m: -links[n][m])
        near = [m for m in others if links[n][m] > reach[n] + 1] if n != anchor else []
        its_pairs = [pairs[min(n, m), max(n, m)] for m in others]
        rows.append(
            {
                **own[n],
                **means,
                "doubt": doubts[n],
                "doubt above least": doubts[n] - min(doubts[m] for m in others),
                "doubt above most": doubts[n] - max(doubts[m] for m in others),
                "least doubt": min(doubts[m] for m in others),
                "best link": links[n][ranked[0]],
                "second link": links[n][ranked[1]] if len(ranked) > 1 else NO_LINK,
                "mean link": sum(links[n][m] for m in others) / len(others),
                "worst link": links[n][ranked[-1]],
                "link to substance": max((links[n][m] for m in substance if m != n), default=NO_LINK),
                "trusted link": max(min(links[n][m], -doubts[m]) for m in others),
                "partner's doubt": doubts[ranked[0]],
                "partner's role": roles[ranked[0]],
                "link to anchor": links[n][anchor],
                "reach": reach[n],
                "anchor's role": roles[anchor],
                "cluster": len(near),
                "cluster's doubt": sum(doubts[m] for m in (n, *near)) / (len(near) + 1),
                "files as far out": sum(reach[m] <= reach[n] + 0.5 for m in others),
                "others' reach": sum(min(reach[m], 6) for m in others) / len(others),
                "size share": own[n]["size"] / (total_size or 1),
                "same role": sum(roles[m] == roles[n] for m in others),
                "nearest": min(pair["distance"] for pair in its_pairs),
                **{f"{name} lead": own[n][name] - max(own[m][name] for m in others) for name in _COMPARED},
                **{f"most {name}": max(pair[name] for pair in its_pairs) for name in _STRONGEST},
            }
        )
    return rows


def _reach(anchor: int, links: Links, bridges: frozenset[int]) -> list[float]:
    """For each file, the weakest link on its strongest chain to the anchor."""
    reach = list(links[anchor])
    reach[anchor] = -NO_LINK
    waiting = set(bridges) - {anchor}
    while waiting:
        via = max(waiting, key=reach.__getitem__)
        waiting.remove(via)
        reach = [max(known, min(reach[via], link)) for known, link in zip(reach, links[via], strict=True)]
    return reach
