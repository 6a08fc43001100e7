"""A deleted object that no longer fits its model, and so cannot be given to `finalize`."""

import textwrap

from caulk.kube.discovery import Endpoint
from caulk.kube.errors import Misfit
from caulk.kube.wire import Meta
from caulk.runtime.spec.outcomes import RetryAfter
from caulk.runtime.state.ownership import OwnerId

REMIND_AFTER = 1800.0
"""The error is repeated after this many seconds.

Events expire after an hour, and for some kinds only the Event says why the object stays.
"""
_LONGEST_CAUSE = 400
"""The cause is cut to this length, to leave room for the remedy within an Event."""


def check_skipped(owner_id: OwnerId, meta: Meta, endpoint: Endpoint, misfit: Misfit) -> str:
    """Returns what to report if the user has chosen to skip `finalize`, and otherwise raises."""
    annotation = f"{owner_id.operator}.caulk.dev/skip-finalize"
    cause = textwrap.shorten(str(misfit), _LONGEST_CAUSE)
    if meta.annotations.get(annotation) == "true":
        return f"finalize was skipped, as {annotation} asks, so clean up by hand: {cause}"
    resource = f"{endpoint.plural}.{owner_id.kind.group}".rstrip(".")
    where = f" -n {meta.namespace}" if meta.namespace else ""
    raise RetryAfter(
        f"{cause}. So finalize cannot run, and the finalizer stays. Edit the object until it "
        "fits, or leave behind whatever finalize would clean up, with: "
        f"kubectl annotate --overwrite {resource} {meta.name}{where} {annotation}=true",
        reason="Misfit",
        after=REMIND_AFTER,
    ) from None
