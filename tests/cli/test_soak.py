"""Whole runs, each on a control plane of its own. The long ones are benchmarks."""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path

import pytest

from benchmarks.specimens import planted
from caulk.sandbox import processes
from caulk.sandbox.loopback import free_port
from caulk.soak.phase_order import PHASES
from tests.cli.commands import caulk, ended, started, write

STORED = Path(__file__).parents[1] / "soak" / "report-1.json"
SECRET = "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {key: hunter2}}"


def only(tmp_path, *phases, **more):
    scenario = {"skip": [each for each in PHASES if each not in phases], "grace": "2s"} | more
    return ["--scenario", write(tmp_path / "scenario.json", json.dumps(scenario))]


async def soak(tmp_path, *arguments):
    result = await caulk("soak", "--json", tmp_path / "r.json", *planted.FILES, *arguments)
    assert "Error" not in result.err, result.err
    return result, json.loads((tmp_path / "r.json").read_text())


def missed(language, leaks, report, backend=""):
    answers = planted.answers(language, backend)
    return [leak for leak in leaks if not answers[leak].among(report["findings"])]


async def test_leaks_planted_in_python_are_found_with_their_culprits(tmp_path):
    leaks = ["connection", "discovery", "orphan", "series", "subprocess", "swelling", "task"]
    scenario = only(tmp_path, "repeat", "flap", "failing", "churn", allow=[{"kind": "descriptors"}])
    with planted.backend() as backend:
        command = [*planted.PYTHON, f"--backend={backend}", *planted.switches(leaks)]
        result, report = await soak(tmp_path, "--quick", *scenario, "--", *command)

    assert (result.status, missed("python", leaks, report, backend)) == (1, []), result.out
    assert len(report["findings"]) == len(leaks), result.out
    found = {each["kind"]: each for each in report["findings"]}
    assert found["tasks"]["growth"] == {"amount": 1, "unit": "tasks", "per": "object"}
    assert "Widgets.poll" in "".join(found["connections"]["evidence"])
    assert {"memory", "rest", "restart"} <= {each["what"] for each in report["unmeasured"]}


@pytest.mark.long
async def test_leaks_planted_in_go_are_found_with_their_culprits(tmp_path):
    command = await asyncio.to_thread(planted.build_go, tmp_path) or pytest.skip(
        "Go is not installed"
    )
    leaks = ["crd-watch", "finalizer", "random-child", "remote-watch"]
    writes = {"budget": "1s", "faults": ["lose-reply"]}
    scenario = only(tmp_path, "clusters", "crds", "namespace", "writes", grace="4s", writes=writes)
    result, report = await soak(
        tmp_path, "--quick", *scenario, "--", *command, *planted.switches(leaks)
    )

    assert (result.status, missed("go", leaks, report)) == (1, []), result.out
    assert "a lost reply to `create configmaps`" in result.out
    assert "Started by" in result.out


async def test_a_healthy_operator_is_clean_and_sees_only_the_sandbox(tmp_path):
    (tmp_path / ".kube").mkdir()
    write(tmp_path / ".kube" / "config", "the user's own")
    check = 'cmp "$KUBECONFIG" ~/.kube/config && test -z "$KUBERNETES_SERVICE_HOST" && exec "$@"'
    status = [
        {"kind": "Widget", "status": {"conditions": [{"type": "Sized", "status": "{spec.size}"}]}}
    ]
    scenario = only(tmp_path, "rest", "churn", "restart", status=status, rest="1s")
    result = await caulk(
        *(
            "soak",
            "--quick",
            *planted.FILES,
            *scenario,
            "--",
            "sh",
            "-c",
            check,
            "sh",
            *planted.PYTHON,
        ),
        HOME=str(tmp_path),
        XDG_CACHE_HOME=os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
        KUBERNETES_SERVICE_HOST="127.0.0.1",
    )
    assert result.status == 0, result
    assert "Sized=1" in result.out and result.out.endswith("keeps growing)\n")


async def test_ctrl_c_leaves_no_process_and_a_report_without_secrets(tmp_path):
    files = {name: tmp_path / f"r.{name}" for name in ("json", "html", "junit")}
    chatty = 'echo "<b>key</b>" hunter2 aHVudGVyMg==; setsid sleep 600 & exec "$@"'
    async with started(
        *("soak", *planted.FILES, "--apply", write(tmp_path / "secret.yaml", SECRET)),
        *(f"--{name}={path}" for name, path in files.items()),
        *("--", "sh", "-c", chatty, "sh", *planted.PYTHON),
    ) as process:
        while b"rest" not in (line := await process.stderr.readline()):
            assert line
        family = processes.family_of(process.pid)
        process.send_signal(signal.SIGINT)
        result = await ended(process)

    assert result.status == 3 and "interrupted in the phase rest" in result.out
    assert len(family) >= 8 and not [pid for pid in family if alive(pid)]
    assert json.loads(files["json"].read_text())["output"] == ["<b>key</b> [secret] [secret]"]
    for path in files.values():
        assert "hunter2" not in path.read_text() and "aHVudGVyMg" not in path.read_text()


def alive(pid):
    return Path(f"/proc/{pid}").exists() and processes.thread_states(pid) != ["Z"]


WATCHES_AND_THEN = """
import json, os, ssl, time, urllib.request
config = json.load(open(os.environ["KUBECONFIG"]))
url = config["clusters"][0]["cluster"]["server"] + "/apis/specimen.example.com/v1/widgets?watch=1"
headers = {"Authorization": "Bearer " + config["users"][0]["user"]["token"]}
request = urllib.request.Request(url, headers=headers)
while not time.sleep(0.2):  # a server that has just started may end a watch at once
    try:
        for event in urllib.request.urlopen(request, context=ssl._create_unverified_context()):
            if b"ADDED" in event:
                %s
    except OSError:
        pass
"""


@pytest.mark.long
async def test_one_that_does_nothing_is_inconclusive_and_a_crash_is_a_finding(tmp_path):
    async def run(name, reaction):
        (tmp_path / name).mkdir()
        return await soak(
            tmp_path / name,
            *only(tmp_path, "churn"),
            "--",
            sys.executable,
            "-c",
            WATCHES_AND_THEN % reaction,
        )

    (idle, nothing), (crashed, report) = await asyncio.gather(run("a", "pass"), run("b", "1 / 0"))

    assert (idle.status, nothing["reason"]) == (3, "the operator did nothing about the samples")
    assert (crashed.status, [each["kind"] for each in report["findings"]]) == (1, ["crash"])
    assert "ZeroDivisionError" in crashed.out


FAILS_AND_GOES_DEAF = """
import contextlib, json, os, ssl, threading, time, urllib.request, prometheus_client
config = json.load(open(os.environ["KUBECONFIG"]))
url = config["clusters"][0]["cluster"]["server"] + "/apis/specimen.example.com/v1/widgets"
headers = {"Authorization": "Bearer " + config["users"][0]["user"]["token"]}
request = urllib.request.Request(url + "?watch=1", headers=headers)
reconciles = prometheus_client.Counter("controller_runtime_reconcile", "", ["result"])
prometheus_client.start_http_server(0, "127.0.0.1")
heard = False
while not heard and not time.sleep(0.2):
    with contextlib.suppress(Exception):
        for event in urllib.request.urlopen(request, context=ssl._create_unverified_context()):
            if b"ADDED" in event or b"MODIFIED" in event:
                heard = True
                reconciles.labels("error").inc()
                print("DATABASE_URL is not set")
threading.Event().wait()
"""


@pytest.mark.long
async def test_one_that_only_fails_or_stops_reacting_is_inconclusive(tmp_path):
    scenario = only(tmp_path, "rest", "faults", "restart", grace="500ms", rest="1500ms")
    command = [sys.executable, "-c", FAILS_AND_GOES_DEAF]
    result, report = await soak(tmp_path, "--quick", *scenario, "--", *command)

    failing, deaf = report["reason"].split("; ")
    assert result.status == 3 and "DATABASE_URL is not set" in result.out
    assert failing.startswith("every reconcile of the samples failed")
    assert "in the phase faults: the operator did nothing about a new object" in deaf
    assert "faults" not in {each["phase"] for each in report["checks"]}
    assert "longer than 0.5 s to come round" in " ".join(report["notes"])


@pytest.mark.long
async def test_what_only_a_started_sandbox_shows_to_be_wrong_is_refused(tmp_path):
    scenario = only(tmp_path, status=[{"kind": "deployment", "status": {}}])
    misspelt = await caulk("soak", *planted.FILES, *scenario, "--", "true")
    misspelt.refused(2, "'deployment', which is no kind")
    no_crd = await caulk("soak", *planted.FILES[2:], "--", "true")
    no_crd.refused(2, "sample.yaml:1", "Widget (specimen.example.com/v1) has no CRD")
    quits = await caulk("soak", *planted.FILES, "--", "sh", "-c", "echo no such flag >&2; exit 7")
    quits.refused(2, "status 7", "no such flag")
    deaf = await caulk("soak", *planted.FILES, f"--metrics=:{free_port()}", "--", *planted.PYTHON)
    deaf.refused(2, "--metrics", "nothing listens there", "The operator listens on")


async def test_what_is_plainly_wrong_is_refused_before_anything_starts(tmp_path):
    for arguments, phrase in [
        (["--", "./nowhere"], "there is no such program"),
        (["--", planted.FILES[1]], "not executable"),
        (["--html", tmp_path / "no" / "r.html", "--", "true"], "there is no folder"),
        (["--sample", planted.FILES[1], "--", "true"], "give it to --apply"),
        ([], "COMMAND"),
    ]:
        result = await caulk("soak", *planted.FILES, *arguments)
        result.refused(2, phrase)
        assert "etcd" not in result.err


async def test_compare_exits_as_the_second_run_did(tmp_path):
    fixed = json.loads(STORED.read_text()) | {"verdict": "clean", "findings": []}
    fixed["checks"] = [each | {"outcome": "clean"} for each in fixed["checks"]]
    after = write(tmp_path / "after.json", json.dumps(fixed))
    result = await caulk("soak", "compare", STORED, after)
    assert (result.status, result.out.count("FIXED")) == (0, 2)
    assert (await caulk("soak", "compare", after, STORED)).status == 1
    (await caulk("soak", "compare", after, planted.FILES[1])).refused(2, "not a report")
