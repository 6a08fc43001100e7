"""What the runtime assumes of Python and the event loops, and how it runs when that is missing."""

import asyncio
import inspect
import socket
import sys
import threading
import types

import pytest
import uvloop

import caulk
from caulk.runtime.engine import time_slices
from caulk.runtime.guards import blocking, hooks, internals
from caulk.runtime.guards.locations import user_location
from caulk.runtime.state.threads import ThreadCalls, Threads, current_calls
from tests.runtime.support import NO_RETRY
from tests.support import widget


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.both_loops
async def test_every_guard_is_supported(caplog):
    assert internals.unsupported_guards(asyncio.get_running_loop()) == frozenset()
    assert warnings(caplog) == []


def test_a_hook_can_see_the_frame_that_called_it():
    def hook():
        return internals.caller_frame()

    assert hook() is inspect.currentframe()


@pytest.mark.both_loops
async def test_another_thread_can_see_the_task_and_the_stack_that_block_the_loop():
    loop, blocked, seen = asyncio.get_running_loop(), threading.get_ident(), []

    def look():
        location = user_location(internals.thread_frame(blocked), "")
        seen.extend([asyncio.current_task(loop), location.file])

    thread = threading.Thread(target=look)
    thread.start()
    thread.join()
    assert seen == [asyncio.current_task(), __file__]


@pytest.mark.parametrize("new_loop", [asyncio.new_event_loop, uvloop.new_event_loop])
def test_the_line_that_started_the_loop_is_never_blamed(new_loop):
    located = []

    async def library():
        located.append(user_location(inspect.currentframe().f_back, ""))

    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(library())
    loop = asyncio.new_event_loop()
    loop.run_until_complete(library())
    loop.close()
    assert located == [None, None]


@pytest.mark.both_loops
@pytest.mark.parametrize("how", ["tcp", "unix", "udp"])
async def test_each_way_of_connecting_passes_through_a_hook(how, tmp_path, monkeypatch):
    loop, made = asyncio.get_running_loop(), []
    tracker = types.SimpleNamespace(location=lambda _: None, made=lambda new, _: made.append(new))
    monkeypatch.chdir(tmp_path)  # The whole path may be too long for a Unix socket.
    family, address = (socket.AF_UNIX, "s") if how == "unix" else (socket.AF_INET, ("127.0.0.1", 0))
    with (
        socket.create_server(address, family=family) as server,
        hooks.installed(loop, sockets=True),
    ):
        address, reset = server.getsockname(), hooks.current_tracker.set(tracker)
        if how == "udp":
            protocol = asyncio.DatagramProtocol
            opened, _ = await loop.create_datagram_endpoint(protocol, remote_addr=address)
        elif how == "unix":
            _, opened = await asyncio.open_unix_connection(address)
        else:
            _, opened = await asyncio.open_connection(*address)
        hooks.current_tracker.reset(reset)
        count = len(made)
        opened.close()
    assert count == 1


@pytest.mark.both_loops
async def test_to_thread_goes_through_the_loops_executor_and_shows_its_function():
    threads, finish = Threads(1), threading.Event()
    calls = ThreadCalls(threads)

    async def call():
        current_calls.set(calls)
        await asyncio.to_thread(finish.wait)

    with threads.installed():
        task = asyncio.create_task(call())
        await asyncio.sleep(0)
        running = str(calls)
        finish.set()
        await task
    assert running == "Event.wait"


@pytest.mark.both_loops
async def test_a_task_drives_a_stand_in_for_its_coroutine_and_waits_for_what_it_yields(monkeypatch):
    monkeypatch.setattr(time_slices, "SLICE", 0)
    loop, turns = asyncio.get_running_loop(), []

    def count():
        turns.append(loop.call_soon(count))

    async def work():
        count()
        await asyncio.sleep(0)
        turns[-1].cancel()
        return len(turns)

    async with time_slices.enforced():
        assert await asyncio.create_task(time_slices.sliced(work())) >= time_slices.FREE_TURNS


def remove_from_sys(monkeypatch, name):
    """Removes it for the guards alone, since logging and pytest need the real one."""
    rest = {key: value for key, value in vars(sys).items() if key != name}
    monkeypatch.setattr(internals, "sys", types.SimpleNamespace(**rest))


def refuse_assignment(monkeypatch, name):
    """Makes one method of uvloop's loop as unchangeable as a C type's."""
    assign = uvloop.Loop.__setattr__

    def refuse(loop, attribute, value):
        if attribute == name:
            raise AttributeError(f"attribute {name!r} is read-only")
        assign(loop, attribute, value)

    monkeypatch.setattr(uvloop.Loop, "__setattr__", refuse)


def use_c_sockets(monkeypatch, name):
    monkeypatch.setattr(internals, "socket", types.SimpleNamespace(socket=socket.SocketType))


@pytest.mark.parametrize(
    ("take_away", "name", "off"),
    [
        (remove_from_sys, "_getframe", ["task", "socket"]),
        (remove_from_sys, "_current_frames", ["blocking"]),
        (refuse_assignment, "create_connection", ["socket"]),
        (use_c_sockets, "socket.__init__", ["socket"]),
    ],
)
async def test_only_the_guards_that_need_a_missing_part_turn_off(
    rig, caplog, monkeypatch, take_away, name, off
):
    take_away(monkeypatch, name)
    monkeypatch.setattr(blocking, "STRIKES", 1)
    look, looked, kept = blocking.Blocking._look, threading.Event(), []

    def look_and_tell(*args):
        look(*args)
        looked.set()

    monkeypatch.setattr(blocking.Blocking, "_look", look_and_tell)

    async def reconcile(obj, ctx):
        kept.extend([asyncio.create_task(asyncio.Event().wait()), socket.socket()])
        assert looked.wait(30)  # This blocks the loop until the guard has seen it blocked.

    await rig.start(reconcile)
    await rig.create(widget())
    ready, leaks = await rig.ready(), await rig.running.leaks()
    task, sock = kept
    task.cancel()
    sock.close()

    assert ready.status == "True"
    signs = {"task": "a task", "socket": "a socket", "blocking": "blocked the event loop"}
    silent = [guard for guard, sign in signs.items() if not any(sign in leak for leak in leaks)]
    assert silent == off
    said = [message for message in warnings(caplog) if name in message]
    assert [each.partition(",")[0] for each in said] == [f"The {g} guard is off" for g in off]


async def test_a_client_is_still_refused_when_its_line_cannot_be_found(rig, monkeypatch):
    remove_from_sys(monkeypatch, "_getframe")

    async def reconcile(obj, ctx):
        async with caulk.Client(rig.running.settings.kubeconfig):
            pass

    await rig.start(reconcile, backoff=NO_RETRY)
    await rig.create(widget())
    [leak] = await rig.running.leaks()
    assert "opened a caulk.Client, which would" in leak


async def test_threads_still_run_when_they_cannot_be_tracked(rig, caplog, monkeypatch):
    refuse_assignment(monkeypatch, "run_in_executor")
    results = []

    async def reconcile(obj, ctx):
        results.append(await asyncio.to_thread(int, "7"))

    await rig.start(reconcile)
    await rig.create(widget())
    assert results == [7]
    [warning] = warnings(caplog)
    assert warning.startswith("Calls in threads are not tracked")
