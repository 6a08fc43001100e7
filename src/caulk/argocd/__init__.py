"""The Argo CD provider: a stand-in for Crossplane's provider-argocd, on `caulk.managed`."""
