"""What kind of work a title or a commit's subject speaks of."""

from bot.analysis.scope.roles import Role
from bot.analysis.scope.sketch import Features
from bot.analysis.scope.words import Terms, stem

_TOPIC_WORDS = {
    "docs": "doc docs documentation document readme docstring guide tutorial comment link example",
    "tests": "test tests tst spec coverage flaky",
    "build": "ci build workflow action travis docker release publish pipeline makefile",
    "dependencies": "dep deps dependency bump upgrade pin version lock",
    "tidying": "typo spelling lint format style cleanup clean warning unused clippy misc minor various"
    " small tweak improvement bugfixes",
    "reshaping": "refactor rename move replace migrate remove drop deprecate use convert split",
    "adding": "add feat feature implement support new introduce create",
    "translating": "translation translate locale localization i18n l10n language",
    "trying": "wip tmp temp try debug experiment progress draft initial stuff",
    "fixing": "fix bug error crash handle prevent avoid",
}
_TOPICS = {topic: frozenset(map(stem, words.split())) for topic, words in _TOPIC_WORDS.items()}
_TOPIC_OF_ROLE = {
    Role.TEST: "tests",
    Role.FIXTURE: "tests",
    Role.EXAMPLE: "docs",
    Role.DOCUMENT: "docs",
    Role.README: "docs",
    Role.LOCK: "dependencies",
    Role.MANIFEST: "dependencies",
    Role.BUILD: "build",
    Role.WORKFLOW: "build",
    Role.TOOL_SETTINGS: "tidying",
}


def topics_in(terms: Terms, role: Role, source: str) -> Features:
    """Each topic, and whether one of them explains a file of this role: -1 where none could."""
    found = {topic: not words.isdisjoint(terms) for topic, words in _TOPICS.items()}
    features: Features = {f"{source} about {topic}": is_found for topic, is_found in found.items()}
    return features | {f"{source} about its role": found.get(_TOPIC_OF_ROLE.get(role, ""), -1)}
