apiVersion: example.com/v1
kind: Addon
metadata:
  name: node-agent
spec:
  image: registry.k8s.io/pause:3.10
  clusterLabels:
    tier: prod
