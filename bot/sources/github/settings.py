"""The settings and attributes at the default branch's tip, which a pull request's author does not control."""

from msgspec import Struct

from bot.github.reply import GraphQLAnswer
from bot.github.repository import Repository
from bot.model.finding import Unscanned
from bot.model.limits import MB
from bot.sources.github.objects import blob_of, read_blob

SHARED_REPOSITORY = ".github"
MAX_SETTINGS_BYTES = MB


class TrustedFiles(Struct, frozen=True):
    settings: tuple[bytes, ...] = ()  # the organisation's file, then the repository's
    attributes: bytes = b""
    gaps: tuple[Unscanned, ...] = ()  # unread settings may define secret formats, so the scan is incomplete
    remarks: tuple[str, ...] = ()


async def read_trusted_files(repository: Repository, answer: GraphQLAnswer) -> TrustedFiles:
    """From the answer to `queries.STATE`. A missing file means defaults; the analysis reports invalid ones."""
    own = answer.data["repository"]
    sources = [("the repository's", repository, own)]
    if answer.data.get("shared") and repository.name != SHARED_REPOSITORY:
        shared = Repository(repository.client, f"{repository.owner}/{SHARED_REPOSITORY}")
        sources.insert(0, ("the organisation's", shared, answer.data["shared"]))

    settings, gaps = [], []
    for whose, source, found in sources:
        blob = blob_of(found["settings"])
        if blob and blob.byte_size > MAX_SETTINGS_BYTES:
            gaps.append(Unscanned(None, f"{whose} settings are over {MAX_SETTINGS_BYTES // MB} MB"))
        elif blob:
            settings.append(await read_blob(source, blob))

    blob = blob_of(own["attributes"])
    attributes = await read_blob(repository, blob) if blob and blob.byte_size <= MAX_SETTINGS_BYTES else b""
    refused = any(
        error.get("type") == "FORBIDDEN" and error.get("path", [None])[0] == "shared"
        for error in answer.errors
    )
    remark = "The organisation's settings do not apply: Assay may not read its .github repository."
    return TrustedFiles(tuple(settings), attributes, tuple(gaps), (remark,) if refused else ())
