import copy
import pickle
from collections.abc import Mapping
from typing import Annotated, Any, Optional

import pytest
from msgspec import field

from caulk.kube import codec
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, kind_of
from caulk.kube.markers import Column, ListKeys, Rule
from caulk.kube.models import Model, ObjectMeta, Resource, empty_status


class Limits(Model):
    max_surge: int = 1


class Spec(Model):
    image: str
    replicas: int = 0
    pod_ip: str = field(name="podIP", default="")
    args: list[str] = []
    limits: Limits = field(default_factory=Limits)
    note: str | None = None

    @property
    def paused(self) -> bool:
        return self.replicas == 0

    @paused.setter
    def paused(self, paused: bool) -> None:
        self.replicas = 0 if paused else 1


class Status(Model):
    ready: int = 0


class Site(Resource, api="example.com/v1", define=True):
    spec: Spec
    status: Status


def test_intent_leaves_out_defaults_that_nobody_chose():
    site = Site(metadata=ObjectMeta(name="a"), spec=Spec(image="nginx"))
    assert codec.intent(site) == {
        "apiVersion": "example.com/v1",
        "kind": "Site",
        "metadata": {"name": "a"},
        "spec": {"image": "nginx"},
    }


def test_a_default_is_sent_once_it_is_chosen():
    spec = Spec(image="nginx", replicas=0, note=None)
    spec.pod_ip = ""
    spec.limits.max_surge = 1
    assert codec.plain(spec) == {
        "image": "nginx",
        "replicas": 0,
        "podIP": "",
        "limits": {"maxSurge": 1},
    }


def test_a_list_changed_in_place_is_sent_and_not_shared():
    spec = Spec(image="nginx")
    spec.args.append("-v")
    assert codec.plain(spec)["args"] == ["-v"]
    assert Spec(image="nginx").args == []


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m)), lambda m: m.__replace__()],
)
def test_a_copy_has_made_the_same_choices(duplicate):
    spec = Spec(image="nginx", replicas=0)
    twin = duplicate(spec)
    assert twin == spec
    assert codec.plain(twin) == {"image": "nginx", "replicas": 0}
    twin.pod_ip = ""
    assert "podIP" not in codec.plain(spec)


def test_a_deep_copy_shares_nothing():
    spec = Spec(image="nginx", args=["a"])
    copy.deepcopy(spec).args.append("b")
    assert spec.args == ["a"]


def test_a_replaced_field_is_chosen():
    assert codec.plain(Limits().__replace__(max_surge=1)) == {"maxSurge": 1}


def test_a_misspelt_field_cannot_be_set_but_a_property_can():
    spec = Spec(image="nginx")
    with pytest.raises(AttributeError, match="Spec has no field 'replica'"):
        spec.replica = 2
    spec.paused = True
    assert codec.plain(spec) == {"image": "nginx", "replicas": 0}


def test_rules_add_to_those_of_a_base():
    class Base(Model, rules=[Rule("true")]): ...

    class Derived(Base, rules=[Rule("!false")]): ...

    assert Derived.__rules__ == (Rule("true"), Rule("!false"))


def test_a_view_has_a_kind_but_no_definition():
    class Shallow(Site, api="apps/v1", kind="Deployment"): ...

    assert kind_of(Shallow) == Kind("apps/v1", "Deployment")
    assert Shallow.__definition__ is None


@pytest.mark.parametrize(
    ("annotation", "empty"),
    [
        (Status, Status()),
        ("Status", Status()),
        (None | Status, Status()),
        (Optional[Annotated[Status, Rule("true")]], Status()),  # noqa: UP045
        (dict[str, Any] | None, {}),
        (Mapping[str, Any], {}),
        (Any, {}),
    ],
)
def test_an_object_without_a_status_gets_an_empty_one(annotation, empty):
    class View(Resource, api="example.com/v1"):
        status: annotation

    first, second = (codec.decode(View, b'{"metadata": {}}') for _ in range(2))
    assert first.status == empty
    assert first.status is not second.status


def test_a_status_needs_defaults():
    class View(Resource, api="example.com/v1"):
        status: Spec

    with pytest.raises(UsageError) as raised:
        empty_status(View)
    assert str(raised.value) == (
        "View.status starts empty, so every field of Spec needs a default; give one to image"
    )


API = {"api": "example.com/v1"}


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"define": True}, "Bad needs its group and version"),
        ({"api": "v1", "define": True}, "Bad needs a group with a dot in it"),
        ({"api": "example.com/*"}, r"Bad is one kind, so it can have no \*"),
        (
            {**API, "storage": True},
            "Bad: scale, short_names, categories and storage need define=True",
        ),
        ({**API, "define": True, "short_names": "b"}, "lists of lower-case words, not 'b'"),
        ({**API, "define": True, "plural": "Bads"}, "plural is a lower-case word, not 'Bads'"),
        ({**API, "scope": "cluster"}, 'scope is "Namespaced" or "Cluster"'),
        ({**API, "rules": ["self.a"]}, "Bad: rules is a list, as in"),
        ({**API, "rules": Rule("true")}, "Bad: rules is a list, as in"),
    ],
)
def test_wrong_class_keywords_are_explained(keywords, message):
    with pytest.raises(UsageError, match=message):

        class Bad(Resource, **keywords): ...


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Rule(" "), "a Rule needs a CEL expression"),
        (lambda: Rule("self.a &&\nself.b"), "a Rule of several lines needs message="),
        (lambda: Rule("true", message="a\nb"), "one line of text"),
        (lambda: ListKeys(["name"]), "ListKeys takes the names of fields"),
        (lambda: Column(""), "a Column needs a heading"),
    ],
)
def test_wrong_markers_are_explained(make, message):
    with pytest.raises(UsageError, match=message):
        make()
