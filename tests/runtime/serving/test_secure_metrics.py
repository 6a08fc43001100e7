import asyncio
import time
from types import SimpleNamespace

import pytest

import caulk
from caulk.kube.certificates import Authority
from caulk.runtime.serving.metrics import authorization as gate
from caulk.testing import eventually
from tests.runtime.serving.support import LOOPBACK, Scrape, ask, mount, nothing
from tests.runtime.support import Rig

RBAC = "rbac.authorization.k8s.io"
ClusterRole = caulk.Kind(f"{RBAC}/v1", "ClusterRole")
ClusterRoleBinding = caulk.Kind(f"{RBAC}/v1", "ClusterRoleBinding")


@pytest.fixture
async def token(control_plane, kube):
    """Of an account that may read /metrics through a group that it is in."""
    name, rule = f"{kube.namespace}-scrapers", {"nonResourceURLs": ["/metrics"], "verbs": ["get"]}
    group = f"system:serviceaccounts:{kube.namespace}"
    role = await kube.create(ClusterRole(name, rules=[rule]))
    binding = await kube.create(
        ClusterRoleBinding(
            name,
            roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": name},
            subjects=[{"apiGroup": RBAC, "kind": "Group", "name": group}],
        )
    )
    yield await asyncio.to_thread(control_plane.token_for, "prometheus", kube.namespace)
    await kube.delete(binding)
    await kube.delete(role)


@pytest.fixture
def certified(tmp_path):
    """Settings with a certificate, which is quicker than making one."""
    mount(tmp_path, Authority().server("127.0.0.1"))
    return {"metrics_address": LOOPBACK, "metrics_cert_path": tmp_path}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.monotonic(), monotonic=lambda: clock.now)
    monkeypatch.setattr(gate, "time", clock)
    return clock


async def read(running, token=None, *, tls=False):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return await ask(running.addresses["metrics"], "/metrics", tls=tls, headers=headers)


def reviews(proxy):
    return sum(each.resource == "tokenreviews" for each in proxy.requests)


async def test_only_those_whom_the_cluster_allows_may_read(rig, control_plane, token):
    running = await rig.start(nothing, settings={"metrics_address": LOOPBACK})
    outsider = await asyncio.to_thread(control_plane.token_for, "outsider", "default")
    for bad in (None, "nonsense", "ÿ"):
        answer = await read(running, bad)
        assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    refusal = await read(running, outsider)
    assert refusal.status == 403
    assert "nonResourceURLs: [/metrics]" in refusal.text
    assert Scrape((await read(running, token)).text).value("caulk_tasks") > 0


async def test_a_verdict_is_remembered_for_a_while(rig, kube, proxy, token, certified, clock):
    running = await rig.start(nothing, settings=certified)
    for _ in range(3):
        assert [(await read(running, each)).status for each in (token, "bad")] == [200, 401]
    assert reviews(proxy) == 2

    await kube.patch(await kube.get(ClusterRole, f"{kube.namespace}-scrapers"), {"rules": []})
    assert (await read(running, token)).status == 200

    async def refused():
        clock.now += gate.ALLOWED_FOR
        return (await read(running, token)).status == 403

    await eventually(refused)


async def test_bad_tokens_neither_flood_the_cluster_nor_shut_out_a_good_one(
    rig, proxy, token, certified, clock, monkeypatch
):
    monkeypatch.setattr(gate, "NEW_TOKENS_PER_SECOND", 5)
    monkeypatch.setattr(gate, "REMEMBERED", 2)
    running = await rig.start(nothing, settings=certified)
    assert (await read(running, token)).status == 200
    clock.now += gate.ALLOWED_FOR + 1
    assert [(await read(running, f"bad-{n}")).status for n in range(7)] == [401] * 5 + [429] * 2
    assert (await read(running, "bad-4")).status == 401
    assert (await read(running, "bad-0")).status == 429  # forgotten, to make room
    assert (await read(running, token)).status == 200
    assert reviews(proxy) == 7


async def test_a_failed_review_lets_nobody_in_and_is_not_remembered(
    rig, proxy, token, certified, caplog
):
    running = await rig.start(nothing, settings=certified)
    proxy.reject(status=403, resource="subjectaccessreviews")
    assert (await read(running, token)).status == 503
    assert "grant it `create` on tokenreviews and subjectaccessreviews" in caplog.text
    assert token not in caplog.text
    assert (await read(running, token)).status == 200


async def test_a_standby_is_ready_and_serves_metrics(rig, operate, kube, token, certified):
    settings = {**certified, "leader_elect": True, "health_probe_address": LOOPBACK}
    settings["leader_election_id"] = "widgets"
    leader = await rig.start(nothing, settings=settings)

    async def status(running):
        found = Scrape((await read(running, token)).text)
        return found.value("leader_election_master_status", name="widgets")

    await eventually(lambda: status(leader))
    standby = await Rig(operate, kube).start(nothing, settings=settings)
    assert await status(standby) == 0
    assert (await ask(standby.addresses["health"], "/readyz")).status == 200


async def test_a_renewed_certificate_is_served(rig, token, certified):
    running = await rig.start(nothing, settings=certified)
    mount(certified["metrics_cert_path"], (renewed := Authority()).server("127.0.0.1"))
    assert (await read(running, token, tls=renewed.trust())).status == 200
