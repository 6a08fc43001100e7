"""Running the installed `caulk` command as a user would, while the test's proxy keeps serving."""

import asyncio
import os
import subprocess
import sysconfig
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support import killed_afterwards

CAULK = Path(sysconfig.get_path("scripts"), "caulk")
EXAMPLES = Path(__file__).parents[2] / "examples"
WEBSITE = EXAMPLES / "website.py"


class Ended(NamedTuple):
    status: int
    out: str
    err: str

    def refused(self, status, *phrases):
        """Asserts that it ended so, with nothing but a message that holds these phrases."""
        __tracebackhide__ = True
        assert (self.status, self.out) == (status, ""), self.err
        assert "Traceback" not in self.err
        message = self.err.partition("Error: ")[2]
        assert message
        for phrase in phrases:
            assert str(phrase) in message


@asynccontextmanager
async def started(*arguments, cwd=None, **environment):
    process = await asyncio.create_subprocess_exec(
        CAULK,
        *map(str, arguments),
        cwd=cwd,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    async with killed_afterwards(process):
        yield process


async def ended(process):
    out, err = await process.communicate()
    return Ended(process.returncode, out.decode(), err.decode())


async def caulk(*arguments, **options):
    async with started(*arguments, **options) as process:
        return await ended(process)


async def once(file, kubeconfig, *arguments, **options):
    return await caulk("run", file, "--once", "--kubeconfig", kubeconfig, *arguments, **options)


def write(path, text):
    path.write_text(text)
    return path
