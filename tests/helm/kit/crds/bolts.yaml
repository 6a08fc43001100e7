apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bolts.kit.caulk.dev
spec:
  group: kit.caulk.dev
  scope: Namespaced
  names: {kind: Bolt, plural: bolts}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
