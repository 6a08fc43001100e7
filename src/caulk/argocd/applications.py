"""Application and ApplicationSet: what Argo CD deploys, and where."""

from typing import Any, TypeVar

from caulk import managed
from caulk.argocd import projects
from caulk.argocd.api import DENIED, ArgoApi, Rejected
from caulk.argocd.clusters import Cluster, name_of, server_of
from caulk.argocd.repositories import identity_of
from caulk.argocd.shapes import CATEGORIES, Json, OpenModel, explicit, picked, without

R = TypeVar("R", bound=managed.Resource)

_METADATA = ("labels", "annotations", "finalizers")
_GENERATORS = (
    "generators.*",
    "generators.*.*.generators.*",
    "generators.*.*.generators.*.*.generators.*",
)
_TEMPLATES = ("template", "generators.*.*.template", "generators.*.*.generators.*.*.template")


class ApplicationDestination(projects.ProjectDestination):
    name_ref: managed.Ref | None = None
    """A Cluster, whose name in Argo CD goes into name."""
    name_selector: managed.Selector | None = None


class DeploymentFields(OpenModel):
    project: str
    destination: ApplicationDestination
    source: dict[str, Any] | None = None
    sources: list[dict[str, Any]] | None = None
    source_hydrator: dict[str, Any] | None = None
    sync_policy: dict[str, Any] | None = None
    ignore_differences: list[dict[str, Any]] | None = None
    info: list[dict[str, Any]] | None = None
    revision_history_limit: int | None = None


class ApplicationParameters(DeploymentFields):
    app_namespace: str | None = None
    """Where Argo CD keeps it, if not in its own namespace."""
    labels: dict[str, str] | None = None
    annotations: dict[str, str] | None = None
    finalizers: list[str] | None = None
    delete_cascade: bool | None = None
    """Deleting it deletes what it has deployed, unless this is false."""
    delete_propagation_policy: str | None = None


class ApplicationSpec(managed.Spec):
    for_provider: ApplicationParameters


class Application(
    managed.Resource,
    api="applications.argocd.crossplane.io/v1alpha1",
    scope="Cluster",
    define=True,
    categories=CATEGORIES,
):
    """An Argo CD application."""

    spec: ApplicationSpec


class ApplicationSetTemplate(OpenModel):
    spec: DeploymentFields


class ApplicationSetParameters(OpenModel):
    generators: list[dict[str, Any]]
    template: ApplicationSetTemplate
    appset_namespace: str | None = None
    """Where Argo CD keeps it, if not in its own namespace."""
    go_template: bool | None = None
    go_template_options: list[str] | None = None
    template_patch: str | None = None
    apply_nested_selectors: bool | None = None
    sync_policy: dict[str, Any] | None = None
    strategy: dict[str, Any] | None = None
    preserved_fields: dict[str, Any] | None = None
    ignore_application_differences: list[dict[str, Any]] | None = None


class ApplicationSetSpec(managed.Spec):
    for_provider: ApplicationSetParameters


class ApplicationSet(
    managed.Resource,
    api="applicationsets.argocd.crossplane.io/v1alpha1",
    scope="Cluster",
    define=True,
    categories=CATEGORIES,
):
    """A set of Argo CD applications, made from a template."""

    spec: ApplicationSetSpec


def _destinations(*paths: str) -> list[managed.Reference[Cluster]]:
    return [
        managed.Reference(f"{path}.{field}", Cluster, value=value)
        for path in paths
        for field, value in (("server", server_of), ("name", name_of))
    ]


def _uses(*prefixes: str) -> list[managed.Use]:
    """What an Application deploys with: a project's rights, and others' credentials."""
    sources = "source", "sources.*", "sourceHydrator.drySource"
    return [
        use
        for at in prefixes
        for use in (
            managed.Use(f"{at}project", "Project", within=True),
            managed.Use(f"{at}destination.name", "Cluster"),
            managed.Use(f"{at}destination.server", "Cluster", identity=lambda url: url.rstrip("/")),
            *(managed.Use(f"{at}{s}.repoURL", "Repository", identity=identity_of) for s in sources),
        )
    ]


class _KeptAsObjects(managed.External[R, ArgoApi]):
    """Argo CD keeps both kinds as Kubernetes objects, whose metadata others write to as well."""

    repeatable = True
    shows_all = True
    shared = _METADATA

    _namespace_field: str
    _found: Json | None = None

    async def locate(self) -> dict[str, str]:
        return {self._namespace_field: self.parameters.get(self._namespace_field) or ""}

    async def desired(self) -> Json:
        ours = self._namespace_field, "deleteCascade", "deletePropagationPolicy"
        return without(self.parameters, ours)

    def normalize(self, state: Json) -> Json:
        form: Json = explicit(state)
        return form

    def _state(self, found: Json) -> Json:
        self._found = found
        return {**(found.get("spec") or {}), **picked(found["metadata"], _METADATA)}

    def _object(self, wanted: Json) -> Json:
        metadata = {"name": self.name, "namespace": self.location[self._namespace_field]}
        return {
            "metadata": metadata | picked(wanted, _METADATA),
            "spec": without(wanted, _METADATA),
        }

    @property
    def _is_going(self) -> bool:
        return bool(self._found and self._found["metadata"].get("deletionTimestamp"))


class Applications(_KeptAsObjects[Application]):
    references = _destinations("destination")
    uses = _uses("")

    _namespace_field = "appNamespace"

    def normalize(self, state: Json) -> Json:
        return super().normalize({**state, "project": state.get("project") or "default"})

    async def observe(self) -> managed.Observation | None:
        """Looks for the Application both by name alone and within a project.

        Asked by name, Argo CD answers "denied" for a missing Application. Asked within a project,
        it answers "not found", but says the same of one in another project. So the second question
        is put for the project in the spec, and for the one in which the Application was last seen.
        """
        try:
            found = await self.client.find("applications", self.name, self.location)
        except Rejected as error:
            if error.code != DENIED:
                raise
            found = None
            for project in sorted({self._project, self.remembered.get("project", self._project)}):
                within = {**self.location, "project": project}
                found = found or await self.client.find("applications", self.name, within)
        if found is None:
            return None
        self.remembered["project"] = (found.get("spec") or {}).get("project") or "default"
        status = _summary(found.get("status") or {})
        healthy = status.get("health", {}).get("status", "Healthy") == "Healthy"
        done = status.get("operationState", {}).get("phase", "Succeeded") == "Succeeded"
        return managed.Observation(self._state(found), ready=healthy and done, status=status)

    async def create(self, wanted: Json) -> None:
        await self.client.call("POST", "applications", body=self._object(wanted))
        self.remembered["project"] = self._project

    async def update(self, wanted: Json) -> None:
        await self.client.call("PUT", "applications", self.name, body=self._object(wanted))

    async def delete(self) -> None:
        given = self.resource.spec.for_provider
        how = {"propagationPolicy": given.delete_propagation_policy}
        if given.delete_cascade is False:
            how = {"cascade": "false"}
        if not self._is_going:
            await self.client.call("DELETE", "applications", self.name, query=self.location | how)

    @property
    def _project(self) -> str:
        return self.resource.spec.for_provider.project or "default"


class ApplicationSets(_KeptAsObjects[ApplicationSet]):
    references = _destinations(*(f"{each}.spec.destination" for each in _TEMPLATES))
    uses = (
        *_uses(*(f"{each}.spec." for each in _TEMPLATES)),
        *(
            managed.Use(f"{at}.git.repoURL", "Repository", identity=identity_of)
            for at in _GENERATORS
        ),
    )
    # These generators send a Secret from Argo CD's own namespace to a URL that the spec chooses.
    privileged = tuple(
        f"{at}.{generator}"
        for at in _GENERATORS
        for generator in ("scmProvider", "pullRequest", "plugin")
    )

    _namespace_field = "appsetNamespace"

    async def observe(self) -> managed.Observation | None:
        if (found := await self.client.find("applicationsets", self.name, self.location)) is None:
            return None
        conditions = [
            {key: each.get(key, "") for key in ("type", "status", "reason", "message")}
            for each in (found.get("status") or {}).get("conditions") or ()
        ]
        status = {"conditions": conditions} if conditions else None
        return managed.Observation(self._state(found), status=status)

    async def create(self, wanted: Json) -> None:
        await self.client.call("POST", "applicationsets", body=self._object(wanted))

    async def update(self, wanted: Json) -> None:
        body = self._object(wanted)
        await self.client.call("POST", "applicationsets", body=body, query={"upsert": "true"})

    async def delete(self) -> None:
        if not self._is_going:
            await self.client.call("DELETE", "applicationsets", self.name, query=self.location)


def _summary(status: Json) -> Json:
    """The status, without the times, history and resource lists that change by themselves."""
    sync = status.get("sync") or {}
    summary = {
        "health": picked(status.get("health"), ["status", "message"]),
        "sync": sync.get("status") and picked(sync, ["status", "revision", "revisions"]),
        "operationState": picked(status.get("operationState"), ["phase", "message"]),
        "summary": picked(status.get("summary"), ["externalURLs", "images"]),
        "sourceType": status.get("sourceType"),
        "conditions": [
            {"type": each["type"], "message": each.get("message", "")}
            for each in status.get("conditions") or ()
        ],
    }
    return picked(summary, summary)
