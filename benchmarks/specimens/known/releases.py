"""Installs the releases, and says how to soak each."""

import asyncio
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import rattler

from benchmarks.specimens import planted
from benchmarks.specimens.planted import Answer
from caulk.sandbox import programs
from caulk.sandbox.download import CHANNEL
from caulk.sandbox.loopback import HOST, free_port

HERE = Path(__file__).parent
CACHE = programs.cache_folder().with_name("known-answers")


class KopfLeak(NamedTuple):
    leaky: str
    fixed: str
    answer: Answer
    files: list[str]
    arguments: list[str]


KOPF = [
    KopfLeak(
        "0.27",
        "0.28",
        Answer("endless-writes", "^patch widgets.* of deleted objects$"),
        [*planted.FILES, "--scenario", str(HERE / "timer.yaml")],
        [str(HERE / "timer.py")],
    ),
    KopfLeak(
        "1.30.3",
        "1.31.0",
        Answer("endless-writes", "^patch widgets.*touch-dummy"),
        [*planted.FILES[:3], str(HERE / "stale-sample.yaml")],
        [str(HERE / "stale.py"), "--all-namespaces"],
    ),
    KopfLeak(
        "1.42.0",
        "1.42.1",
        Answer("stuck-finalizer", "KopfFinalizerMarker on Widget when its namespace is deleted"),
        planted.FILES,
        [str(HERE / "namespaces.py"), "--namespace=team-*"],
    ),
]

COLLECTOR = Answer("goroutines", r"client-go/tools/cache\.|garbagecollector")


async def kopf(leak: KopfLeak, version: str) -> list[str]:
    """The arguments of `caulk soak`. Releases from before 2022 do not run on Python 3.11."""
    python = sys.executable if version >= "1.42" else await _python_38()
    folder = CACHE / f"kopf-{version}"
    if not (folder / "installed").exists():
        for step in (
            [python, "-m", "venv", "--clear", folder],
            [folder / "bin" / "python", "-m", "pip", "install", "--quiet", f"kopf=={version}"],
        ):
            await asyncio.to_thread(subprocess.run, step, check=True)
        (folder / "installed").touch()
    run = [str(folder / "bin" / "kopf"), "run", "--standalone", str(HERE / "login.py")]
    return [*leak.files, "--", *run, *leak.arguments]


def collector() -> list[str]:
    """The arguments for a second garbage collector, beside the sandbox's own."""
    return [
        *planted.FILES,
        "--",
        str(programs.find("kube-controller-manager")),
        "--kubeconfig={kubeconfig}",
        "--controllers=garbage-collector-controller",
        "--leader-elect=false",
        f"--bind-address={HOST}",
        f"--secure-port={free_port()}",
        "--authorization-always-allow-paths=/metrics,/debug/pprof/*",
    ]


async def _python_38() -> Path:
    prefix = CACHE / "python-3.8"
    if not (prefix / "installed").exists():
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve([CHANNEL], ["python 3.8.*"], virtual_packages=system)
        await rattler.install(records, prefix, show_progress=False)
        (prefix / "installed").touch()
    return prefix / "bin" / "python"
