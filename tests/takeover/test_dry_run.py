"""``caulk run --dry-run`` says what would be written, and writes nothing."""

import base64

import pytest

import caulk
from caulk.kube.client import api_of
from caulk.kube.errors import Error
from caulk.kube.http.transport import Transport
from caulk.runtime.process.dry_run.session import DryRunSession
from tests.cli import commands
from tests.sandbox.nodes.objects import workload
from tests.support import (
    ConfigMap,
    Deployment,
    Namespace,
    Pod,
    Secret,
    Service,
    Widget,
    names,
    strip_finalizers,
    widget,
)
from tests.takeover.support import below, dry_run, operator

pytestmark = pytest.mark.usefixtures("widgets")

OLD, NEW = "hunter2-the-old-one", "swordfish"


async def test_every_verb_is_shown_and_none_is_stored(rig, kube, proxy, elsewhere, tmp_path):
    async def before(w, ctx):
        for name in ("kept", "pruned"):
            await ctx.apply(ConfigMap(name, data={"a": "1", "dropped": "1"}))
        await ctx.apply(Secret("login", stringData={"password": OLD, "user": "plainword"}))

    running = await rig.start(before, owns=[ConfigMap, Secret])
    await rig.create(widget())
    await running.stop()
    for name in ("stranger", "patched", "deleted", "by-client"):
        await kube.create(ConfigMap(name, data={"a": "1"}))
    file = operator(
        tmp_path,
        f"""
        widgets = app.controller(Widget, owns=[ConfigMap, Secret], edits=[ConfigMap])

        @widgets.reconcile
        async def reconcile(w, ctx):
            print("a pass")
            await ctx.apply(ConfigMap("kept", data={{"a": "2"}}))
            await ctx.apply(ConfigMap("stranger", data={{"a": "1"}}), adopt=True)
            login = {{"password": "{NEW}", "user": "otherword"}}
            await ctx.apply(Secret("login", stringData=login))
            url = {{"url": "//a:{NEW}@b"}}
            await ctx.apply(ConfigMap("far", namespace="{elsewhere}", data=url))
            new = await ctx.apply(ConfigMap("new", data={{"a": "1"}}))
            await ctx.patch(new, {{"data": {{"b": "2"}}}})
            assert (await ctx.get(ConfigMap, "new", live=True))["data"] == {{"a": "1", "b": "2"}}
            assert "new" in names(await ctx.children(ConfigMap))
            patched = await ctx.patch(await ctx.get(ConfigMap, "patched"), {{"data": {{"b": "2"}}}})
            await ctx.patch(patched, {{"data": {{"a": None}}}})
            await ctx.delete(await ctx.get(ConfigMap, "deleted"))
            assert await ctx.get(ConfigMap, "deleted") is None
            await app.client.delete(ConfigMap("by-client", namespace=w.metadata.namespace))
            await ctx.prune(ConfigMap)
            ctx.event("Seen", "it")
            w.status.count = 7
            ctx.again(0)

        @widgets.finalize
        async def finalize(w, ctx): ...
        """,
    )
    places = f"--namespace={kube.namespace},{elsewhere}"
    ended = await dry_run(kube, proxy, "run", file, places, "--leader-elect")

    assert (ended.status, ended.out.count("a pass")) == (0, 1), ended.out + ended.err
    assert below(ended, "change ConfigMap kept") == ['~ data.a: "1" -> "2"', '- data.dropped: "1"']
    assert below(ended, "change ConfigMap patched") == ['- data.a: "1"', '+ data.b: "2"']
    assert {'+ data.a: "1"', '+ data.b: "2"'} <= {*below(ended, "create ConfigMap new")}
    assert '+ data.url: "//a:[secret]@b"' in below(ended, f"create ConfigMap {elsewhere}/far")
    assert below(ended, "change Secret login") == [
        "~ data.password: [secret] -> [secret]",
        "~ data.user: [secret] -> [secret]",
    ]
    own = below(ended, "change Widget w")
    assert "~ status.count: 0 -> 7" in own
    assert '+ metadata.finalizers[0]: "widgets.caulk.dev/widget"' in own
    assert {
        "adopt ConfigMap stranger",
        *(f"delete ConfigMap {name}" for name in ("deleted", "by-client", "pruned")),
        "record the Event Seen: it",
    } <= {*below(ended, "Widget w  reconciled")}
    assert "2 to create, 1 to adopt, 4 to change, 0 to replace, 3 to delete" in ended.out
    for value in (OLD, NEW, "plainword", "otherword"):
        assert value not in ended.out + ended.err
        assert base64.b64encode(value.encode()).decode() not in ended.out + ended.err
    assert await kube.get(ConfigMap, "far", namespace=elsewhere) is None
    assert not [each for each in proxy.requests if each.resource == "leases"]


async def test_what_has_no_dry_run_is_stopped_or_not_started(kube, proxy, tmp_path):
    for name in ("unsafe", "safe", "exec", "forward", "evict", "proxy", "failing"):
        await kube.create(widget(name))
    await kube.create(Pod("p", spec={"containers": [{"name": "c", "image": "i"}]}))
    file = operator(
        tmp_path,
        f"""
        widgets = app.controller(Widget, reads=[Pod], pods=["exec", "port_forward", "evict"])

        @app.lifespan
        async def lifespan():
            async with caulk.Client("{proxy.kubeconfig}", namespace="{kube.namespace}") as own:
                await own.create(ConfigMap("early"))
            yield

        @app.service
        async def service():
            print("RAN")

        @widgets.daemon
        async def daemon(w, wake):
            print("RAN")

        @app.validate(Widget)
        async def validate(w, request):
            print("RAN")

        @app.pool
        async def unsafe():
            print("RAN")
            yield

        @app.pool(dry_run=True)
        async def safe():
            yield "lent"

        @widgets.reconcile
        async def reconcile(w, ctx):
            match w.metadata.name:
                case "unsafe":
                    await ctx.use(unsafe)
                case "safe":
                    w.status.seen = await ctx.use(safe)
                case "exec":
                    await ctx.exec(await ctx.get(Pod, "p"), ["true"])
                case "forward":
                    await ctx.port_forward(await ctx.get(Pod, "p"), 80)
                case "evict":
                    await ctx.evict(await ctx.get(Pod, "p"))
                case "proxy":
                    path = "/api/v1/namespaces/{kube.namespace}/pods/p%2Fproxy"
                    await app.client.request("POST", path)
                case _:
                    raise caulk.Fail("no")
        """,
    )
    ended = await dry_run(kube, proxy, "run", file, "-n", kube.namespace, kinds=[Widget, Pod])
    assert (ended.status, "RAN" in ended.out) == (1, False)
    assert below(ended, "Outside any pass") == ["create ConfigMap early"]
    assert "Widget unsafe  stopped: pool unsafe is not declared safe" in ended.out
    assert '+ status.seen: "lent"' in below(ended, "Widget safe  reconciled")
    assert "Widget exec  stopped: it would run true in pod p" in ended.out
    assert "Widget forward  stopped: it would connect to port 80 of pod p" in ended.out
    assert "send POST /api/v1/namespaces/pods/p/eviction" in ended.out
    assert "Widget proxy  stopped: POST" in ended.out
    assert "Widget failing  failed: no" in ended.out
    assert "stopped early, and would do more: 4" in ended.out
    assert not [each for each in proxy.requests if "/exec" in each.path or "proxy" in each.path]


async def test_a_deleted_owners_finalize_and_far_children(rig, kube, proxy, elsewhere, tmp_path):
    async def before(w, ctx):
        await ctx.apply(ConfigMap("far", namespace=elsewhere))

    running = await rig.start(
        before, owns=[ConfigMap], settings={"namespaces": [kube.namespace, elsewhere]}
    )
    made = await rig.create(widget())
    await running.stop()
    await kube.delete(made)
    file = operator(
        tmp_path,
        """
        @app.controller(Widget, owns=[ConfigMap]).reconcile
        async def reconcile(w, ctx): ...
        """,
    )
    ended = await dry_run(kube, proxy, "run", file, f"--namespace={kube.namespace},{elsewhere}")
    assert f"delete ConfigMap {elsewhere}/far" in below(ended, "Widget w  reconciled")
    assert '- metadata.finalizers[0]: "widgets.caulk.dev/widget.children"' in ended.out
    assert await kube.get(ConfigMap, "far", namespace=elsewhere)


async def test_an_owner_that_was_deleted_before_the_takeover(kube, proxy, elsewhere, tmp_path):
    owner = widget()
    owner.metadata.finalizers = ["old.example.com/finalizer"]
    await kube.delete(await kube.create(owner))
    far = await kube.create(ConfigMap("far", namespace=elsewhere))
    file = operator(
        tmp_path,
        f"""
        @app.controller(Widget, owns=[ConfigMap], finalizer="old.example.com/finalizer").reconcile
        async def reconcile(w, ctx):
            await ctx.apply(ConfigMap("far", namespace="{elsewhere}"), adopt=True)
        """,
    )
    ended = await dry_run(kube, proxy, "run", file, f"--namespace={kube.namespace},{elsewhere}")
    assert f"delete ConfigMap {elsewhere}/far" in below(ended, "Widget w  reconciled")
    assert await kube.get(ConfigMap, "far", namespace=elsewhere) == far
    await strip_finalizers(kube, owner)


async def test_a_replacement_and_a_field_that_is_left_to_others(kube, proxy, tmp_path):
    await kube.create(widget())
    await kube.create(ConfigMap("fixed", data={"a": "1"}, immutable=True))
    await kube.create(ConfigMap("tuned", data={"size": "9", "dropped": "1"}))
    file = operator(
        tmp_path,
        """
        @app.controller(Widget, owns=[ConfigMap], previous_managers=["test"]).reconcile
        async def reconcile(w, ctx):
            tuned = ConfigMap("tuned", data={"size": "1"})
            await ctx.apply(tuned, adopt=True, initial=["data.size"])
            fixed = ConfigMap("fixed", data={"a": "2"}, immutable=True)
            await ctx.apply(fixed, adopt=True, recreate=True)
        """,
    )
    ended = await dry_run(kube, proxy, "run", file, "-n", kube.namespace)
    data = [each for each in below(ended, "adopt ConfigMap tuned") if " data." in each]
    assert data == ['- data.dropped: "1"']
    assert '~ data.a: "1" -> "2"' in below(ended, "replace ConfigMap fixed")


async def test_children_that_refer_to_their_owner_already_are_shown_as_adopted(
    kube, proxy, tmp_path
):
    uid = (await kube.create(widget())).metadata.uid
    reference = {"apiVersion": "tests.caulk.dev/v1", "kind": "Widget", "name": "w", "uid": uid}
    for child in workload(Deployment), ConfigMap("later"):
        child["metadata"]["ownerReferences"] = [{**reference, "controller": True}]
        await kube.create(child)
    counts = dict.fromkeys(("replicas", "readyReplicas", "updatedReplicas", "availableReplicas"), 1)
    conditions = [
        {"type": "Available", "status": "True"},
        {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"},
    ]
    status = {**counts, "observedGeneration": 1, "conditions": conditions}
    await kube.patch(Deployment("web"), {"status": status}, subresource="status")
    file = operator(
        tmp_path,
        """
        from tests.sandbox.nodes.objects import workload

        @app.controller(Widget, owns=[ConfigMap, Deployment]).reconcile
        async def reconcile(w, ctx):
            ctx.require_ready(await ctx.apply(workload(Deployment), adopt=True))
            await ctx.apply(ConfigMap("later"), adopt=True, retain=True)
            ctx.require_ready(await ctx.apply(workload(Deployment, "new")))
        """,
    )
    ended = await dry_run(kube, proxy, "run", file, "-n", kube.namespace)
    assert below(ended, "adopt Deployment web") == [
        "it will be deleted with its owner",
        "+ metadata.ownerReferences[0].blockOwnerDeletion: true",
    ]
    assert below(ended, "adopt ConfigMap later")[0] == "it will outlive its owner"
    assert "1 to create, 2 to adopt" in ended.out
    assert "Passes that are waiting, and may do more later: 1." in ended.out


async def test_one_line_stands_for_a_new_childs_reference_to_its_owner(kube, proxy, tmp_path):
    await kube.create(widget())
    file = operator(
        tmp_path,
        """
        @app.controller(Widget, owns=[ConfigMap]).reconcile
        async def reconcile(w, ctx):
            await ctx.apply(ConfigMap("plain", data={"a": "1"}))
            shared = ConfigMap("shared")
            other = {"apiVersion": "v1", "kind": "Secret", "name": "other", "uid": "1234"}
            shared["metadata"]["ownerReferences"] = [other]
            await ctx.apply(shared)
        """,
    )
    ended = await dry_run(kube, proxy, "run", file, "-n", kube.namespace)
    tie = "it will be deleted with its owner"
    assert below(ended, "create ConfigMap plain") == [tie, '+ data.a: "1"']
    first, *fields = below(ended, "create ConfigMap shared")
    assert first == tie
    assert {each.split(": ")[1] for each in fields} == {'"v1"', '"Secret"', '"other"', '"1234"'}


async def test_a_client_builds_on_writes_that_were_only_pretended(kube, proxy):
    old = await kube.create(ConfigMap("old", data={"a": "1"}))
    new_namespace = f"{kube.namespace}-new"
    collection = f"/api/v1/namespaces/{kube.namespace}/configmaps"
    async with caulk.Client(proxy.kubeconfig, namespace=kube.namespace) as client:
        with DryRunSession().enforced():
            await client.request("DELETE", collection, {"dryRun": []})
            await client.delete(old)
            again = await client.create(ConfigMap("old", data={"b": "2"}))
            assert again["metadata"]["uid"] != old["metadata"]["uid"]
            assert (await client.get(ConfigMap, "old"))["data"] == {"b": "2"}
            with pytest.raises(caulk.Conflict):
                await client.create(ConfigMap("old"))

            await client.apply(ConfigMap("new", data={"a": "1", "b": "2"}))
            assert (await client.apply(ConfigMap("new", data={"a": "3"})))["data"] == {"a": "3"}
            with pytest.raises(caulk.Invalid):
                await client.patch(ConfigMap("new"), {"data": {"not a key": ""}})
            assert {"new", "old"} <= {*names(await client.list(ConfigMap))}
            assert names(await client.list(ConfigMap, fields={"metadata.name": "new"})) == ["new"]
            await client.delete(ConfigMap("new"))
            assert await client.get(ConfigMap, "new") is None

            await client.create(Namespace(new_namespace))
            await client.apply(Service("s", namespace=new_namespace))
            assert await client.get(Service, "s", namespace=new_namespace)
            with pytest.raises(Error, match="has no dry run"):
                await client.request("POST", "/logs")
            with pytest.raises(Error, match="has no dry run"):
                async with api_of(client).transport.upgrade("/api/v1/pods/p/exec", ()):
                    pass
    assert Transport.dry_run is None
    assert proxy.writes == []
    assert await kube.get(ConfigMap, "old") == old
    assert await kube.get(Namespace, new_namespace) is None


@pytest.mark.parametrize("flags", [["--sandbox"], ["--apply", "crds.yaml"]])
async def test_flags_that_write_are_refused(flags):
    ended = await commands.caulk("run", commands.WEBSITE, "--dry-run", *flags)
    ended.refused(2, "drop --sandbox and --apply")
