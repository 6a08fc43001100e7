"""The values that a watches.yaml forces on every release."""

import json
import os
import re
from pathlib import Path
from typing import Any

from caulk.formats import go_template
from caulk.formats.errors import FormatError
from caulk.kube.codec import Json

LARGEST_INDEX = 65536

# This matches what Go's os.ExpandEnv does, for which one sign or digit is a name too.
_VARIABLE = re.compile(r"\$(?:\{([^}]*)\}|([-*#$@!?0-9]|\w+)|\{)", re.ASCII)
_ACTION = re.compile(r"\{\{.*?\}\}", re.DOTALL)
_ENV_CALL = re.compile(r'(?<![\w.$"])env\s+"(\w+)"')
_STEP = re.compile(r"((?:[^\\.\[]|\\.)+)((?:\[[0-9]{1,9}\])*)(?:\.(?=.)|\Z)", re.DOTALL)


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


def over(weaker: Json, stronger: Json) -> Json:
    """Merges maps and replaces all else. A null is kept, since it tells Helm to drop a default."""
    both = (
        k for k, v in stronger.items() if isinstance(v, dict) and isinstance(weaker.get(k), dict)
    )
    return {**weaker, **stronger, **{key: over(weaker[key], stronger[key]) for key in both}}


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
        steps += [re.sub(r"\\(.)", r"\1", found[1], flags=re.DOTALL), *indexes]
        position = found.end()
    return steps
