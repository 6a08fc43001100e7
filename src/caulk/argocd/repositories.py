"""Repository: a Git, Helm or OCI repository, and the credentials for it."""

import re
from collections.abc import Mapping

import caulk
from caulk import managed
from caulk.argocd.api import ArgoApi
from caulk.argocd.shapes import CATEGORIES, Json, OpenModel, connection_state, line, text, without

_PEM = ("sshPrivateKey", "tlsClientCertData", "tlsClientCertKey", "githubAppPrivateKey")
_REFS = {f"{field}Ref": field for field in ("password", *_PEM)}
_CREDENTIALS = (
    *_REFS.values(),
    "bearerToken",
    "gcpServiceAccountKey",
    "azureServicePrincipalClientSecret",
)
_OBSERVED = ("connectionState", "inheritedCreds")
_INHERITED = ("username", "githubAppID", "githubAppInstallationID", "githubAppEnterpriseBaseUrl")
"""Argo CD shows these fields as the repository's own, even if a credential template gave them."""


class RepositoryParameters(OpenModel):
    repo: str
    """Its URL."""
    project: str | None = None
    """The only project that may use it."""
    type: str | None = None
    name: str | None = None
    insecure: bool | None = None
    enable_lfs: bool | None = None
    enable_oci: bool | None = caulk.field(name="enableOCI", default=None)
    username: str | None = None
    password_ref: managed.SecretKey | None = None
    ssh_private_key_ref: managed.SecretKey | None = None
    tls_client_cert_data_ref: managed.SecretKey | None = None
    tls_client_cert_key_ref: managed.SecretKey | None = None
    github_app_private_key_ref: managed.SecretKey | None = None


class RepositorySpec(managed.Spec):
    for_provider: RepositoryParameters


class Repository(
    managed.Resource,
    api="repositories.argocd.crossplane.io/v1alpha1",
    plural="repositories",
    scope="Cluster",
    define=True,
    categories=CATEGORIES,
):
    """A repository that Argo CD can read."""

    spec: RepositorySpec


def identity_of(url: str, project: str = "") -> str:
    """Is equal for the spellings of a URL that Argo CD takes for one repository."""
    url = url.strip().lower().removesuffix(".git")
    if re.match(r"[^/:]*@", url):  # as in git@example.com:apps
        url = url.replace(":", "/", 1)
    return f"{url.removeprefix('ssh://')} {project}".rstrip()


class Repositories(managed.External[Repository, ArgoApi]):
    repeatable = True
    late = ("type", "name", "insecure", "enableLfs", "enableOCI")
    hidden = (*_CREDENTIALS, *_INHERITED, "forceHttpBasicAuth", "insecureIgnoreHostKey")
    privileged = (
        "useAzureWorkloadIdentity",
        # These addresses would be sent the credentials that are inherited from a template.
        "proxy",
        "githubAppEnterpriseBaseUrl",
        "azureActiveDirectoryEndpoint",
    )
    uses = (managed.Use("project", "Project", within=True),)

    @classmethod
    def identify(cls, name: str, location: Mapping[str, str]) -> list[str]:
        return [identity_of(name, location.get("project", ""))]

    def default_name(self) -> str:
        return self.resource.spec.for_provider.repo

    async def locate(self) -> dict[str, str]:
        given = self.resource.spec.for_provider
        return {"repo": given.repo, "project": given.project or ""}

    async def desired(self) -> Json:
        wanted = without(self.parameters, [*_REFS, *_OBSERVED])
        for key, field in _REFS.items():
            if ref := self.parameters.get(key):
                wanted[field] = (text if field in _PEM else line)(await self.secret(ref), key)
        # A spec may also give these credentials in plain text.
        for field in _CREDENTIALS:
            if isinstance(value := self.parameters.get(field), str):
                self.conceal(value)
        return wanted

    def normalize(self, state: Json) -> Json:
        """Leaves out the URL, which Argo CD has matched already and may spell differently."""
        usual = "oci" if state["repo"].startswith("oci://") else "git"
        return {**without(state, ["repo"]), "type": state.get("type") or usual}

    async def observe(self) -> managed.Observation | None:
        repo, project = self.location["repo"], self.location["project"]
        found = await self.client.find_guarded(
            "repositories",
            repo,
            has="repo",
            query={"appProject": project},
            subjects=[f"{project}/{repo}" if project else repo],
            # Asked without a project, Argo CD returns any project's repository, and would delete
            # that one too.
            is_it=lambda found: found.get("project", "") == project,
        )
        if found is None:
            return None
        self.name = found["repo"]
        was = (self.resource.status.at_provider or {}).get("connectionState")
        state = connection_state(found.get("connectionState"), was)
        return managed.Observation(
            without(found, _OBSERVED + (_INHERITED if found.get("inheritedCreds") else ())),
            status=state and {"connectionState": state},
        )

    async def create(self, wanted: Json) -> None:
        await self.client.call("POST", "repositories", body=wanted)
        self.name = wanted["repo"]

    async def update(self, wanted: Json) -> None:
        await self.client.call("PUT", "repositories", self.name, body={**wanted, "repo": self.name})

    async def delete(self) -> None:
        query = {"appProject": self.location["project"]}
        await self.client.call("DELETE", "repositories", self.name, query=query)
