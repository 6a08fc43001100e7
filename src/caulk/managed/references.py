"""Fields whose values come from other managed resources: `xRef` by name, `xSelector` by label."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from caulk.kube.codec import Json
from caulk.managed.filled import Resolution, digest
from caulk.managed.models import Resource
from caulk.managed.tenancy import reachable_namespace
from caulk.runtime.api import Context, Wait

T = TypeVar("T", bound=Resource)


@dataclass(frozen=True)
class Reference(Generic[T]):
    """Says that a field ``x`` of ``forProvider`` can be filled by ``xRef`` or ``xSelector``."""

    path: str
    """Dotted, as on the wire. ``*`` is every item of a list or a map."""
    kind: type[T]
    _: KW_ONLY
    value: Callable[[T], str | None] = lambda other: other.external_name
    """Empty while it is not known."""
    many: bool = False
    """The field is a list, and its references are ``xRefs``."""


def _keys(reference: Reference[Any]) -> tuple[str, str, str]:
    """The names of the field itself, of its reference and of its selector."""
    name = reference.path.rpartition(".")[2]
    return name, name + ("Refs" if reference.many else "Ref"), f"{name}Selector"


def _holders(reference: Reference[Any], parameters: Json) -> Iterator[Json]:
    """Each object within the parameters that may hold those three fields."""
    return _walk(parameters, reference.path.split(".")[:-1])


def strip(references: Iterable[Reference[Any]], parameters: Json) -> None:
    for reference in references:
        for holder in _holders(reference, parameters):
            for key in _keys(reference)[1:]:
                holder.pop(key, None)


class Resolver:
    """Fills in the references of one object, which `earlier` passes may have filled in already."""

    def __init__(self, ctx: Context, owner: Resource, earlier: Sequence[Resolution] = ()) -> None:
        self.filled: list[Resolution] = []
        """What has been filled in, now or earlier, for the references that the spec still has."""
        self._ctx = ctx
        self._owner = owner
        self._earlier = earlier

    @property
    def found_new(self) -> bool:
        """Whether it has filled in a value that has never been written to the spec."""
        return any(each not in self._earlier for each in self.filled)

    async def resolve(self, references: Iterable[Reference[Any]], parameters: Json) -> None:
        """Fills in values, and what each selector picked. Waits for what is required and missing.

        For an object that is being deleted, it only puts back what has been taken out of the spec.
        """
        for reference in references:
            for holder in _holders(reference, parameters):
                await self._resolve(reference, holder)

    async def _resolve(self, reference: Reference[Any], holder: Json) -> None:
        name, ref_key, selector_key = _keys(reference)
        selector, given = holder.get(selector_key), holder.get(ref_key)
        refs: list[Json] = (given if reference.many else [given]) if given else []
        if selector is None and not refs:
            return
        chosen_by = "" if selector is None else digest(selector)
        earlier = next(
            (
                each
                for each in self._earlier
                if (each.path, each.selector) == (reference.path, chosen_by)
                and (not refs or each.names == _names(refs))
            ),
            None,
        )
        always = any(_says(each, "resolve", "Always") for each in (selector, *refs))
        deleting = self._owner.metadata.deletion_timestamp is not None
        if not deleting:
            own = self._owner.metadata.namespace
            for key, each in [(selector_key, selector or {}), *((ref_key, ref) for ref in refs)]:
                reachable_namespace(own, each.get("namespace"), f"what {key} names")

        found = None
        if not deleting and (always or not holder.get(name)):
            # A value that was taken back outlasts the object that gave it, as one in the spec does.
            kept = None if always else earlier
            try:
                found = await self._look_up(reference, selector, refs, kept)
            except Wait:
                if not kept:
                    raise
        value: Any
        if found:
            refs, value = found
        elif earlier and not holder.get(name):
            refs, value = refs or [{"name": each} for each in earlier.names], earlier.value
        else:
            value = holder.get(name)
        if not (refs and value):
            return
        fields = {name: value, ref_key: refs if reference.many else refs[0]}
        resolution = Resolution(reference.path, _names(refs), value, chosen_by)
        changes = any(holder.get(key) != fields[key] for key in fields)
        if (changes or resolution in self._earlier) and resolution not in self.filled:
            self.filled.append(resolution)
        holder.update(fields)

    async def _look_up(
        self,
        reference: Reference[Any],
        selector: Json | None,
        refs: list[Json],
        kept: Resolution | None,
    ) -> tuple[list[Json], str | list[str]] | None:
        """Returns the references and their value, or `None` if all are optional and missing."""
        _, ref_key, selector_key = _keys(reference)
        kind, owner = reference.kind.__kind__.kind, self._owner
        if selector is not None and (not refs or _says(selector, "resolve", "Always")):
            if not (found := await _select(reference.kind, selector, self._ctx, owner)):
                if _says(selector, "resolution", "Optional"):
                    return None
                raise Wait(f"{selector_key} matches no {kind}")
            if kept and not reference.many and kept.names[0] in found:
                found = kept.names
            refs = [{"name": each} for each in (found if reference.many else found[:1])]

        values = []
        for ref in refs:
            other = await self._ctx.get(reference.kind, ref["name"])
            if other is not None and other.metadata.namespace != owner.metadata.namespace:
                other = None  # Its kind has been installed with another scope.
            if other is not None and (value := reference.value(other)):
                values.append(value)
            elif not any(_says(each, "resolution", "Optional") for each in (ref, selector)):
                why = "does not exist" if other is None else "has no value yet"
                raise Wait(f"{ref_key} names {kind} {ref['name']}, which {why}")
        return (refs, values if reference.many else values[0]) if values else None


def _names(refs: list[Json]) -> list[str]:
    return [each["name"] for each in refs]


async def _select(kind: type[Resource], selector: Json, ctx: Context, owner: Resource) -> list[str]:
    found = await ctx.list(kind, labels={"matchLabels": selector.get("matchLabels") or {}})
    ours = _controller(owner)
    return [
        each.metadata.name
        for each in found
        if each.metadata.namespace == owner.metadata.namespace
        and (not selector.get("matchControllerRef") or (ours and _controller(each) == ours))
    ]


def _controller(resource: Resource) -> str | None:
    return next((each.uid for each in resource.metadata.owner_references if each.controller), None)


def _says(ref: Json | None, question: str, answer: str) -> bool:
    return ((ref or {}).get("policy") or {}).get(question) == answer


def _walk(value: Any, steps: Sequence[str]) -> Iterator[Json]:
    if not steps:
        if isinstance(value, dict):
            yield value
    elif steps[0] == "*" and isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _walk(item, steps[1:])
    elif isinstance(value, dict):
        yield from _walk(value.get(steps[0]), steps[1:])
