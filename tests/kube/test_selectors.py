"""The cache judges replies by these selectors, so they must agree with the server's."""

import itertools
import random

import pytest

import caulk
from caulk.kube.selectors import FieldSelector, LabelSelector
from tests.support import ConfigMap, Event, Pod, names

Job = caulk.Kind("batch/v1", "Job")

TERMS = ["{}", "!{}", "{}=x", "{} == y", "{}!=x", "{}=", "{}!=", "{} in (x, y)", "{} in ()"]
TERMS += ["{} notin (x)", "{} notin (y,)", "{} in(,x)"]
KEYS = ["a", "example.com/b"]


async def test_label_selectors_choose_what_the_server_chooses(kube):
    objects = [
        await kube.create(
            ConfigMap(f"n{n}", labels={k: v for k, v in zip(KEYS, vs, strict=True) if v != "-"})
        )
        for n, vs in enumerate(itertools.product(["-", "", "x", "y"], repeat=2))
    ]
    path, chance = f"/api/v1/namespaces/{kube.namespace}/configmaps", random.Random(0)
    terms = [term.format(key) for term in TERMS for key in KEYS]
    for text in terms + [", ".join(chance.sample(terms, 2)) for _ in range(30)]:
        theirs = names((await kube.request("GET", path, query={"labelSelector": text}))["items"])
        matches = LabelSelector.of(text).matches
        assert names(o for o in objects if matches(o["metadata"].get("labels", {}))) == theirs, text
        assert names(await kube.list(ConfigMap, labels=text)) == theirs, text


async def test_field_selectors_choose_what_the_server_chooses(kube):
    spec = {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}
    about = {"involvedObject": {"namespace": kube.namespace}}
    await kube.create(Pod("a", spec=spec))
    await kube.create(Pod("b", spec={**spec, "nodeName": "n", "hostNetwork": True}))
    await kube.create(Event("a", **about, reason="a,b=c\\d", source={"component": "me"}))
    await kube.create(Event("b", **about))
    await kube.create(Job("a", spec={"template": {"spec": spec}}))
    job = await kube.create(Job("b", spec={"template": {"spec": spec}}))
    await kube.patch(job, {"status": {"succeeded": 1}}, subresource="status")
    for kind, fields in [
        (Pod, "spec.nodeName="),
        (Pod, "spec.nodeName!=n,status.phase==Pending"),
        (Pod, "spec.host=n"),
        (Pod, "spec.hostNetwork=true"),
        (Pod, "spec.hostNetwork=false"),
        (Event, {"reason": "a,b=c\\d"}),
        (Event, "source=me"),
        (Job, "status.successful=0"),
        (Job, "status.successful=1"),
    ]:
        [theirs] = await kube.list(kind, fields=fields)
        assert list(filter(FieldSelector.of(fields).matches, await kube.list(kind))) == [theirs]


def test_the_three_ways_to_write_labels_mean_the_same():
    expressions = [
        {"key": "b", "operator": "NotIn", "values": ["x", "y"]},
        {"key": "c", "operator": "DoesNotExist"},
    ]
    structured = {"matchLabels": {"a": "1"}, "matchExpressions": expressions}
    assert LabelSelector.of(structured) == LabelSelector.of("!c, b notin (y,x), a==1")
    assert LabelSelector.of({"a": "1"}) == LabelSelector.of("a=1")


@pytest.mark.parametrize(
    ("labels", "complaint"),
    [
        ({"a": "x,b=y"}, "cannot be the value of label a"),
        ({"a": 1}, "cannot be the value of label a"),
        ({"a b": "x"}, "cannot be the key"),
        ("a in (x", "is not a label selector"),
        ("a=x,", "is not a label selector"),
        (["a=x"], "a string or a dict, not a list"),
        ({"matchExpressions": [{"key": "a", "operator": "In"}]}, "In or NotIn with values"),
    ],
)
def test_a_wrong_selector_says_why(labels, complaint):
    with pytest.raises(caulk.UsageError, match=complaint):
        LabelSelector.of(labels)
