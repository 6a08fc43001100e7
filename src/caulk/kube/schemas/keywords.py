"""Kubernetes' OpenAPI extension keywords, and the error that schema generation raises."""

INT_OR_STRING = "x-kubernetes-int-or-string"
KEEP_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
LIST_KEYS = "x-kubernetes-list-map-keys"
LIST_TYPE = "x-kubernetes-list-type"
RULES = "x-kubernetes-validations"


class Inexpressible(Exception):
    """A type cannot be expressed in a CRD. `describe` makes it a `UsageError` with the path."""

    def __init__(self, problem: str, *, field: str | None = None) -> None:
        super().__init__(problem)
        self.field = field
