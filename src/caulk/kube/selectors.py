"""Label and field selectors, matched locally in the way that the server matches them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from caulk.kube.errors import UsageError

Labels: TypeAlias = str | Mapping[str, Any] | None
"""``"tier in (a, b),!old"``, ``{"app": "web"}``, or ``matchLabels`` and ``matchExpressions``."""
Fields: TypeAlias = str | Mapping[str, str] | None
"""``"status.phase!=Failed"`` or ``{"spec.nodeName": "a"}``."""

_VALUE = re.compile(r"([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?")
_KEY = re.compile(r"([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?(?=.)" + _VALUE.pattern)
_LABEL_TERM = re.compile(
    r"""(?: !\s*(?P<absent>[^\s,]+)
          | (?P<key>[^\s,=!()]+)
            (?: \s*(?P<sign>==?|!=)\s*(?P<value>[^\s,]*)
              | \s+(?P<word>in|notin)\s*\((?P<values>[^()]*)\) )?
        ) \s*(?:,\s*(?=.)|\Z)""",
    re.VERBOSE,
)
_FIELD_TERM = re.compile(r"\s*([\w.]+)(==?|!=)((?:[^\\,=]|\\[\\,=])*)(?:,|\Z)")
_OPERATORS = {"In": True, "NotIn": False, "Exists": True, "DoesNotExist": False}
_RENAMED_FIELDS = {
    ("v1", "Event", "source"): "source.component",
    ("v1", "Namespace", "name"): "metadata.name",
    ("v1", "Pod", "spec.host"): "spec.nodeName",
    ("batch/v1", "Job", "status.successful"): "status.succeeded",
}


class _Term(NamedTuple):
    key: str
    wanted: bool
    values: tuple[str, ...]
    """The values to compare with. For a label, an empty tuple tests only for the key."""


def is_label_key(text: str) -> bool:
    """Whether this can be the key of a label or an annotation, or the name of a finalizer."""
    return bool(_KEY.fullmatch(text))


@dataclass(frozen=True, slots=True)
class LabelSelector:
    terms: tuple[_Term, ...] = ()

    @classmethod
    def of(cls, labels: Labels) -> "LabelSelector":
        if not labels:
            return cls()
        _check_type("labels", labels)
        terms = list(_parse_labels(labels) if isinstance(labels, str) else _mapped_labels(labels))
        for key, _, values in terms:
            if not (isinstance(key, str) and is_label_key(key)):
                raise UsageError(f"{key!r} cannot be the key of a label")
            for value in values:
                if not (isinstance(value, str) and _VALUE.fullmatch(value)):
                    raise UsageError(
                        f"{value!r} cannot be the value of label {key}: use a string of up to "
                        "63 letters, digits, '-', '_' and '.'"
                    )
        return cls(tuple(sorted(set(terms))))

    def __and__(self, other: "LabelSelector") -> "LabelSelector":
        return LabelSelector(tuple(sorted({*self.terms, *other.terms})))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __str__(self) -> str:
        return ",".join(map(_label_text, self.terms))

    @property
    def equalities(self) -> dict[str, str]:
        """The labels that must have one certain value, in the order of their keys."""
        return {key: values[0] for key, wanted, values in self.terms if wanted and len(values) == 1}

    def matches(self, labels: Mapping[str, str]) -> bool:
        for key, wanted, values in self.terms:
            if (labels.get(key) in values if values else key in labels) != wanted:
                return False
        return True


@dataclass(frozen=True, slots=True)
class FieldSelector:
    terms: tuple[_Term, ...] = ()

    @classmethod
    def of(cls, fields: Fields) -> "FieldSelector":
        if not fields:
            return cls()
        _check_type("fields", fields)
        if isinstance(fields, str):
            found = _scan(_FIELD_TERM, fields, 'field selector such as "status.phase!=Failed"')
            terms = [_Term(m[1], m[2] != "!=", (re.sub(r"\\(.)", r"\1", m[3]),)) for m in found]
        else:
            terms = [_Term(path, True, (value,)) for path, value in fields.items()]
        for path, _, (value,) in terms:
            if not (re.fullmatch(r"[\w.]+", path) and isinstance(value, str)):
                raise UsageError(f'{path!r} must be a path such as "spec.nodeName", with a string')
        return cls(tuple(sorted(terms)))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __str__(self) -> str:
        return ",".join(
            path + ("=" if wanted else "!=") + re.sub(r"([\\,=])", r"\\\1", value)
            for path, wanted, (value,) in self.terms
        )

    def matches(self, obj: Mapping[str, Any]) -> bool:
        """Matches by each field's path, though a server may define a field in another way."""
        for name, wanted, (value,) in self.terms:
            path = _RENAMED_FIELDS.get((obj.get("apiVersion", ""), obj.get("kind", ""), name), name)
            found: Any = obj
            for part in path.split("."):
                found = found.get(part) if isinstance(found, Mapping) else None
            if found is None:
                # Go omits zero values from JSON, so a missing field equals them.
                equal = value in ("", "0", "false")
            else:
                equal = value == (str(found).lower() if isinstance(found, bool) else str(found))
            if equal != wanted:
                return False
        return True


def _check_type(argument: str, selector: object) -> None:
    if not isinstance(selector, (str, Mapping)):
        raise UsageError(f"{argument}= takes a string or a dict, not a {type(selector).__name__}")


def _scan(term: re.Pattern[str], text: str, what: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(text):
        if not (match := term.match(text, position)):
            raise UsageError(f"{text!r} is not a {what}")
        position = match.end()
        yield match


def _parse_labels(text: str) -> Iterator[_Term]:
    for match in _scan(_LABEL_TERM, text.strip(), 'label selector such as "app=web,tier in (a,b)"'):
        if match["absent"]:
            yield _Term(match["absent"], False, ())
        elif match["sign"]:
            yield _Term(match["key"], match["sign"] != "!=", (match["value"],))
        elif match["word"]:
            values = {value.strip() for value in match["values"].split(",")}
            yield _Term(match["key"], match["word"] == "in", tuple(sorted(values)))
        else:
            yield _Term(match["key"], True, ())


def _mapped_labels(labels: Mapping[str, Any]) -> Iterator[_Term]:
    for key, value in labels.items():
        if key == "matchLabels" and not isinstance(value, str):
            yield from (_Term(name, True, (each,)) for name, each in (value or {}).items())
        elif key == "matchExpressions" and not isinstance(value, str):
            yield from map(_expression, value or ())
        else:
            yield _Term(key, True, (value,))


def _expression(expression: Mapping[str, Any]) -> _Term:
    operator, values = expression.get("operator"), tuple(expression.get("values") or ())
    if operator not in _OPERATORS or bool(values) != (operator in ("In", "NotIn")):
        raise UsageError(
            f"{dict(expression)} needs the operator In or NotIn with values, "
            "or Exists or DoesNotExist without"
        )
    return _Term(expression.get("key", ""), _OPERATORS[operator], values)


def _label_text(term: _Term) -> str:
    key, wanted, values = term
    if not values:
        return key if wanted else f"!{key}"
    if len(values) == 1:
        return f"{key}{'=' if wanted else '!='}{values[0]}"
    return f"{key} {'in' if wanted else 'notin'} ({','.join(values)})"
