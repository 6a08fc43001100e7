"""A topology's variables, defaulted and checked against its class."""

from collections.abc import Sequence

from caulk.clusters.api.base import Json
from caulk.clusters.api.cluster import ClusterVariable
from caulk.clusters.api.cluster_class import VariableDefinition
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.topology.schema import check_value, defaulted


def given(
    values: Sequence[ClusterVariable], definitions: Sequence[VariableDefinition], path: str
) -> Json:
    """Returns only the given variables, by name and in order, with their nested defaults."""
    schemas = {each.name: each.schema.open_api for each in definitions}
    resolved: Json = {}
    for variable in values:
        where = f"{path}[{variable.name}]"
        if variable.name not in schemas:
            known = ", ".join(schemas) or "none"
            raise SpecRefusal(where, f"the class defines no such variable; it has {known}")
        if variable.name in resolved:
            raise SpecRefusal(where, "is given twice")
        resolved[variable.name] = defaulted(variable.value, schemas[variable.name])
        check_value(resolved[variable.name], schemas[variable.name], f"{where}.value")
    return resolved


def complete(values: Sequence[ClusterVariable], definitions: Sequence[VariableDefinition]) -> Json:
    """Returns the variables that are given, followed by the class's defaults for the others."""
    resolved = given(values, definitions, path := "spec.topology.variables")
    for each in definitions:
        if each.name in resolved:
            continue
        if "default" in (schema := each.schema.open_api):
            resolved[each.name] = defaulted(schema["default"], schema)
        elif each.required:
            raise SpecRefusal(f"{path}[{each.name}]", "is required")
    return resolved
