"""The operator's command line and output. The command is kept from reaching other clusters."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from caulk.kube.errors import UsageError
from caulk.kube.secrecy import hide
from caulk.sandbox import environment
from caulk.sandbox.operator_process import OperatorProcess
from caulk.soak.scenario import KUBECONFIG

_LINES_KEPT = 40
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CLUSTER_FLAGS = ("kubeconfig", "master", "kube-context", "kube-apiserver")


def check_command(command: Sequence[str]) -> None:
    if not shutil.which(command[0]):
        why = "it is not executable" if Path(command[0]).is_file() else "there is no such program"
        if Path(command[0]).is_file() and os.access(command[0], os.X_OK):
            why = f"it is not on PATH; write ./{command[0]}"
        raise UsageError(f"cannot run {command[0]}: {why}")
    for argument, following in zip(command, [*command[1:], ""], strict=True):
        flag, equals, value = argument.partition("=")
        aimed = flag.lstrip("-") in _CLUSTER_FLAGS and (equals or flag.startswith("-"))
        if (aimed or flag == "KUBECONFIG") and (value if equals else following) != KUBECONFIG:
            raise UsageError(
                f"{flag} would lead the operator to another cluster than the sandbox: "
                f"drop it, or write --kubeconfig='{KUBECONFIG}'"
            )


def sandboxed(
    command: Sequence[str], kubeconfig: Path, folder: Path, variables: Mapping[str, str]
) -> OperatorProcess:
    """An operator whose arguments, environment and home folder all lead to the sandbox."""
    home = environment.link_home(folder / "home", kubeconfig)
    inherited = environment.variables(os.environ, kubeconfig, home)
    return OperatorProcess(
        [each.replace(KUBECONFIG, str(kubeconfig)) for each in command],
        inherited | {"PYTHONUNBUFFERED": "1", **variables},
    )


def last_lines(output: str, secrets: Iterable[str], most: int = _LINES_KEPT) -> list[str]:
    """The last lines of output, without colour. Secrets are hidden first, as one may span lines."""
    lines = _COLOUR.sub("", hide(output, secrets)).splitlines()
    return [line for line in lines if line.strip()][-most:]
