skip: [rest, repeat, flap, failing, clusters, crds, unrelated, namespace, faults, restart, writes]
grace: 3s
nodes: 0
budget: 30s
