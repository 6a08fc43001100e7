"""Reading null as Go does. It writes null for an empty list, map or time, and reads it as unset.

This is the slow way to decode, taken only after a null has been refused. A null stays wherever
the model allows `None` or says nothing of the type, since there it may be meant.
"""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec import inspect

_RECORDS = (inspect.StructType, inspect.DataclassType, inspect.TypedDictType)
_ZERO_TIME = "0001-01-01T00:00:00Z"

_type_of = lru_cache(maxsize=1024)(inspect.type_info)


def without_nulls(body: bytes, model: type) -> bytes:
    """The same JSON without the nulls that the model cannot hold."""
    return msgspec.json.encode(_cleaned(msgspec.json.decode(body), _type_of(model)))


def _cleaned(value: Any, expected: inspect.Type) -> Any:
    if not isinstance(value, (dict, list)):
        return value
    for choice in _choices(expected):
        if isinstance(value, list):
            if isinstance(choice, inspect.CollectionType):
                of = choice.item_type
                return [_cleaned(item, of) for item in value if _fits(item, of)]
            if isinstance(choice, inspect.TupleType) and len(value) == len(choice.item_types):
                return list(map(_cleaned, value, choice.item_types))
        elif isinstance(choice, inspect.DictType):
            of = choice.value_type
            return {key: _cleaned(item, of) for key, item in value.items() if _fits(item, of)}
        elif isinstance(choice, _RECORDS) and _has_its_tag(value, choice):
            return _cleaned_record(value, choice.fields)
    return value


def _cleaned_record(record: dict[str, Any], fields: tuple[inspect.Field, ...]) -> dict[str, Any]:
    for field in fields:
        if (key := field.encode_name) not in record:
            continue
        if _fits(record[key], field.type):
            record[key] = _cleaned(record[key], field.type)
        elif field.required and (empty := _empty(field.type)) is not None:
            record[key] = empty
        else:
            del record[key]
    return record


def _has_its_tag(value: dict[str, Any], record: inspect.Type) -> bool:
    if not isinstance(record, inspect.StructType) or record.tag_field is None:
        return True
    return bool(value.get(record.tag_field, record.tag) == record.tag)


def _fits(value: object, expected: inspect.Type) -> bool:
    """Whether a value may stay, which is false only for a null that the type refuses."""
    return value is not None or any(
        isinstance(choice, (inspect.NoneType, inspect.AnyType, inspect.RawType))
        or (isinstance(choice, inspect.LiteralType) and None in choice.values)
        for choice in _choices(expected)
    )


def _empty(expected: inspect.Type) -> Any:
    """The value for which Go writes null, if this type has one."""
    match _choices(expected):
        case [inspect.CollectionType()]:
            return []
        case [inspect.DictType()]:
            return {}
        case [inspect.BytesType()]:
            return ""
        case [inspect.DateTimeType()]:
            return _ZERO_TIME
    return None


def _choices(expected: inspect.Type) -> list[inspect.Type]:
    if isinstance(expected, inspect.Metadata):
        return _choices(expected.type)
    if isinstance(expected, inspect.UnionType):
        return [choice for each in expected.types for choice in _choices(each)]
    return [expected]
