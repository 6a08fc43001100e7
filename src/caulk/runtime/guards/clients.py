"""Refusing a `Client` where it would be opened again for each object."""

from caulk.kube.errors import UsageError
from caulk.runtime.guards.findings import Findings
from caulk.runtime.guards.internals import caller_frame
from caulk.runtime.guards.locations import package_of, user_location
from caulk.runtime.state.handle import PassHandle


def refuse_client(
    findings: Findings, handle: PassHandle, name: str, function: object, fix: str
) -> None:
    """Raises `UsageError` when `before_opening` calls it during a pass or a webhook call.

    A task that has outlived the call of `function` may open a client.
    """
    if handle.active:
        location = user_location(caller_frame(), package_of(function))
        where = f" at {location}" if location else ""
        message = (
            f"{name} opened a caulk.Client{where}, which would connect and discover "
            f"every time: {fix}"
        )
        findings.report("client", location, message)
        raise UsageError(message)
