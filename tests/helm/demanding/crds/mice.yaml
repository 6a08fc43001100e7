apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mice.new.tests.caulk.dev}
spec:
  group: new.tests.caulk.dev
  scope: Namespaced
  names: {kind: Mouse, plural: mice}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
