"""What the shared server cannot be made to do: stream a list, break off, or be old."""

import json
from contextlib import asynccontextmanager

import pytest
from yarl import URL

import caulk
from caulk.kube import discovery
from caulk.kube.login.config import Config
from tests.kube.peers import CHUNKED, END, chunk, reply, scripted
from tests.kube.support import impatient, listening  # noqa: F401
from tests.support import ConfigMap

pytestmark = pytest.mark.usefixtures("impatient")


def answer(**members):
    return reply(200, json.dumps(members).encode(), "Content-Type: application/json")


UNAGGREGATED = answer(kind="APIVersions", versions=["v1"])
GROUP = answer(
    resources=[
        {"name": "configmaps", "kind": "ConfigMap", "namespaced": True},
        {"name": "configmaps/status", "kind": "ConfigMap", "namespaced": True},
    ]
)
EXPIRED = {"type": "ERROR", "object": {"kind": "Status", "code": 410, "reason": "Expired"}}


def item(name, version):
    return {"metadata": {"name": name, "uid": name, "resourceVersion": version}}


def added(name, version):
    return {"type": "ADDED", "object": item(name, version)}


def bookmark(version, *, end=False):
    annotations = {"k8s.io/initial-events-end": "true"} if end else {}
    metadata = {"resourceVersion": version, "annotations": annotations}
    return {"type": "BOOKMARK", "object": {"metadata": metadata}}


def listed(version, *items):
    return answer(metadata={"resourceVersion": version}, items=items)


def stream(*events, ending=END):
    """With an empty `ending`, it stays open."""
    return CHUNKED + b"".join(chunk(json.dumps(each).encode() + b"\n") for each in events) + ending


@asynccontextmanager
async def before(*answers, **limits):
    async with (
        scripted(*answers) as peer,
        caulk.Client(Config(server=peer.url), limits=caulk.Limits(**limits)) as client,
    ):
        yield client, peer


def queries(peer):
    return [URL(request.target).query for request in peer.requests[2:]]


async def test_a_streaming_list_goes_on_as_the_watch_and_resumes_from_its_last_bookmark():
    async with (
        before(
            UNAGGREGATED,
            GROUP,
            stream(added("a", "x"), bookmark("y", end=True), added("b", "z"), bookmark("mark")),
            listed("mark"),
            stream(added("c", "w"), ending=b""),
        ) as (client, peer),
        listening(client, ConfigMap) as heard,
    ):
        assert await heard.next(3) == ["ADDED a", "ADDED b", "ADDED c"]
    first, _, resumed = queries(peer)
    assert (first["sendInitialEvents"], first["resourceVersionMatch"]) == ("true", "NotOlderThan")
    assert (resumed["resourceVersion"], resumed["allowWatchBookmarks"]) == ("mark", "true")
    assert 300 <= int(resumed["timeoutSeconds"]) <= 600


async def test_a_410_after_each_healthy_stream_is_routine(caplog):
    streams = [
        stream(bookmark("1", end=True), added(name, name), EXPIRED) for name in ("a", "b", "c")
    ]
    async with (
        before(UNAGGREGATED, GROUP, *streams, stream(ending=b"")) as (client, _),
        listening(client, ConfigMap) as heard,
    ):
        assert await heard.next(5) == ["ADDED a", "DELETED a", "ADDED b", "DELETED b", "ADDED c"]
    assert not caplog.messages


@pytest.mark.parametrize(
    "attempt",
    [
        reply(422),
        stream({"type": "ERROR", "object": {"kind": "Status", "code": 500}}),
        stream(added("ghost", "1")),
        stream(added("ghost", "1"), ending=b""),
    ],
    ids=["refused", "refused in the stream", "ended early", "never marked complete"],
)
async def test_a_streaming_list_that_fails_is_dropped_for_pages(attempt):
    answers = UNAGGREGATED, GROUP, attempt, listed("2", item("a", "1")), stream(ending=b"")
    async with (
        before(*answers, watch_grace=0.5) as (client, _),
        listening(client, ConfigMap) as heard,
    ):
        assert await heard.next() == ["ADDED a"]


async def test_a_watch_that_ends_at_once_is_a_failure_to_wait_out(caplog):
    empty, confirmed = stream(), listed("1")
    async with (
        before(
            *(UNAGGREGATED, GROUP, reply(422), listed("1")),
            *(empty, confirmed, stream(added("a", "2"), ending=b"")),
        ) as (client, _),
        listening(client, ConfigMap) as heard,
    ):
        assert await heard.next() == ["ADDED a"]
    assert "ended the watch at once" in caplog.text


async def test_without_aggregation_each_group_is_asked_for_once_and_that_is_no_miss(monkeypatch):
    monkeypatch.setattr(discovery, "_INTERVAL", 3600)
    kinds = [caulk.Kind(f"g{n}.example/v1", "ConfigMap") for n in range(2 * discovery._BURST)]
    async with before(UNAGGREGATED, GROUP) as (client, peer):
        endpoints = [await client._api.endpoint(kind) for kind in kinds * 2]
    assert endpoints[0] == discovery.Endpoint("/apis/g0.example/v1", "configmaps", True, True)
    assert [each.target for each in peer.requests[1:]] == [f"/apis/{k.api_version}" for k in kinds]


async def test_an_answer_that_is_not_kubernetes_json_is_no_answer():
    async with before(UNAGGREGATED, GROUP, reply(200, b"<html>Log in</html>")) as (client, _):
        with pytest.raises(caulk.Unreachable, match="not Kubernetes JSON"):
            await client.get(ConfigMap, "a")
