"""`caulk soak`"""

import click


@click.group("soak")
def command() -> None:
    """Find leaks in any operator."""
