"""Refusing a `Client` where it would be opened again for each object."""

import sys

from caulk.kube.errors import UsageError
from caulk.runtime.guards.findings import Findings
from caulk.runtime.guards.locations import package_of, user_location
from caulk.runtime.state.handle import PassHandle


def refuse_client(
    findings: Findings, handle: PassHandle, name: str, function: object, fix: str
) -> None:
    """For `before_opening`. A task that has outlived the call of `function` is let through."""
    if handle.active:
        location = user_location(sys._getframe(1), package_of(function))
        message = (
            f"{name} opened a caulk.Client at {location}, which would connect and discover "
            f"every time: {fix}"
        )
        findings.report("client", location, message)
        raise UsageError(message)
