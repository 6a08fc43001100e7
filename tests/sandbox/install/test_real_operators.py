"""Other people's operators take their samples to readiness, from their own installation files.

Each needs its program and its source, by the variables that docs/install.md lists.
"""

import asyncio
import base64
import json
import os
import subprocess
from pathlib import Path

import pytest

from caulk import Client, Kind
from caulk.formats.manifests import read_manifests
from caulk.kube import loop
from caulk.sandbox import install
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy

SECRET = Kind("v1", "Secret")


def given(*variables):
    if missing := [name for name in variables if not os.environ.get(name)]:
        pytest.skip(f"set {' and '.join(missing)}")
    return [Path(os.environ[name]).absolute() for name in variables]


def objects(path):
    return [each.object for each in read_manifests(path)]


def reconciled(manifests, operator, samples, condition, **more):
    """The last sample once it has the condition, and the notes. It runs in a private network."""
    with install.confined() as worker:
        return worker.submit(_run, manifests, operator, samples, condition, **more).result()


def _run(manifests, operator, samples, condition, *, pods=None, stand_ins=(), prepare=None):
    async def work(plane):
        notes = []
        async with (
            Client(plane.kubeconfig) as client,
            Proxy(plane) as proxy,
            install.Installation(
                proxy, manifests, operator, stand_ins=stand_ins, note=notes.append
            ) as installation,
        ):
            try:
                await installation.start()
                ready = await prepare(client, samples) if prepare else samples
                made = [await client.create(each) for each in ready]
                found = await _with_condition(client, made[-1], condition)
            except Exception as error:
                error.add_note(installation.operator.process.output[-6000:])
                raise
            assert any(each.is_write for each in proxy.requests)
            return found, notes, installation.missing_rules

    with ControlPlane(nodes=1) as plane:
        if pods:
            plane.nodes.simulate(**pods)
        return loop.run(work(plane))


async def _with_condition(client, obj, condition):
    kind, metadata = Kind(obj["apiVersion"], obj["kind"]), obj["metadata"]
    async with asyncio.timeout(180):
        while True:
            obj = await client.get(kind, metadata["name"], namespace=metadata["namespace"])
            conditions = obj.get("status", {}).get("conditions", ())
            if {each["type"] for each in conditions if each["status"] == "True"} >= condition:
                return obj
            await asyncio.sleep(0.2)


def cert_manager(tmp_path, chart):
    (values := tmp_path / "values.yaml").write_text("crds: {enabled: true}")
    api = "cert-manager.io/v1"
    spec = {"secretName": "web", "dnsNames": ["web.example.com"], "issuerRef": {"name": "own"}}
    samples = [
        Kind(api, "Issuer")("own", spec={"selfSigned": {}}),
        Kind(api, "Certificate")("web", spec=spec),
    ]
    return install.read_installation(chart, [values]), samples


def test_cert_manager_issues_a_certificate(tmp_path):
    program, chart = given("CAULK_CERT_MANAGER", "CAULK_CERT_MANAGER_CHART")
    manifests, samples = cert_manager(tmp_path, chart)
    operator = install.Program([str(program)], deployment="cert-manager")

    found, notes, missing = reconciled(manifests, operator, samples, {"Ready"})

    assert found["status"]["revision"] == 1
    assert any("cert-manager-webhook were left out" in note for note in notes)
    assert not missing


def test_cert_manager_does_so_beside_its_webhook(tmp_path):
    program, webhook, chart = given(
        "CAULK_CERT_MANAGER", "CAULK_CERT_MANAGER_WEBHOOK", "CAULK_CERT_MANAGER_CHART"
    )
    manifests, samples = cert_manager(tmp_path, chart)
    operator = install.Program([str(program)], deployment="cert-manager")
    command = [str(webhook), "--metrics-listen-address=0"]  # Both would listen on 9402.
    beside = install.Program(command, deployment="cert-manager-webhook")

    _, notes, _ = reconciled(manifests, operator, samples, {"Ready"}, stand_ins=[beside])

    assert not any("left out" in note for note in notes)


def test_kuberay_provisions_a_cluster():
    program, source = given("CAULK_KUBERAY", "CAULK_KUBERAY_SOURCE")
    manifests = install.read_installation(source / "ray-operator/config/default")
    samples = objects(source / "ray-operator/config/samples/ray-cluster.sample.yaml")
    ready = {"RayClusterProvisioned", "HeadPodReady"}

    found, _, missing = reconciled(manifests, install.Program([str(program)]), samples, ready)

    assert found["status"]["state"] == "ready"
    assert not missing


def test_jobset_completes_its_jobs_with_defaults_from_its_webhook():
    program, source = given("CAULK_JOBSET", "CAULK_JOBSET_SOURCE")
    manifests = install.read_installation(source / "config/default")
    samples = objects(source / "examples/simple/paralleljobs.yaml")
    assert "successPolicy" not in samples[0]["spec"]

    found, _, missing = reconciled(
        manifests, install.Program([str(program)]), samples, {"Completed"}
    )

    assert found["spec"]["successPolicy"] == {"operator": "All"}
    assert not missing


def test_rabbitmq_brings_up_a_cluster():
    program, source = given("CAULK_RABBITMQ", "CAULK_RABBITMQ_SOURCE")
    manifests = install.read_installation(source / "config/installation")
    samples = objects(source / "docs/examples/hello-world/rabbitmq.yaml")
    ready = {"AllReplicasReady", "ClusterAvailable", "ReconcileSuccess"}
    pods = {"image": "rabbitmq", "exec": {"*": ""}}

    found, _, missing = reconciled(
        manifests, install.Program([str(program)]), samples, ready, pods=pods
    )

    assert found["status"]["observedGeneration"] == found["metadata"]["generation"]
    assert not missing


async def _sealed(client, samples):
    """A sample must be sealed with the key that this very controller has made."""
    while not (
        keys := await client.list(SECRET, labels="sealedsecrets.bitnami.com/sealed-secrets-key")
    ):
        await asyncio.sleep(0.2)
    certificate = Path(os.environ["TMPDIR"], "sealing.crt")
    certificate.write_bytes(base64.b64decode(keys[0]["data"]["tls.crt"]))
    command = [os.environ["CAULK_KUBESEAL"], f"--cert={certificate}", "--namespace=default"]
    sealed = subprocess.run(
        command, input=json.dumps(samples[0]).encode(), capture_output=True, check=True
    )
    return [json.loads(sealed.stdout)]


def test_sealed_secrets_unseals_a_secret():
    program, _, source = given(
        "CAULK_SEALED_SECRETS", "CAULK_KUBESEAL", "CAULK_SEALED_SECRETS_SOURCE"
    )
    manifests = install.read_installation(source / "helm/sealed-secrets")
    samples = [SECRET("login", namespace="default", stringData={"password": "a"})]

    found, _, missing = reconciled(
        manifests, install.Program([str(program)]), samples, {"Synced"}, prepare=_sealed
    )

    assert found["kind"] == "SealedSecret"
    assert not missing
