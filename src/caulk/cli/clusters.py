"""`caulk clusters`"""

import click


@click.group("clusters")
def command() -> None:
    """Run Cluster API topologies on simulated machines."""
