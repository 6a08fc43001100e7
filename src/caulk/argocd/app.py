"""The operator that `caulk argocd run` runs."""

from typing import Any

import caulk
from caulk import managed
from caulk.argocd.api import connect
from caulk.argocd.applications import Application, Applications, ApplicationSet, ApplicationSets
from caulk.argocd.clusters import Cluster, Clusters
from caulk.argocd.config import ProviderConfig
from caulk.argocd.projects import Project, Projects
from caulk.argocd.repositories import Repositories, Repository
from caulk.argocd.tokens import Token, Tokens


def build(**options: Any) -> caulk.Operator:
    """Takes the options of `managed.Provider`."""
    app = caulk.Operator("provider-argocd")
    group = "m.argocd.crossplane.io"
    provider = managed.Provider(app, ProviderConfig, connect, namespaced=group, **options)
    provider.manage(Cluster, Clusters)
    provider.manage(Repository, Repositories)
    provider.manage(Project, Projects)
    provider.manage(Token, Tokens)
    provider.manage(Application, Applications)
    provider.manage(ApplicationSet, ApplicationSets)
    return app
