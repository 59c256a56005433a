import asyncio

import pytest
from structlog.testing import capture_logs

from bot.github.app import GitHubApp
from bot.github.client import open_session
from bot.github.hosts import Hosts
from bot.github.pacing import Patience
from bot.model.job import Job
from bot.server.review import Services, review
from bot.store.database import database_url, open_database
from bot.store.store import Store


class Reviewer:
    """Runs jobs as the queue would, on the repository `acme/shop`."""

    def __init__(self, github, repository, services):
        self.github, self.git, self.services = github, repository, services
        repository.commit("Start", {"README.md": "# Shop\n", "shop/cart.py": "items = []\n"})
        self.shop = github.add_repository("acme/shop", repository.path)
        self.shop.collaborators["maintainer"] = "maintain"

    def settings(self, text):
        self.git.switch("main")
        self.git.commit("Set up Assay", {".github/assay.yml": text})

    def open(self, files=None, branch="feature", start="main", **details):
        self.git.branch(branch, start)
        self.git.commit("Add a total to the cart", files or {"shop/cart.py": "items = []\ntotal = 0\n"})
        return self.shop.open_pull(branch, **{"title": "Add a total to the cart", **details})

    def job(self, pull, trigger="push", **fields):
        hints = {} if trigger == "comment" else {"head": pull.head, "base": pull.base_sha}
        shop = self.shop
        return Job(shop.installation.id, shop.id, shop.full_name, pull.number, trigger, **hints | fields)

    async def run(self, pull, trigger="push", last_try=False, **fields):
        self.github.log.clear()
        return await review(self.job(pull, trigger, **fields), self.services, last_try)

    async def run_group(self, group):
        shop = self.shop
        job = Job(
            shop.installation.id,
            shop.id,
            shop.full_name,
            None,
            "merge_group",
            group.head,
            group.base,
            group.ref,
        )
        await review(job, self.services)

    @property
    def writes(self):
        return [call for call in self.github.log.calls if call.is_write]


@pytest.fixture
async def app(github, repository, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/assay.sqlite")
    engine = open_database(database_url())
    hosts = Hosts.from_api_url(github.url)
    async with open_session(hosts) as session:
        app = GitHubApp(session, hosts, github.app.id, github.app.private_key, Patience(first_pause=0))
        with capture_logs():  # or structlog would draw tracebacks, which takes seconds
            yield Reviewer(github, repository, Services(app, Store(engine), asyncio.to_thread))
    engine.dispose()
