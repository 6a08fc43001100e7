"""Requests that no API server would send."""

import asyncio
import json

import aiohttp
import pytest

import caulk
from caulk.kube.certificates import Authority
from caulk.runtime.spec.operator import operator_spec
from caulk.runtime.webhooks import server
from examples import schedule
from tests.support import ConfigMap

PATH = "/validate--v1-configmap"
JSON = {"Content-Type": "application/json"}


def review(name="c", version="v1", **changes):
    request = {
        "uid": "u",
        "kind": {"group": "", "version": "v1", "kind": "ConfigMap"},
        "operation": "CREATE",
        "object": ConfigMap(name),
    }
    head = {"apiVersion": f"admission.k8s.io/{version}", "kind": "AdmissionReview"}
    return json.dumps({**head, "request": request | changes}).encode()


def certify(folder):
    authority = Authority()
    identity = authority.server("127.0.0.1")
    (folder / "tls.crt").write_bytes(identity.certificate)
    (folder / "tls.key").write_bytes(identity.key)
    return authority.trust()


class Caller:
    def __init__(self, run, trust):
        self.tally, self.trust = run.webhook_counters[PATH], trust
        self.port = run.addresses["webhook"].port

    async def send(self, body, path=PATH, method="POST", headers=JSON):
        url = f"https://127.0.0.1:{self.port}{path}"
        async with (
            aiohttp.ClientSession() as session,
            session.request(method, url, data=body, headers=headers, ssl=self.trust) as reply,
        ):
            return reply.status, await reply.text()

    async def promise(self, length, path=PATH):
        """Announces a body, sends none, and returns the status."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, ssl=self.trust)
        head = f"Host: a\r\nContent-Type: application/json\r\nContent-Length: {length}"
        writer.write(f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        try:
            return int((await reader.readline()).split()[1])
        finally:
            writer.transport.abort()


@pytest.fixture
async def caller(control_plane, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "ADMISSION_SECONDS", 1.0)
    app = caulk.Operator("served")
    operator_spec(app).webhooks += operator_spec(schedule.app).webhooks

    @app.validate(ConfigMap, labels="!exempt")
    async def check(obj, request):
        if obj["metadata"]["name"] == "slow":
            await asyncio.Event().wait()
        raise caulk.Deny("no \ud800")

    settings = caulk.Settings(
        kubeconfig=control_plane.kubeconfig,
        webhook_address="127.0.0.1:0",
        webhook_cert_path=tmp_path,
    )
    trust = certify(tmp_path)
    async with app.running(settings):
        yield Caller(app._running.run, trust)


async def test_bad_requests_are_refused_and_the_server_carries_on(caller):
    async def endless():
        for _ in range(8):
            yield b" " * 2**20

    deep = b'{"x":' + b"[" * 5000
    malformed = [
        b"",
        b"\xff\xfe",
        b"[]",
        b"{}",
        review()[:-5],
        review(version="v2"),
        review(uid=1),
        review(operation="CONNECT"),
        review(operation="UPDATE"),
        review(object=None),
        review(object={"metadata": {"name": 1}}),
        review(kind={"version": "v1", "kind": "Secret"}),
        deep,
        deep + b"[" * 900_000,
        deep + b'"' + b'\\"' * 400_000,
    ]
    assert [(await caller.send(body))[0] for body in malformed] == [400] * len(malformed)
    assert (await caller.send(review(), "/convert"))[0] == 400
    assert (await caller.send(review(), "/other"))[0] == 404
    assert (await caller.send(None, method="GET"))[0] == 405
    assert (await caller.send(review(), headers={"Content-Type": "text/plain"}))[0] == 415
    assert (await caller.send(endless()))[0] == 413
    assert await caller.promise(7 * 2**20 + 1) == 413
    assert await caller.promise(64 * 2**20 + 1, "/convert") == 413

    status, text = await caller.send(review(version="v1beta1"))
    assert status == 200
    assert json.loads(text) == {
        "apiVersion": "admission.k8s.io/v1beta1",
        "kind": "AdmissionReview",
        "response": {
            "uid": "u",
            "allowed": False,
            "status": {"status": "Failure", "code": 403, "reason": "Forbidden", "message": "no ?"},
        },
    }
    assert caller.tally.requests == {200: 1, 400: len(malformed), 405: 1, 413: 2, 415: 1}


async def test_a_slow_function_or_sender_is_cut_off(caller):
    slow, stalled = await asyncio.gather(caller.send(review("slow")), caller.promise(10))
    assert (slow, stalled) == ((504, "the webhook took over 1 s\n"), 408)
    assert (caller.tally.in_flight, sum(caller.tally.seconds.counts)) == (0, 2)


async def test_what_a_wider_configuration_sends_is_admitted_unseen(caller):
    exempt = review(object=ConfigMap("c", labels={"exempt": "yes"}))
    for body in (exempt, review(operation="DELETE", object=None, oldObject=ConfigMap("c"))):
        assert json.loads((await caller.send(body))[1])["response"]["allowed"]


async def test_a_new_certificate_is_served_without_a_restart(caller, tmp_path):
    renewed = certify(tmp_path)
    with pytest.raises(aiohttp.ClientConnectorCertificateError):
        await caller.send(review())
    caller.trust = renewed
    assert (await caller.send(review()))[0] == 200
