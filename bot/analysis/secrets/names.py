"""What a variable, key or option promises about its value."""

from enum import Enum, auto

from msgspec import Struct

from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.shapes import word_share, words_of

# Found at the end of a word, too: `dbpassword`, `apikey`.
_ENDINGS = "password", "passwd", "passphrase", "secret", "token", "key"
_NO_KEYS = frozenset({"monkey", "donkey", "turkey", "hockey", "jockey", "whiskey", "passkey"})
_VAGUE = frozenset(
    {"auth", "authorization", "credential", "credentials", "creds", "pat", "pepper", "bearer", "secrets"}
)
# These have other meanings, such as a test that passes.
_AMBIGUOUS = frozenset({"pass", "passe", "clave", "passwords"})
_SHORT_FORMS = frozenset({"pw", "pwd", "psw", *_AMBIGUOUS})
# Kubernetes refers to secrets by name under these.
_STORED_SECRETS = frozenset({"existing", "pull", "tls", "cert", "ca", "external", "credentials", "password"})


class Promise(Enum):
    PASSWORD = auto()  # anything that a person might choose
    SECRET = auto()  # chosen or generated, but often just the name of a stored secret
    CREDENTIAL = auto()  # generated
    HINT = auto()  # `acme_key`, `token`: a credential only if the value is long and random
    BARE_KEY = auto()  # `key`: nearly always something else


class Name(Struct, frozen=True, gc=False):
    """A promising name where it stands in a text."""

    text: str
    promise: Promise
    before: str  # the line up to the name
    end: int


def promise_of(name: str) -> Promise | None:
    lists = rulebook().words
    words = [part for word in words_of(name) for part in _split_ending(word)]
    position = next((n for n in reversed(range(len(words))) if _is_keyword(words[n])), None)
    if position is None or _is_noise(name):
        return None
    if not lists.harmless_words.isdisjoint(words_of(name.rpartition(".")[2])):
        return None
    before, keyword, after = words[:position], words[position], words[position + 1 :]
    if not lists.descriptor_suffixes.isdisjoint(after):
        return None
    promise = _promise_of_keyword(keyword, before)
    after = [word for word in after if word not in lists.neutral_suffixes]
    if promise is None or not after:
        return promise
    # `PASSWORD_REPORTS` may be one of several passwords; `token_color_dark` is something else.
    if len(after) > 2 or promise is Promise.BARE_KEY or keyword in _VAGUE:
        return None
    return Promise.SECRET if promise is Promise.PASSWORD and keyword not in _SHORT_FORMS else Promise.HINT


def _is_noise(name: str) -> bool:
    """Random text, in which "pw" or "key" came about by chance."""
    return len(name) >= 16 and not (name.isupper() or name.islower()) and word_share(name) < 0.4


def _split_ending(word: str) -> tuple[str, ...]:
    if not word.endswith(_ENDINGS) or word in _ENDINGS or word in _NO_KEYS:
        return (word,)
    ending = next(filter(word.endswith, _ENDINGS))
    return word.removesuffix(ending), ending


def _is_keyword(word: str) -> bool:
    return (
        word in _ENDINGS
        or word in _VAGUE
        or word in ("keys", "tokens")
        or word in rulebook().words.password_names
    )


def _promise_of_keyword(keyword: str, before: list[str]) -> Promise | None:
    lists = rulebook().words
    qualifier = before[-1] if before else ""
    if keyword == "pass" and qualifier in lists.other_passes:
        return None
    if keyword in lists.password_names:
        is_unclear = keyword in _AMBIGUOUS and not (
            qualifier in lists.stock_words or qualifier in lists.credential_qualifiers
        )
        return Promise.SECRET if is_unclear else Promise.PASSWORD
    if keyword == "secret":
        return Promise.HINT if qualifier in _STORED_SECRETS else Promise.SECRET
    if keyword in _VAGUE:
        return Promise.CREDENTIAL if keyword.startswith("cred") else Promise.HINT
    if qualifier in lists.chosen_qualifiers and not {"public", "pub"} & set(before[-2:]):
        return Promise.SECRET
    if qualifier in lists.harmless_qualifiers or {"public", "pub", "search", "anon"} & set(before):
        return None
    if keyword.startswith("key") and (qualifier in lists.lookup_qualifiers or qualifier.endswith("public")):
        return None
    if qualifier in lists.credential_qualifiers or qualifier.endswith(("api", "access")):
        return Promise.CREDENTIAL
    return Promise.HINT if before or keyword == "token" else Promise.BARE_KEY
