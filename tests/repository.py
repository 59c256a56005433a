"""Build git repositories for tests and benchmarks."""

import os
import subprocess
from pathlib import Path

_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Ada Example",
    "GIT_AUTHOR_EMAIL": "ada@example.com",
    "GIT_COMMITTER_NAME": "Ada Example",
    "GIT_COMMITTER_EMAIL": "ada@example.com",
}


class Repository:
    """A new repository on `main`, without commits."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("config", "gc.auto", "0")

    def git(self, *arguments, stdin=None, check=True, **environment):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.path,
            env={**inherited, **_ENVIRONMENT, **environment},
            input=stdin,
            capture_output=True,
        )
        assert not (check and done.returncode), done.stderr.decode()
        return done.stdout.decode().strip()

    def stage(self, files):
        """Write and stage `{path: text or bytes}`; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "--all", "--force")

    def commit(self, message, files=None, **environment):
        """Commit `files` and return the id. `environment` takes GIT_AUTHOR_NAME and the like."""
        self.stage(files or {})
        self.git("commit", "--quiet", "--allow-empty", "--file=-", stdin=message.encode(), **environment)
        return self.head

    def branch(self, name, start="HEAD"):
        self.git("checkout", "--quiet", "-B", name, start)

    def switch(self, name):
        self.git("checkout", "--quiet", name)

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")
