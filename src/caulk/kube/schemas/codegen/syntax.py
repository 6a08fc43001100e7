"""Python's spelling of names, values and descriptions, in which a CRD's text never becomes code."""

import keyword
import re
import textwrap
from collections.abc import Container, Iterable
from functools import cache
from itertools import chain, count

import msgspec

WIDTH = 100

_USED_IN_ANNOTATIONS = {"bool", "caulk", "datetime", "dict", "float", "int", "list", "str"}
_WORDS = re.compile(r"IPv[46]|[A-Z]{2,}s(?![a-z])|[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+")


def field_name(wire: str, taken: Container[str]) -> str:
    name = "_".join(_WORDS.findall(wire)).lower() or "field"
    if name[0].isdigit():
        name = f"field_{name}"
    if keyword.iskeyword(name) or name in _USED_IN_ANNOTATIONS:
        name += "_"
    return first_free([name], taken)


def pascal(wire: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in _WORDS.findall(wire))


def singular(name: str) -> str:
    """Names one item of a list. A name that is not a regular plural stays as it is."""
    for ending, instead in (
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("xes", "x"),
        ("iases", "ias"),
        ("uses", "us"),
    ):
        if name.endswith(ending):
            return name.removesuffix(ending) + instead
    return name if name.endswith(("ss", "us")) else name.removesuffix("s")


def first_free(names: list[str], taken: Container[str]) -> str:
    numbered = (f"{names[-1]}{number}" for number in count(2))
    return next(n for n in chain(names, numbered) if n not in taken and not keyword.iskeyword(n))


@cache
def default_wire_name(name: str) -> str:
    return msgspec.defstruct("Probe", [name], rename="camel").__struct_encode_fields__[0]


def can_be_a_field(wire: str) -> bool:
    """msgspec takes no name that JSON would have to escape."""
    return wire.isprintable() and not re.search(r'["\\]', wire)


def literal(value: object) -> str:
    if not isinstance(value, str):
        return repr(value)
    return '"' + _escaped(value).replace('"', '\\"') + '"'


def docstring(text: str | None) -> list[str]:
    """The lines of a docstring in a class's body, or none for an empty text."""
    lines = [
        _escaped(part).replace('"""', '\\"\\"\\"')
        for line in (text or "").strip().splitlines()
        for part in textwrap.wrap(line, WIDTH - 7, break_long_words=False, break_on_hyphens=False)
        or [""]
    ]
    if not lines:
        return []
    lines[0] = '"""' + " " * lines[0].startswith('"') + lines[0]
    if len(lines) == 1 and len(lines[0]) <= WIDTH - 7 and not lines[0].endswith('"'):
        return [f'    {lines[0]}"""']
    return [f"    {line}".rstrip() for line in (*lines, '"""')]


def bracketed(start: str, items: Iterable[str], end: str, indent: str = "") -> str:
    """One line if that fits, and otherwise one line for each item."""
    items = list(items)
    if len(line := f"{indent}{start}{', '.join(items)}{end}") <= WIDTH:
        return line
    return "\n".join([indent + start, *(f"{indent}    {each}," for each in items), indent + end])


def _escaped(text: str) -> str:
    return "".join(c if c.isprintable() and c != "\\" else ascii(c)[1:-1] for c in text)
