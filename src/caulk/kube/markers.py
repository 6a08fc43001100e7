"""What to put in ``Annotated[...]`` to tell the server what a type alone cannot."""

from dataclasses import KW_ONLY, dataclass

from caulk.kube.errors import UsageError


@dataclass(frozen=True, slots=True)
class Rule:
    """A CEL expression that the server checks: ``Rule("self == oldSelf", message="is fixed")``.

    ``self`` is the field that it marks or, in the class keyword ``rules=[...]``, the whole model,
    whose fields go by their names on the wire.
    """

    expression: str
    _: KW_ONLY
    message: str | None = None

    def __post_init__(self) -> None:
        if not _is_text(self.expression):
            raise UsageError('a Rule needs a CEL expression, as in Rule("self > 0")')
        if self.message is None and "\n" in self.expression.strip():
            raise UsageError("a Rule of several lines needs message=")
        if self.message is not None and (not _is_text(self.message) or "\n" in self.message):
            raise UsageError("the message of a Rule is one line of text")


@dataclass(frozen=True, slots=True, init=False)
class ListKeys:
    """The fields that identify an item in a list of models: ``ListKeys("name")``.

    The server refuses two items with the same keys, and lets different writers own different items.
    """

    fields: tuple[str, ...]

    def __init__(self, *fields: str) -> None:
        if not fields or not all(map(_is_text, fields)):
            raise UsageError('ListKeys takes the names of fields, as in ListKeys("name", "port")')
        object.__setattr__(self, "fields", fields)


@dataclass(frozen=True, slots=True)
class Column:
    """Shows the field in ``kubectl get`` or, if `wide`, only in ``kubectl get -o wide``."""

    name: str
    _: KW_ONLY
    wide: bool = False

    def __post_init__(self) -> None:
        if not _is_text(self.name):
            raise UsageError('a Column needs a heading, as in Column("Replicas")')


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
