import pytest

import caulk
from caulk.cache import compact, labels
from caulk.runtime.guards import quadratic
from tests.support import ConfigMap, Widget, names, widget


@pytest.fixture
def bodies_read(monkeypatch):
    """Every stored body that is taken out of the cache, which all decoding begins with."""
    read, body = [], compact.Entry.body.fget
    monkeypatch.setattr(compact.Entry, "body", property(lambda e: read.append(e) or body(e)))
    return read


async def test_counting_names_and_indexes_decode_nothing(rig, kube, elsewhere, bodies_read):
    found = []

    async def reconcile(w, ctx):
        bodies_read.clear()
        everything = await ctx.list(ConfigMap, namespace="*")
        indexed = await ctx.list(ConfigMap, index=("keys", "x"))
        selected = await ctx.list(ConfigMap, labels="n notin (1)")
        both = await ctx.list(ConfigMap, index=("keys", "x"), labels="n")
        listings = (everything, everything[1:], indexed, selected, both)
        found[:] = [[each.names for each in listings], len(indexed), len(bodies_read)]
        found.append(everything.namespaced_names)

    await kube.create(ConfigMap("a", namespace=elsewhere))
    await kube.create(ConfigMap("c", labels={"n": "1"}, data={"x": ""}))
    await kube.create(ConfigMap("d", data={"x": ""}))
    watch = caulk.Watch(ConfigMap, indexes={"keys": lambda c: list(c.get("data", ()))})
    here = kube.namespace
    await rig.start(reconcile, watches=[watch], settings={"namespaces": [elsewhere, here]})
    await rig.create(widget())
    await rig.create(ConfigMap("b", labels={"n": "2"}))
    assert found == [
        [["b", "c", "d", "a"], ["c", "d", "a"], ["c", "d"], ["b", "d"], ["c"]],
        2,
        0,
        [(here, "b"), (here, "c"), (here, "d"), (elsewhere, "a")],
    ]


async def test_a_listing_is_a_sequence_that_later_changes_leave_alone(rig, kube):
    found = []

    async def reconcile(w, ctx):
        listed = await ctx.list(ConfigMap)
        if not found:
            listed.names.clear()
            await ctx.delete(listed[0])
            await ctx.patch(listed[-1], {"data": {"new": ""}})
            found.extend([list(listed), list(reversed(listed)), listed.names])
            found.extend([listed.index(made[1]), made[2] in listed, bool(listed[3:])])

    made = [await kube.create(ConfigMap(name)) for name in "abc"]
    await rig.start(reconcile, watches=[ConfigMap], edits=[ConfigMap])
    await rig.create(widget())
    assert found == [made, made[::-1], ["a", "b", "c"], 1, True, False]


@pytest.mark.parametrize("most_indexes", [0, 32])
async def test_selectors_match_as_the_servers_do(rig, kube, monkeypatch, most_indexes):
    monkeypatch.setattr(labels, "MOST_INDEXES", most_indexes)
    selectors = ["a", "!a", "a=", "a!=", "a=1,b=1", "a=1,!b", "a in (1,2),a!=2", "b notin (1),a"]
    found = {}

    async def reconcile(w, ctx):
        found.update({each: (await ctx.list(ConfigMap, labels=each)).names for each in selectors})

    await rig.start(reconcile, watches=[ConfigMap])
    await rig.create(widget())
    for n, each in enumerate([{}, {"a": ""}, {"a": "1"}, {"b": "1"}, {"a": "1", "b": "1"}]):
        await kube.create(ConfigMap(f"n{n}", labels=each))
    await rig.running.quiet()
    await rig.wake()
    assert found == {each: names(await kube.list(ConfigMap, labels=each)) for each in selectors}


async def walk(w, ctx):
    w.status.seen = ",".join(names(await ctx.list(Widget)))


async def count(w, ctx):
    w.status.seen = ",".join((await ctx.list(Widget)).names)


async def walk_once(w, ctx):
    if w.metadata.name == "a":
        await walk(w, ctx)


async def walk_own_group(w, ctx):
    for _ in range(3):
        w.status.seen = ",".join(names(await ctx.list(Widget, labels={"of": w.metadata.name})))


@pytest.mark.parametrize(
    ("reconcile", "tolerate", "named"),
    [
        (walk, [], True),
        (walk, ["quadratic"], False),
        (count, [], False),
        (walk_once, [], False),
        (walk_own_group, [], False),
    ],
)
async def test_a_guard_names_passes_that_each_decode_a_list_that_all_read(
    rig, kube, monkeypatch, reconcile, tolerate, named
):
    monkeypatch.setattr(quadratic, "MANY", 3)
    for name in "abc":
        await kube.create(widget(name, labels={"of": name}))
    running = await rig.start(reconcile, watches=[Widget], tolerate=tolerate)
    await running.quiet()
    assert (await rig.get("a")).status.seen.startswith("a")
    expected = "decoded 3 Widget objects from a list that 3 objects read"
    assert [expected in each for each in await running.leaks()] == [True] * named
