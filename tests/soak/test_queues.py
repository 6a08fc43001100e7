import pytest

from caulk.soak.signals.queues import queue_state

TAKEN, FINISHED = (f"workqueue_{each}_duration_seconds_count" for each in ("queue", "work"))


@pytest.mark.parametrize(
    ("page", "pending"),
    [
        ('workqueue_depth{name="a"} 2\nworkqueue_depth{name="b"} -2', 2),
        ("workqueue_depth 1\ncontroller_runtime_active_workers 2", 3),
        (f"{TAKEN} 8\n{FINISHED} 7\nworkqueue_unfinished_work_seconds 0", 1),
        (f"{TAKEN} 8\n{FINISHED} 8\nworkqueue_unfinished_work_seconds 0.4", 0),
        ("workqueue_depth 0\nworkqueue_unfinished_work_seconds 0.4", 1),
        ("rest_client_rate_limiter_duration_seconds_sum 3", None),
    ],
)
def test_pending_work_is_what_is_queued_and_what_a_worker_has(page, pending):
    assert queue_state(page).pending == pending


def test_other_metrics_say_nothing_of_a_queue():
    assert queue_state("go_goroutines 9\nworkqueue_depth_limit 3\n# TYPE workqueue_depth") is None
