"""``--nodes``, for every command that starts a sandbox."""

import click

nodes_flag = click.option(
    "--nodes",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Give the sandbox N simulated nodes, on which workloads become ready.",
)
