"""Lock files, and the manifests whose change explains theirs."""

_NODE = ("package.json", "pnpm-workspace.yaml", ".yarnrc.yml", ".npmrc", "*.patch")
_PYTHON = ("pyproject.toml", "setup.py", "setup.cfg", "requirements*.in", "requirements*.txt")
_GO = ("go.mod", "go.work")
_GRADLE = ("*.gradle", "*.gradle.kts", "*.versions.toml", "gradle.properties")
_DOTNET = ("*.csproj", "*.fsproj", "*.vbproj", "*.props", "*.targets")
_RUBY = ("Gemfile", "*.gemfile", "gems.rb", "*.gemspec", "Appraisals", "version.rb")

_MANIFESTS_BY_NAME: dict[str, tuple[str, ...]] = {
    "package-lock.json": _NODE,
    "npm-shrinkwrap.json": _NODE,
    "yarn.lock": _NODE,
    "pnpm-lock.yaml": _NODE,
    "shrinkwrap.yaml": _NODE,
    "bun.lock": _NODE,
    "bun.lockb": _NODE,
    "deno.lock": ("deno.json", "deno.jsonc", "import_map.json", "package.json"),
    "poetry.lock": _PYTHON,
    "uv.lock": (*_PYTHON, "uv.toml"),
    "pdm.lock": _PYTHON,
    "pylock.toml": _PYTHON,
    "requirements.lock": _PYTHON,
    "requirements-dev.lock": _PYTHON,
    "pipfile.lock": ("Pipfile", *_PYTHON),
    "pixi.lock": ("pixi.toml", "pyproject.toml"),
    "conda-lock.yml": ("environment*.yml", "environment*.yaml", "pyproject.toml"),
    "cargo.lock": ("Cargo.toml",),
    "go.sum": _GO,
    "go.work.sum": _GO,
    "gopkg.lock": ("Gopkg.toml",),
    "glide.lock": ("glide.yaml",),
    "gemfile.lock": _RUBY,
    "gems.locked": _RUBY,
    "composer.lock": ("composer.json",),
    "symfony.lock": ("composer.json",),
    "mix.lock": ("mix.exs",),
    "rebar.lock": ("rebar.config",),
    "pubspec.lock": ("pubspec.yaml",),
    "podfile.lock": ("Podfile", "*.podspec", "package.json", "pubspec.yaml"),
    "package.resolved": (
        "Package.swift",
        "Package@*.swift",
        "project.pbxproj",
        "project.yml",
        "Project.swift",
    ),
    "cartfile.resolved": ("Cartfile", "Cartfile.private"),
    "packages.lock.json": _DOTNET,
    "packages-lock.json": ("manifest.json",),
    "paket.lock": ("paket.dependencies",),
    "flake.lock": ("flake.nix",),
    "devenv.lock": ("devenv.nix", "devenv.yaml"),
    "devbox.lock": ("devbox.json",),
    "mise.lock": ("mise.toml", ".mise.toml"),
    "devcontainer-lock.json": ("devcontainer.json",),
    ".terraform.lock.hcl": ("*.tf", "terragrunt.hcl"),
    "chart.lock": ("Chart.yaml",),
    "module.bazel.lock": ("MODULE.bazel", "*.bzl", ".bazelversion"),
    "conan.lock": ("conanfile.py", "conanfile.txt"),
    "buf.lock": ("buf.yaml",),
    "renv.lock": ("DESCRIPTION",),
    "cabal.project.freeze": ("*.cabal", "cabal.project"),
    "stack.yaml.lock": ("stack.yaml", "package.yaml"),
    "shard.lock": ("shard.yml",),
    "cpanfile.snapshot": ("cpanfile",),
}
_MANIFESTS_BY_ENDING = {".lockfile": _GRADLE, ".gemfile.lock": _RUBY}
_ENDINGS = tuple(_MANIFESTS_BY_ENDING)


def manifests_of(lock_path: str) -> tuple[str, ...]:
    """File-name globs of the manifests behind a lock file. Empty for any other file."""
    name = lock_path.rpartition("/")[2].lower()
    if name.endswith(_ENDINGS):
        return next(globs for ending, globs in _MANIFESTS_BY_ENDING.items() if name.endswith(ending))
    return _MANIFESTS_BY_NAME.get(name, ())
