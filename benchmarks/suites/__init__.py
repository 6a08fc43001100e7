"""The benchmarks. Each is a module whose `measure(scale)` yields figures."""

from collections.abc import AsyncIterator, Callable

from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from benchmarks.suites import (
    argocd,
    churn,
    clusters,
    converge,
    failing,
    failover,
    fleet,
    helm,
    helm_handover,
    helm_peer,
    idle,
    latency,
    model,
    nodes,
    pods,
    response,
    rest,
    secrets,
    soak_duration,
    soak_healthy,
    soak_known,
    soak_planted,
)

SUITES: dict[str, Callable[[Scale], AsyncIterator[Figure]]] = {
    "idle": idle.measure,
    "pods": pods.measure,
    "secrets": secrets.measure,
    "converge": converge.measure,
    "response": response.measure,
    "tenfold": converge.measure_tenfold,
    "guards": converge.measure_guards,
    "rest": rest.measure,
    "churn": churn.measure,
    "failing": failing.measure,
    "failover": failover.measure,
    "latency": latency.measure,
    "model": model.measure,
    "nodes": nodes.measure,
    "fleet": fleet.measure,
    "fleet-churn": fleet.measure_churn,
    "helm": helm.measure,
    "helm-peer": helm_peer.measure,
    "helm-handover": helm_handover.measure,
    "argocd": argocd.measure,
    "soak-planted": soak_planted.measure,
    "soak-known": soak_known.measure,
    "soak-healthy": soak_healthy.measure,
    "soak-duration": soak_duration.measure,
    "clusters": clusters.measure,
    "clusters-faults": clusters.measure_faults,
}
