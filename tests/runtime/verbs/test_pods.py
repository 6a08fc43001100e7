"""Exec, logs, eviction and port-forward, with only the rights that `caulk manifests` gives."""

import asyncio
import random
import socket
import subprocess
import sys

import pytest

import caulk
from caulk.kube.limits import MIB
from caulk.runtime.manifests.roles import rbac
from caulk.runtime.state import remote
from caulk.runtime.verbs import port_forwards
from caulk.testing import eventually
from tests.fleet.support import FleetRig
from tests.runtime.support import NO_RETRY
from tests.sandbox.nodes.objects import Pod, container, gone, pod, until
from tests.sandbox.nodes.streams import ECHO_PORT, echo, ready_pod, round_trip
from tests.support import Secret, Widget, events, widget

__all__ = ["echo"]

Budget = caulk.Kind("policy/v1", "PodDisruptionBudget")
ALL = ["exec", "logs", "evict", "port_forward"]


@pytest.fixture
def in_pass(nodes, rig, kube):
    """``await in_pass(action)`` gives what ``await action(ctx)`` returns or raises in a pass."""
    pending = []

    async def reconcile(obj, ctx):
        if pending:
            action, result = pending.pop()
            try:
                result.set_result(await action(ctx))
            except (caulk.Error, caulk.Wait) as error:
                result.set_exception(error.with_traceback(None))

    async def run(action, pods=ALL):
        if not hasattr(rig, "running"):
            await rig.start(reconcile, pods=pods)
            await rig.create(widget())
        pending.append((action, result := asyncio.get_running_loop().create_future()))
        await rig.wake()
        return await result

    return run


async def replace(kube, old):
    await kube.delete(old)
    await gone(kube, Pod, "web")
    return await ready_pod(kube)


def budget(name="keep", **spec):
    return Budget(name, spec={"selector": {"matchLabels": {"app": "web"}}, **spec})


@pytest.mark.both_loops
async def test_arguments_input_and_output_arrive_whole(in_pass, nodes, kube):
    command = ["psql", "-c", "select 'a b'; $(id) &command=x#é\n", ""]
    stdin, stdout = random.Random(1).randbytes(MIB), "é" * (2 * MIB)
    nodes.simulate(exec={"psql *": {"stdout": stdout, "stderr": "notice\n"}})
    web = await ready_pod(kube)
    done = await in_pass(lambda ctx: ctx.exec(web, command, stdin=stdin))
    assert (done.stdout == stdout, done.stderr, done.returncode) == (True, "notice\n", 0)
    assert [(each.command, each.stdin) for each in nodes.commands] == [(command, stdin)]


async def test_a_failed_command_can_be_inspected_and_its_message_holds_no_secret(nodes, rig, kube):
    password = "q8Zr2LmXv0Tb7KwPn4Yd"
    stderr = f"refused {password}{'.' * 490}"
    nodes.simulate(exec={"login *": {"stdout": "out", "stderr": stderr, "exit_code": 2}})
    web = await ready_pod(kube)
    await kube.create(Secret("db", stringData={"password": password}))
    seen = []

    async def reconcile(obj, ctx):
        await ctx.get(Secret, "db")
        try:
            await ctx.exec(web, ["login", "not-from-a-secret"])
        except caulk.CommandFailed as error:
            seen.append((error.returncode, error.stdout, error.stderr, repr(error)))
            raise

    await rig.start(reconcile, pods=["exec"], reads=[Secret], backoff=NO_RETRY)
    await rig.create(widget())
    message = f"login exited with code 2 in pod {kube.namespace}/web: …d [secret]{'.' * 490}"
    assert (await rig.ready()).message == message
    assert seen == [(2, "out", stderr, f"CommandFailed({message!r})")]


async def test_output_past_the_limit_is_refused_and_not_cut(in_pass, nodes, kube, monkeypatch):
    monkeypatch.setattr("caulk.kube.pods.LARGEST_STREAM", MIB)
    text = "x" * (MIB - 1) + "\n"
    nodes.simulate(
        logs=text + "end\n", exec={"fits": text, "dump": {"stdout": text, "stderr": "!"}}
    )
    web = await ready_pod(kube)
    assert (await in_pass(lambda ctx: ctx.exec(web, ["fits"]))).stdout == text
    with pytest.raises(caulk.Error, match="dump printed more than 1 MiB"):
        await in_pass(lambda ctx: ctx.exec(web, ["dump"]))
    with pytest.raises(caulk.Error, match="is over 1 MiB: ask for fewer lines with tail="):
        await in_pass(lambda ctx: ctx.logs(web))
    assert await in_pass(lambda ctx: ctx.logs(web, tail=1)) == "end\n"


async def test_a_command_whose_reply_is_lost_is_not_sent_again(in_pass, kube, proxy):
    web = await ready_pod(kube)
    proxy.lose_reply(subresource="exec")
    with pytest.raises(caulk.Unreachable, match="the connection broke"):
        await in_pass(lambda ctx: ctx.exec(web, ["promote"]))
    assert [each.status for each in proxy.requests if each.subresource == "exec"] == [101]


async def test_which_container_is_meant(in_pass, nodes, kube):
    for name in ("proxy", "main"):
        nodes.simulate(container=name, logs=name)
    web = await ready_pod(kube, containers=[container("proxy"), container()])
    with pytest.raises(caulk.UsageError, match="give container= as one of proxy, main"):
        await in_pass(lambda ctx: ctx.logs(web))
    assert await in_pass(lambda ctx: ctx.logs(web, container="proxy")) == "proxy"
    default = {"kubectl.kubernetes.io/default-container": "main"}
    await kube.patch(web, {"metadata": {"annotations": default}})
    assert await in_pass(lambda ctx: ctx.logs(web)) == "main"


async def test_a_pod_that_does_not_run_is_waited_for(in_pass, nodes, kube):
    unscheduled = await kube.create(pod("nowhere", nodeSelector={"disk": "none"}))
    for action in (
        lambda ctx: ctx.exec(unscheduled, ["true"]),
        lambda ctx: ctx.logs(unscheduled),
        lambda ctx: ctx.port_forward(unscheduled, 80),
    ):
        with pytest.raises(caulk.Wait, match="nowhere is not running") as wait:
            await in_pass(action)
        assert wait.value.reason == "PodNotRunning"

    nodes.simulate(crash=True, logs="out of memory\n")
    await kube.create(pod())
    web = await until(kube, Pod, "web", lambda found: "CrashLoopBackOff" in str(found["status"]))
    assert await in_pass(lambda ctx: ctx.logs(web, previous=True)) == "out of memory\n"


async def test_bad_arguments_are_refused_before_anything_runs(in_pass, nodes, kube, proxy):
    web = await ready_pod(kube)
    for action, complaint in [
        (lambda ctx: ctx.exec(web, "ls -l"), "a command is a list"),
        (lambda ctx: ctx.exec(web, []), "a command is a list"),
        (lambda ctx: ctx.exec(web, ["sleep", 1]), r"command\[1\] must be a str"),
        (lambda ctx: ctx.exec(web, ["echo", "x" * MIB]), "at most 512 KiB"),
        (lambda ctx: ctx.exec(web, ["cat"], stdin=bytes(17 * MIB)), "at most 16 MiB"),
        (lambda ctx: ctx.exec(web, ["ls"], container="db"), "has no container 'db'"),
        (lambda ctx: ctx.exec("web", ["ls"]), "the very Pod that was read"),
        (lambda ctx: ctx.exec(None, ["ls"]), "the very Pod that was read"),
        (lambda ctx: ctx.evict(pod()), "the very Pod that was read"),
        (lambda ctx: ctx.logs(web, tail=-1), "tail= is a number of lines"),
        (lambda ctx: ctx.port_forward(web, "http"), "a port is a number"),
    ]:
        with pytest.raises(caulk.UsageError, match=complaint):
            await in_pass(action)
    assert {each.subresource for each in proxy.requests if each.resource == "pods"} == {""}


async def test_an_undeclared_verb_names_the_fix(in_pass, kube):
    web = await ready_pod(kube)
    with pytest.raises(caulk.UsageError, match=r'add "exec" to pods=\[...\] in app.controller'):
        await in_pass(lambda ctx: ctx.exec(web, ["ls"]), pods=["logs"])
    with pytest.raises(caulk.UsageError, match=r"pods= takes any of exec, .* not 'attach'"):
        caulk.Operator("other").controller(Widget, pods=["attach"])


@pytest.mark.parametrize(
    ("verb", "resource", "verbs"),
    [
        ("exec", "pods/exec", ["get", "create"]),
        ("port_forward", "pods/portforward", ["get", "create"]),
        ("logs", "pods/log", ["get"]),
        ("evict", "pods/eviction", ["create"]),
    ],
)
def test_each_verb_gives_only_its_own_rules(verb, resource, verbs):
    app = caulk.Operator("widgets")
    app.controller(Widget, pods=[verb])
    granted = {
        name: rule["verbs"]
        for role in rbac(app, caulk.Settings(), "widgets", "default")
        for rule in role.get("rules", ())
        for name in rule["resources"]
        if name.startswith("pods")
    }
    assert granted == {"pods": ["get"], resource: verbs}


async def test_the_start_up_check_knows_the_rules(nodes, control_plane, kube):
    app = caulk.Operator("pods")
    app.controller(Secret, pods=["exec"]).reconcile(_nothing)
    kubeconfig = control_plane.kubeconfig_for("nobody", kube.namespace)
    with pytest.raises(caulk.Forbidden, match=r"\[pods/exec\], verbs: \[get, create\]"):
        async with app.running(caulk.Settings(kubeconfig=kubeconfig)):
            pass


async def _nothing(obj, ctx):
    pass


async def test_a_later_namesake_is_left_alone(in_pass, nodes, kube, proxy):
    old = await ready_pod(kube)
    new = await replace(kube, old)
    for action in (
        lambda ctx: ctx.exec(old, ["true"]),
        lambda ctx: ctx.logs(old),
        lambda ctx: ctx.port_forward(old, 80),
    ):
        with pytest.raises(caulk.NotFound, match="web has gone"):
            await in_pass(action)
    await in_pass(lambda ctx: ctx.evict(old))
    assert (await kube.get(Pod, "web"))["metadata"] == new["metadata"]
    assert {each.subresource for each in proxy.requests if each.resource == "pods"} == {""}


async def test_a_namesake_that_comes_during_the_request_is_noticed(
    in_pass, echo, kube, proxy, nodes
):
    current = await ready_pod(kube)

    async def raced(subresource, action):
        nonlocal current
        hold = proxy.hold(subresource=subresource)
        running = asyncio.create_task(in_pass(lambda ctx, old=current: action(ctx, old)))
        await proxy.until(lambda: any(each.subresource == subresource for each in proxy.requests))
        current = await replace(kube, current)
        hold.remove()
        return await running

    async def forward(ctx, old):
        return await round_trip(await ctx.port_forward(old, ECHO_PORT), b"password")

    with pytest.raises(caulk.Conflict, match="may have run in a new pod of that name"):
        await raced("exec", lambda ctx, old: ctx.exec(old, ["login"], stdin="password"))
    with pytest.raises(caulk.NotFound):
        await raced("log", lambda ctx, old: ctx.logs(old))
    assert await raced("portforward", forward) == b""
    await raced("eviction", lambda ctx, old: ctx.evict(old))
    assert (await kube.get(Pod, "web"))["metadata"] == current["metadata"]
    assert not any(each.stdin for each in nodes.commands)


async def test_an_eviction_waits_for_its_budget(in_pass, kube, proxy):
    web = await ready_pod(kube)
    keep = await kube.create(budget(minAvailable=1))
    await until(kube, Budget, "keep", lambda found: found["status"]["currentHealthy"] == 1)
    with pytest.raises(caulk.Wait, match="keep needs 1 healthy pods and has 1") as wait:
        await in_pass(lambda ctx: ctx.evict(web))
    assert wait.value.reason == "DisruptionBudget"

    proxy.clear()
    proxy.reject(429, retry_after=10, subresource="eviction")
    with pytest.raises(caulk.Wait, match="cannot be evicted yet"):
        await in_pass(lambda ctx: ctx.evict(web))
    assert [each.status for each in proxy.writes if each.subresource == "eviction"] == [429]

    second = await kube.create(budget("second", minAvailable=0))
    with pytest.raises(caulk.ApiError, match="more than one PodDisruptionBudget"):
        await in_pass(lambda ctx: ctx.evict(web))
    await kube.delete(second)
    await kube.patch(keep, {"spec": {"minAvailable": 0}})
    await until(kube, Budget, "keep", lambda found: found["status"]["disruptionsAllowed"])
    await in_pass(lambda ctx: ctx.evict(web))
    await gone(kube, Pod, "web")


@pytest.mark.both_loops
async def test_a_port_forward_carries_connections_until_the_pass_ends(in_pass, echo, kube):
    web = await ready_pod(kube)
    sent = [random.Random(seed).randbytes(2 * MIB) for seed in range(3)]

    with socket.socket() as left_open:

        async def forward(ctx):
            port = await ctx.port_forward(web, ECHO_PORT)
            assert await ctx.port_forward(web, ECHO_PORT) == port
            left_open.connect(("127.0.0.1", port))
            return port, await asyncio.gather(*(round_trip(port, each) for each in sent))

        port, received = await in_pass(forward)
        assert received == sent
        assert left_open.recv(1, socket.MSG_DONTWAIT) == b""
    with pytest.raises(ConnectionRefusedError):
        await round_trip(port, b"late")
    assert not [each for each in asyncio.all_tasks() if each.get_name() == "caulk: forward"]
    await eventually(lambda: not echo)


async def test_connections_past_the_limit_wait_for_closed_ones(in_pass, echo, kube, monkeypatch):
    monkeypatch.setattr(port_forwards, "MOST_CONNECTIONS", 1)
    monkeypatch.setattr(port_forwards, "LINGER", 0.01)
    web = await ready_pod(kube)
    order = []

    async def forward(ctx):
        port = await ctx.port_forward(web, ECHO_PORT)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        second = asyncio.create_task(round_trip(port, b"second"))
        second.add_done_callback(lambda done: order.append(done.result()))
        for _ in range(50):
            writer.write(b"1")
            await reader.readexactly(1)
        order.append(b"first")
        writer.close()
        await second

    await in_pass(forward)
    assert order == [b"first", b"second"]


async def test_a_port_that_leads_nowhere_is_reported(in_pass, kube):
    web = await ready_pod(kube)

    async def forward(ctx):
        return await round_trip(await ctx.port_forward(web, 8), b"hello")

    assert await in_pass(forward) == b""
    [event] = await eventually(lambda: events(kube, "PortForwardFailed"))
    assert "error forwarding port 8 to pod web" in event


async def test_a_timed_out_pass_leaves_no_forward(echo, rig, kube, proxy):
    web = await ready_pod(kube)
    ports = []

    async def reconcile(obj, ctx):
        ports.append(await ctx.port_forward(web, ECHO_PORT))
        await round_trip(ports[0], b"never answered")

    proxy.hold(subresource="portforward")
    await rig.start(reconcile, pods=["port_forward"], timeout=2, backoff=NO_RETRY)
    await rig.create(widget())
    assert (await rig.ready()).reason == "TimedOut"
    with pytest.raises(ConnectionRefusedError):
        await round_trip(ports[0], b"late")


async def test_a_pooled_connection_does_not_outlive_its_forward(nodes, rig, kube):
    web = await ready_pod(kube)

    @rig.app.pool
    async def database(port):
        yield port

    async def reconcile(obj, ctx):
        obj.status.count = await ctx.use(database, await ctx.port_forward(web, 5432))

    await rig.start(reconcile, pods=["port_forward"])
    assert (await rig.create(widget())).status.count > 0
    await eventually(lambda: rig.app.statistics().pools == {"database": 0})


async def test_in_a_fleet_a_command_may_take_longer_than_other_verbs(
    echo, nodes, operate, kube, proxy, monkeypatch
):
    nodes.simulate(logs="log", exec={"backup": "done"})
    await ready_pod(kube)
    rig, results = FleetRig(operate, kube), []
    limit = remote.CALL_LIMIT

    async def reconcile(obj, ctx):
        there = await rig.remote(ctx, "itself")
        if not results and (web := await there.get(Pod, "web")):
            monkeypatch.setattr(remote, "CALL_LIMIT", 0)
            results.append((await there.exec(web, ["backup"])).stdout)
            monkeypatch.setattr(remote, "CALL_LIMIT", limit)
            results.append(await there.logs(web))
            results.append(await round_trip(await there.port_forward(web, ECHO_PORT), b"echo"))
            await there.evict(web)

    await rig.start(reconcile, reads=[Pod], pods=ALL, fleet={"probes": caulk.fleet.Probes()})
    await rig.enrol("itself", proxy.kubeconfig.read_text())
    await kube.create(widget())
    await gone(kube, Pod, "web")
    assert results == ["done", "log", b"echo"]


def test_the_websocket_library_is_loaded_only_on_use():
    script = "import sys, caulk, caulk.runtime.process.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "caulk.kube.pods" in loaded
    assert {"wsproto", "h11"}.isdisjoint(loaded)
