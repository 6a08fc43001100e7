import pytest

from caulk.formats.merge_patch import merged
from caulk.soak.samples import POKE
from caulk.soak.signals.pokes import records_poke

OLD = {"metadata": {"resourceVersion": "1", "generation": 1, "annotations": {POKE: "1"}}}
POKED = {"metadata": {"resourceVersion": "2", "generation": 2, "annotations": {POKE: "2"}}}


@pytest.mark.parametrize(
    ("change", "subresource", "expected"),
    [
        ({}, "", False),
        ({"metadata": {"annotations": {"last-handled": f'{{"{POKE}": "2"}}'}}}, "", True),
        ({"metadata": {"annotations": {"last-handled": f'{{"{POKE}": "2"}}'}}}, "status", False),
        ({"status": {"conditions": [{"observedGeneration": 2}]}}, "status", True),
        ({"status": {"checkedAt": "now"}}, "status", False),
    ],
)
def test_a_record_holds_the_poke_or_names_the_version_handled(change, subresource, expected):
    assert records_poke(OLD, merged(POKED, change), subresource, poked=True) == expected


def test_a_poke_that_is_copied_to_a_child_is_a_record():
    assert records_poke(OLD, POKED, "", poked=False)
