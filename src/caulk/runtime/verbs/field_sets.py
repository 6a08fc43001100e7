"""The fields that an apply would own, worked out as the server's structured-merge-diff does."""

from typing import Any

import msgspec

from caulk.kube.api import Api
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.secrecy import GO_JSON
from caulk.runtime.state.merge_rules import MergeRules
from caulk.runtime.verbs.blockers.managed_fields import item_step
from caulk.runtime.verbs.blockers.schema import MergeSchema, fetch_schema

UNOWNED = msgspec.Raw(b"unowned")
"""In an intent, this stands for a value that is neither compared nor owned."""

_MISSING = msgspec.Raw(b"missing")
"""Like `UNOWNED` it is not JSON, and so equals no value."""
_UNDESCRIBED = MergeRules()
_MAPS = MergeRules(is_guess=True)
_REFERENCES = MergeRules(others=MergeRules(is_atomic_map=True), keys={"uid": None})
_METADATA = MergeRules({"ownerReferences": _REFERENCES}, _MAPS, is_guess=True)

GUESS = MergeRules({"metadata": _METADATA}, _MAPS, is_guess=True)
"""Rules that suit a ConfigMap and its like, and spare fetching a schema.

They treat nothing as one value that might have parts. So if the server has recorded the same
fields, that proves the guess right.
"""

_BUILT_IN = "io.k8s.api."
_DEFAULTS = {
    "core.v1.ObjectFieldSelector": {"apiVersion": "v1"},
    "core.v1.ResourceFieldSelector": {"divisor": "0"},
    "networking.v1.NetworkPolicyPort": {"protocol": "TCP"},
    "rbac.v1.RoleRef": {"apiGroup": "rbac.authorization.k8s.io"},
    "rbac.v1.Subject": {"apiGroup": "rbac.authorization.k8s.io"},
}
"""What the server adds inside atomic values that manifests often leave short.

Its schema does not tell. A CRD's defaults are not used either, because they may change.
"""

_encode = msgspec.json.Encoder(order="sorted").encode


class Differs(Exception):
    """The object lacks a value of the intent, or has its list items in another order."""


class NeedsSchema(Exception):
    """The intent has a list, of which `GUESS` cannot tell how it merges."""


def field_set(rules: MergeRules, intent: Json, live: Json) -> Json:
    """Returns the ``fieldsV1`` of an apply of `intent`, or raises if `live` lacks its values."""
    fields = _of_map(rules, intent, live) or {}
    # The server leaves out the fields that only say which object is meant.
    del fields["f:apiVersion"], fields["f:kind"], fields["f:metadata"]["f:name"]
    fields["f:metadata"].pop(".", None)
    return fields


def _of_value(rules: MergeRules, wanted: Any, live: Any) -> Json | None:
    """An empty result means that the value is owned whole, and `None` that nothing of it is."""
    if isinstance(wanted, dict) and wanted and not rules.is_atomic_map:
        return _of_map(rules, wanted, live)
    if isinstance(wanted, list) and rules.is_guess:
        raise NeedsSchema
    if isinstance(wanted, list) and rules.keys is not None:
        return _of_list(rules, wanted, live)
    # They are compared as JSON, since in Python True equals 1.
    if (text := _encode(wanted)) != _encode(live) and text != _encode(
        _without_defaults(rules, wanted, live)
    ):
        raise Differs
    return {}


def _without_defaults(rules: MergeRules, wanted: Any, live: Any) -> Any:
    """Returns an atomic value without what the server would add again if `wanted` were applied."""
    others = rules.others or _UNDESCRIBED
    if isinstance(wanted, list) and isinstance(live, list) and len(wanted) == len(live):
        return [_without_defaults(others, *pair) for pair in zip(wanted, live, strict=True)]
    if isinstance(wanted, dict) and isinstance(live, dict):
        return {
            name: _without_defaults(rules.fields.get(name, others), wanted.get(name), value)
            for name, value in live.items()
            if name in wanted or rules.defaults.get(name, _MISSING) != value
        }
    return live


def _of_map(rules: MergeRules, wanted: Json, live: Any) -> Json | None:
    if not isinstance(live, dict):
        raise Differs
    fields = {}
    for name, value in wanted.items():
        if value is not UNOWNED:
            named = rules.fields.get(name)
            below = _of_value(named or rules.others or rules, value, live.get(name, _MISSING))
            if not (named or rules.is_guess):
                below = _with_itself(below)
            if below is not None:
                fields[f"f:{name}"] = below
    return fields or None


def _of_list(rules: MergeRules, wanted: list[Any], live: Any) -> Json | None:
    if not isinstance(live, list):
        raise Differs
    ours = {_step(rules, item): item for item in wanted}
    found = [(step, item) for item in live if (step := _step(rules, item)) in ours]
    # Others' items may stand among ours, but an apply would sort ours and merge their duplicates.
    if len(ours) != len(wanted) or [step for step, _ in found] != list(ours):
        raise Differs
    items = rules.others or _UNDESCRIBED
    return {step: _with_itself(_of_value(items, ours[step], item)) for step, item in found} or None


def _with_itself(below: Json | None) -> Json:
    """A list item, or a key that the schema does not name, is owned as well as its parts."""
    return {".": {}, **below} if below else {}


def _step(rules: MergeRules, item: Any) -> str:
    if rules.keys and isinstance(item, dict):
        keys = {name: item.get(name, default) for name, default in rules.keys.items()}
        return item_step("k:", keys).translate(GO_JSON)
    return item_step("v:", item).translate(GO_JSON)


async def fetch_rules(api: Api, kind: Kind) -> MergeRules | None:
    schema = await fetch_schema(api, kind)
    return _rules_of(schema, {}) if schema else None


def _rules_of(schema: MergeSchema, made: dict[str, MergeRules]) -> MergeRules:
    """`made` has the rules of each named definition, since a definition may contain itself."""
    node = schema.resolved
    defaults = _DEFAULTS.get(schema.name.removeprefix(_BUILT_IN), {})
    if schema.is_atomic_map:
        return MergeRules(defaults=defaults, is_atomic_map=True)
    if node.items:
        keys = schema.keys
        if keys is None and not schema.item.name.startswith(_BUILT_IN):
            return _UNDESCRIBED
        return MergeRules(others=_rules_of(schema.item, made), keys=keys)
    if not node.properties and isinstance(node.others, bool):
        return _UNDESCRIBED
    if (rules := made.get(schema.name)) is None:
        rules = MergeRules(defaults=defaults)
        if schema.name:
            made[schema.name] = rules
        rules.fields = {name: _rules_of(schema.field(name), made) for name in node.properties}
        rules.others = _rules_of(schema.others, made)
    return rules
