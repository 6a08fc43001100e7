"""caulk writes a scrape itself, and prometheus_client judges it."""

import math
import sys

import prometheus_client
import pytest
from prometheus_client.parser import text_string_to_metric_families

from caulk.runtime.serving.metrics import process
from caulk.runtime.serving.metrics.exposition import Exposition
from caulk.runtime.state.metrics import gauge

AWKWARD = 'a "b" \\n \n {é},='


def parsed(scrape):
    return {each.name: each for each in text_string_to_metric_families(scrape.decode())}


def test_any_text_and_any_number_is_read_back():
    values = [True, 3, -0.5, 1e-9, 1e22, math.inf, -math.inf]
    series = {(AWKWARD, str(value)): value for value in values}
    scrape = Exposition().render([gauge("mine", AWKWARD, ("text", "value"), series)])
    found = parsed(scrape)["mine"]
    assert (found.documentation, found.type) == (AWKWARD, "gauge")
    assert {(x.labels["text"], x.labels["value"]): x.value for x in found.samples} == series
    assert b'value="inf"} +Inf\n' in scrape


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the metrics of the process")
def test_the_metrics_of_the_process_are_those_of_the_library():
    def samples(scrape):
        return {
            (family.type, each.name, *sorted(each.labels.items())): each.value
            for family in parsed(scrape).values()
            for each in family.samples
            if each.name.startswith(("process_", "python_"))
        }

    ours, theirs = samples(Exposition().render([])), samples(prometheus_client.generate_latest())
    assert {key[1] for key in ours} == process.NAMES
    assert ours.keys() == theirs.keys()
    for key, value in ours.items():
        assert value == pytest.approx(theirs[key], rel=0.1, abs=3), key
    started = "gauge", "process_start_time_seconds"
    assert ours[started] == pytest.approx(theirs[started], abs=1)
