# Every fault of the phase writes, and nothing else. This specimen retries within seconds.
skip: [rest, repeat, flap, failing, churn, clusters, crds, unrelated, namespace, faults, restart]
grace: 2s
writes: {budget: 10m, patience: 8s}
