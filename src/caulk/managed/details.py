"""The connection Secret: made before anything that could be lost, and written only on change."""

import base64

from caulk.kube.codec import Json
from caulk.kube.kinds import SECRET
from caulk.managed.external import Details
from caulk.managed.models import Resource, SecretName
from caulk.managed.secrets import SecretReader
from caulk.managed.tenancy import reachable_namespace
from caulk.runtime.api import Context, NotOurs

TYPE = "connection.crossplane.io/v1alpha1"


class DetailsPublisher:
    def __init__(self, ctx: Context, resource: Resource) -> None:
        self._ctx = ctx
        self._ref = resource.spec.write_connection_secret_to_ref
        self._own_namespace = resource.metadata.namespace
        self._uid = resource.metadata.uid
        self._secret: Json | None = None

    async def read(self) -> dict[str, bytes] | None:
        """Returns the Secret's data, or `None` if no Secret is asked for.

        Raises if the Secret of that name belongs to somebody else.
        """
        if (ref := self._ref) is None:
            return None
        namespace = self._namespace(ref)
        self._secret = secret = await self._ctx.get(SECRET, ref.name, namespace=namespace)
        if secret is None:
            return {}
        owners = secret["metadata"].get("ownerReferences", ())
        controller = next((each["uid"] for each in owners if each.get("controller")), None)
        if controller != self._uid and (controller or secret.get("type") != TYPE):
            why = "belongs to another object" if controller else f"is not of type {TYPE}"
            raise NotOurs(f"Secret {namespace}/{ref.name} {why}, so it was left alone")
        return {key: base64.b64decode(value) for key, value in (secret.get("data") or {}).items()}

    @property
    def version(self) -> object:
        """A value that changes with the Secret's data. It holds that data, so never store it."""
        return self._secret and (self._secret.get("data") or True)

    async def publish(self, details: Details | None) -> None:
        data = {}
        for key, value in (details or {}).items():
            SecretReader(self._ctx).conceal(value, key)
            data[key] = base64.b64encode(
                value.encode() if isinstance(value, str) else value
            ).decode()
        if (ref := self._ref) is None:
            return
        empty = SECRET(ref.name, namespace=self._namespace(ref), type=TYPE)
        self._secret = await self._ctx.create(empty, adopt=self._secret is not None)
        if data:
            self._secret = await self._ctx.patch(self._secret, {"data": data})

    def _namespace(self, ref: SecretName) -> str:
        return reachable_namespace(self._own_namespace, ref.namespace, f"Secret {ref.name}")
