"""Setting conditions without work for the poll that changes none."""

from caulk.managed.models import Resource
from caulk.runtime.api import Context
from caulk.runtime.library import secrets_of


def declare(
    ctx: Context, resource: Resource, type: str, holds: bool, reason: str, message: str = ""
) -> bool:
    """Returns whether it is news. Whatever is set is first searched for Secrets."""
    said = type, str(holds), reason, message and secrets_of(ctx).hide(message)
    conditions = resource.status.conditions
    old = next((c for c in conditions if (c.type, c.status, c.reason, c.message) == said), None)
    if old is None or old.observed_generation != resource.metadata.generation:
        ctx.condition(type, holds, reason, message)
    return old is None
