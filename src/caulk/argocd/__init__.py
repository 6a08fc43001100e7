"""A Crossplane-style provider for Argo CD."""
