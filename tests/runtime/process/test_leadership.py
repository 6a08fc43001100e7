import asyncio
import json
import os
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager

import pytest

import caulk
from caulk.runtime.process.leadership import LEASE, LeadershipLost
from caulk.sandbox import programs
from caulk.testing import eventually
from tests.support import ConfigMap, Secret, names

QUICK = {
    "leader_elect": True,
    "leader_election_id": "lock",
    "lease_duration": 4,
    "renew_deadline": 3,
    "retry_period": 0.1,
}


@pytest.fixture
def replica(operate):
    """Starts one. Each has a list of what it has done."""

    async def start(**settings):
        app, done = caulk.Operator("maps"), []

        @app.controller(ConfigMap).reconcile
        async def reconcile(page, ctx):
            done.append(page["metadata"]["name"])

        @app.service
        async def led():
            done.append("led")

        @app.service(leader=False)
        async def stood_by():
            done.append("stood by")

        return await operate(app, **(QUICK | settings)), done

    return start


async def holder(kube, name="lock"):
    lease = await kube.get(LEASE, name)
    return lease and lease["spec"].get("holderIdentity")


async def test_one_replica_works_and_hands_over_on_stopping(replica, kube):
    await kube.create(ConfigMap("a"))
    first, did = await replica(lease_duration=1000, renew_deadline=900)
    await first.quiet()
    second, does = await replica()
    gone = await kube.create(ConfigMap("gone"))
    await first.quiet()
    await eventually(lambda: second.app.statistics().controllers["configmap"].queued == 2)
    await kube.delete(gone)
    await eventually(lambda: second.app.statistics().controllers["configmap"].queued == 1)
    assert (did, does) == (["stood by", "led", "a", "gone"], ["stood by"])

    await first.stop()  # it must release the Lease, which would not expire in this test's time
    await second.quiet()
    assert does == ["stood by", "led", "a"]
    assert (await kube.get(LEASE, "lock"))["spec"]["leaseTransitions"] == 1


@pytest.mark.parametrize(("change", "left_to"), [({}, ""), ({"holderIdentity": "them"}, "them")])
async def test_a_lease_that_changes_as_it_is_released_is_read_again(
    replica, kube, proxy, change, left_to
):
    running, did = await replica(lease_duration=1000, renew_deadline=900, retry_period=800)
    await eventually(lambda: "led" in did)
    with proxy.hold(verb="update", resource="leases") as release:
        stopping = asyncio.create_task(running.stop())
        await release.hit()
        await kube.patch(LEASE("lock"), {"spec": {"leaseTransitions": 7} | change})
    await stopping
    assert await holder(kube) == left_to


async def test_expiry_is_judged_by_the_local_clock_not_the_leases(replica, kube, proxy):
    def theirs(renewed):
        spec = {"holderIdentity": "them", "leaseDurationSeconds": 2, "renewTime": renewed}
        return LEASE("lock", labels={"kept": "yes"}, spec=spec)

    await kube.create(theirs("2001-01-01T00:00:00.000000Z"))
    await replica()
    await proxy.until(lambda: sum(each.resource == "leases" for each in proxy.requests) >= 2)
    await kube.apply(theirs("2999-01-01T00:00:00.000000Z"))
    assert await holder(kube) == "them"

    async def taken():
        return await holder(kube) != "them"

    await eventually(taken)
    assert (await kube.get(LEASE, "lock"))["metadata"]["labels"] == {"kept": "yes"}


async def test_a_leader_that_cannot_renew_stops(replica, proxy):
    running, did = await replica(lease_duration=2, renew_deadline=1)
    await eventually(lambda: "led" in did)
    proxy.reject(resource="leases", times=None)
    await eventually(lambda: running.app.statistics().watches == 0)
    with pytest.raises(LeadershipLost, match="lost Lease lock"):
        await running.stop()


async def test_a_leader_whose_lease_is_taken_stops_at_once_and_leaves_it(replica, kube):
    running, did = await replica(lease_duration=1000, renew_deadline=900)
    await eventually(lambda: "led" in did)
    await kube.patch(LEASE("lock"), {"spec": {"holderIdentity": "them"}})
    await eventually(lambda: running.app.statistics().watches == 0)
    with pytest.raises(LeadershipLost, match="them holds it"):
        await running.stop()
    assert await holder(kube) == "them"


async def test_a_renewal_whose_reply_is_lost_costs_nothing(replica, kube, proxy):
    running, did = await replica()
    await eventually(lambda: "led" in did)
    await proxy.lose_reply(verb="update", resource="leases").hit()
    proxy.clear()
    await proxy.until(lambda: sum(each.status == 200 for each in proxy.writes) >= 2)
    await kube.create(ConfigMap("a"))
    await running.quiet()
    assert did[-1] == "a"


async def renewals(proxy, count):
    proxy.clear()
    await proxy.until(
        lambda: sum((r.resource, r.status) == ("leases", 200) for r in proxy.writes) >= count
    )


async def test_a_renewal_waits_for_neither_the_rate_limit_nor_a_connection(replica, proxy):
    running, did = await replica(limits=caulk.Limits(rate=0.01, burst=20, connections=30))
    await eventually(lambda: "led" in did)
    with proxy.hold(resource="configmaps", name="x", times=None) as held:
        callers = [asyncio.create_task(running.app.client.get(ConfigMap, "x")) for _ in range(40)]
        try:
            await held.hit()
            await renewals(proxy, 3)
            assert held.hits < 20
        finally:
            for caller in callers:
                caller.cancel()
            await asyncio.wait(callers)


async def test_a_plugin_may_take_longer_than_one_try_at_a_renewal(
    replica, proxy, control_plane, tmp_path, caplog
):
    grant = {"apiVersion": "client.authentication.k8s.io/v1"}
    (tmp_path / "grant").write_text(json.dumps(grant | {"status": {"token": control_plane.token}}))
    script = f"cd {tmp_path}; echo >> runs; until test -e go; do sleep 0.01; done; rm go; cat grant"
    config = json.loads(proxy.kubeconfig.read_text())
    config["users"][0]["user"] = {
        "exec": grant | {"command": "sh", "args": ["-c", script], "interactiveMode": "Never"}
    }
    (kubeconfig := tmp_path / "kubeconfig").write_text(json.dumps(config))
    (tmp_path / "go").touch()
    _, did = await replica(admin=True, kubeconfig=kubeconfig, renew_deadline=5, lease_duration=6)
    await eventually(lambda: "led" in did)
    proxy.reject(status=401, resource="leases")
    await eventually(lambda: "did not answer" in caplog.text)
    (tmp_path / "go").touch()
    await renewals(proxy, 2)
    assert (tmp_path / "runs").read_text() == "\n\n"


async def test_missing_permission_for_the_lease_names_the_rule(control_plane, kube):
    kubeconfig = control_plane.kubeconfig_for("nobody", kube.namespace)
    app = caulk.Operator("maps")
    with pytest.raises(caulk.Error, match=r"resources: \[leases\], verbs: \[get, create, update\]"):
        async with app.running(caulk.Settings(kubeconfig=kubeconfig, leader_elect=True)):
            await asyncio.wait([app._running.task])


@contextmanager
def process(*command, **options):
    with subprocess.Popen([str(each) for each in command], **options) as started:
        try:
            yield started
        finally:
            started.kill()


async def test_it_takes_turns_with_client_go(replica, control_plane, kube):
    """kube-controller-manager is the other replica."""
    running, did = await replica()
    await eventually(lambda: "led" in did)
    ours = await holder(kube)

    async def successor():
        return (now := await holder(kube)) != ours and now

    with process(
        programs.find("kube-controller-manager"),
        f"--kubeconfig={control_plane.kubeconfig}",
        "--secure-port=0",
        "--controllers=ttl-controller",
        "--leader-elect-resource-name=lock",
        f"--leader-elect-resource-namespace={kube.namespace}",
        "--leader-elect-lease-duration=3s",
        "--leader-elect-renew-deadline=2s",
        "--leader-elect-retry-period=100ms",
        "--v=4",
        stderr=subprocess.PIPE,
        text=True,
    ) as go:
        said = await asyncio.to_thread(next, (line for line in go.stderr if "is held by" in line))
        assert ours in said
        draining = asyncio.create_task(asyncio.to_thread(go.stderr.read))
        await running.stop()
        theirs = await eventually(successor)
        _, does = await replica()
        assert (await holder(kube), does) == (theirs, ["stood by"])
        go.kill()
        await draining
        await eventually(lambda: "led" in does)


async def test_a_leader_paused_past_its_lease_starts_no_write(kube, proxy, tmp_path):
    (file := tmp_path / "paused.py").write_text(
        textwrap.dedent("""
            import os, signal, caulk

            Secret = caulk.Kind("v1", "Secret")
            app = caulk.Operator("maps")

            @app.controller(caulk.Kind("v1", "ConfigMap"), owns=[Secret]).reconcile
            async def reconcile(page, ctx):
                if os.environ["WHO"] == "paused" and os.environ.pop("ONCE", None):
                    os.kill(os.getpid(), signal.SIGSTOP)
                await ctx.apply(Secret(f"by-{os.environ['WHO']}"))
        """)
    )

    def start(who):
        return process(
            sys.executable, "-m", "caulk", "run", file,
            f"--kubeconfig={proxy.kubeconfig}",
            f"--namespace={kube.namespace}",
            "--health-probe-bind-address=0",
            "--leader-elect",
            "--leader-election-id=lock",
            f"--leader-election-namespace={kube.namespace}",
            "--leader-elect-lease-duration=3s",
            "--leader-elect-renew-deadline=2s",
            "--leader-elect-retry-period=200ms",
            env={**os.environ, "WHO": who, "ONCE": "1"},
            stderr=subprocess.PIPE,
            text=True,
        )  # fmt: skip

    await kube.create(ConfigMap("a"))
    with start("paused") as paused:
        await eventually(lambda: holder(kube))
        with start("standby"):
            await eventually(lambda: kube.list(Secret))
            leader = await holder(kube)
            paused.send_signal(signal.SIGCONT)
            _, complaint = await asyncio.to_thread(paused.communicate, timeout=30)
            assert await holder(kube) == leader
    assert (paused.returncode, names(await kube.list(Secret))) == (1, ["by-standby"])
    assert "lost Lease lock" in complaint
    assert "Traceback" not in complaint
    assert "by-paused" not in [each.name for each in proxy.requests]
