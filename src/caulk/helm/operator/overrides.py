"""The values that a watches.yaml forces on every release."""

import copy
import json
import logging
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from caulk.formats import go_template
from caulk.formats.errors import FormatError
from caulk.kube.codec import Json

log = logging.getLogger("caulk")

LARGEST_INDEX = 65536

# This matches what Go's os.ExpandEnv does, for which one sign or digit is a name too.
_VARIABLE = re.compile(r"\$(?:\{([^}]*)\}|([-*#$@!?0-9]|\w+)|\{)", re.ASCII)
_ACTION = re.compile(r"\{\{.*?\}\}", re.DOTALL)
_ENV_CALL = re.compile(r'(?<![\w.$"])env\s+"(\w+)"')
_STEP = re.compile(r"((?:[^\\.\[]|\\.)+)((?:\[[0-9]{1,9}\])*)(?:\.(?=.)|\Z)", re.DOTALL)

_ASSIGNMENT = re.compile(
    r"(?P<path>(?:[^\\=,]|\\.)*)="
    r"(?:\{(?P<list>(?:[^\\}]|\\.)*)\}|(?!\{)(?P<text>(?:[^\\,]|\\.?)*)),?",
    re.DOTALL,
)
_ITEM = re.compile(r"((?:[^\\,]|\\.)*),", re.DOTALL)


class Overrides:
    """Gathers an entry's overrides as they are written, and as operator-sdk reads them."""

    def __init__(self, *, parse: bool, suppress: bool) -> None:
        self.parsed: Json = {}
        self.in_force: Json = self.parsed if parse else {}
        self._suppress = suppress

    def add_value(self, path: str, value: Any) -> None:
        put(self.in_force, path, value)
        if self.parsed is not self.in_force:
            with suppress(FormatError):  # The other reading has given the path another shape.
                put(self.parsed, path, copy.deepcopy(value))

    def add_text(self, path: str, text: str) -> None:
        if self.parsed is self.in_force:
            for each in parse(path, text):
                put(self.parsed, *each)
            return
        put(self.in_force, path, text)
        tried = copy.deepcopy(self.parsed)
        try:
            for each in (assignments := parse(path, text)):
                put(tried, *each)
        except FormatError:  # operator-sdk would refuse it, so it has only one reading.
            self.add_value(path, text)
            return
        self.parsed = tried
        if assignments != [(path, text)]:
            readings = ({path: text}, dict(assignments))
            log.warning(
                "Override %s is read as %s, but operator-sdk reads it as %s. Releases that "
                "operator-sdk made keep its reading. For all to have that, give "
                "--parse-override-values",
                path,
                *(
                    "****" if self._suppress else json.dumps(each, ensure_ascii=False)
                    for each in readings
                ),
            )


def expand(text: str, helm: Path) -> str:
    """Expands environment variables, and then the Go template.

    Braces that come only from a variable's value do not make the text a template.
    """
    expanded = _VARIABLE.sub(lambda found: os.environ.get(found[1] or found[2] or "", ""), text)
    if "{{" not in text:
        return expanded
    return go_template.render(_ACTION.sub(_without_env, expanded), helm=helm)


def put(values: Json, path: str, value: Any) -> None:
    r"""Sets ``a.b[0].c``, in which ``\.`` is a dot within a name."""
    steps = _steps(path)
    holder: Any = values
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        _make_room(holder, step)
        if following is None:
            holder[step] = value
        elif holder[step] is None:
            holder[step] = [] if isinstance(following, int) else {}
        holder = holder[step]


def parse(path: str, text: str) -> list[tuple[str, str | list[str]]]:
    r"""Reads ``path=text`` as ``--set-string`` does, and returns each path with its value.

    A comma begins another assignment, ``{a,b}`` is a list, and ``\`` escapes any character.
    """
    line, position = f"{path}={text}", 0
    found: list[tuple[str, str | list[str]]] = []
    while position < len(line):
        if not (part := _ASSIGNMENT.match(line, position)):
            raise FormatError(
                r"as with --set, a comma must be followed by path=value, and a list must end "
                r"with }. Write \, or \{ for the character itself"
            )
        items = part["list"] is not None and _ITEM.findall(part["list"] + ",")
        found.append(
            (part["path"], [*map(_unescaped, items)] if items else _unescaped(part["text"]))
        )
        position = part.end()
    return found


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.?)", r"\1", text, flags=re.DOTALL)


def _make_room(holder: Any, step: str | int) -> None:
    if isinstance(step, int) and isinstance(holder, list):
        holder.extend([None] * (step + 1 - len(holder)))
    elif isinstance(step, str) and isinstance(holder, dict):
        holder.setdefault(step, None)
    else:
        raise FormatError("another override gives part of this path a different shape")


def _without_env(action: re.Match[str]) -> str:
    """Rewrites calls of `env`, a function that Helm's template engine does not have."""
    return _ENV_CALL.sub(
        lambda call: json.dumps(os.environ.get(call[1], ""), ensure_ascii=False), action[0]
    )


def _steps(path: str) -> list[str | int]:
    steps: list[str | int] = []
    position = 0
    while position < len(path) or not steps:
        if not (found := _STEP.match(path, position)):
            raise FormatError("not a path such as image.tag or hosts[0].name")
        indexes = [int(each) for each in re.findall("[0-9]+", found[2])]
        if any(each > LARGEST_INDEX for each in indexes):
            raise FormatError(f"an index is limited to {LARGEST_INDEX:,}")
        steps += [_unescaped(found[1]), *indexes]
        position = found.end()
    return steps
