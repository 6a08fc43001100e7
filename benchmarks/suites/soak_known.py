"""Whether `caulk soak` finds the known leaks of real releases, and clears those that fixed them."""

from collections.abc import AsyncIterator

from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from benchmarks.harness.soaking import Report, soak_all
from benchmarks.specimens.known import releases
from benchmarks.specimens.planted import Answer

COLLECTOR = "kube-controller-manager"


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    runs = {COLLECTOR: releases.collector()}
    leaky, fixed = {COLLECTOR: releases.COLLECTOR}, {}
    for leak in releases.KOPF:
        for version, answers in ((leak.leaky, leaky), (leak.fixed, fixed)):
            runs[f"kopf {version}"] = await releases.kopf(leak, version)
            answers[f"kopf {version}"] = leak.answer
    reports = await soak_all({name: ["--quick", *each] for name, each in runs.items()})

    caught = {
        name: each
        for name, answer in leaky.items()
        if reports[name]["verdict"] == "leak"
        for each in reports[name]["findings"]
        if answer.among([each])
    }
    cleared = [
        name
        for (name, answer), before in zip(fixed.items(), list(leaky)[1:], strict=True)
        if before in caught and _free_of(answer, reports[name], caught[before])
    ]
    verdicts = ", ".join(f"{name} {reports[name]['verdict']}" for name in fixed)
    yield Figure("Known leaks: found", len(caught), at_least=len(leaky), note=", ".join(caught))
    yield Figure(
        "Their fixes: free of that finding", len(cleared), at_least=len(fixed), note=verdicts
    )


def _free_of(answer: Answer, report: Report, before: Report) -> bool:
    """A run that never got as far as the finding proves nothing."""
    place = before["phase"], before["signal"]
    looked = any((check["phase"], check["signal"]) == place for check in report["checks"])
    return looked and not answer.among(report["findings"])
