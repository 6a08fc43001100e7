import pytest

from caulk.managed.comparison import differences, fingerprint


@pytest.mark.parametrize(
    ("wanted", "seen", "paths"),
    [
        ({"a": "", "b": [], "c": {"d": False}, "e": None}, {"f": {"g": {}}}, []),
        ({"a": [{"b": 1, "c": ""}]}, {"a": [{"b": 2}]}, ["a[0].b"]),
        ({"a": [1, 2]}, {"a": [2, 1, 3]}, ["a"]),
        ({"a": True}, {"a": 1}, ["a"]),
        ({}, {"a": {"b": "extra"}}, ["a.b"]),
        ({"exec": {"command": "a", "args": ["b"]}}, {}, []),
        ({"exec": {"command": "a", "args": ["b"]}}, {"exec": {"command": "a"}}, []),
        ({"exec": {"command": "a"}}, {"exec": {"command": "b"}}, ["exec.command"]),
    ],
)
def test_differences(wanted, seen, paths):
    assert list(differences(wanted, seen, hidden=["exec"])) == paths


def test_a_fingerprint_follows_hidden_fields_and_secret_versions_alone():
    def of(args, version, other=1):
        return fingerprint({"exec": {"args": args}, "b": other}, ["exec.args"], {"s": version})

    assert of(["a"], "1") == of(["a"], "1", other=2)
    assert len({of(["a"], "1"), of(["b"], "1"), of(["a"], "2")}) == 3
    assert fingerprint({"b": 1}, ["exec"], {}) == ""
