"""The GraphQL about a pull request. Users' text goes in as variables only."""

from collections.abc import Sequence

from bot.model.config import SETTINGS_PATH
from bot.model.limits import EARLIER_COMMITS

BLOB_WITH_TEXT = "oid ... on Blob { byteSize text }"
BINARY_OR_TEXT = "oid ... on Blob { byteSize isBinary }"
MERGED_BY = "... on Commit { associatedPullRequests(first: 5) { nodes { number merged } } }"
EARLIER_AUTHORS = (
    f"oid ... on Commit {{ history(first: {EARLIER_COMMITS}) {{ nodes {{ author {{ name email }} }} }} }}"
)

_ACTOR = "{ __typename login }"
_COMMENT = f"body url author {_ACTOR}"
_NODES = {
    "comments": f"{_COMMENT} createdAt fullDatabaseId viewerDidAuthor editor {_ACTOR}",
    "reviews": f"{_COMMENT} originalCommit: commit {{ oid }}",
    "reviewThreads": f"""diffSide comments(first: 100) {{
        nodes {{ {_COMMENT} path line startLine originalLine originalStartLine diffHunk originalCommit {{ oid }} }}
    }}""",
}
PAGED_CONNECTIONS = tuple(_NODES)


def _connection(name: str, arguments: str = "first: 100") -> str:
    return f"{name}({arguments}) {{ pageInfo {{ hasNextPage endCursor }} nodes {{ {_NODES[name]} }} }}"


STATE = f"""
query State(
  $owner: String!, $name: String!, $number: Int!,
  $head: String!, $previous: String!, $app: Int, $asApp: Boolean!, $hasPrevious: Boolean!,
  $groupBase: String!, $inGroup: Boolean!
) {{
  viewer @include(if: $asApp) {{ login }}
  shared: repository(owner: $owner, name: ".github") {{
    settings: object(expression: "HEAD:{SETTINGS_PATH}") {{ {BLOB_WITH_TEXT} }}
  }}
  repository(owner: $owner, name: $name) {{
    url nameWithOwner
    settings: object(expression: "HEAD:{SETTINGS_PATH}") {{ {BLOB_WITH_TEXT} }}
    attributes: object(expression: "HEAD:.gitattributes") {{ {BLOB_WITH_TEXT} }}
    head: object(expression: $head) @include(if: $asApp) {{ ...Checks }}
    previous: object(expression: $previous) @include(if: $hasPrevious) {{ ...Checks }}
    groupBase: object(expression: $groupBase) @include(if: $inGroup) {{ {EARLIER_AUTHORS} }}
    recent: pullRequests(states: [OPEN], first: 50, orderBy: {{field: UPDATED_AT, direction: DESC}})
      @include(if: $asApp) {{ nodes {{ number headRefOid }} }}
    pullRequest(number: $number) {{
      number state isDraft title body author {_ACTOR}
      headRefOid baseRefOid baseRefName baseRef {{ target {{ oid }} }}
      closingIssuesReferences(first: 25) {{ nodes {{ number title body url }} }}
      commits(last: 20) {{ nodes {{ commit {{ {MERGED_BY} }} }} }}
      oldest: commits(first: 1) {{ nodes {{ commit {{ parents(first: 1) {{ nodes {{ {EARLIER_AUTHORS} }} }} }} }} }}
      {" ".join(map(_connection, PAGED_CONNECTIONS))}
    }}
  }}
}}
fragment Checks on Commit {{
  oid
  checkSuites(first: 5, filterBy: {{appId: $app}}) {{
    nodes {{
      checkRuns(last: 100, filterBy: {{checkType: ALL}}) {{ nodes {{ databaseId externalId status conclusion }} }}
    }}
  }}
}}
"""

DISCUSSION = f"""
query Discussion($owner: String!, $name: String!, $number: Int!) {{
  repository(owner: $owner, name: $name) {{
    pullRequest(number: $number) {{ headRefOid author {_ACTOR} {_connection("comments")} }}
  }}
}}
"""

QUEUE = """
query Queue($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      mergeQueue { entries(first: 100) { nodes { headCommit { oid } pullRequest { number } } } }
    }
  }
}
"""


def next_page(connection: str) -> str:
    return f"""
    query Page($owner: String!, $name: String!, $number: Int!, $after: String!) {{
      repository(owner: $owner, name: $name) {{
        pullRequest(number: $number) {{ {_connection(connection, "first: 100, after: $after")} }}
      }}
    }}
    """


def objects(aliases: Sequence[str], fields: str) -> str:
    """Each alias is also the name of the variable that holds its expression."""
    variables = "".join(f", ${alias}: String!" for alias in aliases)
    selections = " ".join(f"{alias}: object(expression: ${alias}) {{ ...Wanted }}" for alias in aliases)
    return f"""
    query Objects($owner: String!, $name: String!{variables}) {{
      repository(owner: $owner, name: $name) {{ {selections} }}
    }}
    fragment Wanted on GitObject {{ {fields} }}
    """
