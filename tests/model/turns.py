"""Which actions a user takes in one round, and how soon one follows another."""

import asyncio
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from tests.model.users import VOLUME, User


@dataclass(frozen=True)
class Action:
    name: str
    weight: int
    take: Callable[[User], Awaitable[None]]
    last: bool = False
    """It ends the turn, since caulk promises nothing for these children until a pass has run."""


CREATE = Action("create", 20, User.create)
CHANGES = [
    Action("edit", 6, User.edit),
    Action("move", 1, User.move),
    Action("replace", 2, User.replace),
    Action("relabel", 3, User.relabel),
]
DELETES = [
    Action("delete in the background", 2, lambda user: user.delete("Background")),
    Action("delete in the foreground", 1, lambda user: user.delete("Foreground")),
    Action("delete and orphan", 3, User.orphan),
]
ORPHAN_EARLY = Action("orphan before a first pass", 2, User.orphan_before_a_pass)
# The rest come only first in a turn, while the user knows which children there are.
RESTORE = Action("restore", 4, User.restore, last=True)
INHERIT = Action("inherit a child", 6, User.inherit, last=True)
ORPHAN_LATE = Action("orphan behind the watch", 3, User.orphan_behind_the_watch)
ON_CHILDREN = [
    Action("edit a child", 2, User.edit_child),
    Action("delete a child", 2, User.delete_child),
    Action("copy a child", 2, User.copy_child),
]
ACTIONS = [CREATE, *CHANGES, *DELETES, ORPHAN_EARLY, RESTORE, INHERIT, ORPHAN_LATE, *ON_CHILDREN]


async def take_turn(
    user: User, chance: random.Random, tally: Counter[str], *, outage: bool
) -> None:
    user.begin_turn(chance, outage=outage)
    for step in range(chance.choice((1, 2, 2, 3, 4))):
        if step:
            await _pause(user, chance)
        if not (choices := _choices(user, first=not step)):
            break
        [action] = chance.choices(choices, [each.weight for each in choices])
        tally[action.name] += 1
        await action.take(user)
        if action.last:
            break
    await user.until_noticed()  # so that the faults last while the operator works


def _choices(user: User, *, first: bool) -> list[Action]:
    if user.tenant is None:
        choices = [CREATE] if first or user.can_create else []
    else:
        # A delete is hardest to get right while the Tenant is between two shards.
        choices = CHANGES + DELETES * (4 if user.model.handed_over else 1)
        choices.append(ORPHAN_EARLY)
        if first:
            choices.append(RESTORE)
        if first and user.far_children:
            choices.append(ORPHAN_LATE)
        if first and all(role != VOLUME for role, _ in user.children):
            choices.append(INHERIT)
    return choices + (ON_CHILDREN if first and user.children else [])


async def _pause(user: User, chance: random.Random) -> None:
    """The next action comes after a pass, or in the middle of one, or at once."""
    throw = chance.random()
    if throw < 0.3:
        await user.until_noticed()
    elif throw < 0.6:
        await asyncio.sleep(throw / 3)
