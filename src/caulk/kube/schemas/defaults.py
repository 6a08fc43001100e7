"""A field's default, as the server wants it in a schema."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import FieldInfo

from caulk.kube.codec import Json, plain
from caulk.kube.errors import UsageError
from caulk.kube.schemas.keywords import LIST_KEYS, RULES, Inexpressible


def default_of(field: FieldInfo, schema: Json) -> Any:
    """The default as JSON, or `None` where the field is simply absent."""
    value = _make(field)
    if value is msgspec.UNSET or (value is None and _allows_none(field)):
        return None
    try:
        default = plain(value)
        msgspec.json.decode(msgspec.json.encode(default), type=field.type)
    except (msgspec.ValidationError, UsageError) as error:
        raise Inexpressible(
            f"its default does not fit its own type ({error}); change one of them, "
            "or make it `| None = None`"
        ) from None
    if default != plain(_make(field)):
        raise Inexpressible(
            "its default differs each time, but a CRD holds just one; make it `| None = None` "
            "and fill it in when reconciling"
        )
    completed = _complete(default, schema)
    # The server checks rules against a default as it is written, before filling in those below it.
    return completed if _has_rules(schema) else default


def _make(field: FieldInfo) -> Any:
    return field.default_factory() if callable(field.default_factory) else field.default


def _allows_none(field: FieldInfo) -> bool:
    try:
        return msgspec.convert(None, field.type) is None
    except msgspec.ValidationError:
        return False


def _complete(value: Any, schema: Json) -> Any:
    """Fills in the defaults inside a value, and checks what msgspec does not check."""
    if isinstance(value, dict):
        properties = schema.get("properties", {})
        defaults = {name: each["default"] for name, each in properties.items() if "default" in each}
        return {
            name: _complete(item, properties.get(name, schema.get("additionalProperties", {})))
            for name, item in (defaults | value).items()
        }
    if isinstance(value, list):
        items = [_complete(item, schema.get("items", {})) for item in value]
        keys = schema.get(LIST_KEYS)
        if keys and len({tuple(item[key] for key in keys) for item in items}) < len(items):
            raise Inexpressible("its default has two items with the same ListKeys; remove one")
        return items
    if value and schema.get("format") == "date-time" and not datetime.fromisoformat(value).tzinfo:
        raise Inexpressible("its default has a time without a zone; give it tzinfo=UTC")
    return value


def _has_rules(schema: Json) -> bool:
    inner = [schema[key] for key in ("items", "additionalProperties") if key in schema]
    return RULES in schema or any(map(_has_rules, [*inner, *schema.get("properties", {}).values()]))
