"""What to put in ``Annotated[...]`` to tell the server what a type alone cannot."""

import re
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Scale:
    """Gives a defined kind the scale subresource, for ``kubectl scale`` and autoscalers.

    Each is a path of names on the wire: to the wanted replicas, to the present ones, and to the
    pods' label selector as a string, which a HorizontalPodAutoscaler needs.
    """

    spec: str = "spec.replicas"
    status: str = "status.replicas"
    selector: str | None = None

    def __post_init__(self) -> None:
        for name, roots in ("spec", "spec"), ("status", "status"), ("selector", "status|spec"):
            path = getattr(self, name)
            if (name, path) != ("selector", None) and not (
                isinstance(path, str) and re.fullmatch(rf"({roots})(\.[-\w]+)+", path)
            ):
                example = "status.selector" if name == "selector" else f"{name}.replicas"
                raise UsageError(f'Scale takes a path such as {name}="{example}", not {path!r}')


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
