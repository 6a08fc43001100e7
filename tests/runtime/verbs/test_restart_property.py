"""Whatever has happened to a child, an apply that a restart skips would have changed nothing."""

import copy
import random
from contextlib import suppress

import msgspec
import pytest

import caulk
from caulk.cli.scaffold.chart_project import definition
from caulk.kube.kinds import kind_of
from caulk.kube.wire import Key
from caulk.runtime.state.ownership import OwnerId
from tests.runtime.support import NO_RETRY
from tests.runtime.verbs.blocked import service
from tests.runtime.verbs.test_prediction import random_deployment, some, some_fields
from tests.support import ConfigMap, Deployment, Service, Widget, widget

SEED = 1
CHILDREN = 12
RESTARTS = 3

Mixture = caulk.Kind("restarts.tests.caulk.dev/v1", "Mixture")
"""A kind with lists and maps of every merge type."""


@pytest.fixture(scope="module")
def mixtures(control_plane):
    text = {"type": "string"}
    texts = {"type": "object", "additionalProperties": text}
    pair = {"type": "object", "properties": {"a": text, "b": text}}
    hook = {"name": text, "phase": text | {"default": "pre"}, "run": text}
    fields = {
        "atomicList": {"type": "array", "items": pair},
        "set": {"type": "array", "items": text, "x-kubernetes-list-type": "set"},
        "keyed": {
            "type": "array",
            "items": {"type": "object", "properties": hook, "required": ["name"]},
            "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["name", "phase"],
        },
        "atomicMap": texts | {"x-kubernetes-map-type": "atomic"},
        "maps": {"type": "object", "additionalProperties": texts},
        "defaulted": {"type": "object", "properties": {"a": text | {"default": "1"}, "b": text}},
        "nullable": pair | {"nullable": True},
        "anything": {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
    }
    crd = definition(Mixture)
    schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    schema["properties"]["spec"] = {"type": "object", "properties": fields}
    control_plane.install([crd])


def random_mixture(chance):
    def pair():
        return {name: chance.choice("12") for name in some(chance, "a", "b")}

    hooks = some(chance, {"name": "<"}, {"name": "<", "phase": "post"}, {"name": "é"})
    fields = {
        "atomicList": some(chance, pair(), pair()),
        "set": some(chance, *"ab&"),
        "keyed": [each | some_fields(chance, run=chance.choice("12")) for each in hooks],
        "atomicMap": pair(),
        "maps": {name: pair() for name in some(chance, "x", ".")},
        "defaulted": pair(),
        "nullable": chance.choice([None, pair()]),
        "anything": {n: chance.choice([1, True, [1], pair()]) for n in some(chance, "x", "y")},
    }
    return Mixture("x", spec=dict(some(chance, *fields.items())))


def random_service(chance):
    ports = some(chance, {"name": "a", "port": 1}, {"name": "b", "port": 1, "protocol": "UDP"})
    selector = some_fields(chance, a="1", b="2")
    return service(*ports, **some_fields(chance, selector=selector, sessionAffinity="None"))


def random_config(chance):
    return ConfigMap("x", data={name: chance.choice(["", "1"]) for name in some(chance, *"abc")})


def places(value, path=()):
    """Yields the path of each field and item."""
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield (*path, step)
            yield from places(value[step], (*path, step))


def at(value, path):
    for step in path:
        value = value[step]
    return value


def altered(chance, obj, live):
    """Returns the object with one part dropped, emptied, reversed, or copied from `live`."""
    obj = copy.deepcopy(obj)
    content = [each for each in places(obj) if each[0] in ("spec", "data")]
    with suppress(LookupError, TypeError):
        *above, step = chance.choice(content)
        holder, how = at(obj, above), chance.choice(["drop", "empty", "reverse", "copy", "copy"])
        if how == "drop":
            del holder[step]
        elif how == "empty":
            holder[step] = type(holder[step])()
        elif how == "reverse":
            holder[step] = holder[step][::-1]
        else:
            holder[step] = at(live, [*above, step])
    return obj


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        (Mixture, random_mixture),
        (Deployment, random_deployment),
        (Service, random_service),
        (ConfigMap, random_config),
    ],
    ids=["crd", "apps", "core", "plain"],
)
async def test_a_skipped_apply_would_have_changed_nothing(rig, kube, proxy, mixtures, kind, make):
    chance, api, wanted = random.Random(SEED), kube._api, {}
    keys = [Key(kube.namespace, f"x{number}") for number in range(CHILDREN)]

    def named(obj, key):
        return obj | {"metadata": {"name": key.name}}

    async def whole(key):
        return msgspec.json.decode(await api.get_whole(kind, key))

    async def apply_as_the_operator(key, obj, **options):
        owner.stamp(kind, key, obj := copy.deepcopy(obj), "reference", controlling=True)
        await api.patch(
            kind, key, obj, manager="widgets/widget", how="apply", force=True, **options
        )

    async def meddle(key, live):
        """Somebody else writes to the child."""
        how = chance.choice(["apply", "share", "merge", "replace", "forget"])
        if how in ("apply", "share"):
            obj = named(make(chance), key) if how == "apply" else wanted[key]
            await api.patch(kind, key, obj, manager="theirs", how="apply", force=True)
        elif how == "merge":
            await api.patch(kind, key, named(make(chance), key), manager="editor")
        elif how == "replace":
            await api.replace(kind, key, altered(chance, live, live), manager="editor")
        else:
            kept = some(chance, *live["metadata"].get("managedFields", ())) or [{}]
            await api.patch(kind, key, {"metadata": {"managedFields": kept}}, manager="editor")

    async def reconcile(w, ctx):
        for child in wanted.values():
            await ctx.apply(child)

    running = await rig.start(reconcile, owns=[kind], backoff=NO_RETRY)
    uid = (await rig.create(widget())).metadata.uid
    owner = OwnerId("widgets", "widget", kind_of(Widget), Key(kube.namespace, "w"), uid)
    wanted |= {key: named(make(chance), key) for key in keys}
    await rig.wake()
    assert (await rig.ready()).status == "True"

    skipped = 0
    for _ in range(RESTARTS):
        await running.stop()
        for key in keys:
            for _ in range(chance.choice([0, 1, 1, 2])):
                with suppress(caulk.ApiError):
                    await meddle(key, await whole(key))
            new = altered(chance, wanted[key], await whole(key))
            for intent in (*some(chance, new), wanted[key]):
                with suppress(caulk.ApiError):
                    await apply_as_the_operator(key, intent, dry_run=True)
                    wanted[key] = intent
                    break
            else:
                await api.delete(kind, key, uid="")  # Others' fields have made the intent invalid.
        proxy.clear()
        await running.start()
        await running.quiet()
        assert (await rig.ready()).status == "True"
        written = {each.name for each in proxy.writes}
        for key in (each for each in keys if each.name not in written):
            before = await whole(key)
            await apply_as_the_operator(key, wanted[key])
            assert await whole(key) == before, wanted[key]
            skipped += 1
    assert 0.2 < skipped / (CHILDREN * RESTARTS) < 0.8
