"""The real API server calls an installed operator's webhooks. So it does for what caulk prints."""

import base64
import json
import os
import subprocess
import sys

import pytest

from caulk import Client, Forbidden, Kind
from caulk.formats.manifests import parse_manifests, read_manifests
from caulk.sandbox import install
from caulk.sandbox.install.probes import is_listening
from caulk.sandbox.install.readiness import NotReady
from caulk.sandbox.proxy import Proxy
from tests.cli.commands import CAULK, EXAMPLES
from tests.sandbox.install.support import SPECIMENS, inside, inspector, plane, running, same, until
from tests.sandbox.install.test_container import installation

GADGET = Kind("own.example.com/v1", "Gadget")
VALIDATING = Kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")
CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")


def caulk(*arguments):
    return subprocess.run([CAULK, *arguments], capture_output=True, check=True, text=True).stdout


async def with_condition(client, obj, condition):
    async def found():
        kind, metadata = Kind(obj["apiVersion"], obj["kind"]), obj["metadata"]
        live = await client.get(kind, metadata["name"], namespace=metadata.get("namespace"))
        conditions = live.get("status", {}).get("conditions", ())
        return any((c["type"], c["status"]) == (condition, "True") for c in conditions) and live

    return await until(found)


@inside
async def test_one_that_makes_its_own_certificate_and_crd():
    manifests = install.read_installation(SPECIMENS / "self_contained")
    operator = install.Program([sys.executable, str(SPECIMENS / "self_contained.py")])
    async with running(manifests, operator) as it:
        try:
            await it.until_served([GADGET])
            gadget = await it.client.create(GADGET("a", spec={}))
            same(gadget["spec"], {"colour": "green"})
            await with_condition(it.client, GADGET("built-in", namespace="own-system"), "Ready")
            assert (
                "The ServiceMonitor gadgets was left out, as nothing defines its kind." in it.notes
            )

            owner = {"apiVersion": GADGET.api_version, "kind": "Gadget", "name": "a"}
            owned = {"ownerReferences": [owner | {"uid": gadget["metadata"]["uid"]}]}
            await it.client.create(Kind("v1", "Secret")("child", metadata=owned))
            await it.client.delete(gadget)

            async def collected():
                return not await it.client.get(Kind("v1", "Secret"), "child")

            await until(collected)
        finally:
            await it.client.delete(VALIDATING("gadgets"))


@inside
async def test_what_caulk_manifests_prints_runs_with_cert_managers_certificate():
    file = str(EXAMPLES / "schedule.py")
    manifests = parse_manifests(caulk("manifests", file, "--image", "schedules:1"), "printed")
    assert any(each.object["kind"] == "Certificate" for each in manifests)
    (crd,) = (each.object for each in manifests if each.object["kind"] == CRD.kind)
    old, new = sorted(crd["spec"]["versions"], key=lambda version: version["storage"])
    old, new = (Kind(f"{crd['spec']['group']}/{v['name']}", "Schedule") for v in (old, new))

    async with running(manifests, install.Program([str(CAULK), "run", file])) as it:
        await it.client.create(old("nightly", spec={"image": "backup", "at": "03:15"}))
        converted = await with_condition(it.client, new("nightly"), "Ready")
        same(converted["spec"], converted["spec"] | {"hour": 3, "minute": 15})
        same(converted["metadata"]["annotations"]["example.com/author"], "admin")
        with pytest.raises(Forbidden, match="there is no time zone"):
            await it.client.patch(converted, {"spec": {"zone": "Nowhere"}})
        same(it.missing_rules, [])
        await it.client.delete(converted)


@inside
@pytest.mark.long
async def test_what_caulk_helm_new_writes_runs(tmp_path):
    caulk("helm", "new", EXAMPLES / "helm" / "greeter", tmp_path / "project")
    os.chdir(tmp_path / "project")
    manifests = install.read_installation("config")

    async with running(manifests, install.Program([str(CAULK), "helm", "run"])) as it:
        sample = await it.client.create(read_manifests("sample.yaml")[0].object)
        await with_condition(it.client, sample, "Deployed")
        releases = await it.client.list(Kind("v1", "Secret"), labels="owner=helm,status=deployed")
        same([each["metadata"]["labels"]["name"] for each in releases], ["sample"])
        same(it.missing_rules, [])


def hook(name, client_config):
    rule = {"apiGroups": ["none.example.com"], "apiVersions": ["v1"], "resources": ["things"]}
    return {
        "name": f"{name}.example.com",
        "clientConfig": client_config,
        "rules": [rule | {"operations": ["CREATE"]}],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }


def with_more(namespace, *objects):
    more = parse_manifests(
        json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}), "more"
    )
    return [*installation(namespace), *more]


@inside
async def test_webhooks_that_nothing_serves_or_calls_do_not_stand_in_the_way():
    def service(name):
        return {"service": {"namespace": "unserved", "name": name, "port": 80}}

    spec = {"selector": {"app": "other"}, "ports": [{"port": 80}]}
    schema = {"openAPIV3Schema": {"type": "object"}}
    conversion = {"clientConfig": service("front-door"), "conversionReviewVersions": ["v1"]}
    definition = {
        "group": "one.example.com",
        "scope": "Cluster",
        "names": {"kind": "Single", "plural": "singles"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        "conversion": {"strategy": "Webhook", "webhook": conversion},
    }
    manifests = with_more(
        "unserved",
        Kind("v1", "Service")("other", namespace="unserved", spec=spec),
        VALIDATING(
            "unserved",
            webhooks=[hook("a", service("other")), hook("b", {"url": "https://b.invalid"})],
        ),
        CRD("singles.one.example.com", spec=definition),
        Kind("apiregistration.k8s.io/v1", "APIService")("v1.a.example.com", spec=service("other")),
    )
    async with running(manifests, inspector()) as it:
        assert "webhooks" not in await it.client.get(VALIDATING, "unserved")
        for phrase in ("other leads to no Deployment", "b.invalid is outside", "APIService v1.a"):
            assert any(phrase in note for note in it.notes), it.notes


@inside
async def test_a_webhook_that_the_server_could_not_trust_is_named_until_it_is_injected():
    service = {"service": {"namespace": "untrusted", "name": "front-door", "port": 80}}
    annotations = {"cert-manager.io/inject-ca-from-secret": "untrusted/authority"}
    configuration = VALIDATING("untrusted", annotations=annotations, webhooks=[hook("a", service)])
    async with (
        Client(plane().kubeconfig) as client,
        Proxy(plane()) as proxy,
        install.Installation(proxy, with_more("untrusted", configuration), inspector()) as it,
    ):
        it.patience = 0
        it.operator.process.start()
        await until(lambda: is_listening(8081))
        with pytest.raises(NotReady, match="Configuration untrusted has no caBundle"):
            await it.until_ready()

        data = {"ca.crt": base64.b64encode(plane().authority.certificate).decode()}
        await client.create(Kind("v1", "Secret")("authority", namespace="untrusted", data=data))

        async def bundle():
            live = await client.get(VALIDATING, "untrusted")
            return live["webhooks"][0]["clientConfig"].get("caBundle")

        same(await until(bundle), data["ca.crt"])
        with pytest.raises(NotReady, match="does not answer on port 8081"):
            await it.until_ready()
