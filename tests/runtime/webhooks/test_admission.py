"""Validating and defaulting functions, as the real API server calls them."""

import asyncio
import logging

import pytest
from lightkube.resources import core_v1

import caulk
from caulk.runtime.state.logs import Formatter
from caulk.testing import eventually
from tests.support import ConfigMap, Pod, Secret, Widget, gone, widget

Configuration = caulk.Kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")


class Limited(caulk.Model):
    size: int


class Sized(caulk.Resource, api="v1", kind="ConfigMap"):
    """No ConfigMap with a size fits this, since their values are strings."""

    data: Limited | None = None


def refuse(obj, request):
    raise caulk.Deny("never")


async def test_a_validator_sees_the_request_and_its_word_reaches_kubectl(
    operate, kube, control_plane
):
    app, seen = caulk.Operator("checks"), []

    @app.validate(core_v1.ConfigMap, operations=["CREATE", "UPDATE", "DELETE"], labels="check")
    async def check(obj, request):
        old = request.old.data if request.old else None
        seen.append((request.operation, obj.data, old, request.user, request.dry_run))
        assert await app.client.request("GET", "/version")
        if obj.data == {"a": "bad"}:
            request.warn("think\nagain")
            raise caulk.Deny("a is bad")

    await operate(app)
    made = ConfigMap("c", labels={"check": "yes"}, data={"a": "1"})
    await kube.apply(made, dry_run=True)
    await kube.create(made)
    await kube.patch(made, {"data": {"a": "2"}})
    bad = ("patch", "cm/c", "-n", kube.namespace, "-p", '{"data": {"a": "bad"}}')
    with pytest.raises(caulk.Error, match=r"(?s)Warning: think again.*the request: a is bad"):
        await asyncio.to_thread(control_plane.kubectl, *bad)
    await kube.delete(made)
    await kube.create(ConfigMap("unlabelled"))
    await kube.apply(ConfigMap("c", namespace="default", labels={"check": "yes"}), dry_run=True)

    assert seen == [
        ("CREATE", {"a": "1"}, None, "admin", True),
        ("CREATE", {"a": "1"}, None, "admin", False),
        ("UPDATE", {"a": "2"}, {"a": "1"}, "admin", False),
        ("UPDATE", {"a": "bad"}, {"a": "2"}, "admin", False),
        ("DELETE", {"a": "2"}, None, "admin", False),
    ]


async def test_a_defaulter_keeps_the_fields_that_its_view_lacks(operate, kube):
    class Container(caulk.Model):
        name: str
        args: list[str] = []

    class Spec(caulk.Model):
        containers: list[Container]

    class View(caulk.Resource, api="v1", kind="Pod"):
        spec: Spec

    app = caulk.Operator("defaults")

    @app.default(View, operations=["CREATE"])
    def fill(pod, request):
        pod.metadata.labels["example.com/filled"] = "yes"
        pod.spec.containers.reverse()
        pod.spec.containers[0].args.append("-v")

    await operate(app)
    containers = [{"name": "a", "image": "one"}, {"name": "b", "image": "two"}]
    pod = await kube.create(Pod("p", spec={"containers": containers, "hostname": "h"}))
    assert pod["metadata"]["labels"] == {"example.com/filled": "yes"}
    assert pod["spec"]["hostname"] == "h"
    assert [(c["name"], c["image"], c.get("args")) for c in pod["spec"]["containers"]] == [
        ("b", "two", ["-v"]),
        ("a", "one", None),
    ]


async def test_no_webhook_blocks_caulks_finalizers_even_on_an_object_nested_too_deeply(
    operate, kube, control_plane
):
    app, finalized = caulk.Operator("strict"), []
    app.validate(Widget, operations=["UPDATE"])(refuse)
    app.default(Widget, operations=["UPDATE"])(refuse)

    @app.controller(Widget, labels="!deep").finalize
    async def finalize(obj, ctx):
        finalized.append(obj.metadata.name)

    running = await operate(app)
    made = await kube.create(widget())
    await running.quiet()
    with pytest.raises(caulk.Forbidden, match="never"):
        await kube.patch(widget(), {"spec": {"size": 2}})
    await kube.delete(made)
    await eventually(gone(kube, Widget, "w"))
    assert finalized == ["w"]

    deep = (
        '{"apiVersion": "tests.caulk.dev/v1", "kind": "Widget", "metadata": {"name": "deep", '
        '"labels": {"deep": "yes"}, "finalizers": ["a.dev/a", "a.dev/b"]}, '
        f'"spec": {{"extra": {{"x": {"[" * 2000}{"]" * 2000}}}}}}}'
    )
    path = f"/apis/tests.caulk.dev/v1/namespaces/{kube.namespace}/widgets"
    await asyncio.to_thread(control_plane.kubectl, "create", "--raw", path, "-f-", input=deep)
    bare = caulk.Kind("tests.caulk.dev/v1", "Widget")("deep")
    await kube.delete(bare)
    for left in (["a.dev/b"], []):
        with pytest.raises(caulk.Misfit):  # the reply, that is
            await kube.patch(bare, {"metadata": {"finalizers": left}})
    assert await kube.list(Widget) == []


async def test_a_misfit_can_be_repaired_or_deleted_but_not_made(operate, kube):
    finalizers = {"finalizers": ["a.dev/a", "a.dev/b"]}
    broken = await kube.create(ConfigMap("broken", data={"size": "x"}))
    doomed = await kube.create(ConfigMap("doomed", data={"size": "x"}, metadata=finalizers))
    app, olds = caulk.Operator("sizes"), []
    app.validate(Sized, operations=["CREATE", "UPDATE", "DELETE"])(lambda _, r: olds.append(r.old))
    await operate(app)

    with pytest.raises(caulk.Invalid, match=r"does not fit its model.*\$\.data\.size"):
        await kube.create(ConfigMap("new", data={"size": "x"}))
    await kube.patch(broken, {"data": None})
    assert olds == [None]

    await kube.delete(doomed)
    with pytest.raises(caulk.Invalid):  # being deleted is no licence to change
        await kube.patch(doomed, {"data": {"size": "y"}, "metadata": {"finalizers": ["a.dev/b"]}})
    await kube.patch(doomed, {"metadata": {"finalizers": ["a.dev/b"]}})
    await kube.patch(doomed, {"data": {"size": "y"}, "metadata": {"finalizers": None}})
    assert await kube.get(ConfigMap, "doomed") is None


async def test_bugs_refuse_and_are_logged_without_a_secrets_values(
    operate, kube, control_plane, caplog, monkeypatch
):
    app = caulk.Operator("buggy")

    @app.default(Secret)
    async def fill(secret, request):
        match secret["metadata"]["name"]:
            case "crash":
                logging.getLogger("mine").warning("got %s", secret["data"])
                secret["stringData"] = {"new": secret["type"].lower() * 2}
                raise KeyError(secret["data"], secret["stringData"])
            case "deny":
                raise caulk.Deny(f"{secret['data']['password']} is weak")
            case "client":
                async with caulk.Client(control_plane.kubeconfig):
                    pass
            case "returns":
                return dict(secret)
        return None

    class Fussy(caulk.Resource, api="v1", kind="Secret"):
        data: dict[str, bytes]

        def __post_init__(self):
            if self.metadata.name == "model":
                raise LookupError(self.data)

    app.validate(Fussy)(lambda secret, request: False)
    monkeypatch.setattr(caplog.handler, "formatter", Formatter("text"))
    running = await operate(app)
    refusals = {}
    for name in ("crash", "deny", "client", "returns", "false", "model"):
        with pytest.raises(caulk.ApiError) as refusal:
            await kube.create(Secret(name, stringData={"password": "hunter22"}))
        refusals[name] = refusal.value.message

    assert f"fill failed with KeyError on Secret {kube.namespace}/crash" in refusals["crash"]
    assert "failed with LookupError" in refusals["model"]
    assert "[secret] is weak" in refusals["deny"]
    for expected in ("Traceback", "got {'password': '[secret]'}", "in place", "raising caulk.Deny"):
        assert expected in caplog.text
    for value in ("hunter22", "aHVudGVyMjI", "opaqueopaque"):
        assert value not in caplog.text + str(refusals)
    [leak] = await running.leaks()
    assert f"webhook fill opened a caulk.Client at {__file__}:" in leak


async def test_webhooks_outlast_a_restart_and_go_with_the_test(operate, kube):
    app = caulk.Operator("restarted")
    app.validate(ConfigMap)(refuse)
    app.validate(Secret, failure_policy="Ignore")(refuse)
    running = await operate(app)

    await running.stop()
    with pytest.raises(caulk.ApiError, match="failed calling webhook"):
        await kube.create(ConfigMap("c"))
    await kube.create(Secret("s"))
    await running.start()
    with pytest.raises(caulk.Forbidden, match="never"):
        await kube.create(ConfigMap("c"))

    assert len(await kube.list(Configuration)) == 1
    assert await operate._inner.finish() == []
    await kube.create(ConfigMap("c"))
    assert await kube.list(Configuration) == []
