"""A runtime for Kubernetes operators that don't leak."""
