import pytest

from caulk.soak.signals.failures import complains, outcomes, reports_failure
from caulk.soak.signals.metrics import Scrape

TOTAL = "controller_runtime_reconcile_total"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f'{TOTAL}{{result="error"}} 2\n{TOTAL}{{result="requeue_after"}} 5', (5, 2)),
        (f"{TOTAL} 7\ncontroller_runtime_reconcile_errors_total 7", (0, 7)),
        (f"{TOTAL} 7\ncontroller_runtime_reconcile_errors_total 0", (7, 0)),
        (f"{TOTAL} 7", None),
        ("workqueue_adds_total 7", None),
    ],
)
def test_outcomes_are_known_only_where_the_metrics_tell_them_apart(text, expected):
    assert outcomes(Scrape(text)) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("KeyError: 'DATABASE_URL'", True),
        ('{"level":"error","msg":"Reconciler error"}', True),
        ('E0102 15:04:05.000001 1 sync.go:7] "No database"', True),
        ("reconciled, errors=0 error=<nil>", False),
        ('{"level":"info","error": null}', False),
        ("finished without error", False),
    ],
)
def test_only_a_new_line_that_tells_of_an_error_is_a_complaint(line, expected):
    earlier = "".join(f"error {number} while starting\n" for number in range(100))
    assert complains(earlier, earlier + line) == expected
    assert complains(earlier, earlier[50:] + line) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("error: no info about the bank", True),
        ('{"level":"error","msg":"no bank"}', True),
        ("2026-01-02  WARN controller: reconcile failed: KubeError(no bank)", True),
        ("2026-01-02 \x1b[32mDEBUG\x1b[0m ignoring an error", False),
        ('{"level":"debug","error":"no cache yet"}', False),
        ("2026-01-02 INFO ignoring an error", False),
        ('W0102 15:04:05.000001 1 sync.go:7] error="no cache yet"', False),
        ('error: configmaps "a" already exists', False),
        ("error: the object has been modified; please apply your changes", False),
    ],
)
def test_what_a_working_operator_logs_too_is_no_failure(line, expected):
    assert complains("", line) and reports_failure("", line) == expected
