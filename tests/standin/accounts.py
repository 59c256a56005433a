"""The App, its installations, and who a request's credentials belong to."""

import base64
import secrets
import time
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import jwt
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.standin.replies import Refusal
from tests.standin.values import next_id

# The App starts with what its manifest asks for, so the tests show that this is enough.
MANIFEST = yaml.safe_load(Path(__file__).parents[2].joinpath("app.yml").read_text())
LEVELS = {None: 0, "read": 1, "write": 2, "admin": 3}


@cache
def _signing_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


@dataclass(eq=False)
class App:
    id: int = 4242
    slug: str = "assay"
    name: str = "Assay"
    owner: str = "acme"
    client_id: str = "Iv23standin"
    webhook_secret: str | None = field(default_factory=lambda: secrets.token_hex(20))
    webhook_url: str = "https://assay.example/webhook"
    webhook_content_type: str = "json"
    permissions: dict = field(default_factory=MANIFEST["default_permissions"].copy)
    events: list = field(default_factory=MANIFEST["default_events"].copy)

    @property
    def login(self):
        return f"{self.slug}[bot]"

    @property
    def private_key(self):
        pem, pkcs1 = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
        return _signing_key().private_bytes(pem, pkcs1, serialization.NoEncryption()).decode()

    def jwt(self):
        moment = int(time.time())
        return jwt.encode(
            {"iat": moment - 60, "exp": moment + 540, "iss": str(self.id)}, _signing_key(), "RS256"
        )


@dataclass(eq=False)
class Installation:
    account: str
    permissions: dict
    id: int = field(default_factory=lambda: next_id() % 10_000_000 + 50_000_000)
    suspended: bool = False


@dataclass(eq=False)
class Caller:
    kind: str  # anonymous, app, installation or user
    login: str | None = None
    installation: Installation | None = None
    permissions: dict = field(default_factory=dict)
    repository_ids: set | None = None  # where a token was narrowed
    expires: float = float("inf")

    @property
    def quota_key(self):
        return self.installation.id if self.installation else (self.kind, self.login)

    def sees(self, repository):
        if not repository.private or self.installed_on(repository):
            return True
        return self.kind == "user" and repository.role(self.login) != "none"

    def installed_on(self, repository):
        if self.installation is None or self.installation is not repository.installation:
            return False
        return self.repository_ids is None or repository.id in self.repository_ids

    def may(self, repository, need):
        """`need` is like `checks=write`."""
        name, level = need.split("=")
        if level == "read" and (not repository.private or self.kind == "user"):
            return self.sees(repository)
        if self.kind == "user":
            return name != "checks" and repository.role(self.login) in ("write", "maintain", "admin")
        if not self.installed_on(repository):
            return False
        held = self.permissions.get(name), self.installation.permissions.get(name)
        return min(LEVELS[each] for each in held) >= LEVELS[level]


def identify(hub, authorization):
    if not authorization:
        return Caller("anonymous")
    scheme, _, credential = authorization.partition(" ")
    if scheme.lower() == "basic":
        credential = base64.b64decode(credential).decode().partition(":")[2]
    caller = hub.tokens.get(credential)
    if caller is None and scheme.lower() == "bearer" and credential.startswith("eyJ"):
        _check_jwt(hub, credential)
        return Caller("app", hub.app.login)
    if caller is None or caller.expires <= hub.time():
        raise Refusal(401, "Bad credentials")
    if caller.installation and caller.installation.suspended:
        raise Refusal(403, "This installation has been suspended")
    return caller


def _check_jwt(hub, token):
    unchecked = {"verify_exp": False, "verify_iat": False}  # judged below, by the stand-in's clock
    try:
        claims = jwt.decode(token, _signing_key().public_key(), ["RS256"], unchecked)
    except jwt.InvalidTokenError:
        raise Refusal(401, "A JSON web token could not be decoded") from None
    if str(claims.get("iss")) not in (str(hub.app.id), hub.app.client_id):
        raise Refusal(401, "Integration not found")
    issued, expires = claims.get("iat"), claims.get("exp")
    if not isinstance(issued, int) or issued > hub.time():
        raise Refusal(
            401,
            "'Issued at' claim ('iat') must be an Integer representing the time the assertion was issued",
        )
    if not isinstance(expires, int) or expires <= hub.time():
        raise Refusal(
            401,
            "'Expiration time' claim ('exp') must be a numeric value representing the future time "
            "at which the assertion expires",
        )
    if expires > hub.time() + 600:
        raise Refusal(401, "'Expiration time' claim ('exp') is too far in the future")
