"""Ways to put a generated CRD before the real server."""

import json
import ssl
import urllib.error
import urllib.request
from typing import Any

import pytest

from caulk.kube.errors import api_error
from caulk.kube.models import Resource
from caulk.kube.schemas.crd import crds


@pytest.fixture(scope="module")
def send(control_plane):
    """Makes one request, a dry run by default. Much quicker than starting kubectl."""
    tls = ssl.create_default_context(cadata=control_plane.authority.certificate.decode())
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
    )

    def send(path, body, *, method="POST", dry_run=True):
        content = "application/merge-patch+json" if method == "PATCH" else "application/json"
        request = urllib.request.Request(
            control_plane.url + path + ("?dryRun=All" if dry_run else ""),
            data=json.dumps(body).encode(),
            method=method,
            headers={"Authorization": f"Bearer {control_plane.token}", "Content-Type": content},
        )
        try:
            with opener.open(request, timeout=60) as reply:
                return reply.read()
        except urllib.error.HTTPError as refusal:
            with refusal:
                raise api_error(refusal.code, refusal.read()) from None

    return send


@pytest.fixture(scope="module")
def definition():
    """Makes the CRD of a kind with a given type of spec."""

    def definition(spec: Any, kind: str = "Trial") -> dict[str, Any]:
        namespace = {"__annotations__": {"spec": spec}, "__module__": "without_source"}
        resource = type(Resource)(
            kind, (Resource,), namespace, api="random.example.com/v1", define=True
        )
        return crds([resource])[0]

    return definition
