"""Having cert-manager issue the webhooks' certificate, and tell the API server to trust it."""

from caulk.kube.codec import Json
from caulk.runtime.manifests.placement import Placement

_API = "cert-manager.io/v1"
_TEN_YEARS = "87600h"


def injection(placement: Placement) -> dict[str, str]:
    return {"cert-manager.io/inject-ca-from": f"{placement.namespace}/{placement.name('webhook')}"}


def certificates(placement: Placement) -> list[Json]:
    """Returns a long-lived CA, and the serving certificate that it signs.

    With a self-signed one, the API server would distrust the pods for a while after each renewal.
    """
    root, authority, serving = (
        placement.name("root"),
        placement.name("ca"),
        placement.name("webhook"),
    )
    return [
        placement.object(_API, "Issuer", root, {"selfSigned": {}}),
        _certificate(
            placement, authority, root, isCA=True, commonName=authority, duration=_TEN_YEARS
        ),
        placement.object(_API, "Issuer", authority, {"ca": {"secretName": authority}}),
        _certificate(
            placement, serving, authority, dnsNames=[f"{serving}.{placement.namespace}.svc"]
        ),
    ]


def _certificate(placement: Placement, name: str, issuer: str, **spec: object) -> Json:
    said = {"secretName": name, "issuerRef": {"kind": "Issuer", "name": issuer}, **spec}
    return placement.object(_API, "Certificate", name, said)
