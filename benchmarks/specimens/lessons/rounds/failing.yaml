skip: [rest, repeat, flap, churn, clusters, crds, unrelated, namespace, faults, restart, writes]
grace: 3s
nodes: 0
budget: 1h
