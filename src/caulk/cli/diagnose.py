"""`caulk diagnose`"""

import click


@click.group("diagnose")
def command() -> None:
    """Look for leaks in a running operator."""
