"""Writes the files for a real operator that cannot be written ahead of time."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.specimens.real.operator import HERE, given


def seal_a_secret(scratch: Path) -> None:
    """Writes a sealing key for the controller to find, and a sample that is sealed with it."""
    key, certificate = scratch / "tls.key", scratch / "tls.crt"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=sealing"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    sealing_key = _secret(
        "sealing-key", {each.name: each.read_text() for each in (key, certificate)}
    )
    sealing_key["type"] = "kubernetes.io/tls"
    sealing_key["metadata"]["labels"] = {"sealedsecrets.bitnami.com/sealed-secrets-key": "active"}
    (scratch / "key.json").write_text(json.dumps(sealing_key))
    sealed = subprocess.run(
        [given("CAULK_KUBESEAL"), f"--cert={certificate}", "--namespace=default"],
        input=json.dumps(_secret("login", {"password": "Sealed-Password-0123"})).encode(),
        capture_output=True,
        check=True,
    )
    (scratch / "sealed.json").write_bytes(sealed.stdout)


def _secret(name: str, data: dict[str, str]) -> dict:
    metadata = {"name": name, "namespace": "default"}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}


def stand_in_for_argocd(scratch: Path) -> None:
    """Writes a scenario with a real argocd-server, and a cluster that only tells its version."""
    source = given("CAULK_ARGOCD_SOURCE")
    (scratch / "argocd.yaml").write_bytes((source / "manifests/core-install.yaml").read_bytes())
    version = str(HERE / "provider-argocd" / "cluster")
    server = [str(given("CAULK_ARGOCD")), "--port=8090", "--insecure", "--disable-auth"]
    stand_ins = [
        {"command": [sys.executable, "-m", "http.server", "-d", version, "8091"], "port": 8091},
        {"command": [str(given("CAULK_REDIS")), "--save", ""], "port": 6379},
        {
            "command": [*server, "--redis=127.0.0.1:6379"],
            "deployment": "argocd-server",
            "env": {"ARGOCD_BINARY_NAME": "argocd-server"},
            "port": 8090,
        },
    ]
    (scratch / "scenario.json").write_text(json.dumps({"stand_ins": stand_ins}))
