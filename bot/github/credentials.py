"""The App's credentials: from the environment, or from the file that the set-up page writes."""

import base64
import os
import re
import tempfile
from pathlib import Path

import msgspec

from bot.model.errors import InputError
from bot.model.home import data_folder
from bot.model.text import decode

_PEM = r"-----BEGIN ([A-Z ]+)-----(.*?)-----END"


class AppCredentials(msgspec.Struct, frozen=True):
    app_id: str
    private_key: str
    webhook_secret: str  # only the server needs it

    def __repr__(self) -> str:
        return f"AppCredentials(app_id={self.app_id!r})"


def credentials_path() -> Path:
    return data_folder() / "credentials.json"


def load_credentials() -> AppCredentials | None:
    """None when the App is not set up. The environment wins over the file."""
    app_id = os.environ.get("GITHUB_APP_ID", "").strip()
    key = os.environ.get("GITHUB_PRIVATE_KEY", "").strip()
    if app_id and key:
        return AppCredentials(app_id, _as_pem(key), os.environ.get("GITHUB_WEBHOOK_SECRET", "").strip())
    if app_id or key:
        raise InputError(
            f"{'GITHUB_PRIVATE_KEY' if app_id else 'GITHUB_APP_ID'} is not set, though its partner is."
        )
    path = credentials_path()
    try:
        return msgspec.json.decode(decode(path.read_bytes()), type=AppCredentials)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is damaged: {error}.") from None


def save_credentials(credentials: AppCredentials) -> None:
    path = credentials_path()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:  # readable by its owner alone
        file.write(msgspec.json.encode(credentials))
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, path)


def _as_pem(pasted: str) -> str:
    """Hosting dashboards turn a key's line breaks into spaces or `\\n`, so many people paste it as base64."""
    if "-----" not in pasted:
        try:
            pasted = decode(base64.b64decode(pasted))
        except ValueError:
            return pasted
    if not (match := re.search(_PEM, pasted.replace("\\r", "").replace("\\n", "\n"), re.DOTALL)):
        return pasted
    return "\n".join((f"-----BEGIN {match[1]}-----", *match[2].split(), f"-----END {match[1]}-----\n"))
