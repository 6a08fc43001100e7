"""Project: what a group of Applications may do, and who may do it."""

from caulk import managed
from caulk.argocd.api import ArgoApi
from caulk.argocd.clusters import Cluster, server_of
from caulk.argocd.repositories import Repository
from caulk.argocd.shapes import CATEGORIES, Json, OpenModel, explicit, picked, without


class ProjectDestination(OpenModel):
    namespace: str | None = None
    name: str | None = None
    server: str | None = None
    server_ref: managed.Ref | None = None
    """A Cluster, whose URL goes into server."""
    server_selector: managed.Selector | None = None


class ProjectRole(OpenModel):
    name: str
    policies: list[str] | None = None
    groups: list[str] | None = None


class ProjectParameters(OpenModel):
    description: str | None = None
    project_labels: dict[str, str] | None = None
    destinations: list[ProjectDestination] | None = None
    source_namespaces: list[str] | None = None
    source_repos: list[str] | None = None
    source_repos_refs: list[managed.Ref] | None = None
    """Repositories, whose URLs go into sourceRepos."""
    source_repos_selector: managed.Selector | None = None
    roles: list[ProjectRole] | None = None


class ProjectSpec(managed.Spec):
    for_provider: ProjectParameters


class Project(
    managed.Resource,
    api="projects.argocd.crossplane.io/v1alpha1",
    scope="Cluster",
    define=True,
    categories=CATEGORIES,
):
    """An Argo CD project."""

    spec: ProjectSpec


class Projects(managed.External[Project, ArgoApi]):
    repeatable = True
    shows_all = True
    shared = ("projectLabels",)
    late = (
        "description",
        "destinations",
        "sourceRepos",
        "sourceNamespaces",
        "roles",
        "orphanedResources",
        "syncWindows",
        "signatureKeys",
        "clusterResourceWhitelist",
        "clusterResourceBlacklist",
        "namespaceResourceWhitelist",
        "namespaceResourceBlacklist",
    )
    references = (
        managed.Reference("destinations.*.server", Cluster, value=server_of),
        managed.Reference(
            "sourceRepos", Repository, value=lambda repo: repo.spec.for_provider.repo, many=True
        ),
    )

    _found: Json

    async def desired(self) -> Json:
        return _without_tokens(self.parameters)

    def normalize(self, state: Json) -> Json:
        form: Json = explicit(state)
        for role in form.get("roles") or ():
            rules = role.get("policies") or ()
            role["policies"] = [", ".join(map(str.strip, rule.split(","))) for rule in rules]
        return form

    async def observe(self) -> managed.Observation | None:
        if (found := await self.client.find("projects", self.name)) is None:
            return None
        self._found = found
        state = {**_without_tokens(found.get("spec") or {})}
        state["projectLabels"] = found["metadata"].get("labels")
        return managed.Observation(state, status=picked(found.get("status"), ["jwtTokensByRole"]))

    async def create(self, wanted: Json) -> None:
        project = _project({"metadata": {"name": self.name}}, wanted)
        await self.client.call("POST", "projects", body={"project": project})

    async def update(self, wanted: Json) -> None:
        """Edits the project at the version that was read, so that no token or edit is lost."""
        project = _project(self._found, wanted)
        before = {role["name"]: role for role in self._found["spec"].get("roles") or ()}
        project["spec"]["roles"] = [
            role | picked(before.get(role["name"]), ["jwtTokens"])
            for role in wanted.get("roles") or ()
        ]
        await self.client.call("PUT", "projects", self.name, body={"project": project})

    async def delete(self) -> None:
        await self.client.call("DELETE", "projects", self.name)


def _project(base: Json, wanted: Json) -> Json:
    metadata = {**base["metadata"], "labels": wanted.get("projectLabels") or {}}
    return {**base, "metadata": metadata, "spec": without(wanted, ["projectLabels"])}


def _without_tokens(spec: Json) -> Json:
    """Leaves out tokens, which only Argo CD issues.

    A stale list in a spec would revoke newer ones.
    """
    if not spec.get("roles"):
        return dict(spec)
    return {**spec, "roles": [without(role, ["jwtTokens"]) for role in spec["roles"]]}
