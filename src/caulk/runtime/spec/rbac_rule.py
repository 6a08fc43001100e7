"""Something that an operator must be allowed to do."""

from collections.abc import Sequence
from typing import NamedTuple

from caulk.kube.kinds import Kind


class RbacRule(NamedTuple):
    kind: Kind
    verbs: tuple[str, ...]
    subresource: str = ""
    certain: bool = True
    """Whether every run needs the rule. If not, the start-up check accepts a role without it."""
    namespace: str | None = None
    """The namespace in which the rule is needed. By default, all that the operator watches."""
    own_status: bool = False
    """Whether the rule is for writing the status of the controller's own objects.

    For a kind without a status subresource, it is then needed on the object itself.
    """

    def namespaces(self, watched: Sequence[str], *, namespaced: bool) -> Sequence[str]:
        """Returns the namespaces in which to grant the rule. An empty name means cluster-wide."""
        if self.namespace is not None:
            return [self.namespace]
        return watched if watched and namespaced else [""]
