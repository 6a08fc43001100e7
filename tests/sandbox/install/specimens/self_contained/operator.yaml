apiVersion: v1
kind: ServiceAccount
metadata: {name: operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: gadgets}
rules:
  - apiGroups: ["", own.example.com, apiextensions.k8s.io, admissionregistration.k8s.io]
    resources:
      - secrets
      - gadgets
      - customresourcedefinitions
      - mutatingwebhookconfigurations
      - validatingwebhookconfigurations
    verbs: [list, watch, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: gadgets}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gadgets}
subjects: [{kind: ServiceAccount, name: operator}]
---
apiVersion: v1
kind: Secret
metadata: {name: certificate}
---
apiVersion: v1
kind: Service
metadata: {name: webhook}
spec:
  selector: {app: gadgets}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gadgets}
spec:
  selector: {matchLabels: {app: gadgets}}
  template:
    metadata: {labels: {app: gadgets}}
    spec:
      serviceAccountName: operator
      containers:
        - name: manager
          image: example.com/gadgets
          env: [{name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]
          volumeMounts: [{name: certificate, mountPath: /tmp/serving-certs}]
      volumes: [{name: certificate, secret: {secretName: certificate}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: gadgets}
webhooks:
  - name: default.own.example.com
    clientConfig: {service: {name: webhook, namespace: own-system, path: /default}}
    rules: [{apiGroups: [own.example.com], apiVersions: [v1], resources: [gadgets], operations: [CREATE]}]
    sideEffects: None
    admissionReviewVersions: [v1]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: gadgets}
webhooks:
  - name: validate.own.example.com
    clientConfig: {service: {name: webhook, namespace: own-system, path: /validate}}
    rules:
      - {apiGroups: [own.example.com], apiVersions: [v1], resources: [gadgets], operations: [DELETE]}
      # This would keep the operator's own pod from being made.
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
    sideEffects: None
    admissionReviewVersions: [v1]
---
# Its kind exists only once the operator runs.
apiVersion: own.example.com/v1
kind: Gadget
metadata: {name: built-in}
spec: {size: 1}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: gadgets}
