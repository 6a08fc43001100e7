"""Values that a pass takes from Secrets, and the versions that stand in for them."""

import base64

import msgspec

from caulk.kube.kinds import SECRET
from caulk.kube.secret_heuristics import KeyClass, classify_key
from caulk.managed.models import SecretKey
from caulk.managed.tenancy import reachable_namespace
from caulk.runtime.api import Context, Wait
from caulk.runtime.library import secrets_of


class SecretReader:
    def __init__(self, ctx: Context, namespace: str = "") -> None:
        """`namespace` is that of the object which names the Secrets, and confines them to it."""
        self.namespace = namespace
        self.versions: dict[str, str] = {}
        """For each value that was read, its Secret's UID and version. A hash of the value itself
        could be guessed at offline."""
        self._ctx = ctx

    async def value(self, ref: SecretKey) -> bytes:
        namespace = reachable_namespace(self.namespace, ref.namespace, f"Secret {ref.name}")
        where = f"{namespace}/{ref.name}"
        secret = await self._ctx.get(SECRET, ref.name, namespace=namespace)
        if secret is None:
            raise Wait(f"Secret {where} does not exist")
        if not (encoded := (secret.get("data") or {}).get(ref.key)):
            raise Wait(f"Secret {where} has nothing under the key {ref.key}")
        meta = secret["metadata"]
        self.versions[f"{where}/{ref.key}"] = f"{meta['uid']}/{meta['resourceVersion']}"
        value = base64.b64decode(encoded)
        # What a resource takes from a Secret is a credential, unless its key says otherwise.
        if classify_key(ref.key) is not KeyClass.PUBLIC:
            self.conceal(value)
        return value

    def reveal(self, value: str | bytes) -> None:
        secrets_of(self._ctx).reveal(value)

    def conceal(self, value: str | bytes, key: str = "secret") -> None:
        """Hides it as if a Secret held it under this key."""
        data = value.encode() if isinstance(value, str) else value
        secrets_of(self._ctx).bodies.append(msgspec.json.encode({"data": {key: data}}))
