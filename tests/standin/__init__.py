"""A stand-in for GitHub, on loopback. It answers from real git repositories and uses none of Assay's code.

It runs in a thread of its own, so plain tests, async tests and subprocesses can all call it. The `github`
fixture starts one and points `GITHUB_API_URL` at it; elsewhere write `with StandIn() as github:`.

    shop = github.add_repository("acme/shop", path)     # branches follow `path`, which is never written to
    pull = shop.open_pull("feature", title="Add a cart", author="mona", fork="mona/shop")
    pull.push()                                         # after more commits; or push(rev), push(lag=2)
    pull.comment("/assay recheck", author="hubot")      # also review(), review_comment(), merge(), close()
    old = shop.open_pull("main", counts=(10, 2, 1), created_at="2025-01-02")    # a record without a branch
    old.review("hubot", at="2025-01-03"); old.merge(squash_commit, at="2025-01-04")
    github.add_user("mona", "mona@example.com", name="Mona")    # ties commits to an account
    shop.collaborators["hubot"] = "write"

    github.url, github.enterprise_url                   # REST bases; the second ends in /api/v3
    github.app.id, .private_key, .webhook_secret        # or all of them as github.environment()
    github.personal_token("mona"), github.installation_token(shop.installation)

    delivery = github.events.pull_request(pull, "opened")   # .body, .headers, .payload; see events.py
    await client.post("/webhook", data=delivery.body, headers=delivery.headers)     # or delivery.send(url)

    pull.check_run, pull.app_comments, pull.labels, shop.check_runs                 # what was written
    github.log.api_calls, github.log.rounds, github.log.calls, github.log.clear()

Rounds are told apart by the clock, so set `github.latency` (seconds a call) to 0.05 or more to count them.

Faults are chosen by a regular expression, searched in `METHOD /path` followed by any GraphQL query:

    github.faults.add("GET .*/compare/", 502, times=2)      # any status, or a kind listed in faults.py
    github.faults.add("POST .*/comments", "lost-reply")     # the write happens; the connection drops
    github.faults.before("POST .*/check-runs", pull.push)   # the head moves in mid-run
    github.expire_tokens(); github.clock_skew = -120; github.limits.requests_an_hour = 3
    shop.installation.suspended = True; shop.installation.permissions.pop("issues"); shop.archived = True
    pull.locked = True; shop.withheld_patches.add("app.py"); shop.fetch_by_sha = False

GitHub's caps and silent omissions are on by default (limits.py, rest/diffs.py). To add a REST route, write
a function in rest/. To add a GraphQL field, list it in graph/schema.graphql and give it a value in graph/.
"""

from tests.standin.accounts import App, Installation
from tests.standin.events import Delivery
from tests.standin.hosted import CheckRun, Hosted, MergeGroup
from tests.standin.hub import StandIn
from tests.standin.pulls import Comment, Pull

__all__ = [
    "App",
    "CheckRun",
    "Comment",
    "Delivery",
    "Hosted",
    "Installation",
    "MergeGroup",
    "Pull",
    "StandIn",
]
