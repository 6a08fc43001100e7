"""Sets conditions, and does no work for a poll that changes none."""

from caulk.managed.models import Resource
from caulk.runtime.api import Context
from caulk.runtime.library import secrets_of


def declare(
    ctx: Context, resource: Resource, type: str, holds: bool, reason: str, message: str = ""
) -> bool:
    """Sets a condition, with Secrets hidden in its message, and returns whether it has changed."""
    said = type, str(holds), reason, message and secrets_of(ctx).hide(message)
    conditions = resource.status.conditions
    old = next((c for c in conditions if (c.type, c.status, c.reason, c.message) == said), None)
    if old is None or old.observed_generation != resource.metadata.generation:
        ctx.condition(type, holds, reason, message)
    return old is None
