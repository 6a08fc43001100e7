"""The operator's processes, and what /proc shows of them. No control plane is needed."""

import asyncio
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from caulk.kube.secrecy import spellings
from caulk.sandbox import processes
from caulk.soak.command import last_lines, sandboxed
from caulk.soak.signals.system import CONNECTIONS, DESCRIPTORS, SUBPROCESSES, System

OBEDIENT = """
import os, socket, subprocess, sys
kept = []
while True:
    exec(open(sys.argv[1]).read())
    print("done")
"""


class Operator:
    """Runs the lines it is told to."""

    def __init__(self, folder):
        self._orders = folder / "orders"
        os.mkfifo(self._orders)
        command = [sys.executable, "-Sc", OBEDIENT, str(self._orders)]
        self.process = sandboxed(command, folder / "kubeconfig", folder, {})
        self.process.start()
        self.system = System(self.process, str, None, beside_heap=False)

    async def run(self, line):
        done = self.process.output.count("done")
        await asyncio.to_thread(self._orders.write_text, line)
        await until(lambda: self.process.output.count("done") > done or self.ended)

    async def has_children(self, expected):
        """A child bears its parent's name until it runs a program."""
        async with asyncio.timeout(30):
            while (reading := await self.system.count())[SUBPROCESSES] != expected:
                await asyncio.sleep(0.01)
        return reading

    @property
    def ended(self):
        return not self.process.process_tree


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def alive(pid):
    return Path(f"/proc/{pid}").exists() and processes.thread_states(pid) != ["Z"]


@pytest.fixture
def operator(tmp_path):
    operator = Operator(tmp_path)
    yield operator
    operator.process.kill()


@pytest.mark.parametrize("crashes", [False, True])
async def test_orphans_are_counted_and_ended_but_strangers_are_not(operator, crashes):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as stranger:
        await operator.run("os.system('sleep 600 & setsid sleep 600 & env -i sleep 600 &')")
        await operator.run("kept.append(subprocess.Popen('true'))")
        await operator.has_children({"sleep": 3, "true (ended, but never waited for)": 1})
        all_processes = operator.process.all_processes
        if crashes:
            await operator.run("os._exit(1)")
        operator.process.kill()

        assert len(all_processes) == 5 and not any(map(alive, all_processes))
        assert stranger.poll() is None


async def test_what_leaked_subprocesses_inherit_does_not_grow_with_them(operator):
    await operator.run("server = socket.create_server(('127.0.0.1', 0))")
    await operator.run("line = socket.create_connection(server.getsockname())")
    await operator.system.mark()
    readings = []
    for count in (1, 2, 3):
        await operator.run("kept.append(subprocess.Popen('cat', stdin=line))")
        await until(lambda: not operator.process.runnable)  # it has files open as it starts
        readings.append(await operator.has_children({"cat": count}))

    for signal in (DESCRIPTORS, CONNECTIONS):
        assert readings[0][signal] and readings[2][signal] == readings[0][signal]


async def test_files_in_made_up_folders_have_one_culprit_and_the_latest_is_named(
    operator, tmp_path, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = Counter((await operator.system.count())[DESCRIPTORS])
    for name in ("caulk-sandbox-abc", "tmpabc", "job4711"):
        (folder := tmp_path / name / "charts").mkdir(parents=True)
        await operator.run(f"kept.append(open('{folder}/index', 'w'))")

    culprit = f"files in {tmp_path}/*/charts"
    assert Counter((await operator.system.count())[DESCRIPTORS]) - before == {culprit: 3}
    blame = await operator.system.blame(DESCRIPTORS, culprit, None)
    assert blame.evidence == [f"The latest: {folder}/index"]


def test_output_loses_its_credentials_and_keeps_its_words():
    values = {"keyspace": "orders", "port": "5432", "password": "account"}
    output = "serviceaccounts orders:5432 \x1b[1;31maccount\x1b[0m"
    lines = last_lines(output, [*spellings({"stringData": values})])
    assert lines == ["serviceaccounts orders:5432 [secret]"]
