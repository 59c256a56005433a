"""Seeded activity on many pull requests, and the state in which each of them must end."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks.deployment import generated
from tests import synthetic
from tests.repository import Repository
from tests.standin import Delivery, Hosted, Pull, StandIn

OWNERS = ("acme", "globex", "initech", "umbrella")
PASSING = {"success", "neutral"}
TITLE = "Add totals to the shop"


@dataclass
class Story:
    """One pull request, and what is true of it, known without asking Assay."""

    hosted: Hosted
    branch: str
    token: str
    is_large: bool  # enough files to be read through git
    pull: Pull | None = None
    leaks: list[bool] = field(default_factory=list)  # for each commit, whether it adds the token
    has_leaked: bool = False
    leaking_heads: set[str] = field(default_factory=set)

    def faults(self) -> Iterator[str]:
        pull = self.pull
        run, comments = pull.check_run, pull.app_comments
        if any(self.leaks) or self.token in pull.title:
            right = {"failure"}
        else:  # a secret that was forced away is worth a warning, if the server saw it in time
            right = PASSING if self.has_leaked else {"success"}
        if run is None or run.conclusion not in right:
            yield f"the check is {run and (run.conclusion or run.status)}, not {' or '.join(sorted(right))}"
        elif len({str(annotation) for annotation in run.annotations}) < len(run.annotations):
            yield "an annotation is repeated"
        passed = {each.head_sha for each in list(self.hosted.check_runs) if each.conclusion in PASSING}
        if passed & self.leaking_heads:
            yield "a head with a secret was passed at some time"
        if len(comments) != 1:
            yield f"{len(comments)} comments"
        elif pull.head[:7] not in comments[0].body:
            yield "the comment is about another head"
        elif ("blocked" in comments[0].body[:300].lower()) != (right == {"failure"}):
            yield "the comment has the wrong verdict"


class Activity:
    def __init__(self, github: StandIn, repository: Repository, pulls: int, chance: random.Random) -> None:
        self._events = github.events
        self._repository = repository
        self._chance = chance
        self._serial = 0
        generated.start_project(repository)
        self.repositories = [github.add_repository(f"{owner}/shop", repository.path) for owner in OWNERS]
        for hosted in self.repositories:
            hosted.collaborators["maintainer"] = "write"
        self.stories = [
            Story(
                self.repositories[number % len(OWNERS)],
                f"totals-{number}",
                synthetic.github_token(number),
                number % 15 == 5,
            )
            for number in range(pulls)
        ]

    def act(self, story: Story) -> Delivery:
        """Does one thing to a pull request, and returns the event."""
        if story.pull is None:
            self._commit(story, "main")
            fork = self._chance.choice([None, "mona/shop"])
            story.pull = story.hosted.open_pull(story.branch, title=TITLE, fork=fork)
            return self._events.pull_request(story.pull)
        actions = self._push, self._force_push, self._retitle, self._rerun, self._recheck
        [action] = self._chance.choices(actions, weights=(8, 6, 3, 2, 1))
        return action(story)

    def _push(self, story: Story, start: str | None = None) -> Delivery:
        self._commit(story, start or story.pull.head)
        story.pull.push(lag=self._chance.choice([0, 0, 0, 0, 1, 2]))
        return self._events.pull_request(story.pull, "synchronize")

    def _force_push(self, story: Story) -> Delivery:
        kept = self._chance.randrange(len(story.leaks))
        dropped, story.leaks = len(story.leaks) - kept, story.leaks[:kept]
        return self._push(story, f"{story.pull.head}~{dropped}")

    def _commit(self, story: Story, start: str) -> None:
        """Each commit rewrites the same file, so a later one hides a token from the net diff."""
        self._serial += 1
        leaks = self._chance.random() < 0.15
        story.leaks.append(leaks)
        story.has_leaked |= leaks
        text = generated.module(self._serial, 2) + (f'\nTOKEN = "{story.token}"\n' if leaks else "")
        files = {"shop/totals.py": text}
        if story.is_large and len(story.leaks) == 1:
            files |= {f"shop/totals/part_{n}.py": generated.module(n, 1) for n in range(310)}
        head = generated.import_commits(self._repository, story.branch, start, [(TITLE, files)])
        if any(story.leaks):
            story.leaking_heads.add(head)

    def _retitle(self, story: Story) -> Delivery:
        before = story.pull.title
        leaks = story.token not in before and self._chance.random() < 0.5
        story.has_leaked |= leaks
        self._serial += 1
        story.pull.edit(title=f"{TITLE} {story.token}" if leaks else f"{TITLE}, take {self._serial}")
        return self._events.pull_request(story.pull, "edited", changes={"title": {"from": before}})

    def _rerun(self, story: Story) -> Delivery:
        if (run := story.pull.check_run) is None:
            return self._recheck(story)
        build = self._chance.choice([self._events.check_run, self._events.check_suite])
        return build(story.hosted, run)

    def _recheck(self, story: Story) -> Delivery:
        return self._events.issue_comment(story.pull.comment("/assay recheck", "maintainer"))

    def faults(self) -> list[str]:
        found = [
            f"{story.hosted.full_name}#{story.pull.number}: {fault}"
            for story in self.stories
            for fault in story.faults()
        ]
        for hosted in self.repositories:
            for sha in {run.head_sha for run in list(hosted.check_runs)}:
                if hosted.check_run(sha).status != "completed":
                    found.append(f"{hosted.full_name}: the check on {sha[:7]} is still in progress")
        return found
