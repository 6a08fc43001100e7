"""What a namespaced resource may name, and what it may ask for through a ClusterProviderConfig."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from caulk.kube.codec import Json
from caulk.kube.errors import ConfigError
from caulk.managed.models import Config, Resource


def reachable_namespace(own: str, named: str | None, what: str) -> str:
    """Returns the namespace in which an object of the namespace `own` looks for `what`.

    Another namespace is refused before anything is read, so the error shows nothing of what is
    there.
    """
    if own and named and named != own:
        raise ConfigError(
            f"{what} is in the namespace {named}, but an object in {own} can reach only its own"
        )
    return own or named or ""


def is_shared(config: Config, resource: Resource) -> bool:
    """Whether the resource borrows credentials that its namespace does not hold."""
    return resource.metadata.namespace != config.metadata.namespace


def check_namespace_allowed(config: Config, resource: Resource) -> None:
    allowed = getattr(config.spec, "allowed_namespaces", None)
    namespace = resource.metadata.namespace
    if allowed is not None and not any(fnmatchcase(namespace, each) for each in allowed):
        raise ConfigError(f"{_named(config)} does not have {namespace} in its allowedNamespaces")


def check_parameters(
    config: Config, resource: Resource, parameters: Json, privileged: Sequence[str]
) -> None:
    """Refuses another spelling of a field, and privileged fields that are not allowed."""
    model = getattr(resource.spec, "for_provider", None)
    fields = {each.casefold(): each for each in getattr(model, "__struct_encode_fields__", ())}
    for key in parameters:
        # The server might take it for that field, and so write to a resource that was not checked.
        if fields.get(key.casefold(), key) != key:
            raise ConfigError(f"forProvider.{key} must be spelt {fields[key.casefold()]}")
    for path in () if getattr(config.spec, "allow_privileged", None) else privileged:
        # Even an empty object may turn something on.
        if any(each not in (None, False, "") for each in values_at(parameters, path)):
            raise ConfigError(
                f"{path} acts with the server's own identity, which {_named(config)} does not "
                "allow: use a ProviderConfig in this namespace, or have allowPrivileged set there"
            )


def values_at(value: Any, path: str) -> Iterator[Any]:
    """Yields the values at a dotted path, in which ``*`` is every item of a list or a map.

    Case is ignored, as it is by a server that is written in Go. Otherwise another spelling of a
    field would pass unchecked.
    """
    step, _, rest = path.partition(".")
    if not step:
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if step == "*" or key.casefold() == step.casefold():
                yield from values_at(item, rest)
    elif isinstance(value, list) and step == "*":
        for item in value:
            yield from values_at(item, rest)


def _named(config: Config) -> str:
    return f"{config.__kind__.kind} {config.metadata.name}"
