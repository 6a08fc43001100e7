"""The tests that are too long for `make test`."""

import asyncio
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from xml.etree import ElementTree

import pytest

from benchmarks.harness.checks import NotDone
from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale

PROJECT = Path(__file__).parents[2]


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "junit.xml")
        flags = "-m", "long", "--numprocesses=4", "--dist=worksteal", f"--junit-xml={results}"
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "pytest", *flags, cwd=PROJECT, stdout=sys.stderr
        )
        if await process.wait() not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            raise NotDone(f"pytest exited with status {process.returncode}")
        [suite] = ElementTree.parse(results).getroot()
    failed = int(suite.attrib["failures"]) + int(suite.attrib["errors"])
    note = f"Of {suite.attrib['tests']}, with {suite.attrib['skipped']} skipped"
    yield Figure("Long tests that fail", failed, at_most=0, note=note)
