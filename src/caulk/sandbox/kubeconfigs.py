"""Self-contained kubeconfigs, and service accounts' tokens to put in them."""

import base64
import json
from contextlib import suppress
from urllib.parse import quote

from caulk.kube.errors import Conflict
from caulk.sandbox.loopback import LoopbackServer

PLACEHOLDER = "{kubeconfig}"
"""What users write where a kubeconfig of the sandbox is to go."""

_NAME = "caulk-sandbox"
_TOKEN_SECONDS = 365 * 24 * 3600


def kubeconfig(url: str, authority: bytes, token: str, namespace: str = "default") -> bytes:
    cluster = {"server": url, "certificate-authority-data": base64.b64encode(authority).decode()}
    context = {"cluster": _NAME, "user": _NAME, "namespace": namespace}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": _NAME,
        "clusters": [{"name": _NAME, "cluster": cluster}],
        "users": [{"name": _NAME, "user": {"token": token}}],
        "contexts": [{"name": _NAME, "context": context}],
    }
    return json.dumps(config, indent=2).encode() + b"\n"


def service_account_token(api: LoopbackServer, name: str, namespace: str) -> str:
    accounts = f"/api/v1/namespaces/{quote(namespace, safe='')}/serviceaccounts"
    with suppress(Conflict):
        api.call("POST", accounts, {"metadata": {"name": name}})
    request = {"spec": {"expirationSeconds": _TOKEN_SECONDS}}
    granted = api.call("POST", f"{accounts}/{quote(name, safe='')}/token", request)
    return str(granted["status"]["token"])
