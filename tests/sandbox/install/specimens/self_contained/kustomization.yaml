namespace: own-system
resources: [operator.yaml]
