"""The operator that `caulk argocd run` runs."""

import caulk
from caulk import managed
from caulk.argocd.api import connect
from caulk.argocd.applications import Application, Applications, ApplicationSet, ApplicationSets
from caulk.argocd.clusters import Cluster, Clusters
from caulk.argocd.config import ProviderConfig
from caulk.argocd.projects import Project, Projects
from caulk.argocd.repositories import Repositories, Repository
from caulk.argocd.tokens import Token, Tokens


def build(*, poll: float = 60, jitter: float | None = None, timeout: float = 60) -> caulk.Operator:
    app = caulk.Operator("provider-argocd")
    provider = managed.Provider(
        app, ProviderConfig, connect, poll=poll, jitter=jitter, timeout=timeout
    )
    provider.manage(Cluster, Clusters)
    provider.manage(Repository, Repositories)
    provider.manage(Project, Projects)
    provider.manage(Token, Tokens)
    provider.manage(Application, Applications)
    provider.manage(ApplicationSet, ApplicationSets)
    return app
