"""As much of argocd-server as the provider can notice. `test_server.py` checks it."""

import base64
import copy
import itertools
import json
import re
import secrets
import time
from urllib.parse import unquote

TOKEN, POWERLESS_TOKEN = "stand-in.admin.token", "stand-in.powerless.token"
IN_CLUSTER = "https://kubernetes.default.svc"

_STATUSES = {2: 500, 3: 400, 5: 404, 7: 403, 10: 409, 16: 401}
_ALWAYS_HIDDEN = ("password", "bearerToken", "keyData", "args", "env")
_NEWLY_HIDDEN = ("username", "caData", "certData", "execProviderConfig", "serverName")
_REPOSITORY_SECRETS = ("password", "sshPrivateKey", "githubAppPrivateKey", "bearerToken")
_REPOSITORY_SECRETS += ("tlsClientCertData", "tlsClientCertKey")
_NEWLY_HIDDEN_IN_REPOSITORIES = (
    "username",
    "insecureOCIForceHttp",
    "depth",
    "webhookManifestCacheWarmDisabled",
)
_POINTERS = {"automated", "orphanedResources", "clusters", "shard", "revisionHistoryLimit"}
_POINTERS |= {"requeueAfterSeconds", "maxUpdate", "includeSharedProjects"}
_VERBATIM = {"labels", "annotations", "valuesObject", "elements"}
_NO_TEMPLATE = {"metadata": {}, "spec": {"destination": {}, "project": ""}}


class Failure(Exception):
    def __init__(self, code, message="permission denied"):
        self.status = _STATUSES[code]
        self.body = {"error": message, "code": code, "message": message}


def as_go_writes(value, hidden=()):
    """Without empty values, but for those that Go holds by pointer or as raw JSON."""
    if isinstance(value, list):
        return [as_go_writes(item, hidden) for item in value]
    if not isinstance(value, dict):
        return value
    items = {
        key: item if key in _VERBATIM else as_go_writes(item, hidden)
        for key, item in value.items()
        if key not in hidden and item is not None
    }
    return {key: item for key, item in items.items() if item or (key in _POINTERS and item != [])}


def _attempt():
    """Its time moves on, as it does whenever a real server tests a connection."""
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    return {"status": "Successful", "message": "", "attemptedAt": now}


def _plain_url(url):
    return url.lower().removesuffix(".git")


class StandIn:
    def __init__(self, *, recent):
        """A `recent` server hides more. An older one redirects a URL in a can-i question."""
        self.recent = recent
        self.clusters, self.repositories = {}, {}
        self.objects = {"projects": {}, "applications": {}, "applicationsets": {}}
        self._versions = itertools.count(1)
        self._store("projects", {"metadata": {"name": "default"}, "spec": {}})

    def answer(self, method, path, query, body, token):
        """A status, and JSON or plain text."""
        collection, *rest = path
        try:
            if token not in (TOKEN, POWERLESS_TOKEN):
                raise Failure(16, "no session information")
            if path[:2] == ["account", "can-i"]:
                if "//" in path[-1] and not self.recent:
                    return 301, "Moved Permanently"
                return 200, {"value": "yes" if token == TOKEN else "no"}
            if len(rest) > 1:
                collection, rest = "tokens", [rest[0], rest[2], *rest[4:]]
            if (handler := getattr(self, f"{method.lower()}_{collection}", None)) is None:
                return 404, "Not Found"
            if token != TOKEN:
                raise Failure(7)
            return 200, handler(*rest, query=query, body=body) or {}
        except Failure as failure:
            return failure.status, failure.body

    def get_clusters(self, key, *, query, body=None):
        key = key if "/" in key else unquote(key)  # The real server decodes such a one twice.
        built_in = {IN_CLUSTER: {"server": IN_CLUSTER, "name": "in-cluster"}}
        if query.get("id.type") == "name":
            found = next((c for c in (built_in | self.clusters).values() if c["name"] == key), None)
        else:
            found = self.clusters.get(key) or built_in.get(key)
        if found is None:
            raise Failure(7)
        shown = as_go_writes(found, _ALWAYS_HIDDEN + (_NEWLY_HIDDEN if self.recent else ()))
        shown.setdefault("config", {}).setdefault("tlsClientConfig", {}).setdefault(
            "insecure", False
        )
        info = {"connectionState": _attempt(), "applicationsCount": 0, "serverVersion": "1.34"}
        return {**shown, "connectionState": _attempt(), "serverVersion": "1.34", "info": info}

    def post_clusters(self, *, query, body):
        server = body["server"].rstrip("/")
        cluster = as_go_writes({**body, "server": server, "name": body.get("name") or server})
        if self.clusters.setdefault(server, cluster) != cluster:
            raise Failure(3, "existing cluster spec is different; use upsert flag to force update")
        return self.get_clusters(server, query={})

    def put_clusters(self, server, *, query, body):
        self.get_clusters(server, query=query)
        self.clusters.pop(server, None)
        return self.post_clusters(query={}, body=body)

    def delete_clusters(self, key, *, query, body):
        found = self.get_clusters(key, query=query)
        field = "name" if query.get("id.type") == "name" else "server"
        doomed = [url for url, each in self.clusters.items() if each[field] == found[field]]
        if not doomed:
            raise Failure(5, f'cluster "{key}" not found')
        for url in doomed:
            del self.clusters[url]

    def _repository(self, url, project):
        keys = [key for key in self.repositories if key[0] == _plain_url(url)]
        if not keys:
            raise Failure(7)
        if len(keys) == 1 and not project:
            return keys[0]
        if (key := (_plain_url(url), project)) not in keys:
            raise Failure(2, f'repository not found for url "{url}" and project "{project}"')
        return key

    def get_repositories(self, url, *, query, body):
        found = self.repositories[self._repository(url, query.get("appProject", ""))]
        newly_hidden = _NEWLY_HIDDEN_IN_REPOSITORIES if self.recent else ()
        shown = as_go_writes(found, _REPOSITORY_SECRETS + newly_hidden)
        usual = "oci" if url.startswith("oci://") else "git"
        return {"type": usual, **shown, "connectionState": _attempt()}

    def post_repositories(self, *, query, body):
        key = _plain_url(body["repo"]), body.get("project", "")
        if self.repositories.setdefault(key, body) != body:
            raise Failure(3, "existing repository spec is different; use upsert flag")
        return {"repo": body["repo"]}

    def put_repositories(self, url, *, query, body):
        if (key := (_plain_url(url), body.get("project", ""))) not in self.repositories:
            raise Failure(5, f"repo '{url}' not found")
        self.repositories[key] = body
        return {"repo": url}

    def delete_repositories(self, url, *, query, body):
        del self.repositories[self._repository(url, query.get("appProject", ""))]

    def _find(self, collection, name):
        if name not in self.objects[collection]:
            raise Failure(5, f'{collection}.argoproj.io "{name}" not found')
        return self.objects[collection][name]

    def _store(self, collection, given, *, replace=True):
        name = given["metadata"]["name"]
        old, new = self.objects[collection].get(name, {}), as_go_writes(copy.deepcopy(given))
        new.setdefault("spec", {})
        if old and not replace and old["spec"] != new["spec"]:
            raise Failure(3, f"existing {collection} spec is different, use upsert flag")
        new["metadata"] |= {"namespace": "argocd", "resourceVersion": str(next(self._versions))}
        self.objects[collection][name] = {**new, "status": old.get("status", {})}
        return self.objects[collection][name]

    def get_projects(self, name, *, query, body):
        return self._find("projects", name)

    def post_projects(self, *, query, body):
        return self._store("projects", self._tidy_project(body["project"]), replace=False)

    def put_projects(self, name, *, query, body):
        given, old = body["project"], self._find("projects", name)
        if given["metadata"].get("resourceVersion") != old["metadata"]["resourceVersion"]:
            raise Failure(10, "the object has been modified")
        return self._note_tokens(self._store("projects", self._tidy_project(given)))

    def delete_projects(self, name, *, query, body):
        self._find("projects", name)
        users = [a for a in self.objects["applications"].values() if a["spec"]["project"] == name]
        if users or name == "default":
            raise Failure(3, f"project is referenced by {len(users)} applications")
        del self.objects["projects"][name]

    def _tidy_project(self, project):
        for role in project["spec"].get("roles") or ():
            role["policies"] = [re.sub(r"\s*,\s*", ", ", p) for p in role.get("policies") or ()]
        return project

    def _note_tokens(self, project):
        roles = project["spec"].get("roles", ())
        tokens = {role["name"]: {"items": role.get("jwtTokens")} for role in roles}
        project["status"] = as_go_writes({"jwtTokensByRole": tokens})
        project["metadata"]["resourceVersion"] = str(next(self._versions))
        return project

    def post_tokens(self, name, role_name, *, query, body):
        project = self._find("projects", name)
        role = next((r for r in project["spec"].get("roles", ()) if r["name"] == role_name), None)
        if role is None:
            raise Failure(5, f"project '{name}' does not have role '{role_name}'")
        token = {"iat": int(time.time()), "id": body.get("id") or secrets.token_hex(8)}
        if any(each["id"] == token["id"] for each in role.get("jwtTokens", ())):
            raise Failure(3, f"Token id '{token['id']}' has been used.")
        if body.get("expiresIn"):
            token["exp"] = token["iat"] + body["expiresIn"]
        role.setdefault("jwtTokens", []).append(token)
        self._note_tokens(project)
        claims = json.dumps({"jti": token["id"], "iat": token["iat"]}).encode()
        payload = base64.urlsafe_b64encode(claims).decode().rstrip("=")
        return {"token": f"e30.{payload}.{secrets.token_hex(8)}"}

    def delete_tokens(self, name, role_name, issued, *, query, body):
        project = self._find("projects", name)
        for role in project["spec"].get("roles", ()):
            if role["name"] == role_name:
                tokens = role.get("jwtTokens", [])
                by_id = [each for each in tokens if each["id"] == query["id"]]
                for each in (by_id or [t for t in tokens if t["iat"] == int(issued)])[:1]:
                    tokens.remove(each)
        self._note_tokens(project)

    def get_applications(self, name, *, query, body=None):
        found, project = self.objects["applications"].get(name), query.get("project")
        if found and project in (None, found["spec"]["project"]):
            return found
        raise Failure(5, f'applications.argoproj.io "{name}" not found') if project else Failure(7)

    def post_applications(self, *, query, body, replace=False):
        body["spec"]["project"] = body["spec"].get("project") or "default"
        if body["spec"]["project"] not in self.objects["projects"]:
            raise Failure(3, "application references a project which does not exist")
        return self._store("applications", body, replace=replace)

    def put_applications(self, name, *, query, body):
        self.get_applications(name, query=query)
        return self.post_applications(query=query, body=body, replace=True)

    def delete_applications(self, name, *, query, body):
        """No controller runs, so a cascade never finishes."""
        found = self.get_applications(name, query=query)
        if query.get("cascade") == "false":
            del self.objects["applications"][name]
        else:
            found["metadata"]["deletionTimestamp"] = _attempt()["attemptedAt"]
            found["metadata"]["finalizers"] = ["resources-finalizer.argocd.argoproj.io"]

    def get_applicationsets(self, name, *, query, body):
        shown = copy.deepcopy(self._find("applicationsets", name))
        for generator in shown["spec"].get("generators", ()):
            for kind in generator.keys() - {"selector"}:
                generator[kind].setdefault("template", _NO_TEMPLATE)
        return shown

    def post_applicationsets(self, *, query, body):
        return self._store("applicationsets", body, replace=query.get("upsert") == "true")

    def delete_applicationsets(self, name, *, query, body):
        self._find("applicationsets", name)
        del self.objects["applicationsets"][name]
