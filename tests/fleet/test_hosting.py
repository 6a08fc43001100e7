"""A cluster that the operator runs in. A proxy is its load balancer; the server is the inside."""

import pytest
from yarl import URL

import caulk
from caulk.kube.login import kubeconfig
from caulk.testing import eventually
from tests.support import Pod, widget


@pytest.fixture
def run_in(monkeypatch, tmp_path):
    """Gives this process the surroundings of a Pod, whose token must never be sent."""

    def run_in(server, authority, pod):
        (tmp_path / "ca.crt").write_bytes(authority)
        (tmp_path / "token").write_text("of-the-operator")
        monkeypatch.setattr(kubeconfig, "SERVICE_ACCOUNT", tmp_path)
        monkeypatch.setenv("KUBERNETES_SERVICE_HOST", URL(server).host)
        monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(URL(server).port))
        for field in ("namespace", "name", "uid"):
            monkeypatch.setenv(f"POD_{field.upper()}", pod[field])

    return run_in


POD = {"namespace": "operators", "name": "pod", "uid": "ours"}


@pytest.fixture
async def inside(fakes, run_in):
    inside = await fakes("inside")
    inside.pod = POD
    inside.add_node("fourth")
    run_in(inside.url, inside.authority, POD)
    return inside


async def test_the_hosting_cluster_is_reached_from_inside_and_outlasts_its_load_balancer(
    rig, far, far_plane, far_proxy, run_in
):
    await far.apply(caulk.Kind("v1", "ServiceAccount")("default"))
    pod = await far.create(Pod("operator", spec={"containers": [{"name": "a", "image": "a"}]}))
    run_in(far.server, far_plane.authority.certificate, pod["metadata"])
    await rig.enrol("far", far_proxy.kubeconfig.read_bytes())
    await rig.start()
    await rig.until_up("far")
    assert [each.resource for each in far_proxy.requests] == ["", "pods"]
    far_proxy.reject(503, times=None)
    await rig.create(widget(text="far"))
    assert (await rig.ready()).status == "True"


async def test_inside_it_presents_the_kubeconfigs_credentials_as_they_rotate(rig, fake, inside):
    fake.pod = POD
    inside.trust_clients_of(fake)
    await rig.enrol("a", fake.kubeconfig())
    await rig.start()
    assert (await rig.create(widget(text="a"))).status.count == 4
    inside.tokens.add("second")
    await rig.enrol("a", fake.kubeconfig(user={"token": "second"}))
    await eventually(lambda: "Bearer second" in inside.authorizations)
    assert inside.authorizations == {"Bearer token-of-a", "Bearer second"}
    assert (inside.counts["lists"], fake.open) == (1, 0)


async def test_a_new_address_is_followed_out_of_the_hosting_cluster(rig, fake, fakes, inside):
    fake.pod = POD
    inside.trust_clients_of(fake)
    await rig.enrol("a", fake.kubeconfig())
    await rig.start()
    assert (await rig.create(widget(text="a"))).status.count == 4
    await rig.enrol("a", (await fakes("b")).kubeconfig())
    await rig.until_count(3)


@pytest.mark.parametrize("pod", [None, {**POD, "uid": "a namesake's"}])
async def test_another_cluster_is_reached_at_its_own_address_alone(rig, fake, inside, pod):
    fake.pod = pod
    await rig.enrol("a", fake.kubeconfig())
    await rig.start()
    assert (await rig.create(widget(text="a"))).status.count == 3
    assert not inside.counts


async def test_a_login_that_is_no_good_inside_stays_outside(rig, fake, inside):
    fake.pod = POD
    inside.trust_clients_of(fake)
    inside.tokens = {"of-the-operator"}
    await rig.enrol("a", fake.kubeconfig())
    await rig.start()
    assert (await rig.create(widget(text="a"))).status.count == 3
    assert inside.authorizations == {"Bearer token-of-a"}
    await eventually(lambda: not inside.open)
