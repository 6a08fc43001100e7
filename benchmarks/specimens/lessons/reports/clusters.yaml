skip: [rest, repeat, flap, failing, churn, crds, unrelated, namespace, faults, restart, writes]
