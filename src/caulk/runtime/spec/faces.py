"""How the rest of caulk gets from a public object to the internal one behind it."""

from typing import Protocol, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Face(Protocol[T_co]):
    """A public object that wraps an internal one.

    Its members without an underscore are public API, so the internal object is reached only through
    `unwrap`.
    """

    @property
    def _inner(self) -> T_co: ...


def unwrap(face: Face[T]) -> T:
    return face._inner  # noqa: SLF001
