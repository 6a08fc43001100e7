apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: shops}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shops}
spec:
  selector: {matchLabels: {app: shops}}
  template:
    metadata: {labels: {app: shops}}
    spec: {containers: [{name: operator, image: shops}]}
---
# This one is never run.
apiVersion: apps/v1
kind: Deployment
metadata: {name: auditor}
spec:
  selector: {matchLabels: {app: auditor}}
  template:
    metadata: {labels: {app: auditor}}
    spec: {containers: [{name: auditor, image: auditor}]}
