"""Values make the trip to the real server and back unchanged."""

import random
import sys
from datetime import UTC, datetime, timedelta, timezone

import pytest
from lightkube.models.coordination_v1 import LeaseSpec
from lightkube.models.meta_v1 import ObjectMeta
from lightkube.resources import coordination_v1, events_v1

import caulk
from tests.kube.support import installed
from tests.runtime.support import rig  # noqa: F401
from tests.support import ConfigMap, Event, Widget, widget

Lease = caulk.Kind("coordination.k8s.io/v1", "Lease")

UNICODE = "".join(chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000)
AWKWARD = [
    *"\0\t\n\r\x1b\x7f\x80\x85\x9f\xa0\u2028\u2029\ufeff\ufffd\ufffe\uffff😀 \"\\/:#?-,{}[]&*!|>'%",
    *("\n---\n", "\x85--- ", "\u2028...\u2028", '":', '\\"', "\\u0085", "<<", "null", "1e3", "yes"),
    *("k" * 990, "\x85" * 170, "é" * 1030),  # around the longest key that YAML takes unmarked
    *('k":' * 400, "k" * 600 + '\\":' + "k" * 600, "k" * 1030 + "\\"),
]


def slices(count):
    size = -(-len(UNICODE) // count)
    return [UNICODE[start : start + size] for start in range(0, len(UNICODE), size)]


def awkward_texts(count):
    chance = random.Random(0)
    mixed = ["".join(chance.choices(AWKWARD, k=chance.randint(2, 6))) for _ in range(count)]
    return ["", *AWKWARD, *mixed]


async def test_all_of_unicode_is_applied_as_it_is_to_a_built_in_kind(kube):
    for text in slices(5):
        applied = await kube.apply(ConfigMap("a", data={"k": text}), dry_run=True)
        assert (applied["data"]["k"] == text) is True  # spares pytest from comparing a megabyte
    data = {f"k{number}": text for number, text in enumerate(awkward_texts(300))}
    await kube.apply(ConfigMap("a", data=data))
    assert (await kube.get(ConfigMap, "a"))["data"] == data


async def test_all_of_unicode_is_applied_as_it_is_in_the_keys_and_values_of_a_custom_kind(kube):
    async with installed(kube) as kind:
        for text in slices(8):
            keys = (text[start : start + 100] for start in range(0, len(text), 100))
            spec = {"in a list": [{key: key for key in keys}]}  # a list has one managed field
            applied = await kube.apply(kind("a", spec=spec), dry_run=True)
            assert (applied["spec"] == spec) is True
        spec = {text: [text, {text: text}] for text in awkward_texts(300)}
        await kube.apply(kind("a", spec=spec))
        assert (await kube.get(kind, "a"))["spec"] == spec
        for text in AWKWARD:  # alone, since one long key changes how the whole body is written
            applied = await kube.apply(kind("b", spec={text: text}), dry_run=True)
            assert applied["spec"] == {text: text}


async def test_text_arrives_as_it_is_by_every_other_way_to_apply(rig, kube):  # noqa: F811
    text = "".join(AWKWARD)

    async def reconcile(obj, ctx):
        await ctx.apply(ConfigMap("child", data={"k": obj.spec.text}))

    await rig.start(reconcile, owns=[ConfigMap])
    await rig.create(widget(text=text))
    assert (await kube.get(ConfigMap, "child"))["data"] == {"k": text}

    status = Widget.__kind__("w", status={"seen": text})
    assert (await kube.apply(status, subresource="status"))["status"]["seen"] == text

    raw = await kube.request(
        "PATCH",
        f"/api/v1/namespaces/{kube.namespace}/configmaps/raw",
        ConfigMap("raw", data={"k": text}),
        query={"fieldManager": "test"},
        content_type="application/apply-patch+yaml",
    )
    assert raw["data"] == {"k": text}


async def test_a_lone_surrogate_is_refused_by_name(kube):
    for write in (kube.apply, kube.create):
        with pytest.raises(caulk.UsageError, match="lone surrogate"):
            await write(ConfigMap("a", data={"k": "\udc80"}))


async def test_none_in_a_merge_patch_still_removes_a_key(kube):
    made = await kube.create(ConfigMap("a", data={"gone": "1", "kept": "2"}))
    assert (await kube.patch(made, {"data": {"gone": None}}))["data"] == {"kept": "2"}


class Endpoint(caulk.Model):
    addresses: list[str]


class EndpointSlice(caulk.Resource, api="discovery.k8s.io/v1"):
    address_type: str
    endpoints: list[Endpoint] = []


async def test_a_view_gets_its_pass_when_the_last_endpoint_goes(rig, kube):  # noqa: F811
    seen = []

    async def reconcile(obj, ctx):
        seen.append(len(obj.endpoints))

    await rig.start(reconcile, kind=EndpointSlice)
    kind = EndpointSlice.__kind__
    made = await rig.create(kind("a", addressType="IPv4", endpoints=[{"addresses": ["10.0.0.1"]}]))
    assert (await kube.patch(made, {"endpoints": []}))["endpoints"] is None
    await rig.running.quiet()
    assert seen == [1, 0]


async def test_lightkube_reads_an_event_whose_required_time_is_null(kube):
    await kube.create(Event("a", involvedObject={"namespace": kube.namespace}))
    assert (await kube.get(events_v1.Event, "a")).eventTime == datetime(1, 1, 1, tzinfo=UTC)


class Replicas(caulk.Model):
    replicas: int = 0
    selector: dict[str, dict[str, str]]
    template: dict[str, dict]


class Deployment(caulk.Resource, api="apps/v1"):
    spec: Replicas


async def test_a_copy_of_what_was_read_keeps_its_zero_replicas(kube):
    labels = {"app": "a"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
    spec = {"replicas": 0, "selector": {"matchLabels": labels}, "template": pod}
    await kube.create(Deployment.__kind__("a", spec=spec))
    read = await kube.get(Deployment, "a")
    copied = await kube.apply(Deployment(metadata=caulk.ObjectMeta(name="b"), spec=read.spec))
    assert copied.spec.replicas == 0  # where the server's own default is 1


@pytest.mark.parametrize(
    "moment",
    [
        datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC),
        datetime(2026, 1, 2, 3, 4, 5, 120_000, tzinfo=timezone(timedelta(hours=2))),
    ],
)
async def test_any_datetime_is_taken_as_a_micro_time(kube, moment):
    typed = coordination_v1.Lease(
        metadata=ObjectMeta(name="a"), spec=LeaseSpec(acquireTime=moment, renewTime=moment)
    )
    lease = await kube.create(typed)
    assert lease.spec == typed.spec
    await kube.apply(Lease("a", spec={"renewTime": moment + timedelta(seconds=1)}))
    await kube.patch(lease, {"spec": {"renewTime": moment + timedelta(seconds=2)}})
    step = {"op": "replace", "path": "/spec/renewTime", "value": moment + timedelta(seconds=3)}
    assert (await kube.patch(lease, [step])).spec.renewTime == step["value"]

    event = Event(
        "a",
        involvedObject={"namespace": kube.namespace},
        eventTime=moment,
        series={"count": 2, "lastObservedTime": moment},
        **dict.fromkeys(("reportingComponent", "reportingInstance", "action", "reason"), "a"),
    )
    await kube.create(event)
    assert (await kube.get(events_v1.Event, "a")).series.lastObservedTime == moment


async def test_other_times_keep_their_short_form(kube):
    made = await kube.create(ConfigMap("a", data={"at": datetime(2026, 1, 2, tzinfo=UTC)}))
    assert made["data"] == {"at": "2026-01-02T00:00:00Z"}
