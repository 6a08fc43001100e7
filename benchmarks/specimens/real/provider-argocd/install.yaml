# Crossplane makes a provider's Deployment and roles. These stand in for them.
apiVersion: v1
kind: ServiceAccount
metadata: {name: provider}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: provider}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: provider, namespace: default}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: provider}
spec:
  selector: {matchLabels: {app: provider}}
  template:
    metadata: {labels: {app: provider}}
    spec:
      serviceAccountName: provider
      containers: [{name: provider, image: provider}]
---
# Argo CD's own Deployment has a probe on port 8080, which the provider takes for its metrics.
apiVersion: apps/v1
kind: Deployment
metadata: {name: argocd-server}
spec:
  selector: {matchLabels: {app: argocd-server}}
  template:
    metadata: {labels: {app: argocd-server}}
    spec:
      serviceAccountName: provider
      containers: [{name: server, image: argocd}]
---
apiVersion: v1
kind: Secret
metadata: {name: argocd-login}
stringData: {token: Unchecked-Token-0123}
---
apiVersion: argocd.crossplane.io/v1alpha1
kind: ProviderConfig
metadata: {name: default}
spec:
  serverAddr: 127.0.0.1:8090
  plainText: true
  credentials:
    source: Secret
    secretRef: {namespace: default, name: argocd-login, key: token}
