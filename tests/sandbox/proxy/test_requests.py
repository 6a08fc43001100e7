import pytest
from yarl import URL

from caulk.sandbox.proxy.matching import Matcher
from caulk.sandbox.proxy.record import RequestLog
from caulk.sandbox.proxy.requests import Request, parse


def request(line: str, body: bytes = b"", content_type: str = "application/json") -> Request:
    method, target = line.split()
    url = URL(target)
    return parse(method, url.path, url.query, {"Content-Type": content_type}, body)


@pytest.mark.parametrize(
    ("line", "meaning"),  # verb, group, resource, subresource, namespace and name
    [
        ("GET /api", "discovery - - - - -"),
        ("GET /api/v1", "discovery - - - - -"),
        ("GET /apis/apps/v1/", "discovery - - - - -"),
        ("GET /openapi/v3/apis/apps/v1", "discovery - - - - -"),
        ("GET /readyz", "get - - - - -"),
        ("GET /api/v1/pods", "list - pods - - -"),
        ("GET /api/v1/pods?watch=false", "list - pods - - -"),
        ("GET /api/v1/pods?watch=1&fieldSelector=metadata.name%3Da", "watch - pods - - a"),
        ("GET /api/v1/watch/namespaces/n/pods/a", "watch - pods - n a"),
        ("GET /api/v1/namespaces/watch/pods/a?watch=true", "get - pods - watch a"),
        ("GET /apis/a.io/v1/watchers", "list a.io watchers - - -"),
        ("GET /api/v1/namespaces", "list - namespaces - - -"),
        ("GET /api/v1/namespaces/n", "get - namespaces - - n"),
        ("PUT /api/v1/namespaces/n/finalize", "update - namespaces finalize - n"),
        ("PUT /api/v1/namespaces/name/status", "update - namespaces status - name"),
        (
            "PATCH /apis/apps/v1/namespaces/n/deployments/a/scale",
            "patch apps deployments scale n a",
        ),
        ("POST /api/v1/namespaces/n/pods", "create - pods - n -"),
        ("DELETE /api/v1/nodes/a", "delete - nodes - - a"),
        ("DELETE /api/v1/namespaces/n/pods", "deletecollection - pods - n -"),
    ],
)
def test_a_path_is_read_as_kubernetes_reads_it(line, meaning):
    r = request(line)
    parts = r.verb, r.group, r.resource, r.subresource, r.namespace, r.name
    assert " ".join(part or "-" for part in parts) == meaning


def test_apply_is_told_from_patch_by_its_content_type():
    assert request("PATCH /api/v1/nodes/a", b"{}", "application/apply-patch+yaml").verb == "apply"


@pytest.mark.parametrize("body", [b"k8s\0\xff", b"[]", b'{"metadata": null}', b"[" * 100_000])
def test_an_unreadable_body_is_kept_but_names_nothing(body):
    created = request("POST /api/v1/nodes", body)
    assert (created.name, created.body) == ("", body)


def test_dry_runs_and_reviews_are_not_writes():
    assert request("DELETE /api/v1/nodes/a", b"{}").is_write
    assert not request("DELETE /api/v1/nodes/a", b'{"dryRun": ["All"]}').is_write
    assert not request("POST /api/v1/nodes?dryRun=All").is_write
    assert not request("POST /apis/authorization.k8s.io/v1/selfsubjectaccessreviews").is_write


@pytest.mark.parametrize(
    ("criteria", "matches"),
    [
        ({}, True),
        ({"verb": "write", "resource": "pods", "name": "a", "namespace": "n"}, True),
        ({"verb": ("get", "patch"), "subresource": "status", "name": None}, True),
        ({"verb": "update"}, False),
        ({"resource": "nodes"}, False),
        ({"subresource": ""}, False),
        ({"name": "b"}, False),
        ({"namespace": "m"}, False),
        ({"verb": "patch", "where": lambda r: r.body}, False),
    ],
)
def test_a_request_must_meet_every_criterion(criteria, matches):
    assert Matcher(criteria)(request("PATCH /api/v1/namespaces/n/pods/a/status")) is matches


def test_the_record_forgets_the_oldest_past_either_bound():
    record = RequestLog(requests=3, body_bytes=10)
    for name in "abcd":
        record.add(request(f"PUT /api/v1/nodes/{name}", b"12"))
    assert [r.name for r in record] == ["b", "c", "d"]
    record.add(request("PUT /api/v1/nodes/e", b"12345678"))
    assert ([r.name for r in record], record.forgotten) == (["d", "e"], 3)
