"""The bootstrap tokens that Cluster API's kubeadm controller creates for each host that joins."""

import uuid
from datetime import UTC, datetime

import msgspec

from caulk.clusters.api.base import Json
from caulk.clusters.api.names import is_name
from caulk.clusters.provider.bodies import SecretBody, read_secret
from caulk.clusters.provider.status import RequestRefusal, check_preconditions
from caulk.clusters.provider.store import ObjectStore

NAMESPACE = "kube-system"
MOST_TOKENS = 20_000
LARGEST_TOKEN = 4096

_TYPE = "bootstrap.kubernetes.io/token"


def read_token(body: bytes, content_type: str) -> SecretBody:
    if len(body) > LARGEST_TOKEN:
        raise RequestRefusal(413, f"a bootstrap token can have {LARGEST_TOKEN} bytes")
    token = read_secret(body, content_type)
    if token.type != _TYPE:
        raise RequestRefusal(403, f"a simulated cluster keeps only Secrets of the type {_TYPE}")
    if not is_name(token.metadata.name):
        raise RequestRefusal(422, f"metadata.name: {token.metadata.name!r} is not a valid name")
    token.data |= {key: value.encode() for key, value in token.string_data.items()}
    return token


class TokenStore(ObjectStore):
    def __init__(self) -> None:
        super().__init__()
        self._expirations: dict[str, datetime] = {}

    def create(self, token: SecretBody, *, dry_run: bool) -> Json:
        # A cluster's token cleaner would do this. Cluster API itself deletes no token.
        now, name = datetime.now(UTC), token.metadata.name
        for expired in [each for each, end in self._expirations.items() if end < now]:
            self.remove(expired)
        if name in self.by_name:
            raise RequestRefusal(409, f'secrets "{name}" already exists', "AlreadyExists")
        if len(self.by_name) >= MOST_TOKENS:
            raise RequestRefusal(403, f"a simulated cluster keeps {MOST_TOKENS:,} tokens at most")
        own = {"uid": str(uuid.uuid4()), "creationTimestamp": f"{now:%Y-%m-%dT%H:%M:%SZ}"}
        return self._save(token, own, dry_run)

    def replace(self, stored: Json, token: SecretBody, *, dry_run: bool) -> Json:
        if token.metadata.name != stored["metadata"]["name"]:
            raise RequestRefusal(400, "the Secret's name is not the one in the URL")
        check_preconditions(stored, token.metadata.uid, token.metadata.resource_version)
        own = {key: stored["metadata"][key] for key in ("uid", "creationTimestamp")}
        return self._save(token, own, dry_run)

    def remove(self, name: str) -> None:
        self._expirations.pop(name, None)
        super().remove(name)

    def _save(self, token: SecretBody, own: Json, dry_run: bool) -> Json:
        name, expiration = token.metadata.name, _expiration(token)
        secret = {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": msgspec.to_builtins(token.metadata) | own | {"namespace": NAMESPACE},
            "type": token.type,
            "data": msgspec.to_builtins(token.data),
        }
        if dry_run:
            return secret
        self._expirations.pop(name, None)
        if expiration:
            self._expirations[name] = expiration
        return self.put(secret)


def _expiration(token: SecretBody) -> datetime | None:
    if not (written := token.data.get("expiration")):
        return None
    try:
        return datetime.fromisoformat(written.decode()).astimezone(UTC)
    except (ValueError, OverflowError):
        raise RequestRefusal(422, "data.expiration: it must be a time in RFC 3339") from None
