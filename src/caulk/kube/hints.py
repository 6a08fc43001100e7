"""Type annotations, without the wrappers that make no difference to the JSON."""

import inspect
import re
import sys
import types
import typing
from dataclasses import dataclass
from typing import Annotated, Any, Final, TypeVar, Union

import msgspec

Marker = TypeVar("Marker")


@dataclass(frozen=True)
class Hint:
    """An unwrapped annotation.

    ``Annotated[list[int], marker]`` has the origin `list`, one argument and one marker.
    """

    bare: Any
    markers: tuple[object, ...]

    @property
    def origin(self) -> Any:
        return typing.get_origin(self.bare) or self.bare

    @property
    def args(self) -> tuple[Any, ...]:
        return typing.get_args(self.bare)

    @property
    def is_union(self) -> bool:
        return self.origin in (Union, types.UnionType)

    def __str__(self) -> str:
        written = self.bare.__name__ if isinstance(self.bare, type) else str(self.bare)
        return re.sub(r"([\w<>]+\.)+(?=\w)", "", written)

    def marked(self, kind: type[Marker]) -> list[Marker]:
        return [marker for marker in self.markers if isinstance(marker, kind)]

    def subclasses(self, base: Any) -> bool:
        return isinstance(self.origin, type) and issubclass(self.origin, base)

    def choices(self) -> list["Hint"]:
        """The members of a union, however nested, or else this alone. They inherit its markers."""
        if not self.is_union:
            return [] if self.bare is msgspec.UnsetType else [self]
        members = (unwrap(arg, self.markers) for arg in self.args)
        return [choice for member in members for choice in member.choices()]

    def besides_none(self) -> list["Hint"]:
        return [each for each in self.choices() if each.bare is not types.NoneType]

    def sole(self) -> "Hint | None":
        """The only type that is allowed besides `None`, if there is just one."""
        choices = self.besides_none()
        return choices[0] if len(choices) == 1 else None


def unwrap(annotation: Any, markers: tuple[object, ...] = ()) -> Hint:
    """Sees through `Annotated`, `Final`, `NewType` and ``type`` statements."""
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (Annotated, Final):
        return unwrap(args[0], (*args[1:], *markers))
    if isinstance(annotation, typing.NewType):
        return unwrap(annotation.__supertype__, markers)
    if _is_alias(annotation):
        return unwrap(annotation.__value__, markers)
    if _is_alias(origin):
        return unwrap(origin.__value__[args], markers)
    return Hint(types.NoneType if annotation is None else annotation, markers)


def field_naming(model: type, name: str | None) -> str | None:
    """The first field whose annotation, as written, mentions a name."""
    for base in model.__mro__:
        for field, annotation in _annotations_of(base).items():
            if name in re.findall(r"\w+", str(annotation)):
                return str(field)
    return None


def _annotations_of(model: type) -> dict[str, Any]:
    """A class's own annotations, even those that name something undefined."""
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(model, format=annotationlib.Format.FORWARDREF)
    return inspect.get_annotations(model)


def _is_alias(annotation: object) -> bool:
    return type(annotation).__name__ == "TypeAliasType"  # Python 3.11 has no such class
