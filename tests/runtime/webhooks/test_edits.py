"""A defaulting function's patch holds what it changed, and nothing else."""

import copy
from datetime import UTC, datetime

import msgspec
import pytest
from lightkube.models.core_v1 import EnvVar
from lightkube.resources.coordination_v1 import Lease
from lightkube.resources.core_v1 import Pod

import caulk
from caulk.formats.json_patch import difference
from caulk.kube.codec import decode
from caulk.runtime.webhooks.edits import DecodedValue


class Part(caulk.Model):
    name: str = ""
    size: int = 1
    tags: list[str] = []


class Spec(caulk.Model):
    replicas: int = 1
    note: str | None = None
    since: datetime | None = None
    parts: list[Part] = []
    by_zone: dict[str, Part] = {}
    main: Part = caulk.field(default_factory=Part)
    spare: Part = caulk.field(default_factory=lambda: Part(size=7))


class Thing(caulk.Resource, api="example.com/v1"):
    spec: Spec
    status: Part


def patch(spec, edit, model=Thing):
    stored = {"metadata": {"name": "x", "selfLink": "?"}, "spec": spec, "unknown": 1}
    obj = decode(model, msgspec.json.encode(stored))
    origin = DecodedValue(obj, stored)
    edit(obj)
    return [tuple(each.values()) for each in difference(stored, origin.rewrite(obj))]


def test_an_untouched_object_gives_no_patch_however_the_model_would_spell_it():
    spec = {"replicas": 1, "note": None, "since": "2020-01-01T00:00:00.000+00:00", "parts": [{}]}
    assert patch(spec, lambda thing: None) == []


@pytest.mark.parametrize(
    ("spec", "field", "value", "expected"),
    [
        ({}, "replicas", 1, [("add", "/spec/replicas", 1)]),
        ({"replicas": 1}, "replicas", 1, []),
        ({"replicas": 3}, "replicas", 1, [("replace", "/spec/replicas", 1)]),
        ({"note": "a"}, "note", None, [("remove", "/spec/note")]),
        ({"note": None}, "note", "a", [("replace", "/spec/note", "a")]),
        ({}, "note", None, []),
        ({}, "parts", [], [("add", "/spec/parts", [])]),
        ({}, "parts", [Part(name="a")], [("add", "/spec/parts", [{"name": "a"}])]),
        ({"main": {"x": 1}}, "main", Part(size=2), [("add", "/spec/main/size", 2)]),
    ],
)
def test_setting_a_field(spec, field, value, expected):
    assert patch(spec, lambda thing: setattr(thing.spec, field, value)) == expected


def test_nulls_that_were_read_as_absent_are_left_as_they_are():
    spec = {
        "replicas": None,
        "main": None,
        "parts": [None, {"name": "a", "tags": None}],
        "byZone": {"x": None, "y": {}},
    }
    assert patch(spec, lambda thing: None) == []
    assert patch({"parts": None}, lambda thing: thing.spec.parts.append(Part(name="a"))) == [
        ("replace", "/spec/parts", [{"name": "a"}])
    ]


def test_an_item_after_a_null_keeps_its_own_unknown_fields():
    parts = [None, {"name": "a", "x": 1}, {"name": "b", "x": 2}]
    stored = {"metadata": {}, "spec": {"parts": parts}}
    origin = DecodedValue(thing := decode(Thing, msgspec.json.encode(stored)), stored)
    thing.spec.parts[1].size = 5
    assert origin.rewrite(thing)["spec"]["parts"] == [parts[1], {"name": "b", "x": 2, "size": 5}]


def test_a_micro_time_is_written_with_its_six_digits():
    def edit(lease):
        lease.spec.renewTime = datetime(2026, 1, 2, tzinfo=UTC)

    assert patch({}, edit, Lease) == [("add", "/spec/renewTime", "2026-01-02T00:00:00.000000Z")]


def test_absent_parents_are_made():
    def edit(thing):
        thing.metadata.labels["a/b"] = "c"
        thing.spec.main.tags.append("t")
        thing.spec.spare.name = "s"

    assert patch({}, edit) == [
        ("add", "/metadata/labels", {"a/b": "c"}),
        ("add", "/spec/main", {"tags": ["t"]}),
        ("add", "/spec/spare", {"name": "s", "size": 7}),
    ]


def test_a_part_that_becomes_its_default_keeps_what_the_model_lacks():
    spec = {"main": {"tags": ["t"], "x": 1}}
    assert patch(spec, lambda t: t.spec.main.tags.clear()) == [("remove", "/spec/main/tags/0")]


def test_items_keep_what_the_model_lacks_when_changed_moved_or_removed():
    def edit(thing):
        first, _, third = thing.spec.parts
        third.size = 5
        thing.spec.parts = [third, Part(), first]
        thing.spec.by_zone["a"].size = 2

    spec = {"parts": [{"x": 1}, {"x": 2, "size": 2}, {"x": 3}], "byZone": {"a": {"x": 4}}}
    thing = decode(Thing, msgspec.json.encode({"metadata": {}, "spec": spec}))
    origin = DecodedValue(thing, {"metadata": {}, "spec": spec})
    edit(thing)
    assert origin.rewrite(thing)["spec"] == {
        "parts": [{"x": 3, "size": 5}, {}, {"x": 1}],
        "byZone": {"a": {"x": 4, "size": 2}},
    }


def test_copies_of_items_keep_what_the_model_lacks():
    def edit(thing):
        thing.spec = copy.deepcopy(thing.spec)
        thing.spec.parts[0].size = 2

    spec = {"parts": [{"name": "a", "x": 1}, {"x": 2}, {"x": 3}]}
    assert patch(spec, edit) == [("add", "/spec/parts/0/size", 2)]


def test_lightkube_models_and_dicts_are_edited_alike():
    def typed(pod):
        pod.spec.containers[1].env = [EnvVar(name="A", value="1")]
        del pod.spec.containers[0]

    def untyped(pod):
        pod["spec"]["containers"][1]["env"] = [{"name": "A", "value": "1"}]
        del pod["spec"]["containers"][0]

    spec = {"containers": [{"name": "a"}, {"name": "b", "future": True}]}
    expected = patch(spec, untyped, caulk.Kind("v1", "Pod"))
    assert ("add", "/spec/containers/0/future", True) in expected
    assert patch(spec, typed, Pod) == expected
