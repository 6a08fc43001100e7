"""All the verbs of one pass in one cluster. A new verb that talks to a server is added here."""

from collections.abc import Coroutine
from functools import cached_property
from typing import Any, TypeVar

from caulk.runtime.verbs.children import Children
from caulk.runtime.verbs.edits import Edits
from caulk.runtime.verbs.far_child_cleanup import FarChildCleanup
from caulk.runtime.verbs.pods import PodVerbs
from caulk.runtime.verbs.scope import ClusterScope

T = TypeVar("T")


class ClusterVerbs:
    def __init__(self, scope: ClusterScope) -> None:
        self.scope = scope
        self.reads = scope.reads

    @cached_property
    def children(self) -> Children:
        return Children(self.scope)

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.scope)

    @cached_property
    def pods(self) -> PodVerbs:
        return PodVerbs(self.scope)

    @cached_property
    def cleanup(self) -> FarChildCleanup:
        return FarChildCleanup(self.scope)

    def run(self, verb: Coroutine[Any, Any, T], *, timed: bool = True) -> Coroutine[Any, Any, T]:
        """Returns the verb to await. In a remote cluster that does not answer, it raises `Wait`."""
        remote = self.scope.remote
        return remote.call(self.scope.state.key, verb, timed=timed) if remote else verb
