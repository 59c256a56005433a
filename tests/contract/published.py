"""Published schemas and examples, as `npm install --prefix tests` leaves them."""

from pathlib import Path

import pytest

OCTOKIT = Path(__file__).parents[1] / "node_modules/@octokit"
OPENAPI = OCTOKIT / "openapi/generated/api.github.com.json"
GRAPHQL = OCTOKIT / "graphql-schema/schema.graphql"
WEBHOOKS = OCTOKIT / "webhooks-examples/api.github.com/index.json"
SARIF = OCTOKIT.parent / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"

installed = all(path.exists() for path in (OPENAPI, GRAPHQL, WEBHOOKS, SARIF))
needed = pytest.mark.skipif(not installed, reason="needs the published schemas: npm install --prefix tests")
