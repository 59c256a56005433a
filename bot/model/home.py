"""Where Assay keeps files on this machine."""

import os
from pathlib import Path


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "assay")


def data_folder() -> Path:
    """For the App's credentials and its SQLite database."""
    if chosen := os.environ.get("ASSAY_DATA_DIR"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "assay"


def host_loses_its_disk() -> bool:
    """Heroku, Cloud Run and Render wipe it on each restart, unless the operator names a mounted one."""
    if "DYNO" in os.environ:
        return True
    return ("K_SERVICE" in os.environ or "RENDER" in os.environ) and "ASSAY_DATA_DIR" not in os.environ
