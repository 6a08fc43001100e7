import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from yarl import URL

from caulk.sandbox.loopback import LoopbackServer
from tests.sandbox.support import eventually, login, processes_naming


@pytest.fixture
def sandbox(tmp_path, request) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        [sys.executable, "-m", "caulk", "sandbox", *getattr(request, "param", ())],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        yield process
        process.kill()


def left_in(folder: Path) -> list[object]:
    return [*folder.iterdir(), *processes_naming(folder)]


def wait_for_the_api_server_to_be_launched(folder: Path) -> None:
    eventually(lambda: processes_naming(f"--tls-cert-file={folder}"), timeout=150)


def test_it_serves_until_ctrl_c_and_leaves_nothing(sandbox, tmp_path):
    kubeconfig = Path(sandbox.stdout.readline().removesuffix("\n"))
    assert kubeconfig.is_relative_to(tmp_path)
    url, trust, token = login(kubeconfig)
    assert LoopbackServer(URL(url).port, trust, token).answers("/api/v1/secrets")
    while (line := sandbox.stderr.readline()) and "export" not in line:
        pass
    assert line.strip() == f"export KUBECONFIG={kubeconfig}"

    os.killpg(sandbox.pid, signal.SIGINT)
    assert sandbox.communicate() == ("", "")
    assert sandbox.returncode == 0
    assert not left_in(tmp_path)


def test_sigterm_during_the_start_leaves_nothing(sandbox, tmp_path):
    wait_for_the_api_server_to_be_launched(tmp_path)
    sandbox.terminate()
    assert sandbox.wait() == 0
    assert not left_in(tmp_path)


def test_sigkill_leaves_nothing(sandbox, tmp_path):
    wait_for_the_api_server_to_be_launched(tmp_path)
    sandbox.kill()
    eventually(lambda: not left_in(tmp_path))


@pytest.mark.parametrize("sandbox", [["--nodes", "2"]], indirect=True)
def test_with_nodes_sigkill_leaves_nothing_either(sandbox, tmp_path):
    url, trust, token = login(Path(sandbox.stdout.readline().removesuffix("\n")))
    nodes = LoopbackServer(URL(url).port, trust, token).call("GET", "/api/v1/nodes")["items"]
    assert [node["metadata"]["name"] for node in nodes] == ["node-1", "node-2"]
    (folder,) = tmp_path.iterdir()
    assert processes_naming(folder / "kubelet.json") and processes_naming(folder / "scheduler.json")
    sandbox.kill()
    eventually(lambda: not left_in(tmp_path))
