"""What caulk relies on in lightkube to tell which kind one of its classes stands for."""

import pytest
from lightkube.generic_resource import create_namespaced_resource
from lightkube.resources import apps_v1, core_v1, networking_v1

from caulk.kube.errors import UsageError
from caulk.kube.kinds import kind_of


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (apps_v1.Deployment, ("apps/v1", "Deployment", "deployments", "Namespaced")),
        (core_v1.Endpoints, ("v1", "Endpoints", "endpoints", "Namespaced")),
        (
            networking_v1.IngressClass,
            ("networking.k8s.io/v1", "IngressClass", "ingressclasses", "Cluster"),
        ),
    ],
)
def test_a_class_gives_its_version_name_plural_and_scope(model, expected):
    kind = kind_of(model)
    assert (kind.api_version, kind.kind, kind.plural, kind.scope) == expected


def test_a_subresource_is_refused_with_the_name_of_its_parent():
    with pytest.raises(UsageError, match="DeploymentScale is a subresource: use Deployment itself"):
        kind_of(apps_v1.DeploymentScale)


def test_a_generic_resource_is_refused_since_it_has_no_fields_to_decode():
    with pytest.raises(UsageError, match="is not a kind"):
        kind_of(create_namespaced_resource("example.com", "v1", "Gadget", "gadgets"))


@pytest.mark.parametrize("package", ["kubernetes", "kubernetes_asyncio"])
def test_a_model_of_the_official_client_is_refused_with_the_way_to_convert_it(package):
    model = type("V1Secret", (), {"__module__": f"{package}.client.models.v1_secret"})
    with pytest.raises(UsageError, match=r"V1Secret .*sanitize_for_serialization"):
        kind_of(model)
