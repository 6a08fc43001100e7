import caulk
from caulk.sandbox import census

ConfigMap = caulk.Kind("v1", "ConfigMap")


def config_map(name, **metadata):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, **metadata}}


def names(entries, namespace):
    return sorted(entry.name for entry in entries if entry.namespace == namespace)


async def test_it_counts_every_kind_once_and_keeps_what_ties_objects_together(kube, namespace):
    owner = await kube.create(config_map("owner"))
    uid = owner["metadata"]["uid"]
    reference = {"apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "uid": uid}
    marks = {"ownerReferences": [reference], "labels": {"a": "b"}, "finalizers": ["test.io/hold"]}
    child = await kube.create(config_map("child", **marks) | {"data": {"text": "x" * 5000}})
    await kube.delete(child)

    counted = await census.take(kube)

    entry = counted[child["metadata"]["uid"]]
    assert str(entry) == f"ConfigMap {namespace}/child"
    assert (entry.owners, entry.labels) == ((uid,), {"a": "b"})
    assert entry.finalizers == ("test.io/hold",)
    assert entry.deleted_at and counted[uid].deleted_at is None
    assert 5000 < entry.size < 6000
    assert {"Namespace", "ClusterRole", "Service"} <= counted.counts().keys()
    assert not counted.without("ConfigMap").of("ConfigMap")
    assert [r.plural for r in await census.resources(kube)].count("events") == 1
    await kube.patch(child, {"metadata": {"finalizers": None}})


async def test_a_difference_tells_a_namesake_from_a_change(kube, namespace, monkeypatch):
    monkeypatch.setattr(census, "_PAGE", "2")
    kinds = [each for each in await census.resources(kube) if each.kind == ConfigMap]
    made = {name: await kube.create(config_map(name)) for name in ("same", "edited", "remade")}
    before = await census.take(kube, kinds)
    await kube.patch(made["edited"], {"data": {"a": "b"}})
    await kube.delete(made["remade"])
    await kube.create(config_map("remade"))
    await kube.create(config_map("new"))

    difference = (await census.take(kube, kinds)).since(before)

    assert names(difference.added, namespace) == ["new", "remade"]
    assert names(difference.removed, namespace) == ["remade"]
    assert names(difference.changed, namespace) == ["edited"]
