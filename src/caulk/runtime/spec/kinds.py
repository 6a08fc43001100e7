"""The kinds that a controller uses, and how. They decide its RBAC rules and what is cached."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeAlias, TypeVar, get_args, overload

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, KindLike, covers, is_wildcard, kind_of
from caulk.kube.selectors import Fields, FieldSelector, Labels, LabelSelector
from caulk.runtime.spec.faces import unwrap

T = TypeVar("T")

Name: TypeAlias = str | tuple[str, str]
"""A name in the namespace of the object at hand, or ``(namespace, name)``."""
Wakes: TypeAlias = Callable[[T], Iterable[Name] | str | None]
Indexes: TypeAlias = Mapping[str, Callable[[T], Hashable | list[Any] | set[Any]]]
PodVerb: TypeAlias = Literal["exec", "logs", "evict", "port_forward"]
Edit: TypeAlias = KindLike | tuple[KindLike, str]
"""A kind, or a kind and one of its subresources."""


@dataclass(frozen=True, slots=True, eq=False)
class WatchSpec:
    model: KindLike
    kind: Kind
    labels: LabelSelector
    fields: FieldSelector
    indexes: Indexes[Any]
    wakes: Wakes[Any] | None


class Watch(Generic[T]):
    """Keeps every object of a kind that matches, so that passes can `list` them.

    labels, fields
        Select the objects. Without them, memory follows the cluster.
    indexes
        By name, functions from an object to the value, or list of values, to file it under:
        ``{"node": lambda pod: pod.spec.nodeName}`` allows ``index=("node", "a")``.
    wakes
        From an object that changed to the names of the controller's objects to wake. Those whose
        last pass read or listed it wake anyway.
    """

    @overload
    def __init__(
        self,
        kind: type[T],
        *,
        labels: Labels = None,
        fields: Fields = None,
        indexes: Indexes[T] | None = None,
        wakes: Wakes[T] | None = None,
    ) -> None: ...
    @overload
    def __init__(
        self: "Watch[Json]",
        kind: Kind,
        *,
        labels: Labels = None,
        fields: Fields = None,
        indexes: Indexes[Json] | None = None,
        wakes: Wakes[Json] | None = None,
    ) -> None: ...
    def __init__(
        self,
        kind: KindLike,
        *,
        labels: Labels = None,
        fields: Fields = None,
        indexes: Indexes[Any] | None = None,
        wakes: Wakes[Any] | None = None,
    ) -> None:
        self._inner = WatchSpec(
            kind,
            kind_of(kind),
            LabelSelector.of(labels),
            FieldSelector.of(fields),
            dict(indexes or {}),
            wakes,
        )


@dataclass(frozen=True, slots=True)
class DeclaredKinds:
    """The kinds that one controller may use in one cluster, by the argument that named them."""

    owns: tuple[Kind, ...]
    reads: tuple[Kind, ...]
    watches: tuple[WatchSpec, ...]
    edits: tuple[Kind, ...]
    models: tuple[KindLike, ...]
    """All these kinds as the author gave them, with their model classes."""
    declared_in: str
    """The name of the call that declared the kinds, for errors that say where to add one."""
    pods: tuple[PodVerb, ...] = ()
    """The verbs that passes may use on pods."""
    subresources: tuple[tuple[Kind, str], ...] = ()
    """The subresources that passes may patch."""

    @classmethod
    def of(
        cls,
        owns: Iterable[KindLike],
        reads: Iterable[KindLike],
        watches: Iterable[Watch[Any] | KindLike],
        edits: Iterable[Edit],
        declared_in: str = "app.controller",
        *,
        pods: Iterable[PodVerb] = (),
    ) -> "DeclaredKinds":
        owns, reads, edits = _listed("owns", owns), _listed("reads", reads), _listed("edits", edits)
        whole = [each for each in edits if not isinstance(each, tuple)]
        parts = [_subresource(each) for each in edits if isinstance(each, tuple)]
        watched = tuple(
            unwrap(w if isinstance(w, Watch) else Watch(w)) for w in _listed("watches", watches)
        )
        kinds = [watch.kind for watch in watched]
        if twice := next((kind for kind in kinds if kinds.count(kind) > 1), None):
            raise UsageError(f"{twice} is in watches= twice: use one Watch that selects both")
        pods, known = _listed("pods", pods), get_args(PodVerb)
        if unknown := [each for each in pods if each not in known]:
            raise UsageError(f"pods= takes any of {', '.join(known)}, not {unknown[0]!r}")
        return cls(
            tuple(map(kind_of, owns)),
            tuple(map(kind_of, reads)),
            watched,
            tuple(map(kind_of, whole)),
            (*owns, *reads, *(w.model for w in watched), *whole, *(model for model, _ in parts)),
            declared_in,
            tuple(pods),
            tuple((kind_of(model), name) for model, name in parts),
        )

    def edits_subresource(self, kind: Kind, subresource: str) -> bool:
        return any(covers(each, kind) and name == subresource for each, name in self.subresources)

    def watch_of(self, kind: Kind) -> WatchSpec | None:
        covering = (watch for watch in self.watches if covers(watch.kind, kind))
        return min(covering, key=lambda watch: is_wildcard(watch.kind), default=None)


def covered(kind: Kind, declared: tuple[Kind, ...]) -> bool:
    return kind in declared or any(covers(each, kind) for each in declared)


def _subresource(given: tuple[KindLike, str]) -> tuple[KindLike, str]:
    if len(given) != 2 or not (isinstance(given[1], str) and given[1].isalpha()):
        raise UsageError('edits= names a subresource with a pair, such as (Deployment, "scale")')
    return given


def _listed(argument: str, given: Iterable[T]) -> list[T]:
    if isinstance(given, (type, str, Kind, Watch)):
        raise UsageError(f"{argument}= takes a list: put brackets around it")
    return list(given)
