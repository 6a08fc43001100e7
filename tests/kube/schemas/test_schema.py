"""What types become, and what is said of those that no CRD can express. No server is needed."""

import enum
import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, Any, Generic, Literal, NewType, TypeVar

import pytest
from msgspec import UNSET, Meta, UnsetType, field

from caulk.kube.errors import UsageError
from caulk.kube.markers import Column, ListKeys, Rule
from caulk.kube.models import Model
from caulk.kube.schemas.describe import describe

REQUIRED = object()
T = TypeVar("T")


class Port(Model):
    port_name: str
    protocol: str = "TCP"
    note: str | None = None
    tags: list[str] = []


class Box(Model, Generic[T]):
    content: T


class Node(Model):
    children: "list[Node]" = []


class Dangling(Model):
    fine: int
    lost: "list[Nowhere]"  # noqa: F821


class Bits(enum.Flag):
    A = 1


@dataclass
class Plain:
    a: int


def schema_of(annotation, default=REQUIRED):
    class Spec(Model):
        value: annotation = field() if default is REQUIRED else default

    return describe(Spec).schema["properties"]["value"]


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [
        (NewType("Name", Annotated[str, Meta(max_length=3)]), {"type": "string", "maxLength": 3}),
        (Annotated[int, Meta(description="Hi.")], {"description": "Hi.", "type": "integer"}),
        (
            Annotated[str, Meta(extra_json_schema={"format": "ipv4"})],
            {"type": "string", "format": "ipv4"},
        ),
        (Annotated[bool, "another library's"], {"type": "boolean"}),
        (int | float, {"type": "number"}),
        (Literal["a"] | Literal["b"], {"type": "string", "enum": ["a", "b"]}),
        (
            Box[int],
            {
                "type": "object",
                "required": ["content"],
                "properties": {"content": {"type": "integer"}},
            },
        ),
    ],
)
def test_a_type_becomes_its_schema(annotation, expected):
    assert schema_of(annotation) == expected


def test_unset_is_neither_a_choice_nor_a_default():
    assert schema_of(int | UnsetType, UNSET) == {"type": "integer"}


def test_list_keys_go_by_either_name():
    schema = schema_of(Annotated[list[Port], ListKeys("port_name", "portName", "protocol")])
    assert schema["x-kubernetes-list-map-keys"] == ["portName", "protocol"]


def test_a_default_model_says_only_what_was_chosen():
    schema = schema_of(Port, field(default_factory=lambda: Port(port_name="web")))
    assert schema["default"] == {"portName": "web"}


UNIONS = (
    "since its only unions are `X | None` and `int | str`; "
    "use an optional field for each choice, or Any"
)
USE_A_MODEL = "use a caulk.Model, or a plain type such as str"
KEYS = "the keys of a dict must be plain str; to limit them, use a Model or a Rule"
SCALAR_KEY = "must be a string, number or boolean that is never None"
SET = "a set holds strings or numbers of one type; use a list, with ListKeys for models"


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        (
            Node,
            ".children[*]: Node contains itself, and a CRD cannot be recursive; "
            "use dict[str, Any] here",
        ),
        (Port | Box[int], f": a CRD cannot express Port | Box[int], {UNIONS}"),
        (str | list[str], f": a CRD cannot express str | list[str], {UNIONS}"),
        (dict[str, bool | str], f"[*]: a CRD cannot express bool | str, {UNIONS}"),
        (dict[int, str], f": {KEYS}"),
        (dict[Literal["a"], str], f": {KEYS}"),
        (dict[Annotated[str, Meta(min_length=2)], str], f": {KEYS}"),
        (tuple[int, str], ": the items of a list have one type; use a Model for a mixed tuple"),
        (Plain, f": a CRD cannot express Plain; {USE_A_MODEL}"),
        (list[timedelta], f"[*]: a CRD cannot express timedelta; {USE_A_MODEL}"),
        (Bits, ": Bits is a Flag, whose values combine; use a set of an Enum"),
        (set[Port], f": {SET}"),
        (set[int | str], f": {SET}"),
        (int | None, ": None is sent as no field at all, so it needs `= None`"),
        (Annotated[list[str], ListKeys("a")], ": ListKeys belongs on a list of models"),
        (Annotated[Port, ListKeys("a")], ": ListKeys belongs on a list of models"),
        (Annotated[list[Port], ListKeys("a")], ": ListKeys names 'a', but Port has no such field"),
        (Annotated[list[Port], ListKeys("note")], f": the list key 'note' {SCALAR_KEY}"),
        (Annotated[list[Port], ListKeys("tags")], f": the list key 'tags' {SCALAR_KEY}"),
        (Annotated[int, Column], ": Column needs its arguments"),
        (
            list[Annotated[int, Column("A")]],
            "[*]: a Column shows one value, so it cannot be inside a list or dict",
        ),
        (Annotated[Any, Rule("true")], ": a Rule cannot see into Any; give the field a type"),
        (
            Annotated[str, Meta(pattern="(?!a)")],
            ": its pattern has (?!, which the server's RE2 lacks; rewrite it or use a Rule",
        ),
        (
            Annotated[float, Meta(multiple_of=0.1)],
            ": a float cannot hold 0.1 exactly, so the server and Python would disagree on its "
            "multiples; count in a smaller unit, with an int",
        ),
        (
            Annotated[bytes, Meta(max_length=1)],
            ": the server would measure the base64, not the bytes; use str",
        ),
        (
            Annotated[datetime, Meta(tz=False)],
            ": the server admits only times with a zone; remove tz=False",
        ),
        (
            Dangling,
            ".lost: an annotation of Dangling cannot be resolved (name 'Nowhere' is not defined); "
            "define or import what it names at the top level of its module, outside "
            "`if TYPE_CHECKING`",
        ),
    ],
)
def test_a_type_that_no_crd_can_express_is_refused(annotation, message):
    with pytest.raises(UsageError) as raised:
        schema_of(annotation)
    assert str(raised.value) == f"Spec.value{message}"


def test_a_constraint_on_the_wrong_type_is_refused():
    with pytest.raises(UsageError, match=r"Spec\.value: it cannot be read .*`ge`.* put each Meta"):
        schema_of(Annotated[str, Meta(ge=1)])


@pytest.mark.parametrize(
    ("annotation", "default", "message"),
    [
        (
            Annotated[int, Meta(ge=1)],
            0,
            "its default does not fit its own type (Expected `int` >= 1); change one of them, "
            "or make it `| None = None`",
        ),
        (
            str,
            None,
            "its default does not fit its own type (Expected `str`, got `null`); change one of "
            "them, or make it `| None = None`",
        ),
        (
            uuid.UUID,
            field(default_factory=uuid.uuid4),
            "its default differs each time, but a CRD holds just one; make it `| None = None` and "
            "fill it in when reconciling",
        ),
        (
            datetime,
            datetime.fromisoformat("2020-01-01"),
            "its default has a time without a zone; give it tzinfo=UTC",
        ),
        (
            Annotated[list[Port], ListKeys("protocol")],
            field(default_factory=lambda: [Port(port_name="a"), Port(port_name="b")]),
            "its default has two items with the same ListKeys; remove one",
        ),
    ],
)
def test_a_default_that_the_server_would_refuse_is_refused(annotation, default, message):
    with pytest.raises(UsageError) as raised:
        schema_of(annotation, default)
    assert str(raised.value) == f"Spec.value: {message}"
