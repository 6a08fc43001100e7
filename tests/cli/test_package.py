"""The commands that write packages. tests/crossplane/ gives those to the real Crossplane."""

import json
import re
import tarfile

import pytest

from caulk.argocd.app import build
from caulk.cli.packaging.rights import ungranted_rules
from caulk.formats.manifests import read_manifests
from caulk.runtime.manifests import definitions
from tests.cli.commands import EXAMPLES, WEBSITE, caulk, write

MAILBOXES = (EXAMPLES / "mailboxes.py").read_text()
METRICS = ["--metrics-bind-address=:8080", "--metrics-secure=false"]
WITH_MORE = """
import helper

app.allow(caulk.Kind("v1", "Namespace"), "get")
app.allow(caulk.Kind("v1", "ConfigMap"), "delete")
app.allow(Mailbox, "delete", "update")


@app.validate(Mailbox)
async def validate(mailbox, request):
    pass
"""


def manifests(folder):
    """Crossplane takes every YAML file under the folder for a part of the package."""
    return [each.object for file in sorted(folder.rglob("*.y*ml")) for each in read_manifests(file)]


def entry_point(folder):
    return json.loads(re.search(r"(?m)^ENTRYPOINT (.*)", (folder / "Dockerfile").read_text())[1])


async def test_the_argo_cd_package_has_its_metadata_and_every_crd(tmp_path):
    ended = await caulk("argocd", "package", tmp_path / "new")

    assert ended.status == 0, ended.err
    *crds, metadata = manifests(tmp_path / "new")
    # With the capability safe-start, Crossplane 2 could leave out CRDs that the provider needs.
    assert metadata == {
        "apiVersion": "meta.pkg.crossplane.io/v1",
        "kind": "Provider",
        "metadata": {"name": "provider-argocd"},
    }
    assert crds == sorted(definitions(build()), key=lambda each: each["metadata"]["name"])
    assert entry_point(tmp_path / "new") == ["caulk", "argocd", "run", *METRICS]
    assert "crossplane xpkg build" in ended.err


def test_the_argo_cd_provider_needs_no_more_than_crossplane_grants():
    assert ungranted_rules(build()) == []


@pytest.mark.parametrize("target", ["operator.py", "mail.provider:app", "mail"])
async def test_any_provider_is_packaged_with_the_code_that_it_needs(tmp_path, target):
    (project := tmp_path / "project").mkdir()
    (project / "mail").mkdir()
    main = {"mail": "mail/__init__.py"}.get(target, target.replace(".provider:app", "/provider.py"))
    for name in ("mail/__init__.py", "mail/data.yaml", "mail/.env", "helper.py", "unused.py"):
        write(project / name, "")
    write(project / main, MAILBOXES + "import helper, mail")
    dependencies = '["caulk[sandbox] @ file:///somewhere", "caulkish", "redis>=5"]'
    write(project / "pyproject.toml", f"\ufeff[project]\r\ndependencies = {dependencies}\r\n")

    ended = await caulk("package", target, folder := tmp_path / "package", cwd=project)

    assert (ended.status, "Warning" in ended.err) == (0, False), ended.err
    assert (folder / "requirements.txt").read_text() == "caulkish\nredis>=5\n"
    assert [each["kind"] for each in manifests(folder)][3:] == ["Provider"]
    with tarfile.open(folder / "source.tar") as archive:
        assert {*archive.getnames()} == {main, "helper.py", "mail/__init__.py", "mail/data.yaml"}
        archive.extractall(tmp_path / "app", filter="data")
    command = entry_point(folder)
    assert (command[:2], command[3:]) == (["caulk", "run"], METRICS)
    assert "mailboxes" in (await caulk("manifests", command[2], cwd=tmp_path / "app")).out


async def test_webhooks_are_packaged_and_rights_that_crossplane_lacks_are_named(tmp_path):
    write(tmp_path / "helper.py", "")
    file = write(tmp_path / "provider.py", MAILBOXES + WITH_MORE)

    ended = await caulk("package", file, folder := tmp_path / "package")

    rules = [json.loads(line) for line in ended.err.partition("Warning")[2].splitlines()[1:]]
    assert sorted((*each["resources"], *each["verbs"]) for each in rules) == [
        ("mailboxes", "delete"),
        ("namespaces", "get"),
    ]
    assert manifests(folder)[-1]["kind"] == "ValidatingWebhookConfiguration"
    assert entry_point(folder)[-1] == "--webhook-cert-path=/tls/server"


async def test_a_folder_in_use_and_an_operator_that_is_no_provider_are_refused(tmp_path):
    mine = write(tmp_path / "Dockerfile", "mine")
    (await caulk("argocd", "package", tmp_path)).refused(2, "is not an empty folder")
    (await caulk("package", WEBSITE, tmp_path / "new")).refused(2, "is no provider")
    assert ([*tmp_path.iterdir()], mine.read_text()) == ([mine], "mine")
