"""Resources outside Kubernetes, reconciled as Crossplane does."""
