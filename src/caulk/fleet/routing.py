"""Gives a pass its verbs for one cluster, or the `Wait` that says why there are none."""

from caulk.fleet.member import CONNECTING, Member
from caulk.fleet.members import Members
from caulk.kube.wire import Key
from caulk.runtime.api import Wait
from caulk.runtime.library import ClusterVerbs, CurrentPass, Undecided

RECHECK_AFTER = 600.0
"""Seconds until a pass that waits for a cluster runs anyway. The cluster's return wakes it."""


class Connecting(Undecided):
    """The `Wait` for a cluster whose first connection is still being made, as after a restart.

    If it ends the pass, ``Ready`` is left as it was.
    """

    def __init__(
        self, message: str, *, after: float | None = None, reason: str = "ClusterConnecting"
    ) -> None:
        super().__init__(message, after=after, reason=reason)


def verbs_in(members: Members, current: CurrentPass, key: Key) -> ClusterVerbs:
    """Returns the verbs for a cluster, or raises `Wait`.

    The first answer holds for the whole pass. Otherwise a pass could apply on one connection and
    prune on another.
    """
    member = members.find(key)
    if member is None and members.has(str(key)):
        raise why_down(key, None)  # a name with a slash must not reach into another namespace
    if (answer := current.remotes.get(str(key))) is None:
        if member is None or member.unavailable or member.connection is None:
            answer = why_down(key, member)
        elif (remote := member.connection.remotes[current.controller]).saturated:
            answer = Wait(f"cluster {key} is slow to answer", reason="ClusterUnreachable")
        else:
            answer = current.enter(remote)
        current.remotes[str(key)] = answer
    if isinstance(answer, Wait):
        # A copy is raised, since a traceback on the stored one would tie the pass into a cycle.
        raise type(answer)(str(answer), after=answer.after, reason=answer.reason)
    return answer


def why_down(key: Key, member: Member | None) -> Wait:
    if member is None or member.unavailable is None:
        return Wait(f"there is no cluster {key}", after=RECHECK_AFTER, reason="ClusterNotFound")
    if member.unavailable is CONNECTING:
        return Connecting(f"cluster {key} is being connected")
    message = f"cluster {key} is down: {member.unavailable.message}"
    return Wait(message, after=RECHECK_AFTER, reason="ClusterUnreachable")
