"""Token: a JWT for a project's role. Argo CD shows it once, so it goes straight into a Secret."""

import base64
import time
from typing import Annotated

import msgspec

import caulk
from caulk import managed
from caulk.argocd.api import ArgoApi
from caulk.argocd.projects import Project
from caulk.argocd.shapes import CATEGORIES, Json, OpenModel, picked, without

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_OURS = ("project", "role", "expiresIn", "renewAfter", "renewBefore")

Duration = Annotated[str, caulk.Meta(pattern="^(0|[0-9]+[smhd])$")]


class TokenParameters(OpenModel):
    role: Annotated[str, caulk.Column("Role")]
    project: Annotated[str | None, caulk.Column("Project")] = None
    project_ref: managed.Ref | None = None
    project_selector: managed.Selector | None = None
    id: str | None = None
    description: str | None = None
    expires_in: Duration | None = None
    """Its lifetime, such as 12h or 7d. By default it never expires."""
    renew_after: Duration | None = None
    """Replace it at this age."""
    renew_before: Duration | None = None
    """Replace it this long before it expires."""


class TokenSpec(managed.Spec):
    for_provider: TokenParameters


class Token(
    managed.Resource,
    api="projects.argocd.crossplane.io/v1alpha1",
    scope="Cluster",
    define=True,
    categories=CATEGORIES,
):
    """A token for a role of an Argo CD project."""

    spec: TokenSpec


class Tokens(managed.External[Token, ArgoApi]):
    repeatable = True
    late = ("id",)
    references = (managed.Reference("project", Project),)
    uses = (managed.Use("project", "Project", within=True),)

    def default_name(self) -> str:
        """We choose the ID, since one that Argo CD chose would be lost with a lost reply."""
        return self.resource.spec.for_provider.id or self.resource.metadata.uid

    async def locate(self) -> dict[str, str]:
        given = self.resource.spec.for_provider
        if not given.project:
            raise caulk.ConfigError("give project, projectRef or projectSelector")
        return {"project": given.project, "role": given.role}

    async def desired(self) -> Json:
        given = self.resource.spec.for_provider
        if 0 < _seconds(given.expires_in) <= _seconds(given.renew_before):
            raise caulk.ConfigError("renewBefore must be less than expiresIn")
        return {"id": given.id or self.name}

    async def observe(self) -> managed.Observation | None:
        project = await self.client.find("projects", self.location["project"]) or {}
        tokens = {
            token.get("id"): token
            for role in project.get("spec", {}).get("roles") or ()
            if role["name"] == self.location["role"]
            for token in role.get("jwtTokens") or ()
        }
        # A token with another ID gets revoked, so that ID must be this object's own, and not from a
        # copied annotation.
        wanted = self.resource.spec.for_provider.id
        names = [self.remembered.get("id", wanted), wanted] if wanted else [self.name]
        if (name := next((each for each in names if each in tokens), None)) is None:
            return None
        issued, expires = int(tokens[name]["iat"]), int(tokens[name].get("exp") or 0)
        self.name = self.remembered["id"] = name
        renewal = self._renewal(issued, expires)
        return managed.Observation(
            {"id": name},
            status={"id": name, "iat": issued} | ({"exp": expires} if expires else {}),
            outdated=self._reasons(issued, expires, renewal),
            again=renewal and renewal - time.time(),
        )

    async def create(self, wanted: Json) -> dict[str, str]:
        lifetime = _seconds(self.resource.spec.for_provider.expires_in)
        body = {**without(self.parameters, _OURS), **wanted, "expiresIn": lifetime}
        reply = await self.client.call("POST", *self._path, body=body)
        self.name = self.remembered["id"] = wanted["id"]
        return picked(reply, ["token"])

    async def update(self, wanted: Json) -> dict[str, str]:
        """Argo CD refuses a second token with the same ID, so the old one goes first."""
        await self.delete()
        return await self.create(wanted)

    async def delete(self) -> None:
        """Deletes by ID alone. Given a time too, Argo CD falls back on any token of that second."""
        await self.client.call("DELETE", *self._path, "-1", query={"id": self.name})

    @property
    def _path(self) -> tuple[str, ...]:
        return "projects", self.location["project"], "roles", self.location["role"], "token"

    def _renewal(self, issued: int, expires: int) -> float | None:
        given, times = self.resource.spec.for_provider, []
        if expires:
            times.append(expires - _seconds(given.renew_before))
        if age := _seconds(given.renew_after):
            times.append(issued + age)
        return min(times, default=None)

    def _reasons(self, issued: int, expires: int, renewal: float | None) -> list[str]:
        """The reasons to renew.

        They name no token, so renewals are slowed if each new one is as bad.
        """
        if (expires and expires - issued) != _seconds(self.resource.spec.for_provider.expires_in):
            return ["expiresIn"]
        if renewal and renewal <= time.time():
            return ["the token, which is due for renewal"]
        published = self.published
        if published is not None and _claims(published.get("token")) != (self.name, issued):
            return ["the token, which its Secret lacks"]
        return []


def _seconds(duration: str | None) -> int:
    return 0 if duration in (None, "0") else int(duration[:-1]) * _UNITS[duration[-1]]


def _claims(token: bytes | None) -> tuple[object, object] | None:
    try:
        payload = base64.urlsafe_b64decode((token or b"").split(b".")[1] + b"==")
        claims = msgspec.json.decode(payload, type=dict)
    except (IndexError, ValueError, msgspec.DecodeError):
        return None
    return claims.get("jti"), claims.get("iat")
