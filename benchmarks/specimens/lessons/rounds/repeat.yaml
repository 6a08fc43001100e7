skip: [rest, flap, failing, churn, clusters, crds, unrelated, namespace, faults, restart, writes]
grace: 3s
nodes: 0
