"""Does what an installation expects of cert-manager: issues its Certificates, and injects them."""

import base64
import copy
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress

from caulk.formats.manifests import Manifest
from caulk.kube.certificates import Authority
from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import Conflict, NotFound, UsageError
from caulk.kube.kinds import Kind
from caulk.sandbox.install.program import namespace_of
from caulk.sandbox.install.references import SECRET, References, content_of
from caulk.sandbox.install.tasks import Tasks
from caulk.sandbox.install.webhooks import CONFIGURATIONS, CRD, client_configs

_GROUP = "cert-manager.io"
_KINDS = {"Certificate": "Namespaced", "Issuer": "Namespaced", "ClusterIssuer": "Cluster"}
_FROM_CERTIFICATE = f"{_GROUP}/inject-ca-from"
_FROM_SECRET = f"{_GROUP}/inject-ca-from-secret"


def missing_definitions(manifests: Sequence[Manifest]) -> list[Json]:
    """CRDs that accept anything, for the kinds of cert-manager that the manifests lack."""
    if not any(each.object["apiVersion"] == f"{_GROUP}/v1" for each in manifests):
        return []
    defined = {each.object["metadata"]["name"] for each in manifests}
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return [
        CRD(
            name,
            spec={
                "group": _GROUP,
                "scope": scope,
                "names": {"kind": kind, "plural": name.partition(".")[0]},
                "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
            },
        )
        for kind, scope in _KINDS.items()
        if (name := f"{kind.lower()}s.{_GROUP}") not in defined
    ]


class CertManager:
    """One authority signs every Certificate, whatever its issuer."""

    def __init__(
        self, client: Client, references: References, manifests: Sequence[Manifest]
    ) -> None:
        self._client, self._references = client, references
        self._authority = Authority("caulk sandbox webhooks")
        self._certificates = {
            f"{namespace_of(each.object)}/{each.object['metadata']['name']}": each
            for each in manifests
            if (each.object["apiVersion"], each.object["kind"]) == (f"{_GROUP}/v1", "Certificate")
        }
        self._injectable: dict[tuple[str, str], Json] = {}

    def secrets(self) -> list[Manifest]:
        """The Secret that each Certificate asks for."""
        return [Manifest(self._issue(each), each.origin) for each in self._certificates.values()]

    def follow(self, tasks: Tasks, changed: Callable[[], object]) -> None:
        """Watches what may ask for an authority, since an operator can make those objects too."""

        async def watch(kind: Kind) -> None:
            async with aclosing(self._client.watch(kind)) as changes:
                async for change in changes:
                    obj, key = change.object, (kind.kind, change.object["metadata"]["name"])
                    self._injectable.pop(key, None)
                    asked = {_FROM_CERTIFICATE, _FROM_SECRET} & _annotations(obj).keys()
                    if asked and change.type != "DELETED":
                        self._injectable[key] = obj
                        changed()

        for kind in (CRD, *CONFIGURATIONS):
            tasks.start(watch(kind))

    async def inject_all(self) -> None:
        for obj in list(self._injectable.values()):
            if (injected := await self.injected(obj)) != obj:
                with suppress(Conflict, NotFound):  # The watch will bring the newer version.
                    await self._client.replace(injected)

    async def injected(self, obj: Json) -> Json:
        """The object with the authority that its annotation asks for, if that exists yet."""
        annotations, bundle = _annotations(obj), None
        if annotations.get(_FROM_CERTIFICATE) in self._certificates:
            bundle = self._authority.certificate
        elif "/" in (source := annotations.get(_FROM_SECRET, "")):
            namespace, _, name = source.partition("/")
            secret = await self._references.get(SECRET, namespace, name)
            bundle = content_of(secret).get("ca.crt") if secret else None
        if bundle:
            obj = copy.deepcopy(obj)
            for config in client_configs(obj):
                config["caBundle"] = base64.b64encode(bundle).decode()
        return obj

    def _issue(self, certificate: Manifest) -> Json:
        try:
            spec = certificate.object["spec"]
            hosts = [*(spec.get("dnsNames") or ()), *(spec.get("ipAddresses") or ())]
            identity = self._authority.server(*hosts or [spec.get("commonName") or "localhost"])
            secret = SECRET(spec["secretName"], namespace=namespace_of(certificate.object))
        except (AttributeError, KeyError, TypeError, ValueError):
            raise UsageError(
                f"{certificate.origin}: a Certificate needs spec.secretName, "
                "and a list of host names in spec.dnsNames"
            ) from None
        if spec.get("isCA"):
            identity = self._authority.identity
        files = {
            "tls.crt": identity.certificate,
            "tls.key": identity.key,
            "ca.crt": self._authority.certificate,
        }
        data = {name: base64.b64encode(content).decode() for name, content in files.items()}
        return secret | {"type": "kubernetes.io/tls", "data": data}


def _annotations(obj: Json) -> dict[str, str]:
    return obj["metadata"].get("annotations") or {}
