"""The fields at the top of a query."""

import shlex

from tests.standin.graph.paging import Failure, connection
from tests.standin.graph.people import user
from tests.standin.graph.repository import RepositoryNodes
from tests.standin.values import timestamp


class Root:
    def __init__(self, request, node_count, cost):
        self.request = request
        self.hub = request.hub
        self._price = {"nodeCount": node_count, "cost": cost}

    def fields(self):
        return {
            "viewer": user(self.hub, self.request.caller.login),
            "repository": self._repository,
            "node": self._node,
            "nodes": lambda ids: [self._node(each) for each in ids],
            "search": self._search,
            "rateLimit": self._rate_limit,
        }

    def _visible(self):
        return [
            RepositoryNodes(self.request, each)
            for each in self.hub.repositories
            if self.request.caller.sees(each)
        ]

    def _repository(self, owner, name, followRenames):
        repository = self.hub.find_repository(f"{owner}/{name}")
        if repository is None or not self.request.caller.sees(repository):
            raise Failure("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return RepositoryNodes(self.request, repository).repository()

    def _node(self, id):
        for nodes in self._visible():
            if node := nodes.by_id(id):
                return node
        raise Failure("NOT_FOUND", f"Could not resolve to a node with the global id of '{id}'")

    def _rate_limit(self, dryRun):
        figures = self.hub.quotas.budget(self.request.caller, "graphql").figures()
        return figures | self._price | {"resetAt": timestamp(figures["reset"])}

    def _search(self, query, type, **paging):
        """Pull requests only. Repositories out of reach are left out silently."""
        terms = [term.partition(":")[::2] for term in shlex.split(query)]
        names = {value.lower() for key, value in terms if key == "repo"}
        found = [
            (nodes, pull)
            for nodes in self._visible()
            if not names or nodes.hosted.full_name.lower() in names
            for pull in list(nodes.hosted.pulls.values())
            if all(_matches(pull, key, value) for key, value in terms)
        ]
        field, _, direction = dict(terms).get("sort", "created").partition("-")
        found.sort(
            key=lambda hit: (getattr(hit[1], f"{field}_at"), hit[1].number), reverse=direction != "asc"
        )
        shown = found[: self.hub.limits.search_results]
        return connection(shown, lambda hit: hit[0].pulls.pull(hit[1]), **paging) | {"issueCount": len(found)}


def _matches(pull, key, value):
    match key:
        case "repo" | "sort":
            return True
        case "is" | "type" | "state":
            return value in ("pr", pull.state) or (value, pull.state) == ("closed", "merged")
        case "base":
            return pull.base_ref == value
        case "merged" | "created" | "updated" | "closed":
            return _within(getattr(pull, f"{key}_at"), value)
    return not value and any(sha.startswith(key) for sha in (*pull.commits, *pull.landed))


def _within(moment, period):
    if moment is None:
        return False
    if period.startswith((">=", "<=")):
        period = f"{period[2:]}..*" if period[0] == ">" else f"*..{period[2:]}"
    start, _, end = period.partition("..")
    end = end or start
    end = end if "T" in end or end == "*" else f"{end}T23:59:59"
    return (start == "*" or timestamp(start) <= moment) and (end == "*" or moment <= timestamp(end))
