"""`caulk argocd`"""

import click


@click.group("argocd")
def command() -> None:
    """Manage Argo CD from Kubernetes objects."""
