"""The flags that config= adds. Only one test starts a process, since that is slow."""

import sys

import pytest
from click.testing import CliRunner

from caulk.cli.main import main
from caulk.formats.yaml import load_all
from caulk.runtime.process import launch
from caulk.runtime.state import logs
from tests.cli.commands import once, write

SOURCE = '''
import caulk

class Config(caulk.Model):
    region: str
    """Where the databases run."""
    backups: bool = True
    zones: list[str] = []
    replicas: int = 1
    password: str = "hunter2"

app = caulk.Operator("db", config=Config)

@app.lifespan
async def show():
    print(app.config.region, app.config.replicas)
    yield
'''


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the command's result, with the settings that the operator would have had."""
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(logs, "configure", lambda *_: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*arguments, source=SOURCE, command="run"):
        started = []
        monkeypatch.setattr(launch, "main", lambda app, settings, **_: started.append(settings))
        file = write(tmp_path / "configured.py", source)
        result = CliRunner().invoke(main, [command, str(file), *arguments], catch_exceptions=False)
        sys.modules.pop("configured", None)
        result.settings = started[0] if started else None
        return result

    return run


def test_its_flags_mix_with_caulks_own(run, monkeypatch):
    monkeypatch.setenv("DB_REGION", "us")
    monkeypatch.setenv("DB_REPLICAS", "5")
    flags = "--zones b,c -nshop -region=eu --leader-elect --no-backups -l a=b --zones=d"
    settings = run(*flags.split()).settings
    config = settings.config
    assert (config.region, config.backups, config.zones, config.replicas) == (
        "eu",
        False,
        [*"bcd"],
        5,
    )
    assert (settings.namespaces, settings.leader_elect, settings.selector) == (
        ("shop",),
        True,
        "a=b",
    )


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("", "give --region or DB_REGION"),
        ("--region", "--region needs a value"),
        ("--region=eu --replicas=many", "--replicas is not a valid int"),
        ("--region=eu --pasword=swordfish", "--password"),
        ("--region=eu --leader-elec", "--leader-elect"),
        ("--region=eu --password open swordfish", "extra argument"),
    ],
)
def test_a_wrong_flag_is_refused_before_the_operator_starts(run, flags, complaint):
    result = run(*flags.split())
    assert (result.exit_code, result.settings) == (2, None)
    assert complaint in result.stderr and "swordfish" not in result.stderr


@pytest.mark.parametrize(
    "field", ["namespace", "timeout", "no_guards", "metrics_addr", "help", "n"]
)
def test_a_clash_with_caulks_own_flags_is_refused(run, field):
    result = run("--region=eu", source=SOURCE.replace("replicas:", f"{field}:"))
    assert result.exit_code == 2
    assert f"Config.{field} would be --{field.replace('_', '-')}" in result.stderr


def test_help_lists_the_flags_without_credentials(run):
    text = " ".join(run("--help").stdout.split())
    assert "--region VALUE Where the databases run. [DB_REGION; required]" in text
    assert "--backups / --no-backups [DB_BACKUPS; default: true]" in text
    assert "--password VALUE [DB_PASSWORD]" in text and "--leader-elect" in text


def test_a_setting_about_a_credential_is_not_taken_for_one(run):
    source = SOURCE.replace("replicas: int = 1", "password_lifetime: timedelta = timedelta(days=1)")
    printed = run("--help", source=f"from datetime import timedelta\n{source}").stdout
    assert "[DB_PASSWORD_LIFETIME; default: 86400s]" in " ".join(printed.split())


def test_the_deployment_takes_its_variables_from_a_config_map_and_a_secret(run):
    printed = run("--image=a", "--only=deployment", command="manifests").stdout
    pod = load_all(printed, source="")[0]["spec"]["template"]["spec"]
    source = {"name": "db-config", "optional": True}
    assert pod["containers"][0]["envFrom"] == [{"configMapRef": source}, {"secretRef": source}]
    assert pod["enableServiceLinks"] is False


async def test_a_configured_package_runs(tmp_path, control_plane):
    (package := tmp_path / "db").mkdir()
    write(package / "__init__.py", "")
    write(package / "parts.py", SOURCE)
    write(package / "main.py", "from .parts import app as mine")
    kubeconfig = control_plane.kubeconfig
    ended = await once("db.main:mine", kubeconfig, "--region", "eu", cwd=tmp_path, DB_REPLICAS="2")
    assert (ended.status, ended.out) == (0, "eu 2\n"), ended.err
