"""A container's environment and command line, as the kubelet makes them."""

import re
from collections.abc import Iterable, Mapping, Sequence

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.sandbox.install.downward import downward_value
from caulk.sandbox.install.references import CONFIG_MAP, SECRET, References, missing_key

_REFERENCE = re.compile(r"\$\$|\$\(([^)]*)\)")
_PROGRAM = re.compile(r"(/[^/]+)*/s?bin/[^/]+")
_LONG_FLAG = re.compile(r"--.+|-[^-].+")
_KINDS = {"configMap": CONFIG_MAP, "secret": SECRET}


async def environment_of(
    pod: Json, container: Json, references: References, services: Mapping[str, str]
) -> dict[str, str]:
    """The container's variables, over those that describe `services`."""
    namespace, found = pod["metadata"]["namespace"], dict(services)
    for source in container.get("envFrom", ()):
        for field, kind in _KINDS.items():
            if named := source.get(f"{field}Ref"):
                data = await references.data(kind, namespace, named, "the container's envFrom")
                found |= {source.get("prefix", "") + k: _text(k, v) for k, v in data.items()}
    for variable in container.get("env", ()):
        name, source = variable["name"], variable.get("valueFrom", {})
        if not source:
            found[name] = _text(name, expand(variable.get("value", ""), found).encode())
        elif "fieldRef" in source or "resourceFieldRef" in source:
            found[name] = downward_value(pod, container, source)
        for field, kind in _KINDS.items():
            if named := source.get(f"{field}KeyRef"):
                data = await references.data(kind, namespace, named, f"the variable {name}")
                if named["key"] in data:
                    found[name] = _text(name, data[named["key"]])
                elif not named.get("optional"):
                    raise missing_key(kind, named, named["key"], f"the variable {name}")
    return found


def arguments_of(container: Json, environment: Mapping[str, str]) -> list[str]:
    """What follows the user's command: the container's `args`, after any flags in its `command`.

    The words before the first long flag name the image's program, as in ``python -m app``.
    Where the image's entry point is an init such as tini, the first of `args` names the program.
    """
    command: Sequence[str] = container.get("command", ())
    args: Sequence[str] = container.get("args", ())
    if not command and args and _PROGRAM.fullmatch(args[0]):
        command, args = args[:1], args[1:]
    first = next((n for n, word in enumerate(command) if _LONG_FLAG.fullmatch(word)), len(command))
    return [expand(word, environment) for word in (*command[first:], *args)]


def expand(text: str, environment: Mapping[str, str]) -> str:
    """Replaces ``$(NAME)`` if the name is known, and ``$$`` with ``$``."""
    return _REFERENCE.sub(lambda it: "$" if it[1] is None else environment.get(it[1], it[0]), text)


def service_variables(services: Iterable[Json]) -> dict[str, str]:
    """The variables that tell a container of Services, such as ``REDIS_SERVICE_HOST``."""
    found = {}
    for service in services:
        host, ports = service["spec"].get("clusterIP", "None"), service["spec"].get("ports")
        if host == "None" or not ports:
            continue
        own = {"SERVICE_HOST": host, "SERVICE_PORT": ports[0]["port"]}
        for each in ports:
            port, protocol = each["port"], each.get("protocol", "TCP")
            link, url = f"PORT_{port}_{protocol}", f"{protocol.lower()}://{host}:{port}"
            own.setdefault("PORT", url)
            own |= {link: url, f"{link}_PROTO": protocol.lower()}
            own |= {f"{link}_PORT": port, f"{link}_ADDR": host}
            if each.get("name"):
                own[f"SERVICE_PORT_{each['name']}"] = port
        for name, value in own.items():
            found[f"{service['metadata']['name']}_{name}".upper().replace("-", "_")] = str(value)
    return found


def _text(name: str, value: bytes) -> str:
    if b"\0" in value:
        raise UsageError(
            f"the variable {name} would hold a zero byte, which no process can be given"
        )
    return value.decode(errors="surrogateescape")
