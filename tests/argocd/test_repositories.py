from tests.argocd.support import Project, Repository
from tests.managed.support import conditions, edit, gone, put_secret, ready


async def test_hidden_credentials_are_written_when_they_change(
    argo, operate, kube, both_generations
):
    await argo.start(operate)
    url, ref = f"{argo.target}/a+b.git", await put_secret(kube, "password", "first\r\n")
    made = await argo.make(Repository, {"repo": url, "username": "ann", "passwordRef": ref})
    made = await ready(kube, made)
    assert made["metadata"]["annotations"]["crossplane.io/external-name"] == url
    assert made["spec"]["forProvider"]["type"] == "git"
    assert (await argo.writes_become("POST repositories"))["password"] == "first"

    await put_secret(kube, "password", "second")
    assert (await argo.writes_become("PUT repositories"))["password"] == "second"
    await kube.patch(made, edit(username="bob"))
    assert (await argo.writes_become("PUT repositories"))["username"] == "bob"
    await kube.patch(made, edit(username=None, passwordRef=None))
    assert await argo.writes_become("PUT repositories") == {"repo": url, "type": "git"}

    await kube.delete(made)
    await gone(kube, made)
    assert (await argo.ask("GET", "repositories", url))[0] == 403


async def test_one_url_in_two_scopes_is_two_repositories(argo, operate, kube):
    await argo.start(operate)
    await ready(kube, await argo.make(Project, {}))
    url = f"{argo.target}/twin.git"
    scoped = await ready(kube, await argo.make(Repository, {"repo": url, "project": argo.name}))
    unscoped = await ready(kube, await argo.make(Repository, {"repo": url}, "-global"))
    await kube.delete(unscoped)
    await gone(kube, unscoped)
    await argo.writes_become("POST projects", *["POST repositories"] * 2, "DELETE repositories")
    assert (await argo.do("GET", "repositories", url))["project"] == argo.name

    await argo.do("POST", "repositories", body={"repo": url})
    await kube.delete(scoped)
    await gone(kube, scoped)
    assert "project" not in await argo.do("GET", "repositories", url)


async def test_a_delete_whose_reply_is_lost_is_not_sent_blindly_again(argo, operate, kube):
    await argo.start(operate)
    await ready(kube, await argo.make(Project, {}))
    url = f"{argo.target}/twin.git"
    await argo.do("POST", "repositories", body={"repo": url, "project": argo.name})
    unscoped = await ready(kube, await argo.make(Repository, {"repo": url}))

    async def lose(call):
        if call.method == "DELETE":
            argo.front.intercept = None
            answer = await argo.front.backend(call)
            argo.front.hang_up()
            return answer
        return None

    argo.front.intercept = lose
    await kube.delete(unscoped)
    await gone(kube, unscoped)
    assert argo.front.writes.count("DELETE repositories") == 1
    assert (await argo.do("GET", "repositories", url))["project"] == argo.name


async def test_fields_that_no_list_calls_hidden_converge_and_drift_is_still_repaired(
    argo, operate, kube
):
    running = await argo.start(operate)
    url = f"{argo.target}/shallow.git"
    novel = {"insecureOCIForceHttp": True, "depth": 1, "webhookManifestCacheWarmDisabled": True}
    made = await argo.make(Repository, {"repo": url, "noProxy": "example.com", **novel})
    await argo.writes_become("POST repositories", "PUT repositories")
    message = conditions(await ready(kube, made))["Synced"]["message"]
    shown = await argo.do("GET", "repositories", url)  # Each release hides others.
    assert f"does not show {', '.join(sorted(novel.keys() - shown))}:" in message

    await running.stop()
    await running.start()
    await argo.writes_become()
    await kube.patch(made, edit(depth=2))
    assert (await argo.writes_become("PUT repositories"))["depth"] == 2
    await argo.do("PUT", "repositories", url, body={"repo": url})
    assert (await argo.writes_become("PUT repositories"))["noProxy"] == "example.com"
    await kube.patch(made, edit(**dict.fromkeys(novel)))
    assert not novel.keys() & await argo.writes_become("PUT repositories")
    assert not conditions(await ready(kube, made))["Synced"].get("message")
