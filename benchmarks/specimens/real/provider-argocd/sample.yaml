# Argo CD hides the arguments of an exec plugin when the cluster is read back.
apiVersion: cluster.argocd.crossplane.io/v1alpha1
kind: Cluster
metadata: {name: remote}
spec:
  forProvider:
    name: remote
    server: http://127.0.0.1:8091
    config:
      execProviderConfig:
        apiVersion: client.authentication.k8s.io/v1
        command: echo
        args:
          - '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "none"}}'
