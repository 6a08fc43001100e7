import asyncio
import base64
import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from caulk.kube.certificates import Authority
from caulk.kube.errors import ConfigError, Unreachable
from caulk.kube.http.transport import Transport
from caulk.kube.login.config import Config, ExecPlugin
from caulk.kube.login.credentials import CredentialProvider
from tests.kube.peers import Clock, opened, until
from tests.sandbox.support import eventually

V1 = "client.authentication.k8s.io/v1"
CA = Authority().certificate
CHILDREN = Path("/proc/thread-self/children")
HANG = "sleep 60 & echo $$ $! > new; mv new pids; wait"


def granting(version=V1, **status):
    return f"echo '{json.dumps({'apiVersion': version, 'status': status})}'"


def config_running(script, token=None, **options):
    options = {"interactive_mode": "Never", **options}
    plugin = ExecPlugin(command="sh", args=["-c", script], **options)
    return Config(server="https://a", certificate_authority=CA, token=token, exec_plugin=plugin)


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def runs():
    return len(Path("runs").read_text().splitlines())


@pytest.mark.parametrize("version", [V1, f"{V1}beta1"])
async def test_a_plugin_is_told_about_the_cluster(version):
    script = f'echo "$KUBERNETES_EXEC_INFO" > "$FILE"; {granting(version, token="t")}'
    config = config_running(
        script,
        env={"FILE": "info"},
        api_version=version,
        provide_cluster_info=True,
        cluster_config={"audience": "x"},
    )
    assert (await CredentialProvider(config).current()).headers == (("Authorization", "Bearer t"),)
    assert json.loads(Path("info").read_text()) == {
        "apiVersion": version,
        "kind": "ExecCredential",
        "spec": {
            "interactive": False,
            "cluster": {
                "server": "https://a",
                "certificate-authority-data": base64.b64encode(CA).decode(),
                "config": {"audience": "x"},
            },
        },
    }


async def test_one_run_serves_everybody_until_it_expires_or_is_refused():
    hour = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    clock = Clock()
    script = f"echo >> runs; {granting(token='t', expirationTimestamp=hour)}"
    credentials = CredentialProvider(config_running(script), clock)
    await asyncio.gather(*(credentials.current() for _ in range(5)))
    clock.now = 3500
    await credentials.current()
    assert runs() == 1
    clock.now = 3600
    identity = await credentials.current()
    assert runs() == 2
    assert await asyncio.gather(*(credentials.replace(identity) for _ in range(5))) == [False] * 5
    assert runs() == 3


GATED = "echo >> runs; until test -e go; do sleep 0.01; done; rm go; cat grant"


def grant(token, seconds):
    expiry = (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()
    status = {"token": token, "expirationTimestamp": expiry}
    Path("grant").write_text(json.dumps({"apiVersion": V1, "status": status}))
    Path("go").touch()


async def token_of(credentials):
    return (await credentials.current()).headers[0][1].removeprefix("Bearer ")


def idle():
    return not any(task.get_name() == "caulk: credential plugin" for task in asyncio.all_tasks())


async def test_a_plugin_outlasts_callers_that_give_up():
    credentials = CredentialProvider(config_running(GATED), Clock())
    for _ in range(3):
        caller = asyncio.create_task(credentials.current())
        await until(Path("runs").exists)
        await asyncio.sleep(0)
        caller.cancel()
    grant("slow", -5)  # as it seems to a clock that is ahead
    await until(idle)
    assert (await token_of(credentials), runs()) == ("slow", 1)


async def test_a_plugin_is_run_ahead_of_time_while_the_last_grant_is_used():
    credentials = CredentialProvider(config_running(GATED), clock := Clock())
    grant("old", 3600)
    await credentials.current()
    clock.now = 3545
    assert [await token_of(credentials) for _ in range(3)] == ["old"] * 3
    grant("new", 3600)
    await until(idle)
    assert (await token_of(credentials), runs()) == ("new", 2)


@pytest.mark.parametrize("second_run", ["exit 1", "cat grant"])
async def test_a_run_ahead_of_time_that_brings_nothing_new_is_not_repeated(second_run, caplog):
    script = f"echo >> runs; if test -e go; then rm go; cat grant; else {second_run}; fi"
    credentials = CredentialProvider(config_running(script), clock := Clock())
    grant("old", 40)
    await credentials.current()
    for clock.now in (21, 30, 35):
        assert await token_of(credentials) == "old"
        await until(idle)
    assert (runs(), "Keeping the last" in caplog.text) == (2, second_run == "exit 1")


async def test_closing_ends_a_plugin_and_fails_those_who_wait_for_it():
    grant("old", 3600)
    async with opened(config_running(GATED), clock := Clock()) as transport:
        clock.now = 4000
        request = asyncio.create_task(transport.request("GET", "/"))
        await until(lambda: runs() == 2)
    assert idle()
    with pytest.raises(Unreachable, match="closed while its credential plugin ran"):
        await request


async def test_a_failure_is_shared_by_those_who_waited_but_not_remembered():
    script = f"echo >> runs; test -e fixed && {granting(token='t')}"
    credentials = CredentialProvider(config_running(script))
    outcomes = await asyncio.gather(*(credentials.current() for _ in "abc"), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [ConfigError] * 3
    assert runs() == 1
    Path("fixed").touch()
    assert (await credentials.current()).headers


async def test_other_credentials_beat_a_plugin():
    identity = await CredentialProvider(config_running("exit 1", token="mine")).current()
    assert identity.headers == (("Authorization", "Bearer mine"),)


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("echo hunter2; exit 3", "failed with exit status 3"),
        ("echo hunter2", "its output is not JSON"),
        ("""echo '{"token": "hunter2"}'""", "missing required field `apiVersion`"),
        ("yes hunter2", "printed over 1 MiB"),
        (granting(f"{V1}beta1", token="hunter2"), "set exec.apiVersion"),
        (granting(), "neither a token nor a client certificate"),
        (granting(clientKeyData="hunter2"), "only one of"),
        (granting(clientKeyData="hunter2", clientCertificateData="hunter2"), "unusable"),
        (granting(token="hunter2", expirationTimestamp="hunter2"), "expirationTimestamp"),
        (granting(token="hunter2é"), "odd character"),
    ],
)
async def test_a_bad_run_is_explained_without_its_output(script, complaint):
    with pytest.raises(ConfigError, match=complaint) as caught:
        await CredentialProvider(config_running(script)).current()
    assert "hunter2" not in str(caught.value)


async def test_a_missing_plugin_shows_its_install_hint():
    plugin = ExecPlugin(command="./absent", install_hint="Run brew install absent")
    config = Config(server="https://a", certificate_authority=CA, exec_plugin=plugin)
    with pytest.raises(ConfigError, match=r"absent cannot be run: No such .* brew install absent"):
        await CredentialProvider(config).current()


async def test_a_plugin_that_must_prompt_needs_a_terminal(monkeypatch):
    monkeypatch.setattr(os, "isatty", lambda _: False)
    with pytest.raises(ConfigError, match="standard input is not a terminal"):
        await CredentialProvider(config_running("true", interactive_mode="Always")).current()


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="needs /proc")
@pytest.mark.parametrize(("timeout", "error"), [(0.5, ConfigError), (60, asyncio.CancelledError)])
async def test_a_hung_plugin_is_ended_with_its_children(timeout, error):
    config = config_running(HANG, timeout=timeout)
    login = asyncio.create_task(Transport(config, user_agent="test").open())
    await until(Path("pids").exists)
    plugin, child = Path("pids").read_text().split()
    if error is asyncio.CancelledError:
        login.cancel()
    with pytest.raises(error):
        await login
    assert not Path(f"/proc/{plugin}").exists()
    await until(lambda: not running(child))


def children():
    return set(CHILDREN.read_text().split())


@pytest.mark.both_loops
@pytest.mark.skipif(not CHILDREN.exists(), reason="needs /proc to list children")
async def test_a_plugin_cancelled_as_it_starts_is_ended_with_its_children():
    others = children()
    login = asyncio.create_task(Transport(config_running(HANG), user_agent="test").open())
    while children() <= others and not login.done():
        await asyncio.sleep(0)
    eventually(Path("pids").exists)  # blocks the loop, which has yet to report the start
    plugin, child = Path("pids").read_text().split()
    login.cancel()
    await asyncio.wait([login], timeout=30)
    assert login.cancelled()
    assert not Path(f"/proc/{plugin}").exists()
    await until(lambda: not running(child))
