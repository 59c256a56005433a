"""The REST API. Importing a module registers its routes."""

from tests.standin.rest import apps, checks, code, issues, pulls  # noqa: F401
from tests.standin.rest.routing import find

__all__ = ["find"]
