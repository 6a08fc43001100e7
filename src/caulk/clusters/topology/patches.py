"""A class's inline patches, applied to a copy of a template."""

import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from caulk.clusters.api.base import Json, Template, TemplateSpec
from caulk.clusters.api.cluster_class import ClassPatch, ClusterClass, Operation, PatchSelector
from caulk.clusters.api.infrastructure import DevClusterTemplate, DevMachineTemplate
from caulk.clusters.api.machines import KubeadmConfigTemplate, KubeadmControlPlaneTemplate
from caulk.clusters.api.refusal import SpecRefusal, refuse_any
from caulk.clusters.topology.templates import Renderer, check_functions
from caulk.formats.errors import FormatError
from caulk.formats.yaml import load

T = TypeVar("T", bound=Template)

INFRASTRUCTURE, CONTROL_PLANE = "<infrastructure>", "<control plane>"
"""The roles that a template can have. Any other role is the name of a class of workers."""

_RESERVED = ("replicas", "version", "machineTemplate/spec/infrastructureRef")
"""The fields of a control plane's spec that patches may not change."""
_VARIABLE_STEP = re.compile(r"\[([0-9]{1,9})\]|([^.\[\]]+)")


def check_patches(
    patches: Sequence[ClassPatch], variables: Sequence[str], workers: Sequence[str]
) -> None:
    """Finds the faults in a class's patches that do not depend on any Cluster."""
    for patch in patches:
        path = f"spec.patches[{patch.name}]"
        refuse_any(path, {"external": (patch.external is not None, "runtime extensions")})
        check_functions(patch.enabled_if or "", f"{path}.enabledIf")
        for where, _, operation in _operations(patch, path):
            _check_operation(operation, where, variables)
        for index, definition in enumerate(patch.definitions):
            _check_selector(definition.selector, f"{path}.definitions[{index}].selector", workers)


def _check_selector(selector: PatchSelector, path: str, workers: Sequence[str]) -> None:
    """Refuses a selector that matches nothing.

    Its patch would be dropped, and every Machine would be replaced by one without it.
    """
    places: list[tuple[type[Template], str]] = [
        (DevClusterTemplate, INFRASTRUCTURE),
        (KubeadmControlPlaneTemplate, CONTROL_PLANE),
        (DevMachineTemplate, CONTROL_PLANE),
        *((kind, name) for kind in (DevMachineTemplate, KubeadmConfigTemplate) for name in workers),
    ]
    for_pools = selector.match_resources.machine_pool_class.names
    if not (for_pools or any(_selects(selector, *place) for place in places)):
        raise SpecRefusal(path, f"matches no {selector.kind} ({selector.api_version}) of the class")


def _check_operation(operation: Operation, path: str, variables: Sequence[str]) -> None:
    if operation.op not in ("add", "replace", "remove"):
        raise SpecRefusal(f"{path}.op", "must be add, replace or remove")
    if not operation.path.startswith("/spec/"):
        raise SpecRefusal(f"{path}.path", "must start with /spec/")
    source = operation.value_from
    sources = (operation.value, source and source.variable, source and source.template)
    if operation.op != "remove" and sum(each is not None for each in sources) != 1:
        raise SpecRefusal(path, "needs one of value, valueFrom.variable and valueFrom.template")
    if source and source.template:
        check_functions(source.template, f"{path}.valueFrom.template")
    if source and source.variable is not None:
        name = re.split(r"[.\[]", source.variable)[0]
        if name not in ("builtin", *variables):
            raise SpecRefusal(
                f"{path}.valueFrom.variable", f"the class defines no variable {name!r}"
            )


def _operations(patch: ClassPatch, path: str) -> Iterator[tuple[str, PatchSelector, Operation]]:
    for d, definition in enumerate(patch.definitions):
        for o, operation in enumerate(definition.json_patches):
            yield f"{path}.definitions[{d}].jsonPatches[{o}]", definition.selector, operation


@dataclass(frozen=True, slots=True)
class Patcher:
    cluster_class: ClusterClass
    renderer: Renderer

    def patched(self, template: T, role: str, variables: Json) -> T:
        """Returns the patched template, or the template itself if no patch applies. This blocks."""
        document: Json | None = None
        kind = type(template)
        for patch in self.cluster_class.spec.patches:
            path = f"ClusterClass {self.cluster_class.name}: spec.patches[{patch.name}]"
            steps = [each for each in _operations(patch, path) if _selects(each[1], kind, role)]
            if steps and self._is_enabled(patch, variables, path):
                document = document or {"spec": {"template": copy.deepcopy(template.spec.template)}}
                for where, _, operation in steps:
                    _apply(document, operation, self._value(operation, variables, where), where)
                _check_shape(document, path)
                if kind is KubeadmControlPlaneTemplate:
                    _check_reserved(template.spec.template, document["spec"]["template"], path)
        if document is None:
            return template
        result = copy.copy(template)
        result.spec = TemplateSpec(template=document["spec"]["template"])
        return result

    def _is_enabled(self, patch: ClassPatch, variables: Json, path: str) -> bool:
        if patch.enabled_if is None:
            return True
        return self._evaluate(patch.enabled_if, variables, f"{path}.enabledIf") is True

    def _value(self, operation: Operation, variables: Json, path: str) -> Any:
        source = operation.value_from
        if source and source.template is not None:
            return self._evaluate(source.template, variables, f"{path}.valueFrom.template")
        if source and source.variable is not None:
            return copy.deepcopy(_look_up(source.variable, variables, f"{path}.valueFrom.variable"))
        return copy.deepcopy(operation.value)

    def _evaluate(self, text: str, variables: Json, path: str) -> Any:
        try:
            return load(self.renderer.render(text, variables, path), source="its result")
        except FormatError as error:
            raise SpecRefusal(path, str(error)) from None


def _selects(selector: PatchSelector, template: type[Template], role: str) -> bool:
    kind, roles = template.__kind__, selector.match_resources
    if (selector.api_version, selector.kind) != (kind.api_version, kind.kind):
        return False
    if role in (INFRASTRUCTURE, CONTROL_PLANE):
        return roles.infrastructure_cluster if role == INFRASTRUCTURE else roles.control_plane
    return any(
        name == role
        or (name.startswith("*") and role.endswith(name[1:]))
        or (name.endswith("*") and role.startswith(name[:-1]))
        for name in roles.machine_deployment_class.names
    )


def _look_up(name: str, variables: Json, path: str) -> Any:
    value: Any = variables
    for index, key in _VARIABLE_STEP.findall(name):
        if key and isinstance(value, dict) and key in value:
            value = value[key]
        elif index and isinstance(value, list) and int(index) < len(value):
            value = value[int(index)]
        else:
            raise SpecRefusal(
                path, f"{name} has no value here: set it, or give the patch an enabledIf"
            )
    return value


def _apply(document: Json, operation: Operation, value: Any, path: str) -> None:
    def cannot(why: str) -> SpecRefusal:
        return SpecRefusal(path, f"cannot {operation.op} {operation.path}: {why}")

    *parents, last = (
        s.replace("~1", "/").replace("~0", "~") for s in operation.path.split("/")[1:]
    )
    target: Any = document
    for step in parents:
        if isinstance(target, list) and operation.op == "add" and step == "0" and target:
            target = target[0]
        elif isinstance(target, dict) and step in target:
            target = target[step]
        else:
            raise cannot(f"the template has no {step} there")
    if isinstance(target, list):
        if operation.op != "add" or last not in ("0", "-"):
            raise cannot("an array can only be added to, at 0 or -")
        target.insert(0 if last == "0" else len(target), value)
    elif not isinstance(target, dict) or (operation.op != "add" and last not in target):
        raise cannot(f"the template has no {last} there")
    elif operation.op == "remove" or value is None:
        target.pop(last, None)
    else:
        target[last] = value


def _check_reserved(before: Json, after: Json, path: str) -> None:
    def at(value: Any, field: str) -> Any:
        for step in ("spec", *field.split("/")):
            value = value.get(step) if isinstance(value, dict) else None
        return value

    for field in _RESERVED:
        if at(after, field) not in (None, at(before, field)):
            raise SpecRefusal(
                path, f"cannot set a control plane's {field}, which the topology decides"
            )


def _check_shape(document: Json, path: str) -> None:
    """Checks the fields that are merged into before the server can validate the object."""
    inner = ["metadata/labels", "metadata/annotations", "spec/machineTemplate/spec"]
    inner += ["spec/machineTemplate/metadata/labels", "spec/machineTemplate/metadata/annotations"]
    for each in inner:
        target = document["spec"]
        for step in ("template", *each.split("/")):
            if not isinstance(target := target.get(step, None if step == "template" else {}), dict):
                raise SpecRefusal(path, f"leaves the template's {step} other than an object")
