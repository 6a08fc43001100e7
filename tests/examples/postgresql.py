"""A real PostgreSQL on loopback, installed once from conda-forge."""

import asyncio
import fcntl
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg
import rattler

from caulk.sandbox.download import CHANNEL
from caulk.sandbox.loopback import HOST, on_free_port
from caulk.sandbox.programs import cache_folder
from caulk.sandbox.workspace import Workspace

SERIES = "18"
NOBODY = 65534


@dataclass
class PostgreSQL:
    port: int
    folder: Path
    """It has the socket, on which no password is asked for."""
    programs: Path

    def execute(self, statement, *values):
        """Runs a statement as the superuser, and returns its rows."""
        where = {"host": str(self.folder), "port": self.port}
        with psycopg.connect(**where, user="postgres", autocommit=True) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else []


async def install(prefix):
    """Links the programs into a folder. Only the first call on a machine downloads anything.

    They cannot run from the cache, which under root's home no other user can reach.
    """
    cache = cache_folder() / f"postgresql-{SERIES}"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        chosen = cache / "records"
        records = [rattler.PrefixRecord.from_path(each) for each in chosen.glob("*.json")]
        if not records:
            records = await rattler.solve(
                [CHANNEL],
                [f"postgresql {SERIES}.*"],
                gateway=rattler.Gateway(cache_dir=prefix.with_name("index")),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
        await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
        if not chosen.exists():
            shutil.copytree(prefix / "conda-meta", cache / "draft", dirs_exist_ok=True)
            (cache / "draft").rename(chosen)


@contextmanager
def running(*, superuser="scram-sha-256"):
    """`superuser` is how that role logs in over TCP. Other roles always need their passwords."""
    with closing(Workspace()) as workspace:
        prefix, home, launcher = workspace.directory / "prefix", workspace.directory / "home", []
        with ThreadPoolExecutor(1) as thread:  # The caller's thread may have a loop.
            thread.submit(asyncio.run, install(prefix)).result()
        home.mkdir(0o700)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            workspace.directory.chmod(0o711)
            os.chown(home, NOBODY, NOBODY)
            launcher = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        env, data = Path("env"), home / "data"
        launcher = ["-C", home, *launcher]

        options = ["--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync"]
        workspace.run(env, [*launcher, prefix / "bin/initdb", *options, data], "", timeout=120)
        (data / "pg_hba.conf").write_text(
            "local all all trust\n"
            f"host all,replication postgres {HOST}/32 {superuser}\n"
            f"host all all {HOST}/32 scram-sha-256\n"
        )

        def start(port):
            flags = ["-D", data, "-h", HOST, "-p", str(port), "-k", home, "--fsync=off"]
            server = workspace.start(env, [*launcher, prefix / "bin/postgres", *flags], name="pg")
            server.wait_until(lambda: "ready to accept connections" in server.output())
            return server, PostgreSQL(port, home, prefix / "bin")

        server, postgresql = on_free_port(start)
        try:
            yield postgresql
        finally:
            # Unlike the workspace's SIGKILL, this lets it free its shared memory.
            with suppress(ProcessLookupError):
                os.kill(server.pid, signal.SIGQUIT)
            server.wait_until(lambda: "is shut down" in server.output() or not server.running)
