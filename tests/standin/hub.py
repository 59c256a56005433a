"""The stand-in's state, and its start and stop."""

import asyncio
import re
import secrets
import tempfile
import threading
import time
from pathlib import Path

from aiohttp import web

from tests.standin.accounts import App, Caller, Installation
from tests.standin.events import Events
from tests.standin.faults import Faults
from tests.standin.git import Git
from tests.standin.hosted import Hosted
from tests.standin.limits import Limits, Quotas
from tests.standin.log import Log
from tests.standin.server import Server


class StandIn:
    def __init__(self, *, latency=0.0):
        self.latency = latency
        self.clock_skew = 0  # seconds by which GitHub's clock is ahead
        self.app = App()
        self.limits = Limits()
        self.quotas = Quotas(self.limits)
        self.rate_limit_headers = True  # GitHub Enterprise sends none by default
        self.faults = Faults()
        self.log = Log()
        self.events = Events(self)
        self.repositories = []
        self.installations = []
        self.tokens = {}
        self.logins = {}  # by e-mail address
        self.names = {}  # by login
        self.manifests = {}  # by the code that converts each
        self.delivery_statuses = []  # of past webhook deliveries, oldest first
        self.crashes = []  # the stand-in's own bugs, raised when it stops
        self.url = None

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="standin-")
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="stand-in", daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        for repository in self.repositories:
            repository.git.close()
        self._folder.cleanup()
        if self.crashes:
            raise self.crashes[0]

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        application = web.Application(client_max_size=50 * 1024 * 1024)
        application.router.add_route("*", "/{path:(?s:.*)}", Server(self).serve)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _stop(self):
        await self._runner.cleanup()
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await self._loop.shutdown_default_executor()

    @property
    def enterprise_url(self):
        return f"{self.url}/api/v3"

    def time(self):
        return time.time() + self.clock_skew

    def environment(self):
        """What the App needs to run against the stand-in."""
        return {
            "GITHUB_API_URL": self.url,
            "GITHUB_APP_ID": str(self.app.id),
            "GITHUB_PRIVATE_KEY": self.app.private_key,
            "GITHUB_WEBHOOK_SECRET": self.app.webhook_secret,
        }

    def add_repository(self, full_name, path, *, default_branch="main", private=False, installed=True):
        """The App has one installation for each owner. Shared settings go in `OWNER/.github`."""
        git = Git(path, Path(self._folder.name, f"{len(self.repositories)}.git"))
        installation = self.install(full_name.partition("/")[0]) if installed else None
        repository = Hosted(self, full_name, git, installation, default_branch, private)
        self.repositories.append(repository)
        return repository

    def find_repository(self, full_name):
        """By its present name, or else by a former one."""
        name = full_name.lower()
        found = [each for each in self.repositories if each.full_name.lower() == name]
        found += [each for each in self.repositories if name in each.former_names]
        return found[0] if found else None

    def install(self, account):
        for installation in self.installations:
            if installation.account == account:
                return installation
        self.installations.append(Installation(account, dict(self.app.permissions)))
        return self.installations[-1]

    def add_user(self, login, *emails, name=None):
        """Ties commits to an account. A login that ends in `[bot]` is a bot's."""
        self.logins |= {email.lower(): login for email in emails}
        self.names[login] = name

    def login_of(self, email):
        private = re.fullmatch(r"(?:\d+\+)?(.+)@users\.noreply\.github\.com", email)
        return self.logins.get(email.lower(), private and private[1])

    def personal_token(self, login="mona"):
        """Reads public repositories, and private ones where `login` is the owner or a collaborator."""
        token = f"personal-{secrets.token_hex(16)}"
        self.tokens[token] = Caller("user", login)
        return token

    def installation_token(self, installation, permissions=None, repository_ids=None):
        # Long and dotted, because tokens are opaque and no longer have 40 characters.
        token = f"installation_{self.app.id}_{secrets.token_hex(40)}.{secrets.token_hex(40)}"
        permissions = {"metadata": "read"} | (permissions or installation.permissions)
        expires = self.time() + self.limits.token_seconds
        self.tokens[token] = Caller(
            "installation", self.app.login, installation, permissions, repository_ids, expires
        )
        return token

    def expire_tokens(self):
        for caller in list(self.tokens.values()):
            if caller.installation:
                caller.expires = 0
