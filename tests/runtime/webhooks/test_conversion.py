"""Conversion in detail. The example's test has the real API server ask for it."""

import json

import pytest

import caulk
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.conversions import routes
from caulk.runtime.spec.operator import operator_spec
from caulk.runtime.webhooks import conversion


class Length(caulk.Model):
    value: int
    exact: bool = False


class Seen(caulk.Model):
    seen: int = 0


class Metres(caulk.Resource, api="a.dev/v1", kind="Rod", define=True):
    spec: Length


class Centimetres(caulk.Resource, api="a.dev/v2", kind="Rod", define=True):
    spec: Length
    status: Seen


class Millimetres(caulk.Resource, api="a.dev/v3", kind="Rod", define=True, storage=True):
    spec: Length
    status: Seen


app = caulk.Operator("rods")


@app.convert(Metres, Centimetres)
async def finer(rod):
    rod.metadata.name = "renamed"
    rod.metadata.labels["from"] = "v1"
    rod.metadata.annotations.pop("note", None)
    return Centimetres(metadata=rod.metadata, spec=Length(value=rod.spec.value * 100))


@app.convert(Centimetres, Millimetres)
def finest(rod):
    spec = Length(value=rod.spec.value * 10)
    return Millimetres(metadata=caulk.ObjectMeta(), spec=spec, status=rod.status)


@app.convert(Millimetres, Metres)
def coarse(rod):
    if rod.spec.exact:
        return rod
    return Metres(metadata=rod.metadata, spec=Length(value=1000 / rod.spec.value))


def rod(version, spec, status=None, **metadata):
    head = {"apiVersion": f"a.dev/{version}", "kind": "Rod"}
    body = {"metadata": {"name": "r", **metadata}, "spec": spec, "status": status}
    return head | {key: value for key, value in body.items() if value is not None}


async def convert(version, *objects):
    request = {"uid": "u", "desiredAPIVersion": f"a.dev/{version}", "objects": objects}
    head = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview"}
    body = json.dumps(head | {"request": request}).encode()
    reply = json.loads(
        await conversion.answer(routes(operator_spec(app)), Guards(enabled=False, workers=0), body)
    )
    response = reply.pop("response")
    assert (reply, response["uid"]) == (head, "u")
    return response


async def test_objects_are_chained_to_the_version_in_order_with_their_metadata_and_conditions():
    kept = {"uid": "1", "managedFields": [{"manager": "m"}], "finalizers": ["a.dev/f"]}
    standard = {"conditions": [{"type": "Ready", "status": "True"}], "observedGeneration": 4}
    response = await convert(
        "v3",
        rod("v1", {"value": 2}, standard, labels={"a": "b"}, annotations={"note": "n"}, **kept),
        rod("v3", {"value": 7}),
        rod("v2", {"value": 3}, {"seen": 5}),
        rod("v2", {"value": 4}),
    )
    assert response["result"] == {"status": "Success"}
    labels = {"a": "b", "from": "v1"}
    assert response["convertedObjects"] == [
        rod("v3", {"value": 2000, "exact": False}, {"seen": 0, **standard}, labels=labels, **kept),
        rod("v3", {"value": 7}),
        rod("v3", {"value": 30, "exact": False}, {"seen": 5}),
        rod("v3", {"value": 40, "exact": False}),
    ]


@pytest.mark.parametrize(
    ("obj", "told", "logged"),
    [
        (rod("v3", {"value": 0}), "coarse failed with ZeroDivisionError on Rod r", "Traceback"),
        (rod("v3", {"value": 1, "exact": True}), "with UsageError", "must return a Metres"),
        (rod("v3", {"value": 3}), "failed with Misfit", "$.spec.value"),
        (rod("v3", {"value": "x"}), "Rod r does not fit its model", "$.spec.value"),
        (rod("v3", None, managedFields=[{}]), "missing required field `spec`", "`spec`"),
        (rod("v9", {"value": 1}), "nothing converts Rod (a.dev/v9) to a.dev/v1", ""),
    ],
)
async def test_a_failure_names_its_cause_and_returns_no_object(obj, told, logged, caplog):
    response = await convert("v1", rod("v1", {"value": 1}), obj)
    assert response["result"]["status"] == "Failure"
    assert told in response["result"]["message"]
    assert "convertedObjects" not in response
    assert logged in "".join(r.getMessage() + vars(r).get("traceback", "") for r in caplog.records)
