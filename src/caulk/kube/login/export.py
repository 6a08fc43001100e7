"""Exporting a configuration as a kubeconfig, so that another program logs in the same way."""

import base64
from pathlib import Path
from typing import Any

from caulk.kube.login.config import Config, ExecPlugin, Pem

_NAME = "caulk"


def kubeconfig_of(config: Config) -> dict[str, Any]:
    """Builds a kubeconfig, which may hold credentials. It names files, so that they can rotate."""
    plugin, other = config.exec_plugin, config.impersonation
    cluster: dict[str, Any] = {
        "server": config.server,
        "insecure-skip-tls-verify": config.insecure_skip_tls_verify,
        "tls-server-name": config.tls_server_name,
        "proxy-url": config.proxy_url,
        "disable-compression": config.disable_compression,
        **_pem("certificate-authority", config.certificate_authority),
    }
    if plugin and plugin.cluster_config is not None:
        name = "client.authentication.k8s.io/exec"
        cluster["extensions"] = [{"name": name, "extension": plugin.cluster_config}]
    user: dict[str, Any] = {
        "token": config.token,
        "tokenFile": config.token_file and str(config.token_file.absolute()),
        "username": config.username,
        "password": config.password,
        "exec": plugin and _exec(plugin),
        **_pem("client-certificate", config.client_certificate),
        **_pem("client-key", config.client_key),
    }
    if other:
        extra = {key: list(values) for key, values in other.extra.items()}
        user |= {"as": other.user, "as-uid": other.uid}
        user |= {"as-groups": list(other.groups), "as-user-extra": extra}
    context = {"cluster": _NAME, "user": _NAME, "namespace": config.namespace}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": _NAME,
        "contexts": [{"name": _NAME, "context": context}],
        "clusters": [{"name": _NAME, "cluster": {k: v for k, v in cluster.items() if v}}],
        "users": [{"name": _NAME, "user": {k: v for k, v in user.items() if v}}],
    }


def _pem(field: str, pem: Pem | None) -> dict[str, str]:
    if isinstance(pem, Path):
        return {field: str(pem.absolute())}
    return {f"{field}-data": base64.b64encode(pem).decode()} if pem else {}


def _exec(plugin: ExecPlugin) -> dict[str, Any]:
    return {
        "apiVersion": plugin.api_version,
        "command": plugin.command,
        "args": list(plugin.args),
        "env": [{"name": name, "value": value} for name, value in plugin.env.items()],
        "provideClusterInfo": plugin.provide_cluster_info,
        "interactiveMode": "Never",
    }
