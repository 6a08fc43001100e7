"""Something that an operator must be allowed to do."""

from collections.abc import Sequence
from typing import NamedTuple

from caulk.kube.kinds import Kind


class RbacRule(NamedTuple):
    kind: Kind
    verbs: tuple[str, ...]
    subresource: str = ""
    certain: bool = True
    """If this is false, only some passes need it, so a role without it is accepted at start-up."""
    namespace: str | None = None
    """Where it is needed. By default, that is wherever the operator watches."""
    own_status: bool = False
    """It is for the status of a controller's own objects, wherever the server keeps that."""

    def namespaces(self, watched: Sequence[str], *, namespaced: bool) -> Sequence[str]:
        """Where it must be granted. An empty name means the whole cluster."""
        if self.namespace is not None:
            return [self.namespace]
        return watched if watched and namespaced else [""]
