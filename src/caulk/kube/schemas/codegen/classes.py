"""Turning the schemas of CRDs into one module of classes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from caulk.formats.errors import FormatError
from caulk.kube.kinds import Kind, resource_of
from caulk.kube.schemas.codegen import syntax
from caulk.kube.schemas.codegen.reading import Crd, Schema, Version

DEEPEST = 50

_FREE_FORM = "dict[str, Any]"
_SCALARS = {"string": str, "integer": int, "number": float, "boolean": bool}
_IMPORTS = {"Any": "typing", "Literal": "typing", "datetime": "datetime"}


class _Type(NamedTuple):
    text: str
    empty: str | None = None
    """The argument of `caulk.field` that gives an empty value, if the type has one."""


def module_source(crds: Sequence[Crd], *, all_versions: bool) -> str:
    module, roots = _Module(), []
    # The kinds get their names first, so that no part of another kind takes one.
    for crd in crds:
        for number, version in enumerate(crd.served if all_versions else crd.served[:1]):
            name = crd.names.kind[0].upper() + crd.names.kind[1:]
            name += version.name.capitalize().replace("-", "").replace(".", "") if number else ""
            name = syntax.first_free(
                [name, name + syntax.pascal(crd.group.split(".")[0])], module.names
            )
            module.names.add(name)
            roots.append((name, crd, version))
    for root in roots:
        module.add_kind(*root)
    return module.source()


class _Module:
    def __init__(self) -> None:
        self.names = {*_IMPORTS}
        self._imported: set[str] = set()
        self._reserved: set[str] = set()
        self._classes: list[str] = []
        self._by_body: dict[str, str] = {}
        """The name of each class by its body, so that parts which are the same share one class."""

    def source(self) -> str:
        head = ['"""Classes that `caulk models` wrote from CRDs."""', ""]
        for module in sorted({_IMPORTS[name] for name in self._imported}):
            names = sorted(name for name in self._imported if _IMPORTS[name] == module)
            head.append(f"from {module} import {', '.join(names)}")
        head += ["", "import caulk"] if self._imported else ["import caulk"]
        return "\n\n\n".join(["\n".join(head), *self._classes]) + "\n"

    def add_kind(self, name: str, crd: Crd, version: Version) -> None:
        root, api = version.schema.root, f"{crd.group}/{version.name}"
        fields = {
            wire: schema
            for wire, schema in (root.properties or {}).items()
            if wire not in ("apiVersion", "kind", "metadata")
        }
        if root.keeps_unknown:
            fields = {"spec": Schema("object"), "status": Schema("object"), **fields}
        for wire in fields:
            if not syntax.can_be_a_field(wire):
                raise FormatError(f"{crd.names.kind} has a field {wire!r}, which no class can have")
        keywords = {"api": api}
        if name != crd.names.kind:
            keywords["kind"] = crd.names.kind
        if crd.names.plural != resource_of(Kind(api, crd.names.kind)):
            keywords["plural"] = crd.names.plural
        if crd.scope == "Cluster":
            keywords["scope"] = crd.scope
        bases = ["caulk.Resource", *(f"{k}={syntax.literal(v)}" for k, v in keywords.items())]
        # The spec and the status get the plain names, though a pod's spec within them comes first.
        self._reserved = {name + syntax.pascal(wire) for wire in fields}
        body = self._body(fields, set(root.required or ()) - {"status"}, (name,))
        self._add(syntax.bracketed(f"class {name}(", bases, "):"), root.description, body)

    def _add(self, head: str, description: str | None, body: str) -> None:
        parts = filter(None, ["\n".join(syntax.docstring(description)), body])
        self._classes.append(head + "\n" + ("\n\n".join(parts) or "    pass"))

    def _body(self, fields: dict[str, Schema], required: set[str], path: tuple[str, ...]) -> str:
        lines, taken = [], {"metadata"} if len(path) == 1 else set[str]()
        for wire, schema in fields.items():
            taken.add(name := syntax.field_name(wire, taken))
            inner = (*path, syntax.pascal(wire))
            # An object has no status until somebody writes one, so nothing in it can be required.
            type = self._type(schema, inner, lenient=len(path) == 1 and wire == "status")
            annotation, default = _with_default(type, schema, wire in required, top=len(path) == 1)
            lines.append(_declaration(name, wire, annotation, default))
            lines += syntax.docstring(schema.description)
        return "\n".join(lines)

    def _type(self, schema: Schema, path: tuple[str, ...], *, lenient: bool = False) -> _Type:
        if len(path) > DEEPEST:
            raise FormatError(f"the schema of {path[0]} is nested more than {DEEPEST} deep")
        if schema.int_or_string:
            return _Type("int | str")
        if schema.type in _SCALARS:
            return _Type(self._scalar(schema))
        if schema.type == "array":
            return _Type(f"list[{self._item(schema.items, path)}]", "default=[]")
        if schema.type != "object" and not schema.properties:
            return _Type(self._use("Any"))
        if not schema.properties:
            values = schema.values if isinstance(schema.values, Schema) else None
            return _Type(f"dict[str, {self._item(values, path)}]", "default={}")
        # A class would drop the fields that it does not declare.
        open_ended = schema.keeps_unknown or schema.embedded or schema.values
        if open_ended or not all(map(syntax.can_be_a_field, schema.properties)):
            self._use("Any")
            return _Type(_FREE_FORM, "default={}")
        required = set() if lenient else {*(schema.required or ())} & schema.properties.keys()
        body = self._body(schema.properties, required, path)
        top = len(path) == 2
        if top or (name := self._by_body.get(body)) is None:
            choices = [path[0] + "".join(path[start:]) for start in range(len(path) - 1, 0, -1)]
            taken = self.names if top else self.names | self._reserved
            self.names.add(name := syntax.first_free(choices, taken))
            self._by_body.setdefault(body, name)
            self._add(f"class {name}(caulk.Model):", None, body)
        return _Type(name, None if required else f"default_factory={name}")

    def _item(self, schema: Schema | None, path: tuple[str, ...]) -> str:
        if schema is None:
            return self._use("Any")
        # The empty name counts towards the depth, and adds nothing to the class's name.
        text = self._type(schema, (*path[:-1], "", syntax.singular(path[-1]))).text
        return _optional(text) if schema.nullable else text

    def _scalar(self, schema: Schema) -> str:
        python = _SCALARS[schema.type]
        values = [each for each in schema.enum or () if each is not None]
        if python in (str, int) and values and all(type(each) is python for each in values):
            return (
                f"{self._use('Literal')}[{', '.join(map(syntax.literal, dict.fromkeys(values)))}]"
            )
        if python is str and schema.format == "date-time":
            return self._use("datetime")
        return python.__name__

    def _use(self, name: str) -> str:
        self._imported.add(name)
        return name


def _with_default(
    type: _Type, schema: Schema, required: bool, *, top: bool
) -> tuple[str, str | None]:
    """Returns a field's annotation, and the argument of `caulk.field` that gives its default."""
    if not schema.nullable:
        if _fits(schema.default, schema, type):
            return type.text, f"default={syntax.literal(schema.default)}"
        if schema.default is None and required:
            return type.text, None
        # Below the top, an absent part often means something else than an empty one.
        is_class = type.empty and type.empty.startswith("default_factory")
        if type.empty and (top if is_class else not schema.default):
            return type.text, type.empty
    return _optional(type.text), "default=None"


def _fits(default: object, schema: Schema, annotation: _Type) -> bool:
    if annotation.text == "datetime" or (schema.enum and default not in schema.enum):
        return False
    if schema.int_or_string:
        return type(default) in (int, str)
    if schema.type == "number":
        return type(default) is int or (type(default) is float and math.isfinite(default))
    return type(default) is _SCALARS.get(schema.type)


def _optional(text: str) -> str:
    return text if text == "Any" else f"{text} | None"


def _declaration(name: str, wire: str, annotation: str, default: str | None) -> str:
    arguments = [default] if default else []
    if syntax.default_wire_name(name) != wire:
        arguments.append(f"name={syntax.literal(wire)}")
    elif not default:
        return f"    {name}: {annotation}"
    elif default.startswith("default="):
        return f"    {name}: {annotation} = {default.removeprefix('default=')}"
    return syntax.bracketed(f"{name}: {annotation} = caulk.field(", arguments, ")", "    ")
