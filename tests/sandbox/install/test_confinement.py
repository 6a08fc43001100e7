"""An installed operator reaches nothing outside. The only things tried are the test's own."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from caulk.kube.errors import UsageError
from caulk.sandbox import install
from caulk.sandbox.install.filesystem import PlacedPath
from caulk.sandbox.proxy import Proxy
from tests.sandbox.install.support import SPECIMENS, ask, inside, inspector, plane, running, same
from tests.sandbox.install.test_container import MISSING, READ_ONLY, installation

REFUSED = "Connection refused"


@pytest.fixture
def outside(tmp_path):
    """A user's home folder with a project in it, and listeners, all outside the sandbox."""
    home, project = tmp_path / "h", tmp_path / "h" / "p"
    for name in (".kube/config", ".aws/credentials", "p/code/a.py", "p/.env", "p/code/prod.yaml"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(name)
    (project / "run").mkdir()
    (project / "json.py").write_text("open('imported unconfined', 'w')")
    (project / "keys").symlink_to(home / ".aws")
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        addresses = [f"\0caulk-test-{os.getpid()}", str(home / "s"), str(project / "run" / "s")]
        listeners = [tcp]
        for address in addresses:
            listeners.append(stack.enter_context(socket.socket(socket.AF_UNIX)))
            listeners[-1].bind(address)
            listeners[-1].listen()
        yield (
            home,
            project,
            [tcp.getsockname(), *addresses],
            str(Path("/proc/self/ns/pid").readlink()),
        )
        for listener in listeners:
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()
            with socket.socket(listener.family) as client:  # From outside, each can be reached.
                client.connect(listener.getsockname())


@inside
async def test_it_reaches_no_listener_file_variable_or_process_of_the_users(outside):
    home, project, (tcp, abstract, in_home, in_project), pid_namespace = outside
    os.chdir(project)
    kubeconfig = project / "code" / "prod.yaml"
    os.environ.update(HOME=str(home), KUBECONFIG=str(kubeconfig), AWS_SECRET_ACCESS_KEY="the-key")

    (project / "draft").touch()

    async with running(installation("confined"), inspector()) as it:
        assert not (project / "imported unconfined").exists()
        (project / "draft").unlink()  # A file that has gone is no obstacle to a restart.
        it.operator.process.kill()
        await it.start()

        for address in (tcp, abstract, in_project):
            same(await ask(f"connect({address!r})"), REFUSED)
        same(await ask(f"connect({in_home!r})"), MISSING)
        same(await ask("socket.if_nameindex()[0]"), [1, "lo"])
        same(await ask("read('/proc/net/route').splitlines()[1:]"), [])

        same(await ask("read('code/a.py')"), "p/code/a.py")
        same(await ask("Path('code/a.py').write_text('')"), READ_ONLY)
        hidden = [home / ".kube/config", home / ".aws/credentials", kubeconfig, plane().kubeconfig]
        for path in (*hidden, ".env", "keys/credentials", "../.kube/config", "/etc/shadow"):
            same(await ask(f"read('{path}')"), MISSING)

        assert "the-key" not in await ask("str(os.environ)")
        for entry in ("environ", f"root{home}/.kube/config"):
            same(await ask(f"read('/proc/{os.getpid()}/{entry}')"), "Permission denied")
        same(await ask("os.readlink('/proc/self/ns/pid')") == pid_namespace, False)
        assert "CapEff:\t0000000000000000" in await ask("read('/proc/self/status')")


@inside
async def test_run_from_the_home_folder_it_sees_only_what_its_command_names(outside):
    home, project, *_ = outside
    os.chdir(home)
    os.environ["HOME"] = str(home)
    (home / "inspect me").write_text(
        f"#!{sys.executable}\n{(SPECIMENS / 'inspector.py').read_text()}"
    )
    (home / "inspect me").chmod(0o755)
    operator = install.Program(
        ["./inspect me", "8081", f"--config={home}/.kube/config"], paths=[project / "code"]
    )

    async with running(installation("at-home"), operator):
        same(await ask("sorted(os.listdir())"), ["inspect me", "p"])
        same(await ask("os.listdir('p')"), ["code"])


@inside
async def test_a_path_can_be_put_where_the_image_has_it(outside):
    home, project, *_ = outside
    os.environ["HOME"] = str(home)
    places = {
        "/crds": project / "code",
        "/app": project,
        "/app/more/a.yaml": project / "code" / "prod.yaml",
        "/usr/share/placed.py": project / "code" / "a.py",
        "/config.yaml": project / "code" / "a.py",
        "/keys": home / ".aws",
    }
    paths = [PlacedPath(str(source), target) for target, source in places.items()]

    async with running(installation("placed"), replace(inspector(), paths=paths)):
        same(await ask("sorted(os.listdir('/crds'))"), ["a.py", "prod.yaml"])
        same(await ask("read('/app/more/a.yaml')"), "p/code/prod.yaml")
        for path in ("/app/code/a.py", "/usr/share/placed.py"):
            same(await ask(f"read('{path}')"), "p/code/a.py")
        assert await ask("read('/config.yaml')") not in ("p/code/a.py", MISSING)
        for path in ("/app/.env", "/keys/credentials", "/app/keys/credentials"):
            same(await ask(f"read('{path}')"), MISSING)
        same(await ask("open('/crds/a.py', 'w')"), READ_ONLY)


@pytest.mark.parametrize("target", ["crds", "/", "/a/../b", "/proc/x", ""])
def test_a_place_that_no_image_can_have_is_refused(target):
    with pytest.raises(ValueError, match="the target"):
        PlacedPath(".", target)


async def test_outside_the_namespaces_nothing_is_installed(control_plane):
    manifests = install.read_installation(SPECIMENS / "inspector.yaml")
    async with Proxy(control_plane) as proxy:
        with pytest.raises(UsageError, match="only in a private network"):
            await install.Installation(proxy, manifests, inspector()).__aenter__()


def _forbid_and_enter():
    """The limit holds only in the test's own user namespace."""
    Path("/proc/sys/user/max_user_namespaces").write_text("0")
    del os.environ["CAULK_PRIVATE_NETWORK"]
    install.enter()


def test_where_namespaces_are_forbidden_it_says_what_to_do():
    with install.confined() as worker, pytest.raises(UsageError) as refusal:
        worker.submit(_forbid_and_enter).result()
    for phrase in ("forbids namespaces", "sysctl", "seccomp=unconfined", "--apply"):
        assert phrase in str(refusal.value)


COUNTING = """
import signal
from caulk.sandbox import install
install.enter()
awaited = {signal.SIGINT, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
print("ready", flush=True)
interrupts = 0
while signal.sigwait(awaited) == signal.SIGINT:
    interrupts += 1
    print("interrupted", flush=True)
raise SystemExit(40 + interrupts)
"""


def test_ctrl_c_arrives_once_and_the_exit_status_comes_back():
    terminal, its_end = os.openpty()
    command = ["setsid", "--ctty", sys.executable, "-c", COUNTING]
    with subprocess.Popen(command, stdin=its_end, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            os.write(terminal, b"\x03")
            assert process.stdout.readline() == "interrupted\n"
            process.terminate()
            assert process.wait() == 41
        finally:
            process.kill()
            os.close(terminal)
            os.close(its_end)
