"""tests/test_packaging.py runs the generated test and Dockerfile against an installed caulk."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from caulk.cli.main import main
from caulk.cli.scaffold import files
from caulk.formats.manifests import read_manifests
from caulk.kube.errors import UsageError
from caulk.runtime.manifests import definitions

LONGEST = "w" * 40
AWKWARD = {
    "dns-record": "DnsRecord",
    "backup-operator": "Backup",
    "class": "Class",
    "queue": "Queue",
    "operator": "Operator",
    "caulk": "Caulk",
    "test": "Test",
    "policy": "Policy",
    "redis": "Redis",
    "endpoints": "Endpoints",
    "no": "No",
    "s3": "S3",
    LONGEST: LONGEST.capitalize(),
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new(*arguments):
    return CliRunner().invoke(main, ["new", *arguments], catch_exceptions=False)


def test_it_lists_what_it_wrote():
    result = new("projects/dns", "--kind", "DNSRecord")
    written = {str(each) for each in Path().rglob("*") if each.is_file()}
    assert set(result.stdout.splitlines()) == written
    assert {str(Path(each).relative_to("projects/dns")) for each in written} == {
        *("dns_operator.py", "tests/test_reconcile.py", "sample.yaml"),
        *("pyproject.toml", "Dockerfile", "README.md", ".gitignore", ".dockerignore"),
    }
    assert "the kind DNSRecord" in result.stderr


def test_it_fills_the_folder_that_it_is_in(monkeypatch):
    Path("backup").mkdir()
    monkeypatch.chdir("backup")
    assert new(".").exit_code == 0
    assert Path("backup_operator.py").exists()


@pytest.mark.parametrize(("name", "kind"), AWKWARD.items())
async def test_an_awkward_name_gives_a_kind_that_the_server_accepts(name, kind, kube):
    assert new(name).exit_code == 0
    [file] = Path(name).glob("*.py")
    assert file.stem not in {*sys.stdlib_module_names, "caulk"}
    [crd] = definitions(runpy.run_path(str(file))["app"])
    [sample] = read_manifests(Path(name, "sample.yaml"))
    accepted = await kube.apply(crd, dry_run=True)
    assert accepted["spec"]["names"]["kind"] == sample.object["kind"] == kind


@pytest.mark.parametrize("check", [["check", "--extend-select=I"], ["format", "--check"]], ids=str)
def test_ruff_accepts_projects_of_any_name(check):
    for name in AWKWARD:
        new(name)
    ruff = subprocess.run([sys.executable, "-m", "ruff", *check], capture_output=True, text=True)
    assert ruff.returncode == 0, ruff.stdout
    assert "No Python files" not in ruff.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        *(
            ([name], "cannot name a project")
            for name in (
                "",
                "..",
                "Backup",
                "my_db",
                "3d",
                "a--b",
                "a b",
                "é",
                "a\n",
                f"{LONGEST}w",
            )
        ),
        *(([name], "another --kind") for name in ("none", "true", "list", "config-map")),
        (["backup", "--kind", "back-up"], "cannot name a kind"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(arguments, complaint):
    result = new(*arguments)
    assert result.exit_code == 2
    assert complaint in result.stderr
    assert not any(Path().iterdir())


@pytest.mark.parametrize("present", ["backup", "backup/.hidden", "backup/README.md"])
def test_what_is_there_is_left_alone(present):
    Path(present).parent.mkdir(exist_ok=True)
    Path(present).write_text("mine")
    result = new("backup")
    assert result.exit_code == 2
    assert "backup exists and is not an empty folder" in result.stderr
    found = {str(each): each.read_text() for each in Path().rglob("*") if each.is_file()}
    assert found == {present: "mine"}


def test_a_project_that_cannot_be_finished_is_taken_back():
    with pytest.raises(UsageError, match="File name too long"):
        files.write(Path("deep/project"), {"tests/a": "", "b": "", "c" * 300: ""})
    assert not any(Path().iterdir())
