"""Run every benchmark in turn. Peers run beside Assay if they are on the PATH.

Those that need real repositories or labelled data run when these are named, and are listed as left out if not.
"""

import argparse
import subprocess
import sys

SELF_CONTAINED = (
    "speed",
    "webhooks",
    "secrets --split holdout",
    "scope.speed",
    "file_types",
    "suggestions.speed",
    "metrics calls",
    "metrics speed",
    "faults",
)
# By option: its help, and the benchmarks that take its values as their last arguments.
WITH_DATA = {
    "mirrors": (
        "clones made with --mirror",
        ("speed", "verdicts", "secret_noise", "replay_history", "metrics counts"),
    ),
    "scope_cases": ("folders of pull request cases", ("scope.score",)),
    "commit_labels": ("files of labelled commits", ("purpose.score",)),
    "trading_clones": ("such as clones/{owner}/{name}", ("patterns.score --split holdout --clones",)),
    "review_cases": ("files from benchmarks.suggestions.collect", ("suggestions.reviews",)),
    "adoption": ("the labelled snippets, and the folder of their mirrors", ("suggestions.adoption",)),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    for name, (about, _) in WITH_DATA.items():
        parser.add_argument(f"--{name.replace('_', '-')}", nargs="+", metavar="PATH", help=about)
    given = vars(parser.parse_args())
    runs = [command.split() for command in SELF_CONTAINED]
    for name, (_, commands) in WITH_DATA.items():
        if given[name]:
            runs += [[*command.split(), *given[name]] for command in commands]
        else:
            print(
                f"Left out, for want of --{name.replace('_', '-')}: {', '.join(c.split()[0] for c in commands)}"
            )
    failed = []
    for module, *arguments in runs:
        print(f"\n== {module} {' '.join(arguments)}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments]).returncode:
            failed.append(module)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
