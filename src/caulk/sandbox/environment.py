"""The variables and the home folder with which any Kubernetes client finds only the sandbox."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from caulk.sandbox.loopback import HOST

# These prefixes mark variables that name a server, a login or a context to a pod, client-go,
# kubectl, Helm, pykube, Ansible and Terraform.
_CLUSTER_VARIABLES = (
    "KUBECONFIG",
    "KUBERNETES_SERVICE_",
    "KUBERNETES_MASTER",
    "KUBERC",
    "HELM_KUBE",
    "HELM_NAMESPACE",
    "PYKUBE_KUBERNETES_SERVICE_",
    "K8S_AUTH_",
    *("KUBE_CONFIG_PATH", "KUBE_CTX", "KUBE_HOST", "KUBE_TOKEN"),
)


def variables(given: Mapping[str, str], kubeconfig: Path, home: Path) -> dict[str, str]:
    """`given`, without whatever could lead a client to another cluster or through a proxy."""
    kept = {name: text for name, text in given.items() if not name.startswith(_CLUSTER_VARIABLES)}
    direct = kept.get("NO_PROXY") or kept.get("no_proxy")
    if direct != "*":  # An asterisk means every host only when it stands alone.
        direct = f"{HOST},{direct}" if direct else HOST
    ours = {"KUBECONFIG": str(kubeconfig), "HOME": str(home)}
    # Go's build cache is keyed by the path of each module, so `go run` would compile them all anew.
    if (gopath := Path(given.get("HOME", home), "go")).is_dir():
        kept.setdefault("GOPATH", str(gopath))
    return kept | ours | {"NO_PROXY": direct, "no_proxy": direct}


def link_home(home: Path, kubeconfig: Path) -> Path:
    """Fills `home` with links to everything in the user's home folder, except for ``.kube``.

    Many programs read ``~/.kube/config`` and not KUBECONFIG.
    """
    (home / ".kube").mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (home / ".kube" / "config").symlink_to(kubeconfig)
    with suppress(OSError, RuntimeError):
        # The cache must exist to be linked, so that downloads are shared from the start.
        (Path.home() / ".cache").mkdir(exist_ok=True)
    with suppress(OSError, RuntimeError):
        for entry in Path.home().iterdir():
            with suppress(FileExistsError):
                (home / entry.name).symlink_to(entry)
    return home


def keep_new_files(home: Path) -> None:
    """Moves files that were made in a linked `home` to the user's home, if the name is free."""
    for entry in home.iterdir():
        with suppress(OSError, RuntimeError):  # a container's user may have no home to write to
            own = Path.home() / entry.name
            if entry.name != ".kube" and not entry.is_symlink() and not own.exists():
                shutil.move(entry, own)
                entry.symlink_to(own)
