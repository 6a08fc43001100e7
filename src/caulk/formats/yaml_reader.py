"""JSON values from the events of PyYAML's parser.

PyYAML's own builders will not do: Go gives words and merge keys other meanings, and they set no
limits and quote the text in their errors.
"""

import base64
import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

from caulk.formats import scalars
from caulk.formats.document import MAX_DEPTH, TOO_DEEP, ParsedDocument, Steps
from caulk.formats.errors import FormatError

MAX_ALIASED = 500_000
"""Values that aliases may add to one file. Every 64 characters of a string count as one more."""

# Lines are recorded to this depth, which reaches a label of an item of a List.
_LOCATED_DEPTH = 5
_STANDARD_TAG = "tag:yaml.org,2002:"
_TAGGED_TYPES = {"bool": (bool,), "int": (int,), "float": (int, float), "null": (type(None),)}
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_UNFINISHED = object()
_COMMON_MISTAKES = {
    r" *\t": "a tab in the indentation; use spaces",
    r"```": "a Markdown code fence; remove it",
    r"([^:#]*:| *-?)\xa0": "a no-break space, as copied from a web page; use a plain one",
}


def read_yaml(text: str, source: str, most_values: float = math.inf) -> list[ParsedDocument]:
    if found := _UNPRINTABLE.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise FormatError(f"{source}:{line}: YAML allows no control characters; remove this one")
    events = yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    builder = _Builder(events, most_values)
    try:
        return list(builder.documents())
    except yaml.MarkedYAMLError as error:
        raise FormatError(f"{source}:{_explain(error, text)}") from None
    except ValueError as error:
        raise FormatError(f"{source}:{builder.line}: {error}") from None


def _explain(error: yaml.MarkedYAMLError, text: str) -> str:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    # libyaml reads ahead, so it may reach its own limit on nesting before ours is checked.
    if "nesting depth" in str(error.problem):
        return f"{line}: {TOO_DEEP}"
    lines = text.split("\n", line)
    # The parser often reports the line after the mistake, so both lines are checked.
    for number in (line, line - 1):
        for pattern, cause in _COMMON_MISTAKES.items():
            if 0 < number <= len(lines) and re.match(pattern, lines[number - 1]):
                return f"{number}: not valid YAML: {cause}"
    # Only libyaml's messages are fixed sentences; those of the fallback parser quote the text.
    cause = str(error.problem) if yaml.__with_libyaml__ else "bad syntax"
    if error.context_mark and error.context_mark.line + 1 != line:
        cause += f" {error.context} from line {error.context_mark.line + 1}"
    return f"{line}: not valid YAML: {cause}"


class _Builder:
    """Builds values from parser events. When it raises `ValueError`, `line` is where it was."""

    def __init__(self, events: Iterator[yaml.Event], most_values: float) -> None:
        self.line = 1
        self._events = events
        self._most_values = most_values
        self._written = 0
        self._aliased = 0
        self._anchors: dict[str, Any] = {}
        self._lines: dict[Steps, int] = {}

    def documents(self) -> Iterator[ParsedDocument]:
        for event in self._until(yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent):
                self._anchors, self._lines = {}, {(): self.line}
                yield ParsedDocument(self._value(event, ()), self._lines)

    def _until(self, end: type[yaml.Event]) -> Iterator[yaml.Event]:
        while not isinstance(event := self._next(), end):
            yield event

    def _next(self) -> yaml.Event:
        event = next(self._events)
        self.line = event.start_mark.line + 1 if event.start_mark else self.line
        return event

    def _value(self, event: yaml.Event, steps: Steps) -> Any:
        value = self._node(event, steps)
        return scalars.as_json(value) if isinstance(value, float) else value

    def _check_count(self) -> None:
        if self._written + self._aliased > self._most_values:
            raise ValueError(f"over the limit of {self._most_values:,} values")

    def _node(self, event: Any, steps: Steps) -> Any:
        self._written += 1
        self._check_count()
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ValueError("an alias has no anchor before it; quote text that starts with *")
            return self._copy(self._anchors[event.anchor], len(steps))
        if event.anchor:
            self._anchors[event.anchor] = _UNFINISHED
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
        elif len(steps) >= MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(steps)
        else:
            value = self._mapping(steps)
        if event.anchor and self._anchors[event.anchor] is _UNFINISHED:
            self._anchors[event.anchor] = value
        return value

    def _sequence(self, steps: Steps) -> list[Any]:
        items: list[Any] = []
        for event in self._until(yaml.SequenceEndEvent):
            items.append(self._value(event, self._locate(*steps, len(items))))
        return items

    def _mapping(self, steps: Steps) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._until(yaml.MappingEndEvent):
            key = self._node(event, (*steps, "?"))
            if isinstance(key, (dict, list)):
                raise ValueError("a key cannot be a list or mapping; is a {{ template }} unfilled?")
            key = scalars.as_key(key)
            inner = self._locate(*steps, key)
            value = self._value(self._next(), inner)
            if key == "<<" and _may_merge(event):
                _merge(mapping, value)
            else:
                mapping[key] = value
        return mapping

    def _locate(self, *steps: str | int) -> Steps:
        if len(steps) <= _LOCATED_DEPTH:
            self._lines[steps] = self.line
        return steps

    def _copy(self, value: Any, depth: int) -> Any:
        """Aliases are copies, so that a change to one place never shows in another."""
        if value is _UNFINISHED:
            raise ValueError("an alias refers to a value that contains it")
        self._aliased += 1 + (len(value) // 64 if isinstance(value, str) else 0)
        if self._aliased > MAX_ALIASED:
            raise ValueError(f"aliases expand to more than {MAX_ALIASED:,} values")
        self._check_count()
        if not isinstance(value, (dict, list)):
            return value
        if depth >= MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        if isinstance(value, list):
            return [self._copy(item, depth + 1) for item in value]
        return {self._copy(k, depth): self._copy(v, depth + 1) for k, v in value.items()}


def _scalar(event: yaml.ScalarEvent) -> scalars.Scalar:
    if event.tag is None:
        return event.value if event.style else scalars.resolve(event.value)
    tag = event.tag.removeprefix(_STANDARD_TAG) if event.tag.startswith(_STANDARD_TAG) else ""
    if tag == "binary":
        try:
            content = base64.b64decode(event.value.replace("\n", ""), validate=True)
        except ValueError:
            raise ValueError("a value tagged !!binary is not base64") from None
        return content.decode(errors="replace")
    if tag not in _TAGGED_TYPES:
        return event.value
    value = scalars.resolve(event.value)
    if type(value) not in _TAGGED_TYPES[tag]:
        raise ValueError(f"a value does not fit its tag, !!{tag}")
    return value


def _may_merge(key: yaml.Event) -> bool:
    return isinstance(key, yaml.ScalarEvent) and (
        key.implicit[0] or key.tag == f"{_STANDARD_TAG}merge"
    )


def _merge(mapping: dict[str, Any], merged: Any) -> None:
    """Applies a ``<<`` key. As in Go, and against the standard, it overwrites earlier keys."""
    for each in reversed(merged) if isinstance(merged, list) else [merged]:
        if not isinstance(each, dict):
            raise ValueError("<< merges only a mapping or a list of mappings")
        mapping.update(each)
