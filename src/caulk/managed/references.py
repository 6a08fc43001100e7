"""Fields whose values come from other managed resources: `xRef` by name, `xSelector` by label."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from caulk.kube.codec import Json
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


async def resolve(
    references: Iterable[Reference[Any]], parameters: Json, ctx: Context, owner: Resource
) -> None:
    """Fills in values, and what each selector picked. Waits for what is required and missing."""
    for reference in references:
        for holder in _holders(reference, parameters):
            await _resolve(reference, holder, ctx, owner)


async def _resolve(reference: Reference[Any], holder: Json, ctx: Context, owner: Resource) -> None:
    name, ref_key, selector_key = _keys(reference)
    kind, selector, given = (
        reference.kind.__kind__.kind,
        holder.get(selector_key),
        holder.get(ref_key),
    )
    refs: list[Json] = (given if reference.many else [given]) if given else []
    own = owner.metadata.namespace
    for key, each in [(selector_key, selector or {}), *((ref_key, ref) for ref in refs)]:
        reachable_namespace(own, each.get("namespace"), f"what {key} names")
    if holder.get(name) and not any(_says(each, "resolve", "Always") for each in (selector, *refs)):
        return

    if selector is not None and (not refs or _says(selector, "resolve", "Always")):
        found = await _select(reference.kind, selector, ctx, owner)
        if not found:
            if _says(selector, "resolution", "Optional"):
                return
            raise Wait(f"{selector_key} matches no {kind}")
        refs = [{"name": each} for each in (found if reference.many else found[:1])]

    values = []
    for ref in refs:
        other = await ctx.get(reference.kind, ref["name"])
        if other is not None and other.metadata.namespace != own:
            other = None  # Its kind has been installed with another scope.
        if other is not None and (value := reference.value(other)):
            values.append(value)
        elif not any(_says(each, "resolution", "Optional") for each in (ref, selector)):
            why = "does not exist" if other is None else "has no value yet"
            raise Wait(f"{ref_key} names {kind} {ref['name']}, which {why}")
    if values:
        holder[name], holder[ref_key] = (values, refs) if reference.many else (values[0], refs[0])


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
