"""Refusing a `Client` where it would be opened again for each object."""

import sys

from caulk.kube.errors import UsageError
from caulk.runtime.current import Token
from caulk.runtime.guards.findings import Findings
from caulk.runtime.guards.sites import package_of, user_site


def refuse_client(findings: Findings, token: Token, name: str, function: object, fix: str) -> None:
    """For `before_opening`. A task that has outlived the call of `function` is let through."""
    if token.active:
        site = user_site(sys._getframe(1), package_of(function))
        message = (
            f"{name} opened a caulk.Client at {site}, which would connect and discover "
            f"every time: {fix}"
        )
        findings.report("client", site, message)
        raise UsageError(message)
