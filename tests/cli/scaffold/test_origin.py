import json
import tomllib

import pytest
from packaging.requirements import Requirement

from caulk.cli.scaffold.names import names_for
from caulk.cli.scaffold.origin import PLACEHOLDER, from_record
from caulk.cli.scaffold.starter import starter

GIT = {"vcs_info": {"vcs": "git", "commit_id": "0a1b2c", "requested_revision": "main"}}


def origin(url, **rest):
    return from_record(json.dumps({"url": url, **rest}))


@pytest.mark.parametrize(
    ("url", "rest", "expected"),
    [
        ("https://example.com/caulk.git", GIT, "git+https://example.com/caulk.git@0a1b2c"),
        ("ssh://git@example.com:22/caulk", GIT, "git+ssh://git@example.com:22/caulk@0a1b2c"),
        (
            "https://example.com/all",
            {**GIT, "subdirectory": "libs/caulk"},
            "git+https://example.com/all@0a1b2c#subdirectory=libs/caulk",
        ),
        ("https://[::1]/caulk-1+x.whl", {"archive_info": {}}, "https://[::1]/caulk-1+x.whl"),
    ],
)
def test_a_url_is_kept_with_its_commit(url, rest, expected):
    assert origin(url, **rest) == (expected, "")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://me:hunter2@example.com/c.whl", "https://example.com/c.whl"),
        ("https://hunter2@example.com/c.whl", "https://example.com/c.whl"),
        ("https://me:a@hunter2@example.com/c.whl", "https://example.com/c.whl"),
        ("https://example.com/c.whl?token=hunter2", "https://example.com/c.whl"),
        ("ssh://git:hunter2@example.com/c", "ssh://git@example.com/c"),
    ],
)
def test_credentials_are_left_out(url, expected):
    found = origin(url)
    assert found.url == expected
    assert "credentials" in found.caveat
    assert "hunter2" not in found.caveat


@pytest.mark.parametrize("record", [None, "", "[]", "{}", '{"url": "https://["}'])
def test_an_unknown_origin_is_a_placeholder_and_never_the_bare_name(record):
    found = from_record(record)
    assert f"replace {PLACEHOLDER}" in found.caveat
    assert requirements(found) == [("caulk", PLACEHOLDER)] * 2


def test_a_path_that_has_gone_is_pointed_out(tmp_path):
    assert f"{tmp_path}/caulk.whl, which is gone" in origin(f"file://{tmp_path}/caulk.whl").caveat


def test_an_odd_path_stays_one_url(tmp_path):
    (folder := tmp_path / 'it\'s "my" {root} $é').mkdir()
    for url in (folder.as_uri(), f"file://{folder}"):
        found = origin(url, dir_info={"editable": True})
        assert found == (folder.as_uri(), "")
        assert requirements(found) == [("caulk", folder.as_uri())] * 2


def requirements(found):
    project = tomllib.loads(starter(names_for("backup"), found)["pyproject.toml"])["project"]
    lines = [*project["dependencies"], *project["optional-dependencies"]["test"]]
    return [(each.name, each.url) for each in map(Requirement, lines)]
