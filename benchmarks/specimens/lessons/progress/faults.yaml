skip: [rest, repeat, flap, failing, churn, clusters, crds, unrelated, namespace, restart, writes]
grace: 3s
