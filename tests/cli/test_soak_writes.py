"""The phase `writes` in whole runs. The benchmark runs every fault on every mistake."""

import json

import pytest

from benchmarks.specimens.lessons import writes as lesson
from tests.cli.commands import caulk, write
from tests.cli.test_soak import only


async def soak(tmp_path, scenario, *switches):
    report = tmp_path / "r.json"
    arguments = ["--quick", f"--json={report}", *lesson.FILES, *scenario]
    result = await caulk("soak", *arguments, "--", *lesson.COMMAND, *switches)
    assert "Error" not in result.err, result.err
    return result, json.loads(report.read_text())


async def test_each_outcome_is_reported_with_its_fault(tmp_path):
    settings = {"faults": ["reject"], "budget": "10m", "patience": "1s"}
    mistakes = ["duplicate", "missing", "leftover", "stuck"]
    scenario = only(tmp_path, "writes", grace="750ms", writes=settings)
    result, report = await soak(tmp_path, scenario, *(f"--mistake={each}" for each in mistakes))

    assert result.status == 1, result.out
    status = "patch widgets.specimen.example.com/status"
    assert {each["kind"]: each["signal"] for each in report["findings"]} == {
        "duplicates": f"a rejection of `{status}` number 2, during create",
        "missing": "a rejection of `create configmaps` number 2, during create",
        "orphans": "a rejection of `delete configmaps`, during delete",
        "stuck-finalizer": "a rejection of `patch widgets.specimen.example.com`, during delete",
    }
    # Either write of the status duplicates the record, and the seed puts the second one first.
    (duplicates,) = (each for each in report["findings"] if each["kind"] == "duplicates")
    assert duplicates["evidence"][-1].endswith(f"after a rejection of `{status}`, during create.")
    assert lesson.shows(report, "leftover") and lesson.shows(report, "stuck")
    assert any("covered 8 of 8 faults (100%)" in note for note in report["notes"])


@pytest.mark.long
async def test_a_lost_annotation_a_lost_secret_and_a_stale_field_are_each_found(tmp_path):
    settings = {"faults": ["reject", "replace", "delete-namespace"], "budget": "10m"}
    mistakes = ["annotation", "needs-secret", "stale"]
    scenario = only(tmp_path, "writes", grace="750ms", writes=settings | {"patience": "1s"})
    result, report = await soak(tmp_path, scenario, *(f"--mistake={each}" for each in mistakes))

    assert [each for each in mistakes if not lesson.shows(report, each)] == [], result.out
    assert len(report["findings"]) == len(mistakes), result.out


@pytest.mark.long
async def test_a_replay_runs_one_fault_and_waits_out_a_back_off(tmp_path):
    replay = "replay: {fault: reject, during: delete, write: delete configmaps}\ngrace: 500ms"
    scenario = ["--scenario", write(tmp_path / "s.yaml", replay)]
    result, report = await soak(tmp_path, scenario, "--back-off=3", "--rewrites")

    assert (result.status, report["findings"]) == (0, []), result.out
    # The status is written in every reconcile, but changes only in the first.
    assert any("life has 7 writes," in note for note in report["notes"]), report["notes"]
    fault = "a rejection of `delete configmaps`, during delete"
    assert {each["name"] for each in report["faults"]} == {fault}
    assert {"phase": "writes", "signal": fault, "outcome": "clean", "limit": None} in report[
        "checks"
    ]
