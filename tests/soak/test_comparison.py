from pathlib import Path

import pytest

from caulk.soak.report import comparison, model
from caulk.soak.report.model import Check, Period, Rate, Repeat, Unmeasured
from caulk.soak.report.progress import ReachedCondition, RunProgress, SampleProgress

STORED = Path(__file__).with_name("report-1.json")


def run(*, leaking):
    """The stored report as a later release would write it, with or without its leak of memory."""
    report = model.load(STORED)
    ready = [ReachedCondition("Ready", "True")]
    sample = SampleProgress(
        kind="Widget", name="a", state="ready", conditions=ready, edits=["spec.size"]
    )
    report.progress = RunProgress(samples=[sample], made={"Job": 1}, pods_run=1)
    report.grace = 10
    if not leaking:
        del report.findings[1]
        limit = Rate(9, "bytes", "object")
        report.checks[2] = Check(phase="churn", signal="heap", outcome="clean", limit=limit)
    return report


def fates(before, after):
    lines = comparison.render(before, after).splitlines()
    return [line.partition(":")[0] for line in lines if line[:3].isupper() and line[0] != " "]


def test_what_was_exercised_and_measured_again_is_fixed():
    before, after = run(leaking=True), run(leaking=False)
    after.findings[0].culprit = "main.monitor (checkout/widgets.go:27)"
    assert fates(before, after) == fates(model.load(STORED), after) == ["STILL THERE", "FIXED"]
    assert "less than 9 bytes per object" in comparison.render(before, after)
    assert fates(after, before) == ["STILL THERE", "NEW"]


@pytest.mark.parametrize(
    ("weaken", "said"),
    [
        (lambda r: r.progress.samples[0].conditions.clear(), "no Widget reached Ready=True"),
        (lambda r: r.progress.samples[0].edits.clear(), "no edit changed Widget spec.size"),
        (lambda r: r.progress.made.clear(), "no Job was made"),
        (lambda r: setattr(r.progress, "pods_run", 0), "no pod ran"),
        (lambda r: setattr(r, "progress", None), "no Job was made"),
        (lambda r: r.unmeasured.append(Unmeasured("rest", "idle")), "rest was unmeasured: idle"),
        (lambda r: setattr(r, "faults", [Period("cut watches", 6, 7)]), "injected: cut watches"),
        (lambda r: setattr(r, "grace", 120), "a surplus had 120 s to go, not 10"),
        (lambda r: setattr(r, "reason", "goroutines; copies fell short"), "  copies fell short"),
    ],
)
def test_nothing_is_fixed_by_a_run_that_did_less(weaken, said):
    before, after = run(leaking=True), run(leaking=False)
    weaken(after)
    assert fates(before, after) == ["STILL THERE", "NOT EXERCISED AGAIN"]
    assert said in comparison.render(before, after)
    assert fates(after, before) == ["STILL THERE", "NEW, BUT NOT MEASURED BEFORE"]


@pytest.mark.parametrize(
    ("outcome", "limit"), [("inconclusive", 9), ("leak", None), ("clean", 20_000), (None, None)]
)
def test_nothing_is_fixed_by_a_run_that_could_not_have_seen_it(outcome, limit):
    after = run(leaking=False)
    limit = limit and Rate(limit, "bytes", "object")
    check = Check(phase="churn", signal="heap", outcome=outcome, limit=limit)
    after.checks[2:] = [check] if outcome else []
    assert fates(run(leaking=True), after) == ["STILL THERE", "NOT MEASURED AGAIN"]


def test_a_limit_per_something_else_shows_no_fix():
    before, after = run(leaking=True), run(leaking=False)
    after.checks[2].limit = Rate(9, "bytes", "second")
    assert fates(before, after) == ["STILL THERE", "NOT MEASURED AGAIN"]
    assert "is per second, and the growth per object" in comparison.render(before, after)


@pytest.mark.parametrize(
    ("kind", "limit", "fate"),
    [
        ("heap", 9, "FIXED"),
        ("heap", 900, "NOT MEASURED AGAIN"),
        ("heap", None, "NOT MEASURED AGAIN"),
        ("threads", None, "FIXED"),
    ],
)
def test_a_finding_must_be_measured_again_in_each_of_its_phases(kind, limit, fate):
    before, after = run(leaking=True), run(leaking=False)
    growth = Rate(500, "bytes", "second")
    also = Repeat(kind=kind, phase="rest", signal=kind, culprit="f (a/b.go:1)", growth=growth)
    before.findings[1].repeats.append(also)
    after.checks = [each for each in after.checks if (each.phase, each.signal) != ("rest", "heap")]
    after.checks.append(Check(phase="rest", signal="watches", outcome="clean"))
    if limit:
        limit = Rate(limit, "bytes", "second")
        after.checks.append(Check(phase="rest", signal="heap", outcome="clean", limit=limit))
    assert fates(before, after) == ["STILL THERE", fate]
    assert fates(after, before) == ["STILL THERE", "NEW"]


def test_a_missing_right_is_fixed_by_a_run_with_the_operators_own_rights():
    before, after = run(leaking=True), run(leaking=False)
    before.findings[1].kind, before.findings[1].signal = "forbidden", "rights"
    assert fates(before, after) == ["STILL THERE", "NOT MEASURED AGAIN"]
    after.installed = True
    assert fates(before, after) == ["STILL THERE", "FIXED"]
    for each in (before, after):
        each.unmeasured.append(Unmeasured("churn", "there was nothing to measure"))
    assert fates(before, after) == ["STILL THERE", "NOT MEASURED AGAIN"]
    after.phases.append(Period("restart", 90, 91))
    assert fates(before, after) == ["STILL THERE", "FIXED"]


def test_noise_in_another_signal_or_a_doubt_that_both_runs_have_does_not_hide_a_fix():
    before, after = run(leaking=True), run(leaking=False)
    after.reason = "goroutines; resident memory was too noisy to judge in the phase rest"
    assert fates(before, after) == ["STILL THERE", "FIXED"]
    before.reason, after.reason = "heap; it failed: at noon", "goroutines; it failed: at night"
    assert fates(before, after) == ["STILL THERE", "FIXED"]


@pytest.mark.parametrize(
    ("kind", "key", "old", "new"),
    [
        (
            "orphans",
            "",
            "Job made by POST /a/jobs",
            "Job made by POST /b/jobs",
        ),
        ("endless-writes", "", "patch pods, changing status.a", "patch pods, changing status.b"),
        ("goroutines", "main.monitor", "main.poll (op/a.go:3)", "main.send (op/a.go:9)"),
    ],
)
def test_a_count_that_still_grows_is_not_fixed_by_another_culprit(kind, key, old, new):
    before, after = run(leaking=False), run(leaking=False)
    for (finding,), culprit in ((before.findings, old), (after.findings, new)):
        finding.kind, finding.key, finding.culprit = kind, key, culprit
    assert fates(before, after) == ["STILL THERE"]


def test_a_crash_is_fixed_only_if_the_second_run_got_through_its_phase():
    before, after = run(leaking=True), run(leaking=False)
    before.findings[1].kind = "crash"
    before.unmeasured.append(Unmeasured("churn", "it was cut short"))
    assert fates(before, after) == ["STILL THERE", "FIXED"]
    after.unmeasured.append(Unmeasured("churn", "it was cut short"))
    assert fates(before, after) == ["STILL THERE", "NOT MEASURED AGAIN"]


def test_replaying_its_own_fault_is_enough_for_a_finding_that_one_fault_caused():
    before, after = run(leaking=True), run(leaking=False)
    before.faults.append(Period("kill", 42, 43))
    before.findings[1].kind, before.findings[1].signal = "orphans", "kill"
    after.faults, after.checks = [], [Check(phase="churn", signal="kill", outcome="clean")]
    assert fates(before, after) == ["STILL THERE", "FIXED"]
    also = Repeat(kind="orphans", phase="churn", signal="cut watches", culprit="ConfigMap")
    before.findings[1].repeats.append(also)
    assert "cut watches got no verdict" in comparison.render(before, after)


def test_an_old_reports_notes_say_what_it_exercised():
    before, after = model.load(STORED), run(leaking=False)
    before.notes = [
        "Each Widget gets as far as Ready=True (no reason), Sized=True (Fits).",
        "Edits to each Widget change spec.size, spec.image.",
    ]
    said = comparison.render(before, after).partition("In the second run:\n")[2]
    assert said.partition("\n\n")[0].split("\n") == [
        "    no Widget reached Sized=True",
        "    no edit changed Widget spec.image",
    ]


@pytest.mark.parametrize(
    ("kind", "old", "new", "same"),
    [
        ("heap", "clients/api.py:95", "kopf._cogs.clients.api.request (clients/api.py:97)", True),
        ("heap", "clients/api.py:95", "kopf._cogs.clients.auth.login (clients/auth.py:95)", False),
        ("tasks", "Shop.poll (app/op.py:3)", "op.Shop.poll (src/op.py:5)", True),
        ("tasks", "poll (app/op.py:3)", "op.repoll (app/op.py:3)", False),
        ("heap", "main.(*r).keep (op/a.go:3)", "main.(*r).other (op/a.go:3)", False),
        ("heap", "helm.sh/helm.Load (helm/load.go:7)", "main.install (op/a.go:3)", True),
        ("heap", "main.main (op/a.go:9)", "main.install (op/a.go:3)", False),
        ("goroutines", "main.monitor (op/a.go:3)", "go_goroutines", True),
        ("watches", "watch [secret]clusters.[secret].com", "watch mqclusters.mq.com", True),
        ("watches", "watch [secret]clusters.[secret].com", "watch pods", False),
        ("discovery", "GET /version", "GET /openapi/v2", True),
    ],
)
def test_a_culprit_of_an_old_report_is_matched_with_its_new_spelling(kind, old, new, same):
    before, after = model.load(STORED), run(leaking=False)
    del before.findings[1]
    [earlier], [later] = before.findings, after.findings
    earlier.kind, earlier.culprit, later.kind, later.culprit = kind, old, kind, new
    later.repeats = [Repeat(kind="discovery", phase="churn", signal="", culprit="GET /version")]
    frames = ["helm.sh/helm.Load (helm/load.go:7)", new, "main.main (op/a.go:9)"]
    later.evidence = ["\n  ".join(["1 MiB more:", *frames])] if "install" in new else []
    assert (fates(before, after) == ["STILL THERE"]) == same
