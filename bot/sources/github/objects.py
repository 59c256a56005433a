"""Git objects through the API: many looked up in one query, and exact bytes downloaded by id."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct, convert

from bot.github.errors import Rejected
from bot.github.pacing import together
from bot.github.repository import Repository
from bot.model.limits import MAX_WHOLE_FILE_BYTES
from bot.sources.github import queries

OBJECTS_PER_QUERY = 100
MAX_WHOLE_FILE_DOWNLOADS = 20


class Blob(Struct, frozen=True, rename="camel"):
    oid: str
    byte_size: int
    is_binary: bool | None = None
    text: str | None = None

    def exact_bytes(self) -> bytes | None:
        """GraphQL cuts long text and re-encodes what is not UTF-8. The id tells whether it did."""
        data = (self.text or "").encode()
        return data if _has_id(data, self.oid) else None


def blob_of(node: dict[str, Any] | None) -> Blob | None:
    """None for a missing path, a folder or a submodule."""
    return convert(node, Blob) if node and "byteSize" in node else None


async def look_up(repository: Repository, names: Iterable[str], fields: str) -> dict[str, Any]:
    """Objects by id or as `COMMIT:path`. One that does not exist is None."""

    async def ask(batch: Sequence[str]) -> dict[str, Any]:
        variables = {f"o{index}": name for index, name in enumerate(batch)}
        found = await repository.query(queries.objects(list(variables), fields), **variables)
        return {name: found[alias] for alias, name in variables.items()}

    wanted = list(dict.fromkeys(names))
    batches = (
        wanted[start : start + OBJECTS_PER_QUERY] for start in range(0, len(wanted), OBJECTS_PER_QUERY)
    )
    return {name: node for found in await together(*map(ask, batches)) for name, node in found.items()}


async def read_blob(repository: Repository, blob: Blob) -> bytes:
    if (data := blob.exact_bytes()) is not None:
        return data
    reply = await repository.download("/git/blobs/{sha}", blob.byte_size, sha=blob.oid)
    if reply.cut or not _has_id(reply.body, blob.oid):
        raise Rejected("GitHub sent other bytes than the file has.")
    return reply.body


async def read_whole_files(
    repository: Repository, head: str, paths: Sequence[str]
) -> dict[str, bytes | None]:
    """As `Change.contents` wants them."""
    nodes = await look_up(repository, (f"{head}:{path}" for path in paths), queries.BLOB_WITH_TEXT)
    contents: dict[str, bytes | None] = {}
    inexact: dict[str, Blob] = {}
    for path in paths:
        blob = blob_of(nodes[f"{head}:{path}"])
        if blob is None:
            contents[path] = None
        elif blob.byte_size > MAX_WHOLE_FILE_BYTES:
            continue
        elif (data := blob.exact_bytes()) is not None:
            contents[path] = data
        elif len(inexact) < MAX_WHOLE_FILE_DOWNLOADS:
            inexact[path] = blob
    downloads = await together(*(read_blob(repository, blob) for blob in inexact.values()))
    return contents | dict(zip(inexact, downloads, strict=True))


def _has_id(data: bytes, oid: str) -> bool:
    digest = hashlib.new(
        "sha1" if len(oid) == 40 else "sha256", b"blob %d\0" % len(data), usedforsecurity=False
    )
    digest.update(data)
    return digest.hexdigest() == oid
