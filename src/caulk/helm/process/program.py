"""Finds Helm, and runs its commands that need no cluster. They block, so use them at start-up."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from caulk.formats.errors import FormatError
from caulk.kube.errors import ConfigError

OLDEST = (3, 13)
"""This is the first version with ``--labels`` and ``--dry-run=server``."""
_SECONDS = 60


@dataclass(frozen=True, slots=True)
class HelmProgram:
    path: Path
    major: int

    @classmethod
    def find(cls, given: str | os.PathLike[str] | None) -> "HelmProgram":
        if (found := shutil.which(given or "helm")) is None:
            where = f"{given} is not a program" if given else "there is no helm on PATH"
            raise ConfigError(f"{where}: install Helm 3 or 4, or name it with --helm or `program=`")
        path = Path(found).absolute()
        said = _ask(path, "version", "--short").stdout
        version = re.match(r"v(\d+)\.(\d+)", said)
        if not version or not OLDEST <= (int(version[1]), int(version[2])) < (5, 0):
            raise ConfigError(f"{path} is not Helm 3.13 or later, nor Helm 4: it says {said!r:.80}")
        return cls(path, int(version[1]))

    def output(self, *arguments: str) -> str:
        """Runs Helm on a chart and returns its output. Raises `FormatError` with Helm's error."""
        ended = _ask(self.path, *arguments)
        if ended.returncode:
            raise FormatError(error_text(ended.stderr, ended.returncode))
        return ended.stdout


def environment() -> dict[str, str]:
    """Our environment, which credential plugins need, less what would redirect Helm."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("HELM_", "KUBERNETES_"))}
    return kept | {"KUBECONFIG": os.devnull, "HELM_PLUGINS": os.devnull + ".none"}


def error_text(stderr: str, status: int) -> str:
    """Helm's error, without the warnings that come before it or the advice after."""
    found = re.search(r"^Error: (?:[A-Z]+ FAILED: )?(.*)", stderr, re.MULTILINE | re.DOTALL)
    said = (found[1] if found else stderr).partition("\n\nUse --debug")[0].strip()
    if status < 0:
        return f"Helm was killed by signal {-status}; was there enough memory?"
    return said or f"Helm ended with status {status}"


def _ask(path: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [path, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environment(),
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ConfigError(f"cannot run {path}: {error}") from None
