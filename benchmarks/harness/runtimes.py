"""The command line on which each runtime's users start an operator."""

import compileall
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import caulk

OPERATORS = Path(__file__).parents[1] / "operators"
SCRIPTS = Path(sysconfig.get_path("scripts"))


@dataclass(frozen=True, slots=True)
class Runtime:
    name: str
    executable: Path
    arguments: Callable[[str, str], list[str]]
    """From the name of the work to do, and the address at which to serve probes."""
    probe: str
    """The path that answers once it has started."""


def compile_caulk() -> None:
    """pip compiled kopf. A checkout under PYTHONDONTWRITEBYTECODE is compiled at every start."""
    compileall.compile_dir(Path(caulk.__file__).parent, quiet=2)


def _caulk(work: str, probes: str) -> list[str]:
    file = OPERATORS / f"caulk_{work}.py"
    return ["run", str(file), "--log-level=warning", f"--health-probe-bind-address={probes}"]


def _kopf(work: str, probes: str) -> list[str]:
    file = OPERATORS / f"kopf_{work}.py"
    liveness = f"--liveness=http://{probes}/healthz"
    return ["run", str(file), "--quiet", "--standalone", "--all-namespaces", liveness]


CAULK = Runtime("caulk", SCRIPTS / "caulk", _caulk, "/readyz")
KOPF = Runtime("kopf", SCRIPTS / "kopf", _kopf, "/healthz")
