apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ .Release.Name }}-aggregated}
aggregationRule:
  clusterRoleSelectors: [{matchLabels: {new.tests.caulk.dev/part: "true"}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: aggregated}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Release.Name }}-aggregated}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: view}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: named}
rules:
  - {apiGroups: [apps], resources: [deployments], resourceNames: [{{ .Release.Name }}-web], verbs: [get]}
---
# The hook runs before its role is made.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: early, annotations: {helm.sh/hook: pre-install}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: named}
