"""Null reads as absent, and what was read counts as set."""

import copy
import json
from datetime import UTC, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lightkube.resources.apps_v1 import Deployment

import caulk
from caulk.kube.codec import decode, plain
from caulk.kube.set_fields import marker

T = TypeVar("T")


class Part(caulk.Model):
    size: int = 0
    tags: list[str] = []


class Tree(caulk.Model):
    weight: int = 0
    children: "list[Tree]" = []


class Box(caulk.Model, Generic[T]):
    content: T


class Cat(caulk.Model, tag=True):
    lives: int = 9


class Dog(caulk.Model, tag=True):
    tricks: list[str] = []


class Plain(msgspec.Struct):
    part: Part


class Spec(caulk.Model):
    replicas: int = 0
    paused: bool = False
    pod_ip: str = caulk.field(name="podIP", default="")
    tier: Literal["free", "paid"] = "free"
    main: Part = caulk.field(default_factory=Part)
    spare: Part | None = None
    parts: Annotated[list[Part], caulk.Meta(max_length=9)] = []
    by_zone: dict[str, Part] = {}
    pair: tuple[Part, Part] | None = None
    tree: Tree | None = None
    box: Box[Part] | None = None
    plain: Plain | None = None
    pet: Cat | Dog | None = None
    limit: int | None = 5
    holes: list[int | None] = []
    values: dict[str, Any] = {}


class Thing(caulk.Resource, api="example.com/v1"):
    spec: Spec
    status: Part


def read(spec, model=Thing, **top):
    return decode(model, json.dumps({"metadata": {"name": "a"}, "spec": spec, **top}).encode())


def some_of(**members):
    return st.fixed_dictionaries({}, optional=members)


def specs(wrap=lambda values: values):
    """`wrap` is applied wherever a field, an item or a value stands."""
    number = wrap(st.integers(0, 1))
    part = some_of(size=number, tags=wrap(st.lists(wrap(st.just("")), max_size=2)))
    tree = st.recursive(
        some_of(weight=number),
        lambda inner: some_of(weight=number, children=wrap(st.lists(wrap(inner), max_size=2))),
        max_leaves=3,
    )
    fields = {
        "replicas": number,
        "paused": st.booleans(),
        "podIP": st.just(""),
        "tier": st.just("free"),
        "main": part,
        "spare": part,
        "parts": st.lists(wrap(part), max_size=2),
        "byZone": st.dictionaries(st.sampled_from("xy"), wrap(part)),
        "pair": st.lists(part, min_size=2, max_size=2),
        "tree": tree,
        "box": st.fixed_dictionaries({"content": part}),
        "plain": st.fixed_dictionaries({"part": part}),
    }
    return some_of(**{name: wrap(values) for name, values in fields.items()})


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [without_nulls(item) for item in value if item is not None]
    return value


@given(specs())
def test_what_was_read_is_sent_again_and_nothing_else(spec):
    thing = read({**spec, "unknown": 1})
    assert plain(thing) == {"metadata": {"name": "a"}, "spec": spec}
    assert plain(copy.deepcopy(thing).spec) == spec


@given(specs(lambda values: st.none() | values))
def test_null_reads_as_absent_at_any_depth(spec):
    thing = read(spec, status=None)
    assert thing == read(without_nulls(spec))
    assert plain(thing) == {"metadata": {"name": "a"}, "spec": without_nulls(spec)}


def test_a_list_that_was_read_and_then_emptied_is_sent_empty():
    part = read({"main": {"tags": ["a"]}}).spec.main
    part.tags.clear()
    assert plain(part) == {"tags": []}


def test_metadata_is_sent_as_it_was_read_and_its_lists_can_be_emptied():
    owner = {"apiVersion": "v1", "kind": "A", "name": "a", "uid": "1", "controller": False}
    metadata = {"name": "a", "generation": 1, "finalizers": ["f"], "ownerReferences": [owner]}
    thing = read({}, metadata=metadata)
    assert plain(thing.metadata) == metadata
    thing.metadata.finalizers.remove("f")
    assert plain(thing.metadata) == metadata | {"finalizers": []}


def test_each_member_of_a_union_is_read_as_itself():
    assert plain(read({"pet": {"type": "Cat", "lives": 9}}).spec.pet) == {"lives": 9}
    assert read({"pet": {"type": "Dog", "tricks": None}}).spec.pet == Dog()


def test_null_stays_where_the_model_allows_it():
    values = {"a": None, "b": [None, {"c": None}]}
    spec = read({"parts": None, "limit": None, "holes": [1, None], "values": values}).spec
    assert (spec.limit, spec.holes, spec.values) == (None, [1, None], values)
    assert plain(spec)["values"] == values
    assert read({"parts": None}, Thing.__kind__)["spec"] == {"parts": None}


def test_null_in_a_required_field_is_the_empty_value_that_go_wrote_it_for():
    class Required(caulk.Model):
        items: list[str]
        table: dict[str, str]
        blob: bytes
        since: datetime

    class View(caulk.Resource, api="example.com/v1"):
        spec: Required

    spec = read(dict.fromkeys(Required.__struct_fields__), View).spec
    assert spec == Required(items=[], table={}, blob=b"", since=datetime(1, 1, 1, tzinfo=UTC))


def test_lightkubes_models_read_null_too():
    template = {"metadata": {"creationTimestamp": None}, "spec": {"containers": None}}
    read_in = read({"selector": {}, "template": template}, Deployment)
    assert read_in.spec.template.spec.containers == []


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        (None, "missing required field `spec`"),
        ({"parts": None, "replicas": "1"}, r"Expected `int`, got `str` - at `\$.spec.replicas`"),
        ({"parts": {"a": None}}, "Expected `array`, got `object`"),
    ],
)
def test_a_null_hides_no_real_misfit(spec, problem):
    with pytest.raises(caulk.Misfit, match=problem):
        read(spec)


def emptied(value):
    """Empties every list and dict in place."""
    if isinstance(value, msgspec.Struct):
        for field in msgspec.structs.astuple(value):
            emptied(field)
    elif isinstance(value, list | dict):
        value.clear()


class Parts(caulk.Model):
    main: Part = caulk.field(default_factory=Part)
    parts: list[Part] = []
    by_zone: dict[str, Part] = {}


class Filled(caulk.Resource, api="example.com/v1"):
    spec: Parts


def test_an_object_without_defaults_is_read_once_and_remembers_what_it_had():
    by_value = marker(Filled).by_value
    full = {"size": 1, "tags": ["a"]}
    owner = {"apiVersion": "v1", "kind": "A", "name": "a", "uid": "1"}
    owner |= {"controller": True, "blockOwnerDeletion": True}
    metadata = {"finalizers": ["f"], "ownerReferences": [owner]}
    given = {"metadata": metadata, "spec": {"main": full, "parts": [full], "byZone": {"x": full}}}
    thing = msgspec.convert(given, Filled)
    assert by_value(thing)
    inner = [thing.spec.parts[0], thing.spec.by_zone["x"]]
    for each in (thing, *inner):
        emptied(each)
    assert plain(inner) == [{"size": 1, "tags": []}] * 2
    assert plain(thing) == {
        "metadata": {"finalizers": [], "ownerReferences": []},
        "spec": {"main": {"size": 1, "tags": []}, "parts": [], "byZone": {}},
    }


def test_a_status_with_a_required_field_can_be_read_where_it_is_present():
    class Phase(caulk.Model):
        phase: str

    class View(caulk.Resource, api="example.com/v1"):
        status: Phase

    assert read({}, View, status={"phase": "Up"}).status.phase == "Up"


@pytest.mark.parametrize("size", [0, 1])
def test_a_model_that_is_false_or_has_a_keyword_for_a_field_remembers_what_it_had(size):
    members = {"__annotations__": {"from": list[str], "size": int}, "from": [], "size": 0}
    odd = type(caulk.Model)("Odd", (caulk.Model,), {**members, "__len__": lambda self: 0})

    class View(caulk.Resource, api="example.com/v1"):
        spec: odd

    spec = read({"from": ["a"], "size": size}, View).spec
    getattr(spec, "from").clear()
    assert plain(spec) == {"from": [], "size": size}
