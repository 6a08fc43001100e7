"""The command line on which each runtime's users start an operator."""

import compileall
import logging
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import caulk

log = logging.getLogger(__name__)

T = TypeVar("T")

RUNS = 3
OPERATORS = Path(__file__).parents[1] / "operators"
SCRIPTS = Path(sysconfig.get_path("scripts"))


@dataclass(frozen=True, slots=True)
class Runtime:
    name: str
    executable: Path
    arguments: Callable[[str, str, str], list[str]]
    """Builds arguments from the work's name, the probes' address, and a namespace or "" for all."""
    probe: str
    """The HTTP path that answers once the operator has started."""


def compile_caulk() -> None:
    """Compiles caulk's bytecode, as pip did for kopf, so that neither is compiled at each start."""
    compileall.compile_dir(Path(caulk.__file__).parent, quiet=2)


def _caulk(work: str, probes: str, namespace: str) -> list[str]:
    file = OPERATORS / f"caulk_{work}.py"
    flags = ["--log-level=warning", f"--health-probe-bind-address={probes}"]
    return ["run", str(file), *flags, f"--namespace={namespace}"]


def _kopf(work: str, probes: str, namespace: str) -> list[str]:
    file = OPERATORS / f"kopf_{work}.py"
    liveness = f"--liveness=http://{probes}/healthz"
    scope = f"--namespace={namespace}" if namespace else "--all-namespaces"
    return ["run", str(file), "--quiet", "--standalone", scope, liveness]


def _go(work: str, probes: str, namespace: str) -> list[str]:
    return [f"--work={work}", f"--health-probe-bind-address={probes}", f"--namespace={namespace}"]


CAULK = Runtime("caulk", SCRIPTS / "caulk", _caulk, "/readyz")
KOPF = Runtime("kopf", SCRIPTS / "kopf", _kopf, "/healthz")
GO = Runtime("controller-runtime", Path(sys.prefix, "caulk-bench", "peer"), _go, "/readyz")


@cache
def available_runtimes() -> tuple[Runtime, ...]:
    """Builds the Go peer and returns all three runtimes, or two on a machine without Go."""
    if not shutil.which("go"):
        log.warning("There is no go on PATH, so controller-runtime is left out")
        return CAULK, KOPF
    subprocess.run(["go", "build", "-o", GO.executable, "."], cwd=OPERATORS / "peer", check=True)
    return CAULK, KOPF, GO


def in_turn(turn: int, runtimes: Sequence[Runtime] = ()) -> tuple[Runtime, ...]:
    """Rotates the order of the runtimes, so that drift in the machine's speed favours none."""
    runtimes = runtimes or available_runtimes()
    first = turn % len(runtimes)
    return *runtimes[first:], *runtimes[:first]


async def run_each(
    run: Callable[[Runtime], Awaitable[T]], runs: int = RUNS, runtimes: Sequence[Runtime] = ()
) -> dict[str, list[T]]:
    """Runs the work several times on each runtime, one run at a time."""
    results: dict[str, list[T]] = {runtime.name: [] for runtime in in_turn(0, runtimes)}
    for turn in range(runs):
        for runtime in in_turn(turn, runtimes):
            results[runtime.name].append(await run(runtime))
    return results


def each(results: dict[str, list[T]], read: Callable[[T], float]) -> dict[str, list[float]]:
    return {name: [read(run) for run in runs] for name, runs in results.items()}


def go_versions() -> list[str]:
    if not shutil.which("go"):
        return []
    go = subprocess.check_output(["go", "env", "GOVERSION"], text=True).strip().removeprefix("go")
    pinned = re.search(r"controller-runtime v(\S+)", (OPERATORS / "peer" / "go.mod").read_text())
    assert pinned
    return [f"controller-runtime {pinned[1]} on Go {go}"]
