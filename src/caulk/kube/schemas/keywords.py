"""The words that the parts of schema generation share."""

INT_OR_STRING = "x-kubernetes-int-or-string"
KEEP_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
LIST_KEYS = "x-kubernetes-list-map-keys"
LIST_TYPE = "x-kubernetes-list-type"
RULES = "x-kubernetes-validations"


class Inexpressible(Exception):
    """No CRD can say this. The walk over a model adds the field's path and makes a `UsageError`."""

    def __init__(self, problem: str, *, field: str | None = None) -> None:
        super().__init__(problem)
        self.field = field
