"""Values that a pass takes from Secrets, and the versions that stand in for them."""

import base64

import msgspec

from caulk.kube.kinds import SECRET
from caulk.managed.models import SecretKey
from caulk.runtime.outcomes import Wait
from caulk.runtime.verbs.context import Context


class Vault:
    def __init__(self, ctx: Context) -> None:
        self.versions: dict[str, str] = {}
        """For each value that was read, its Secret's UID and version. A hash of the value itself
        could be guessed at offline."""
        self._ctx = ctx

    async def value(self, ref: SecretKey) -> bytes:
        where = f"{ref.namespace}/{ref.name}"
        secret = await self._ctx.get(SECRET, ref.name, namespace=ref.namespace)
        if secret is None:
            raise Wait(f"Secret {where} does not exist")
        if not (encoded := (secret.get("data") or {}).get(ref.key)):
            raise Wait(f"Secret {where} has nothing under the key {ref.key}")
        meta = secret["metadata"]
        self.versions[f"{where}/{ref.key}"] = f"{meta['uid']}/{meta['resourceVersion']}"
        self.conceal(value := base64.b64decode(encoded))
        return value

    def conceal(self, value: str | bytes) -> None:
        data = value.encode() if isinstance(value, str) else value
        self._ctx._token.secrets.bodies.append(msgspec.json.encode({"data": {"secret": data}}))
