"""Helm is the same user of the same cluster as the operator."""

import dataclasses
import json
from pathlib import Path

import pytest

from caulk.helm.errors import ReleaseRefused
from caulk.helm.process.runner import Runner
from caulk.kube.login.config import Config, ExecPlugin, Impersonation
from caulk.kube.login.export import kubeconfig_of
from caulk.kube.login.kubeconfig import load_config
from tests.helm.support import both_helms, program


@both_helms
async def test_in_a_pod_helm_follows_the_token_as_it_rotates(
    control_plane, series, tmp_path, monkeypatch
):
    admin = load_config(control_plane.kubeconfig)
    authority = admin.certificate_authority
    (account := tmp_path / "account").mkdir()
    (account / "ca.crt").write_bytes(
        authority if isinstance(authority, bytes) else authority.read_bytes()
    )
    (account / "token").write_text("expired")
    monkeypatch.delenv("KUBECONFIG")
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", admin.server.rpartition(":")[2])
    monkeypatch.setenv("HELM_KUBETOKEN", control_plane.token)
    runner = Runner(program(series), load_config(service_account=account), tmp_path, 1)

    with pytest.raises(ReleaseRefused, match="credentials"):
        await runner.run(["list"])
    (account / "token").write_text(control_plane.token)
    assert json.loads(await runner.run(["list", "--output=json"])) == []


async def test_helm_impersonates_whom_the_operator_does(control_plane, tmp_path):
    config = dataclasses.replace(
        load_config(control_plane.kubeconfig), impersonation=Impersonation(user="nobody")
    )
    with pytest.raises(ReleaseRefused, match='User "nobody" cannot list'):
        await Runner(program("3"), config, tmp_path, 1).run(["list"])


def test_an_exported_configuration_reads_back_the_same(tmp_path):
    plugin = ExecPlugin(
        command="login",
        args=("a",),
        env={"B": "c"},
        interactive_mode="Never",
        cluster_config={"d": 1},
    )
    config = Config(
        server="https://127.0.0.1:1/prefix",
        namespace="n",
        certificate_authority=Path("/ca.crt"),
        tls_server_name="api.example.com",
        proxy_url="http://127.0.0.1:2",
        exec_plugin=plugin,
    )
    (file := tmp_path / "kubeconfig").write_text(json.dumps(kubeconfig_of(config)))
    assert load_config(file) == config
