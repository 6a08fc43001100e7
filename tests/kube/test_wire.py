import json

import pytest

from caulk.kube import wire
from caulk.kube.errors import Garbled
from tests.support import ConfigMap

FIELDS = [{"manager": "test", "fieldsV1": {"f:data": {}}}]
NAMED = {"apiVersion": "v1", "kind": "ConfigMap"}
META = {"name": "a", "resourceVersion": "7", "labels": {"k": "v"}}
MANAGED = META | {"managedFields": FIELDS}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "sent",
    [
        NAMED | {"metadata": META},
        NAMED | {"metadata": MANAGED, "data": {"managedFields": "stays"}},
        NAMED | {"metadata": {"managedFields": FIELDS} | META},
        NAMED | {"metadata": META | {"managedFields": None}},
        NAMED | {"metadata": MANAGED, "spec": {"metadata": MANAGED}},
        NAMED | {"copy": MANAGED, "metadata": {"managedFields": FIELDS} | META},
        {"metadata": MANAGED},
        {"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadata", "metadata": MANAGED},
    ],
)
def test_an_object_loses_its_own_managed_fields_and_nothing_else(sent, indent):
    raw = json.dumps(sent, indent=indent, separators=None if indent else (",", ":")).encode()
    document = wire.document(ConfigMap, raw)
    assert json.loads(document.body) == sent | NAMED | {"metadata": META}
    assert (document.meta.key, document.meta.labels) == (("", "a"), {"k": "v"})


@pytest.mark.parametrize("raw", [b"", b"[]", b"{}", b'{"metadata": 1}', b'{"metadata": {"na'])
def test_what_is_no_object_is_garbled(raw):
    with pytest.raises(Garbled):
        wire.document(ConfigMap, raw)
