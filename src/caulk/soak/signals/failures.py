"""Whether reconciles fail, as the operator's metrics or else its output tell it."""

import re
from typing import NamedTuple

from caulk.soak.signals.metrics import Scrape

_RECONCILES = "controller_runtime_reconcile_total"
_COMPLAINT = re.compile(
    r"""^E\d{4}\ |(?<!no\ )(?<!without\ )\b(\w*error|exception|traceback|panic)\b
    (?!["']?\s*[=:]\s*(null|<?nil|none|false|0\b|""|''))""",
    re.IGNORECASE | re.VERBOSE,
)
_HARMLESS = re.compile(
    r"""(^[IW]\d{4}\ |(level|severity)["']?\s*[=:]\s*["']?(trace|debug|info|warn)
    |(?-i:(\b|\[\d\dm)(TRACE|DEBUG|INFO|WARN|WARNING)\b))(?!.*reconcil\w*\ failed)
    |already\ ?exists|object\ has\ been\ modified""",
    re.IGNORECASE | re.VERBOSE,
)
"""An operator that follows kube-rs's example logs "reconcile failed" as a mere warning."""
_LAST_TRY = re.compile(
    r"Handler '[^']+' failed (permanently|temporarily but|with an exception(\. W| and w)ill stop)"
)


class Outcomes(NamedTuple):
    succeeded: float
    failed: float


def outcomes(scrape: Scrape) -> Outcomes | None:
    """Counts successful and failed reconciles, or gives `None` if the metrics cannot tell."""
    series = scrape.samples.get(_RECONCILES, {})
    if any('result="' in labels for labels in series):
        failed = sum(count for labels, count in series.items() if 'result="error"' in labels)
    elif (
        series and (errors := scrape.total("controller_runtime_reconcile_errors_total")) is not None
    ):
        failed = errors
    else:
        return None
    return Outcomes(sum(series.values()) - failed, failed)


def complains(earlier: str, output: str) -> bool:
    """Whether the operator logged an error between two readings of the end of its output."""
    return any(map(_COMPLAINT.search, _since(earlier, output)))


def reports_failure(earlier: str, output: str) -> bool:
    """Likewise, but without lower log levels and conflicts, which working operators log too."""
    lines = _since(earlier, output)
    return any(_COMPLAINT.search(each) and not _HARMLESS.search(each) for each in lines)


def gives_up(earlier: str, output: str) -> bool:
    """Whether kopf logged that a handler has failed for good. It leaves no trace in the object."""
    return any(map(_LAST_TRY.search, _since(earlier, output)))


def _since(earlier: str, output: str) -> list[str]:
    start = len(earlier) if output.startswith(earlier) else output.rfind(earlier[-1000:]) + 1000
    return output[start:].splitlines()
