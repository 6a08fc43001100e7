"""From other people's CRDs to the source of typed classes, for ``caulk models``.

General generators know neither Kubernetes' extensions to OpenAPI nor which fields a `Model` sends.
"""
