"""The public face of a pool."""

from typing import Generic, TypeVar, TypeVarTuple

from caulk.runtime.spec.pool import PoolSpec

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Pool(Generic[T, *Args]):
    """How to open and close one sort of connection. Made by `Operator.pool`."""

    def __init__(self, spec: PoolSpec) -> None:
        self._inner = spec
        self.name = spec.name

    def __repr__(self) -> str:
        return repr(self._inner)
