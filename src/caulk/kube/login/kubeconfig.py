"""Finding the configuration: a named file, KUBECONFIG, the pod's own, then ~/.kube/config."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from caulk.kube.errors import ConfigError
from caulk.kube.login.config import Config
from caulk.kube.login.files import read_file, read_word

if TYPE_CHECKING:  # An operator in a pod reads no kubeconfig, and is spared its memory.
    from caulk.kube.login.kubeconfig_document import Kubeconfig

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


def load_config(
    kubeconfig: str | os.PathLike[str] | None = None,
    *,
    context: str | None = None,
    service_account: Path = SERVICE_ACCOUNT,
) -> Config:
    """The configuration from the first source that is there.

    A source that is there but broken is an error, never a reason to try the next: that one may
    well be another cluster. But in a pod, a kubeconfig that names no cluster means the pod's own.
    """
    host = os.environ.get("KUBERNETES_SERVICE_HOST", "")
    port = os.environ.get("KUBERNETES_SERVICE_PORT", "")
    has_account = host and port and not _missing(service_account / "token")

    def config_from(document: "Kubeconfig") -> Config:
        if has_account and (namespace := document.namespace_alone(context)) is not None:
            return _in_cluster(host, port, service_account, namespace)
        return document.config(context)

    if kubeconfig:
        return config_from(read_kubeconfig(Path(kubeconfig)))
    if listed := os.environ.get("KUBECONFIG"):
        return config_from(_read_listed(listed))
    if has_account and not context:
        return _in_cluster(host, port, service_account)

    default = _expand(Path("~/.kube/config"))
    if not _missing(default):
        return config_from(read_kubeconfig(default))
    if host and port and not context:
        raise ConfigError(
            f"this pod has no token in {service_account}: "
            "set automountServiceAccountToken to true, or pass --kubeconfig"
        )
    raise ConfigError(
        f"no cluster is configured, as {default} does not exist: "
        "pass --kubeconfig or set KUBECONFIG"
    )


def read_kubeconfig(path: Path) -> "Kubeconfig":
    from caulk.kube.login.kubeconfig_document import Kubeconfig

    path = _expand(path)
    content = read_file(path, "kubeconfig")
    return Kubeconfig.parse(content, source=str(path), folder=path.absolute().parent)


def _read_listed(listed: str) -> "Kubeconfig":
    from caulk.kube.login.kubeconfig_document import Kubeconfig

    paths = dict.fromkeys(_expand(Path(name)) for name in listed.split(os.pathsep) if name)
    found = [read_kubeconfig(path) for path in paths if not _missing(path)]
    if not found:
        raise ConfigError(f"no file in KUBECONFIG exists ({listed}): correct it or unset it")
    return Kubeconfig.merge(found)


def service_url(host: str, port: str) -> str:
    return f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"


def _in_cluster(host: str, port: str, folder: Path, namespace: str = "") -> Config:
    if not namespace and not _missing(folder / "namespace"):
        namespace = read_word(folder / "namespace", "namespace file")
    return Config(
        server=service_url(host, port),
        namespace=namespace or "default",
        source="the pod's service account",
        certificate_authority=folder / "ca.crt",
        token_file=folder / "token",
    )


def _expand(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:  # A container's user often has no home.
        return path


def _missing(path: Path) -> bool:
    """Whether a file is certainly absent. Other errors are reported when it is read."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
