"""A view reads the same from a reduced object as from the whole."""

import json
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lightkube.resources.core_v1 import Pod

import caulk
from caulk.kube.codec import decode, plain
from caulk.kube.projections import SUMMARY, Projection
from caulk.kube.wire import document
from tests.kube.test_decoding import Cat, Dog, Thing, specs
from tests.support import Widget


class Size(caulk.Model):
    size: int = 0


class Strict(caulk.Model, forbid_unknown_fields=True):
    size: int = 0


class Sizes(caulk.Model):
    main: Size | None = None
    parts: list[Size] = []
    by_zone: dict[str, Size] = {}


class Others(caulk.Model):
    replicas: int = 0
    main: dict[str, Any] = {}
    spare: Strict | None = None
    pet: Cat | Dog | None = None


class Sized(caulk.Resource, api="example.com/v1", kind="Thing"):
    spec: Sizes


class Other(caulk.Resource, api="example.com/v1", kind="Thing"):
    spec: Others


class Named(caulk.Resource, api="example.com/v1", kind="Thing"):
    pass


def whole(spec):
    metadata = {"name": "a", "labels": {"k": "v"}, "deletionGracePeriodSeconds": 0}
    return document(Thing.__kind__, json.dumps({"metadata": metadata, "spec": spec}).encode())


def outcome(model, body):
    try:
        read = decode(model, body)
    except caulk.Misfit as error:
        return str(error)
    return read, plain(read)


VIEWS = [[Sized], [Other], [Sized, Other], [Thing, Named]]
PROJECTIONS = [Projection.of(views, len) for views in VIEWS]
ODD = st.sampled_from([None, "text", [], [[1]], {}, {"type": "Dog", "lives": 1}])


@given(specs() | specs(lambda values: values | ODD))
def test_views_read_the_same_or_fail_alike(spec):
    for views, projection in zip(VIEWS, PROJECTIONS, strict=True):
        reduced = projection.reduce(whole(spec))
        for view in views:
            assert outcome(view, reduced.body) == outcome(view, whole(spec).body)


def test_only_the_views_fields_and_the_metadata_are_kept():
    given = whole({"paused": True, "main": {"tags": []}, "parts": [{"size": 1, "tags": []}]})
    assert json.loads(Projection.of([Sized], len).reduce(given).body) == {
        "metadata": json.loads(given.body)["metadata"],
        "spec": {"main": {}, "parts": [{"size": 1}]},
        SUMMARY: 4,
    }


def test_a_projection_covers_only_models_whose_every_field_it_has():
    models = [Named, Sized, Other, Thing, Thing.__kind__]
    assert [each for each in models if Projection.of([Sized], len).covers(each)] == [Named, Sized]
    assert not Projection.of([Thing], len).covers(Other)  # Its `main` is a dict of any keys.


@pytest.mark.parametrize("model", [Thing.__kind__, Pod, Widget])
def test_what_is_no_view_needs_the_whole_object(model):
    assert Projection.of([Sized, model], len) is None
