"""Checks requests and replies against Argo CD's swagger.json."""

import json

_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}
_FREE = {"runtimeRawExtension", "v1JSON", "intstrIntOrString", "v1FieldsV1"}
_FREE |= {"v1alpha1KustomizeSelector"}
"""Types whose JSON is not the shape that the file gives."""


class Swagger:
    def __init__(self, file):
        document = json.loads(file.read_text())
        self._definitions = document["definitions"]
        self._operations = [
            (method.upper(), template.removeprefix("/api/v1/").split("/"), operation)
            for template, methods in document["paths"].items()
            for method, operation in methods.items()
        ]

    def faults(self, call, status, reply):
        where = f"{call.method} {'/'.join(call.path)}"
        if (operation := self._operation(call)) is None:
            yield f"{where}: no such operation"
            return
        parameters = {each["name"]: each for each in operation.get("parameters", ())}
        yield from (f"{where}: no parameter {key}" for key in call.query if key not in parameters)
        if "body" in parameters:
            yield from self._check(call.body, parameters["body"]["schema"], f"{where} sends ")
        if isinstance(reply, dict):
            schema = operation["responses"]["200" if status == 200 else "default"]["schema"]
            yield from self._check(reply, schema, f"{where} gets ")

    def _operation(self, call):
        for method, steps, operation in self._operations:
            alike = method == call.method and len(steps) == len(call.path)
            if alike and all(s[:1] == "{" or s == p for s, p in zip(steps, call.path, strict=True)):
                return operation
        return None

    def _check(self, value, schema, path):
        name = schema.get("$ref", "").rpartition("/")[2]
        if name in _FREE or value is None:
            return
        schema = self._definitions[name] if name else schema
        if not isinstance(value, _TYPES[schema.get("type", "object")]):
            yield f"{path} is not of type {schema['type']}"
        elif isinstance(value, list):
            for item in value:
                yield from self._check(item, schema["items"], f"{path}[]")
        elif isinstance(value, dict):
            for key, item in value.items():
                inner = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
                if inner is None:
                    yield f"{path}.{key} is unknown"
                else:
                    yield from self._check(item, inner, f"{path}.{key}")
