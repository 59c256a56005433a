"""A repository on GitHub as it stands now. Reading it proves that the token has access."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.github.client import Client
from bot.github.errors import NotFound
from bot.github.repository import Repository
from bot.model.config import SETTINGS_PATH
from bot.model.limits import MAX_WHOLE_FILE_BYTES

_QUERY = """
query MetricsRepository($owner: String!, $name: String!, $settings: String!) {
  repository(owner: $owner, name: $name) {
    nameWithOwner
    defaultBranchRef { target { oid } }
    mailmap: object(expression: "HEAD:.mailmap") { ... on Blob { oid text } }
    attributes: object(expression: "HEAD:.gitattributes") { ... on Blob { oid text } }
    settings: object(expression: $settings) { ... on Blob { oid text } }
  }
  shared: repository(owner: $owner, name: ".github") {
    settings: object(expression: $settings) { ... on Blob { oid text } }
  }
}
"""


class Snapshot(Struct, frozen=True):
    name: str  # OWNER/REPO as GitHub spells it today
    tip: str | None  # of the default branch; None while there is no commit
    mailmap: bytes
    settings: tuple[bytes, ...]
    attributes: bytes


async def read_repository(client: Client, name: str) -> Snapshot:
    answer = await Repository(client, name).query_partial(_QUERY, settings=f"HEAD:{SETTINGS_PATH}")
    if answer.failed_at("repository"):  # most owners have no `.github`, which is an error too
        errors = [error for error in answer.errors if (error.get("path") or [""])[0] != "shared"]
        raise replace(answer, errors=errors).failure()
    if not (found := answer.data["repository"]):
        raise NotFound("GitHub found no such repository within the token's reach.")
    name = found["nameWithOwner"]
    shared = answer.data.get("shared") or {}
    settings = (
        await _content(client, f"{name.partition('/')[0]}/.github", shared.get("settings")),
        await _content(client, name, found["settings"]),
    )
    return Snapshot(
        name=name,
        tip=found["defaultBranchRef"] and found["defaultBranchRef"]["target"]["oid"],
        mailmap=await _content(client, name, found["mailmap"]),
        settings=tuple(filter(None, settings)),
        attributes=await _content(client, name, found["attributes"]),
    )


async def _content(client: Client, repository: str, blob: dict[str, Any] | None) -> bytes:
    if not blob:
        return b""
    if blob["text"] is not None:
        return str(blob["text"]).encode()
    path = "/repos/{+repository}/git/blobs/{sha}"  # GraphQL takes UTF-16 for a binary
    return (await client.download(path, MAX_WHOLE_FILE_BYTES, repository=repository, sha=blob["oid"])).body
