"""The public names, as lines. An optional keyword has a line of its own, so a new one adds a line.

Annotations are left out: they name private aliases, and Python's versions print them differently.
"""

import ast
import dataclasses
import inspect
import textwrap
from collections.abc import Coroutine
from importlib import import_module
from inspect import Parameter
from typing import get_origin

import msgspec

from caulk.cache.cache import KindStatistics
from caulk.kube.certificates import Identity
from caulk.kube.errors import Cause
from caulk.managed import models
from caulk.runtime.state.statistics import ControllerStatistics
from caulk.sandbox.proxy.matching import Criteria
from caulk.testing import plugin

MODULES = ["caulk", "caulk.fleet", "caulk.helm", "caulk.managed", "caulk.testing"]
PUBLIC = {
    f"{name}.{each}": getattr(module, each)
    for name, module in zip(MODULES, map(import_module, MODULES), strict=True)
    for each in module.__all__
}

REACHED = {
    "caulk.ApiError.causes[]": Cause,
    "caulk.Authority.identity": Identity,
    "caulk.Statistics.cached[]": KindStatistics,
    "caulk.Statistics.controllers[]": ControllerStatistics,
    "caulk.managed.Config.status": models.ConfigStatus,
    "caulk.managed.ConfigSpec.credentials": models.CredentialsSpec,
    "caulk.managed.Ref.policy": models.Policy,
    "caulk.managed.Resource.status": models.Status,
    "caulk.managed.Spec.write_connection_secret_to_ref": models.SecretName,
    "caulk.testing.Proxy.**criteria": Criteria,
}
"""Classes without a public name, whose members are public all the same."""

HANDED_OUT = {
    *("Admission", "Change", "Context", "Controller", "Gauge", "Listing", "Pool", "Statistics"),
    *("Attachment", "Health", "Roster"),
    *("Chart", "Release", "ReleaseError"),
    "External",
    *("Fault", "Nodes", "Operate", "Request", "Running", "Simulation"),
}
"""Only caulk makes these, so their constructors may change."""

_SPECIAL = {"__aenter__", "__call__", "__enter__", "__kind__"}


def lines():
    for name, value in PUBLIC.items():
        if not value.__module__.startswith("caulk."):
            yield f"{name}  from {value.__module__.partition('.')[0]}"
        elif isinstance(value, type):
            yield from _class(name, value)
        else:
            yield from _function(name, value)
    for name, value in REACHED.items():
        yield from _members(name, value)
    for name, value in vars(plugin).items():
        if type(value) is type(plugin.namespace) and not name.startswith("_"):
            yield f"fixture {name}"


def _class(name, cls):
    yield f"{name}  class"
    for base in cls.__mro__[1:]:
        if public := next((each for each, value in PUBLIC.items() if value is base), None):
            yield f"{name}  is a {public}"
    if type(cls) is not type(cls.__base__) and issubclass(cls, msgspec.Struct):
        for each in inspect.signature(type(cls).__new__).parameters.values():
            if each.kind is Parameter.KEYWORD_ONLY:
                yield f"{name}  class keyword {_parameter(each)}"
    given = [] if cls.__name__ in HANDED_OUT else _constructor(cls)
    if given:
        yield from _call(name, given)
    # A record's fields have been listed as its arguments.
    record = dataclasses.is_dataclass(cls) or issubclass(cls, msgspec.Struct)
    yield from _members(name, cls, but=[each.name for each in given if record])


def _constructor(cls):
    if issubclass(cls, msgspec.Struct):
        return [
            Parameter(each.name, Parameter.KEYWORD_ONLY, default=_default(each))
            for each in msgspec.structs.fields(cls)
        ]
    if not inspect.isfunction(init := vars(cls).get("__init__")):
        return []
    made = {}
    if dataclasses.is_dataclass(cls):
        made = {each.name: _default(each) for each in dataclasses.fields(cls)}
    return [
        each if each.default is each.empty else each.replace(default=made.get(name, each.default))
        for name, each in inspect.signature(init).parameters.items()
    ][1:]


def _default(field):
    absent = (dataclasses.MISSING, msgspec.NODEFAULT)
    if field.default_factory not in absent:
        return field.default_factory()
    return Parameter.empty if field.default in absent else field.default


def _members(name, cls, but=()):
    inherited = {each for base in cls.__mro__[1:] if base in PUBLIC.values() for each in _own(base)}
    members = set()
    for base in cls.__mro__:
        if base is not cls and base in PUBLIC.values():
            break
        members |= _own(base)
    for member in sorted(members - inherited - {*but}):
        value = inspect.getattr_static(cls, member, None)
        if isinstance(value, classmethod) or inspect.isfunction(value):
            yield from _function(f"{name}.{member}", getattr(value, "__func__", value), bound=True)
        elif value is None or inspect.isdatadescriptor(value) or dataclasses.is_dataclass(cls):
            yield f"{name}.{member}"
        else:
            yield f"{name}.{member} = {_value(value)}"


def _own(cls):
    """What a class defines, annotates, or sets on `self`."""
    if not cls.__module__.startswith("caulk."):
        return set()
    tree = ast.parse(textwrap.dedent(inspect.getsource(cls)))
    assigned = [
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if ast.unparse(node.value) == "self"
    ]
    names = {*vars(cls), *inspect.get_annotations(cls), *assigned}
    return {each for each in names if not each.startswith("_") or each in _SPECIAL}


def _function(name, function, *, bound=False):
    signature = inspect.signature(function)
    awaited = get_origin(signature.return_annotation) is Coroutine
    note = "  async" if awaited or inspect.iscoroutinefunction(function) else ""
    return _call(name, [*signature.parameters.values()][bound:], note)


def _call(name, parameters, note=""):
    optional = [p for p in parameters if p.kind is p.KEYWORD_ONLY and p.default is not p.empty]
    rest = [
        p.replace(
            annotation=p.empty, default=p.empty if p.default is p.empty else _Shown(p.default)
        )
        for p in parameters
        if p not in optional
    ]
    yield f"{name}{inspect.Signature(rest)}{note}"
    yield from (f"{name}(…, {_parameter(each)})" for each in optional)


def _parameter(parameter):
    return f"{parameter.name}={_value(parameter.default)}"


class _Shown:
    def __init__(self, value):
        self._value = value

    def __repr__(self):
        return _value(self._value)


def _value(value):
    """A record shows only what differs from its defaults, so that it may gain fields."""
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.fields(value)
    elif dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
    else:
        return "<function>" if callable(value) else repr(value)
    said = [each.name for each in fields if getattr(value, each.name) != _default(each)]
    return f"{type(value).__name__}({', '.join(f'{n}={getattr(value, n)!r}' for n in said)})"
