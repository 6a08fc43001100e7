"""Having cert-manager issue the webhooks' certificate, and tell the API server to trust it."""

from caulk.kube.codec import Json
from caulk.runtime.manifests.site import Site

_API = "cert-manager.io/v1"
_TEN_YEARS = "87600h"


def injection(site: Site) -> dict[str, str]:
    return {"cert-manager.io/inject-ca-from": f"{site.namespace}/{site.name('webhook')}"}


def certificates(site: Site) -> list[Json]:
    """A lasting authority signs, or on each renewal the server would distrust pods for a while."""
    root, authority, serving = site.name("root"), site.name("ca"), site.name("webhook")
    return [
        site.object(_API, "Issuer", root, {"selfSigned": {}}),
        _certificate(site, authority, root, isCA=True, commonName=authority, duration=_TEN_YEARS),
        site.object(_API, "Issuer", authority, {"ca": {"secretName": authority}}),
        _certificate(site, serving, authority, dnsNames=[f"{serving}.{site.namespace}.svc"]),
    ]


def _certificate(site: Site, name: str, issuer: str, **spec: object) -> Json:
    said = {"secretName": name, "issuerRef": {"kind": "Issuer", "name": issuer}, **spec}
    return site.object(_API, "Certificate", name, said)
