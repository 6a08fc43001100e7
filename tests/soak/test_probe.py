import _socket
import asyncio
import os
import shutil
import socket
import sys
import threading
from contextlib import asynccontextmanager

import pytest

from benchmarks.specimens.known import releases
from caulk.kube.certificates import Authority
from caulk.soak.signals import python
from caulk.testing import eventually
from tests.kube.peers import scripted, serving_as, silence

LEAKY = """
import asyncio, sys, threading

kept = []

async def forgotten():
    await asyncio.sleep(3600)

def grow():
    kept.append(bytearray(100_000))

async def main():
    loop = asyncio.get_event_loop()
    print(getattr(sys, "customized", False), flush=True)
    while await loop.run_in_executor(None, sys.stdin.readline):
        grow()
        kept.append(loop.create_task(forgotten()))
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        await asyncio.sleep(0)
        print(flush=True)

asyncio.run(main())
"""

DIALLING = """
import asyncio, ssl, sys, {loop}

async def main():
    loop, kept = asyncio.get_event_loop(), []
    tls = ssl._create_unverified_context()
    print(flush=True)
    while order := await loop.run_in_executor(None, sys.stdin.readline):
        if order == "open\\n":
            kept.append(await asyncio.open_connection("127.0.0.1", {port}, ssl=tls))
        else:
            kept.pop()[1].transport.abort()
            kept.insert(0, bytearray(256 * 1024))
            await asyncio.sleep(0)
        print(flush=True)

{loop}.run(main())
"""


@pytest.fixture(params=["this Python", "3.8"])
def interpreter(request):
    if request.param != "3.8":
        return sys.executable
    found = shutil.which("python", path=releases.CACHE / "python-3.8" / "bin")
    return found or pytest.skip("Python 3.8 comes with the benchmark soak-known")


@pytest.fixture
def folder(tmp_path_factory):
    """With a path that is short enough for a socket."""
    return tmp_path_factory.mktemp("probe")


@asynccontextmanager
async def probed(interpreter, folder, program, arguments=()):
    """Gives the probe, the program's first line, and a way to send it one and await its answer."""
    (folder / "program.py").write_text(program)
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    variables = os.environ | python.variables(folder / "p")
    process = await asyncio.create_subprocess_exec(
        interpreter, *(arguments or [folder / "program.py"]), env=variables, **pipes
    )

    async def work(order=""):
        process.stdin.write(f"{order}\n".encode())
        assert await process.stdout.readline()

    try:
        greeting = await process.stdout.readline()
        yield await python.Python.attach(folder / "p", [1, process.pid]), greeting, work
    finally:
        process.kill()
        await process.communicate()


async def test_the_probe_names_what_grows_and_leaves_the_users_own_customizing(
    interpreter, folder, monkeypatch
):
    (folder / "sitecustomize.py").write_text("import sys; sys.customized = True")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    async with probed(interpreter, folder, LEAKY) as (probe, greeting, work):
        assert greeting == b"True\n"
        await work()
        await probe.mark()
        before = await probe.count(), await probe.read_memory()
        for _ in range(5):
            await work()
        after = await probe.count(), await probe.read_memory()

        assert after[0][python.TASKS]["forgotten"] == before[0][python.TASKS]["forgotten"] + 5
        assert sum(after[0][python.THREADS].values()) >= sum(before[0][python.THREADS].values()) + 5
        assert 500_000 < after[1][python.HEAP][""] - before[1][python.HEAP][""] < 600_000
        task = await probe.blame(python.TASKS, "forgotten", work)
        heap = await probe.blame(python.HEAP, "", work)
        assert task.culprit == f"program.forgotten ({folder.name}/program.py:7)"
        assert heap.culprit == f"program.grow ({folder.name}/program.py:10)"
        assert task.owner == heap.owner == "operator"


@pytest.mark.parametrize(
    ("arguments", "owner"),
    [
        (["-m", "shop"], "operator"),
        (["bin/shop"], "operator"),
        (["-m", "kopf", "run", "-m", "shop.main"], "operator"),
        (["-m", "kopf", "run", "bin/start.py"], "operator"),
        (["bin/user.py"], "library"),
    ],
)
async def test_an_installed_package_is_the_operator_if_the_command_starts_it(
    arguments, owner, folder, monkeypatch
):
    start = "from shop.main import asyncio"
    files = {
        "site-packages/shop/main.py": LEAKY,
        "site-packages/shop/__main__.py": start,
        "site-packages/kopf/__main__.py": start,
        "bin/shop": start,
        "bin/start.py": start,
        "bin/user.py": f"def handler(): pass\n{start}",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
        (folder / name).with_name("__init__.py").touch()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder / "site-packages"))
    async with probed(sys.executable, folder, "", arguments) as (probe, _, work):
        await probe.mark()
        await work()
        blame = await probe.blame(python.TASKS, "forgotten", work)
    assert blame.culprit == "shop.main.forgotten (shop/main.py:7)"
    assert (blame.owner, blame.library) == (owner, "shop" if owner == "library" else "")


@pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
async def test_an_open_connections_buffer_is_not_weighed_but_its_like_is(loop, folder):
    async with scripted(silence, tls=serving_as(Authority().server("127.0.0.1"))) as peer:
        program = DIALLING.format(loop=loop, port=peer.url.rpartition(":")[2])
        async with probed(sys.executable, folder, program) as (probe, _, work):

            async def weighs(buffers):
                """Not at once: uvloop holds a block of that size while it reads session tickets."""

                async def check():
                    return (
                        round((await probe.read_memory())[python.HEAP][""] / (256 * 1024))
                        == buffers
                    )

                return await eventually(check)

            await work("open")  # before tracing begins
            assert await weighs(0)
            for _ in range(3):
                await work("open")
            assert await weighs(0)
            for _ in range(4):
                await work("swap for a block of that size")
            assert await weighs(4)


def test_the_private_parts_of_python_that_the_probe_uses_still_work():
    assert sys._current_frames()[threading.get_ident()] is sys._getframe()
    server = socket.create_server(("127.0.0.1", 0))
    with server, socket.create_connection(server.getsockname()) as client:
        descriptor, peer = _socket.socket._accept(server)
        socket.close(descriptor)
        assert peer == client.getsockname()
