"""The operators. Each leak that is listed has been checked against the operator's source."""

from benchmarks.specimens.planted import Answer
from benchmarks.specimens.real.operator import RealOperator
from benchmarks.specimens.real.preparation import seal_a_secret, stand_in_for_argocd

_MEMCACHED = """--install config/default --sample config/samples/cache_v1alpha1_memcached.yaml
    -- {program} run"""

KNOWN = [
    RealOperator(
        name="cert-manager",
        variable="CAULK_CERT_MANAGER",
        source="CAULK_CERT_MANAGER_CHART",
        arguments="""--install . --values {here}/cert-manager/values.yaml --deployment cert-manager
            --sample {here}/cert-manager/sample.yaml -- {program} --enable-profiling""",
        leaks=[Answer("goroutines", r"scheduler\.go:42\b")],
    ),
    RealOperator(
        name="kuberay",
        variable="CAULK_KUBERAY",
        folder="ray-operator",
        arguments="""--install config/default --sample config/samples/ray-cluster.sample.yaml
            -- {program} --enable-metrics""",
        leaks=[Answer("metric-series", r"^kuberay_cluster_provisioned_duration_seconds\{name\}")],
    ),
    RealOperator(
        name="jobset",
        variable="CAULK_JOBSET",
        arguments="""--install config/default --sample examples/simple/paralleljobs.yaml
            -- {program}""",
        leaks=[Answer("metric-series", r"^jobset_completed_total\{jobset_name\}")],
    ),
    RealOperator(
        name="rabbitmq",
        variable="CAULK_RABBITMQ",
        arguments="""--install config/installation --sample docs/examples/hello-world/rabbitmq.yaml
            -- env ENABLE_DEBUG_PPROF=true {program}""",
    ),
    RealOperator(
        name="sealed-secrets",
        variable="CAULK_SEALED_SECRETS",
        arguments="""--install helm/sealed-secrets --apply {scratch}/key.json
            --sample {scratch}/sealed.json -- {program}""",
        prepare=seal_a_secret,
    ),
    RealOperator(
        name="helm-operator-1.26",
        variable="CAULK_HELM_OPERATOR_1_26",
        folder="testdata/helm/memcached-operator",
        arguments=_MEMCACHED,
        leaks=[Answer("discovery", "^GET /openapi/v2$")],
    ),
    RealOperator(
        name="helm-operator-1.27",
        variable="CAULK_HELM_OPERATOR_1_27",
        folder="testdata/helm/memcached-operator",
        arguments=_MEMCACHED,
    ),
    RealOperator(
        name="provider-argocd",
        variable="CAULK_PROVIDER_ARGOCD",
        arguments="""--install {here}/provider-argocd/install.yaml --apply package/crds
            --apply {scratch}/argocd.yaml --deployment provider
            --scenario {scratch}/scenario.json --sample {here}/provider-argocd/sample.yaml
            -- {program} --poll=1s""",
        prepare=stand_in_for_argocd,
        leaks=[Answer("endless-writes", r"clusters.*/status, changing .*attemptedAt")],
    ),
    RealOperator(
        name="kopf",
        variable="CAULK_KOPF",
        source="",
        folder="..",
        arguments="""--apply crd.yaml --sample sample.yaml
            -- {program} run --standalone --all-namespaces known/login.py real/kopf/empty.py""",
    ),
]
"""Those whose leaks, or lack of them, are known. The soak tester must say just that of each."""

FURTHER = [
    RealOperator(
        name="controller-rs",
        variable="CAULK_CONTROLLER_RS",
        arguments="""--install yaml/deployment.yaml --apply yaml/crd.yaml
            --sample yaml/instance-samuel.yaml -- {program}""",
        leaks=[
            Answer("metric-series", r"^doc_ctrl_reconcile_failures\{instance\}"),
            Answer("stuck-finalizer", r"^documents\.kube\.rs on Document when its namespace"),
        ],
        # A repeated clean-up patches its Event, which the operator's role does not allow.
        at_single_writes=[Answer("stuck-finalizer", r"^documents\.kube\.rs on Document$")],
    ),
    RealOperator(
        name="clustersecret",
        variable="CAULK_CLUSTERSECRET",
        arguments="""--install charts/cluster-secret --sample yaml/Object_example/obj2.yaml
            -- {program} run --liveness=http://0.0.0.0:8080/healthz -A src/handlers.py""",
        leaks=[Answer("orphans", "^Secret made by POST ")],
        at_single_writes=[Answer("missing", "^Secret$")],
    ),
    RealOperator(
        name="prometheus-operator",
        variable="CAULK_PROMETHEUS_OPERATOR",
        arguments="""--install example/rbac/prometheus-operator
            --apply example/prometheus-operator-crd
            --sample example/user-guides/alerting/alertmanager-example.yaml -- {program}""",
    ),
    RealOperator(
        name="trust-manager",
        variable="CAULK_TRUST_MANAGER",
        arguments="""--install deploy/charts/trust-manager --values {here}/trust-manager/values.yaml
            --sample {here}/trust-manager/sample.yaml -- {program}""",
    ),
    RealOperator(
        name="applicationset",
        variable="CAULK_ARGOCD",
        arguments="""--install manifests/core-install.yaml
            --deployment argocd-applicationset-controller
            --apply {here}/applicationset/project.yaml
            --sample applicationset/examples/list-generator/list-example.yaml
            -- env ARGOCD_BINARY_NAME=argocd-applicationset-controller {program}""",
        leaks=[Answer("metric-series", r"^argocd_appset_reconcile\w*\{name\}")],
    ),
]
"""Those that were chosen afterwards, to see how the soak tester fares with what it never met."""
