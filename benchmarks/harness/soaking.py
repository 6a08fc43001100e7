"""Running `caulk soak` as a user does."""

import asyncio
import json
import logging
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness.checks import NotDone

CAULK = [sys.executable, "-m", "caulk"]
SIDE_BY_SIDE = 4
"""How many soaks run at once. Each spends most of its time waiting."""

log = logging.getLogger("benchmarks")

Report = dict[str, Any]


class Run(NamedTuple):
    arguments: Sequence[str]
    folder: Path


async def soak(name: str, arguments: Sequence[str], folder: Path | None = None) -> Report:
    """Runs one soak. The report's ``seconds`` are replaced by those of the whole command."""
    with tempfile.TemporaryDirectory() as scratch:
        file, began = Path(scratch, "report.json"), time.monotonic()
        command = [*CAULK, "soak", f"--json={file}", *arguments]
        ended = await asyncio.to_thread(
            subprocess.run, command, capture_output=True, text=True, cwd=folder
        )
        if not file.exists():
            raise NotDone(f"{name} gave no report: {ended.stderr[-2000:]}")
        report: Report = json.loads(file.read_text()) | {"seconds": time.monotonic() - began}
    log.info("  %s: %s (%s), %.0f s", name, report["verdict"], report["reason"], report["seconds"])
    for each in report["findings"]:
        log.info(
            "    %s in %s: %s: %s", *(each[k] for k in ("severity", "phase", "kind", "culprit"))
        )
    return report


async def soak_all(runs: Mapping[str, Sequence[str]]) -> dict[str, Report]:
    turns = asyncio.Semaphore(SIDE_BY_SIDE)

    async def in_turn(name: str) -> Report:
        async with turns:
            return await soak(name, runs[name])

    return dict(zip(runs, await asyncio.gather(*map(in_turn, runs)), strict=True))
