"""Reads the rule that is missing from the API server's answer 403."""

import json
import re
from typing import NamedTuple

from caulk.sandbox.proxy import Request

# These are the messages of RBAC. They read alike in JSON, once unescaped, and in protobuf.
_RESOURCE = re.compile(
    r'cannot (\w+) resource "([^"]*)" in API group "([^"]*)"(?: in the namespace "([^"]*)")?'
)
_PATH = re.compile(r'cannot (\w+) path "([^"]*)"')
_ESCALATION = "is attempting to grant RBAC permissions not currently held"
_NOT_HELD = re.compile(r"\{((?:APIGroups|NonResourceURLs):[^}]*)\}")
_FIELD = re.compile(r"(\w+):\[([^\]]*)\]")
_FIELDS = {"APIGroups": "apiGroups", "NonResourceURLs": "nonResourceURLs"}


class MissingRule(NamedTuple):
    rule: str
    """The rule as it would be written in a role."""
    namespace: str
    """Where it was needed, or empty if that was the whole cluster."""

    def __str__(self) -> str:
        where = f"in the namespace {self.namespace}" if self.namespace else "in a ClusterRole"
        return f"{self.rule} {where}"


def missing_rules(request: Request, reply: bytes) -> list[MissingRule]:
    """It is empty if something other than RBAC refused, such as a webhook or a quota."""
    text = reply.decode(errors="replace").replace('\\"', '"')
    if found := _RESOURCE.search(text):
        verb, resource, group, namespace = found.groups("")
        return [
            MissingRule(_rule(apiGroups=[group], resources=[resource], verbs=[verb]), namespace)
        ]
    if found := _PATH.search(text):
        return [MissingRule(_rule(nonResourceURLs=[found[2]], verbs=[found[1]]), "")]
    rules = []
    for listed in _NOT_HELD.findall(text.partition(_ESCALATION)[2]):
        fields = {
            _FIELDS.get(name, name[0].lower() + name[1:]): re.findall(r'"([^"]*)"', values)
            for name, values in _FIELD.findall(listed)
        }
        rules.append(MissingRule(_rule(**fields), request.namespace))
    return rules


def _rule(**fields: list[str]) -> str:
    return "{" + ", ".join(f"{name}: {json.dumps(values)}" for name, values in fields.items()) + "}"
