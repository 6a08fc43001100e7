# These lessons are about how far the samples get, so two phases are enough.
skip: [rest, repeat, failing, clusters, crds, unrelated, namespace, faults, restart, writes]
grace: 3s
