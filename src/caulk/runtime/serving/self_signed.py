"""A certificate for a server that was given none.

A short-lived process makes it, since `cryptography` would otherwise hold 9 MiB for good.
"""

import asyncio
import os
import ssl
import sys
from subprocess import DEVNULL, PIPE

from caulk.kube.errors import ConfigError
from caulk.kube.login.tls import private_file

_PROGRAM = """
import datetime, sys
from caulk.kube.certificates import Authority
made = Authority().server("localhost", "127.0.0.1", "::1", lifetime=datetime.timedelta(days=3650))
sys.stdout.buffer.write(made.certificate + made.key)
"""


async def self_signed_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        # A pod may have no writable folder, so this is no ordinary temporary file.
        with private_file(await _make()) as path:
            context.load_cert_chain(path)
    except OSError as error:
        raise ConfigError(
            f"cannot make a self-signed certificate ({error}): give one with --metrics-cert-path"
        ) from None
    return context


async def _make() -> bytes:
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    maker = await asyncio.create_subprocess_exec(
        sys.executable, "-Pc", _PROGRAM, env=environment, stdin=DEVNULL, stdout=PIPE, stderr=PIPE
    )
    try:
        pem, complaint = await maker.communicate()
    finally:
        if maker.returncode is None:
            maker.kill()
            await maker.wait()
    if maker.returncode:
        last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise ChildProcessError(last_line or f"exit status {maker.returncode}")
    return pem
