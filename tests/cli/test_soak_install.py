"""`caulk soak --install`, in whole runs. Its parts are tested in tests/sandbox/install."""

import asyncio
import json
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.cli.commands import EXAMPLES, caulk, ended, started, write
from tests.cli.test_soak import only
from tests.sandbox.install.support import SPECIMENS

INSTALL = ["--install", SPECIMENS / "self_contained"]
OPERATOR = ["--", sys.executable, SPECIMENS / "self_contained.py"]
GADGET = "{apiVersion: own.example.com/v1, kind: Gadget, metadata: {name: a}, spec: {size: 1}}"


@pytest.fixture
def sample(tmp_path):
    return ["--sample", write(tmp_path / "sample.yaml", GADGET)]


async def test_an_installed_operator_is_measured_and_its_403_reported(tmp_path, sample):
    serve = "import socket, signal; s = socket.create_server(('', 5432)); signal.pause()"
    database = {"command": [sys.executable, "-c", serve], "port": 5432}
    scenario = only(tmp_path, "churn", "restart", stand_ins=[database])
    flags = ["--quick", "--json", tmp_path / "r.json", *scenario]

    result = await caulk("soak", *flags, *INSTALL, *sample, *OPERATOR)

    assert result.status == 1, result.err + result.out
    report = json.loads((tmp_path / "r.json").read_text())
    found = {each["kind"]: each for each in report["findings"]}
    assert set(found) == {"tasks", "forbidden"}, result.out
    assert "forgotten" in found["tasks"]["culprit"]
    rule = '{apiGroups: [""], resources: ["nodes"], verbs: ["list"]} in a ClusterRole'
    assert (found["forbidden"]["culprit"], found["forbidden"]["severity"]) == (rule, "warning")
    assert "Ready=True (green)" in result.out
    assert "cannot miss a deletion" in result.out
    assert (report["reason"], report["installed"]) == ("tasks", True)


@pytest.mark.long
async def test_one_that_exits_at_once_is_shown_with_all_its_output(sample):
    install = ["--install", SPECIMENS / "inspector.yaml"]
    script = "print('the cause', 'x' * 5000, 'ends'); print('usage\\n' * 100); raise SystemExit(2)"

    result = await caulk("soak", *install, *sample, "--", sys.executable, "-c", script)

    result.refused(2, "ended with status 2", "It was run as: ", f"the cause {'x' * 5000} ends")
    assert "container prepare was not run: if it is needed, add it to `stand_ins`" in result.err


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_nothing_is_left_running_mounted_or_on_disk(tmp_path, sample, how):
    (temporary := tmp_path / "t").mkdir()
    daemon = "(setsid env -i sleep 86399 &); exec sleep 86398"
    command = ["soak", *INSTALL, *sample, "--", "sh", "-c", daemon]

    async with started(*command, TMPDIR=str(temporary)) as soak, asyncio.timeout(300):
        family, arguments = [], set()
        while not {"86398", "86399"} <= arguments:
            assert soak.returncode is None, await ended(soak)
            await asyncio.sleep(0.1)
            with suppress(psutil.NoSuchProcess):
                family = psutil.Process(soak.pid).children(recursive=True)
                arguments = {word for each in family for word in each.cmdline()}
        assert str(temporary) not in Path("/proc/self/mountinfo").read_text()
        soak.send_signal(how)
        result = await ended(soak)
        while any(map(_lives, family)) or any(temporary.iterdir()):
            await asyncio.sleep(0.1)
    assert result.status == (3 if how == signal.SIGTERM else -how), result.err


def _lives(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


async def test_what_is_plainly_wrong_is_refused_before_anything_starts(tmp_path, sample):
    chart = EXAMPLES / "helm" / "greeter"
    stand_in = write(tmp_path / "s.yaml", "stand_ins: [{command: [no-such-database]}]")
    faked = write(tmp_path / "f.yaml", "status: [{kind: Job, status: {}}]")
    cases = {
        (*INSTALL, "--scenario", faked): "Kubernetes writes the status of a Job",
        ("--apply", chart): "is a Helm chart, which must be rendered first",
        ("--apply", INSTALL[1]): "give it to `caulk soak --install`",
        ("--deployment", "a"): "--values and --deployment need --install",
        ("--install", sample[1]): "the installation has no Deployment, only Gadget",
        ("--scenario", stand_in): "`stand_ins` and `paths` need --install",
        (*INSTALL, "--scenario", stand_in): "cannot run no-such-database",
    }
    for flags, phrase in cases.items():
        (await caulk("soak", *flags, *sample, *OPERATOR)).refused(2, phrase)
