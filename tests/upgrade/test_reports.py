"""A report that a release has saved is read whole. `tests/soak/` has that of release 0.1.0."""

import json

import pytest

from caulk.soak.report import model
from tests.upgrade.scenes import HERE

REPORTS = sorted(HERE.glob("saved/*/report.json"))


@pytest.mark.parametrize("file", REPORTS, ids=lambda f: f.parent.name)
def test_no_field_of_a_saved_report_is_lost(file):
    saved, read = json.loads(file.read_text()), json.loads(model.load(file).json())
    assert saved["findings"] and saved["progress"]
    assert only_as_in(saved, read) == saved


def only_as_in(saved, read):
    """Leaves out the keys that later releases have added."""
    if isinstance(saved, dict):
        return {key: only_as_in(value, read[key]) for key, value in saved.items()}
    if isinstance(saved, list):
        return [only_as_in(*pair) for pair in zip(saved, read, strict=True)]
    return read
