"""A made-up project on the stand-in, with a server for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from benchmarks.deployment import generated
from benchmarks.deployment.server import Server, deployment
from tests.repository import Repository
from tests.standin import Hosted, Pull


class Shop:
    def __init__(self, repository: Repository, hosted: Hosted, server: Server) -> None:
        self.repository = repository
        self.hosted = hosted
        self.github = hosted.hub
        self.server = server

    def propose(self, commits: list[generated.Commit], hosted: Hosted | None = None) -> Pull:
        hosted = hosted or self.hosted
        branch = f"{hosted.owner}-{len(hosted.pulls)}"
        generated.import_commits(self.repository, branch, "main", commits)
        return hosted.open_pull(branch, title=commits[0][0])


@contextmanager
def open_shop(latency: float = 0) -> Iterator[Shop]:
    with TemporaryDirectory() as folder, deployment(latency) as (github, server):
        repository = Repository(folder)
        generated.start_project(repository)
        yield Shop(repository, github.add_repository("acme/shop", folder), server)
