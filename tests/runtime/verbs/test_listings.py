import pytest

import caulk
from caulk.cache import compact, labels
from caulk.runtime.guards import quadratic
from caulk.runtime.verbs import reads
from tests.support import ConfigMap, Secret, Widget, names, widget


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


@pytest.mark.parametrize(
    ("selector", "use", "woken_by_edits"),
    [
        ("of=a", len, False),
        ("of=a", lambda listed: listed.names, False),
        ("of=a", lambda listed: listed[:1].namespaced_names, False),
        ("of=a", list, True),
        ("of=a", lambda listed: (len(listed), listed[:1] and listed[0]), True),
        ("of=a", repr, True),
        ("of notin (b)", len, True),
    ],
)
async def test_a_pass_that_only_counts_is_woken_only_by_joining_and_leaving(
    rig, kube, selector, use, woken_by_edits
):
    passes = []

    async def reconcile(w, ctx):
        passes.append(use(await ctx.list(ConfigMap, labels=selector)))

    async def wakes(change):
        passes.clear()
        await change
        await running.quiet()
        return bool(passes)

    first = await kube.create(ConfigMap("first", labels={"of": "a"}))
    second = await kube.create(ConfigMap("second", labels={"of": "b"}))
    running = await rig.start(reconcile, watches=[ConfigMap])
    await rig.create(widget())
    assert await wakes(kube.patch(first, {"data": {"x": ""}})) is woken_by_edits
    assert await wakes(kube.patch(second, {"metadata": {"labels": {"of": "a"}}}))
    assert await wakes(kube.patch(first, {"metadata": {"labels": {"of": "b"}}}))
    assert await wakes(kube.delete(second))
    assert await wakes(kube.create(ConfigMap("third", labels={"of": "a"})))


async def test_a_pass_follows_the_contents_for_just_as_long_as_it_decodes_them(rig, kube):
    passes = []

    async def reconcile(w, ctx):
        listed = await ctx.list(ConfigMap)
        passes.append(len(listed) > 1 and listed[0])

    async def passes_after_an_edit():
        await running.quiet()
        passes.clear()
        await kube.patch(first, {"data": {"n": next(values)}})
        await running.quiet()
        return len(passes)

    first, values = await kube.create(ConfigMap("a")), iter("123")
    running = await rig.start(reconcile, watches=[ConfigMap])
    await rig.create(widget())
    assert await passes_after_an_edit() == 0
    second = await kube.create(ConfigMap("b"))
    assert await passes_after_an_edit() == 1
    await kube.delete(second)
    assert await passes_after_an_edit() == 0


async def walk(w, ctx):
    w.status.seen = ",".join(names(await ctx.list(Widget)))


async def count(w, ctx):
    w.status.seen = ",".join((await ctx.list(Widget)).names)


async def get_each(w, ctx):
    listed = (await ctx.list(Widget)).names
    w.status.seen = ",".join(names([await ctx.get(Widget, name) for name in listed]))


async def get_itself(w, ctx):
    w.status.seen = ",".join(names([await ctx.get(Widget, w.metadata.name) for _ in range(3)]))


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
        (get_each, [], True),
        (get_itself, [], False),
        (walk_once, [], False),
        (walk_own_group, [], False),
    ],
)
async def test_a_guard_names_passes_that_each_decode_a_list_that_all_read(
    rig, kube, monkeypatch, reconcile, tolerate, named
):
    monkeypatch.setattr(quadratic, "MANY", 3)
    monkeypatch.setattr(reads, "MANY", 3)
    for name in "abc":
        await kube.create(widget(name, labels={"of": name}))
    running = await rig.start(reconcile, watches=[Widget], tolerate=tolerate)
    await running.quiet()
    assert (await rig.get("a")).status.seen.startswith("a")
    expected = "decoded 3 Widget objects that 3 objects read"
    assert [expected in each for each in await running.leaks()] == [True] * named


class Numbers(caulk.Model):
    n: str


class Numbered(caulk.Resource, api="v1", kind="ConfigMap"):
    data: Numbers


@pytest.mark.parametrize("bad", [{"n": None, "other": "1"}, {"n": "one"}], ids=["misfit", "raises"])
async def test_nothing_is_pruned_while_an_index_fails_for_an_object(
    rig, kube, elsewhere, caplog, bad
):
    async def reconcile(w, ctx):
        for each in await ctx.list(Numbered, index=("n", 1)):
            await ctx.apply(Secret(each.metadata.name))
        await ctx.prune(Secret)

    async def children_after(name, data):
        await kube.patch(ConfigMap(name), {"data": data})
        await rig.running.quiet()
        return names(await kube.list(Secret))

    for name in "ab":
        await kube.create(ConfigMap(name, data={"n": "1"}))
    await kube.create(ConfigMap("out-of-scope", namespace=elsewhere))
    watch = caulk.Watch(Numbered, indexes={"n": lambda each: int(each.data.n)})
    settings = {"namespaces": [kube.namespace, elsewhere]}
    await rig.start(reconcile, watches=[watch], owns=[Secret], settings=settings)
    await rig.create(widget())
    assert await children_after("a", bad) == ["a", "b"]
    assert f"ConfigMap {kube.namespace}/a, for which the index 'n' has failed" in caplog.text
    assert await children_after("a", {"n": "2"}) == ["b"]
