"""All the metrics of a run: the built-in ones, and the gauges that its passes have set."""

from collections import Counter
from collections.abc import Iterator

from caulk.kube.errors import UsageError
from caulk.runtime.serving.metrics import compatible, own, process
from caulk.runtime.serving.view import RunView
from caulk.runtime.spec.gauge import OBJECT_LABELS, GaugeSpec
from caulk.runtime.state.metrics import Family, Labels, gauge


def families(run: RunView, replies: compatible.Replies) -> list[Family]:
    return [*_built_in(run, replies), *_per_object(run)]


def check_names(run: RunView) -> None:
    taken = {name for family in _built_in(run, Counter()) for name in family.names}
    for each in run.operator.gauges:
        if each.name in taken or each.name in process.NAMES:
            raise UsageError(f"{each.name} is a built-in metric: give the gauge another name")


def _built_in(run: RunView, replies: compatible.Replies) -> Iterator[Family]:
    yield from compatible.families(run, replies)
    yield from own.families(run)
    yield from run.remote_metrics()
    for collect in run.operator.collectors:
        yield from collect(run.controllers if all(run.leases().values()) else ())
    for info in run.operator.infos:
        labels = info.labels()
        yield gauge(info.name, info.description, tuple(labels), {tuple(labels.values()): 1})


def _per_object(run: RunView) -> Iterator[Family]:
    series: dict[GaugeSpec, dict[Labels, float]] = {each: {} for each in run.operator.gauges}
    for running in run.controllers:
        for key, state in running.objects.items():
            for (each, values), value in (state.gauge_values or {}).items():
                if each in series:  # A gauge that another operator declared is left out.
                    series[each][running.spec.name, key.namespace, key.name, *values] = value
    for each, found in series.items():
        yield gauge(each.name, each.description, (*OBJECT_LABELS, *each.labels), found)
