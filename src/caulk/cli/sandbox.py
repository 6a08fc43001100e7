"""`caulk sandbox`"""

import shlex
import signal
import time
from contextlib import suppress

import click

from caulk.cli.nodes_flag import nodes_flag
from caulk.sandbox.control_plane import ControlPlane


@click.command("sandbox")
@nodes_flag
def command(nodes: int) -> None:
    """Start a private control plane and print its kubeconfig's path.

    It runs until Ctrl-C or SIGTERM, and leaves nothing behind.
    """
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, _interrupt_once)
    with suppress(KeyboardInterrupt), ControlPlane(nodes=nodes) as control_plane:
        click.echo(control_plane.kubeconfig)
        click.echo(
            f"Kubernetes is up at {control_plane.url}. Ctrl-C stops it. In another terminal:\n"
            f"  export KUBECONFIG={shlex.quote(str(control_plane.kubeconfig))}",
            err=True,
        )
        while True:
            time.sleep(1)
            control_plane.check()


def _interrupt_once(*_: object) -> None:
    """A second signal must not cut the cleaning up short."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt
