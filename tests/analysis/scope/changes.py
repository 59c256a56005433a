"""Small changes to place, and the means to build others."""

from bot.analysis.file_types import classify_files
from bot.analysis.scope import group_files, place_files
from bot.model.change import Change, Commit, FileChange
from bot.model.config import Config
from bot.sources.hunks import with_blobs


def added(path, text="content\n"):
    return with_blobs(FileChange(path, "added", 0, 0), text.encode(), [])


def edited(path, old, new):
    return with_blobs(FileChange(path, "modified", 0, 0), new.encode(), [old.encode()])


def commit(message, *files, author="Ines Okafor", email="ines@example.org"):
    return Commit("c0ffee1" + "0" * 33, author, message, ("0" * 40,), email, files)


def pull(title, *files, **fields):
    fields.setdefault("commits", (commit(title or "Work", *files),))
    return Change("0" * 40, "1" * 40, files, title=title, **fields)


def staged(*files, **fields):
    return Change("0" * 40, None, files, **fields)


def place(change):
    return place_files(change, classify_files(change.files, Config(), b""))


def contexts(change):
    return {path: placement.context for path, placement in place(change).items()}


def group(change):
    kinds = classify_files(change.files, Config(), b"")
    return group_files(change, kinds, place_files(change, kinds))


TITLE = "Throttle repeated login attempts"
LOGIN = edited(
    "src/auth/login.py",
    "def login(account, password):\n    return check_password(account, password)\n",
    "from auth.throttle import AttemptThrottle\n\ndef login(account, password):\n"
    "    AttemptThrottle(account).register_attempt()\n    return check_password(account, password)\n",
)
THROTTLE = added(
    "src/auth/throttle.py",
    "MAX_ATTEMPTS = 5\n\nclass AttemptThrottle:\n    def __init__(self, account):\n"
    "        self.account = account\n\n    def register_attempt(self):\n        self.account.attempts += 1\n"
    "        if self.account.attempts > MAX_ATTEMPTS:\n            raise TooManyAttempts(self.account)\n",
)
LOGIN_TEST = edited(
    "tests/auth/test_login.py",
    "def test_login(account):\n    assert login(account, 'right')\n",
    "def test_login(account):\n    assert login(account, 'right')\n\ndef test_locks_out(account):\n"
    "    account.attempts = MAX_ATTEMPTS\n    with raises(TooManyAttempts):\n        login(account, 'wrong')\n",
)
WORK = (LOGIN, THROTTLE, LOGIN_TEST)
INVOICE = edited(
    "src/billing/invoice.py",
    "def total(lines):\n    return sum(line.price for line in lines)\n",
    "def total(lines):\n    return round_to_cents(sum(line.price * line.quantity for line in lines))\n",
)
INVOICE_TEST = added(
    "tests/billing/test_invoice.py",
    "def test_total_is_in_cents():\n    assert total([Line(price=0.333, quantity=3)]) == round_to_cents(1)\n",
)
