"""What the provider assumes of Argo CD: true of the stand-in and of a real server alike."""

from tests.argocd.front import Call
from tests.argocd.support import GCP, issued


async def test_a_cluster_is_normalised_and_hides_its_credentials(argo, both_generations):
    config = {"username": "ann", "password": "secret", "execProviderConfig": GCP}
    await argo.do("POST", "clusters", body=argo.cluster("/", config=config))
    seen = await argo.do("GET", "clusters", server := argo.cluster()["server"])
    assert seen["server"] == seen["name"].rstrip("/") == server
    recent = {"tlsClientConfig": {"insecure": False}}
    command = {key: GCP[key] for key in ("command", "apiVersion")}
    assert seen["config"] in (recent, {**recent, "username": "ann", "execProviderConfig": command})
    await argo.do("POST", "clusters", body=argo.cluster("2"))
    assert (await argo.ask("POST", "clusters", body=argo.cluster("2", name="other")))[0] == 400


async def test_how_each_kind_is_missing(argo):
    async def status(*path, **query):
        return (await argo.ask("GET", *path, **query))[0]

    assert await status("clusters", argo.target) == await status("repositories", argo.target) == 403
    assert await status("projects", argo.name) == await status("applicationsets", argo.name) == 404
    assert await status("applications", argo.name) == 403
    assert await status("applications", argo.name, project="default") == 404
    assert (
        await status("applications", argo.name, project="default", token=argo.powerless_token)
        == 403
    )
    assert await status("projects", argo.name, token="wrong") == 401


async def test_a_repository_is_found_outside_its_project(argo):
    project = {"metadata": {"name": argo.name}, "spec": {}}
    await argo.do("POST", "projects", body={"project": project})
    url = f"{argo.target}/r.git"
    await argo.do("POST", "repositories", body={"repo": url, "project": argo.name, "password": "x"})
    seen = await argo.do("GET", "repositories", url)
    assert (seen["project"], seen["type"], "password" in seen) == (argo.name, "git", False)
    assert (await argo.ask("GET", "repositories", url, appProject="other"))[0] == 500
    assert (await argo.ask("PUT", "repositories", url, body={"repo": url}))[0] == 404


async def test_a_project_is_replaced_only_at_its_version(argo):
    project = {"metadata": {"name": argo.name}, "spec": {"roles": [{"name": "ci"}]}}
    old = await argo.do("POST", "projects", body={"project": project})
    stale = {**project, "metadata": dict(old["metadata"])}
    tokens = "projects", argo.name, "roles", "ci", "token"
    await argo.do("POST", *tokens, body={"id": "one"})
    assert (await argo.ask("POST", *tokens, body={"id": "one"}))[0] == 400
    assert (await argo.ask("PUT", "projects", argo.name, body={"project": stale}))[0] == 409
    await argo.do("DELETE", *tokens, "1", id="missing")


async def test_a_missing_token_is_looked_for_by_its_time(argo):
    project = {"metadata": {"name": argo.name}, "spec": {"roles": [{"name": "ci"}]}}
    await argo.do("POST", "projects", body={"project": project})
    tokens = "projects", argo.name, "roles", "ci", "token"
    await argo.do("POST", *tokens, body={"id": "one"})
    await argo.do("DELETE", *tokens, "-1", id="missing")
    [token] = await issued(argo)
    await argo.do("DELETE", *tokens, str(token["iat"]), id="missing")
    assert await issued(argo) == []


def test_the_swagger_check_finds_faults(upstream, swagger):
    call = Call("PUT", ["clusters", "x"], {"upsert": "true"}, {"shard": "1", "nope": 1}, "")
    assert [each.partition("x")[2] for each in swagger.faults(call, 200, {"config": []})] == [
        ": no parameter upsert",
        " sends .shard is not of type integer",
        " sends .nope is unknown",
        " gets .config is not of type object",
    ]
