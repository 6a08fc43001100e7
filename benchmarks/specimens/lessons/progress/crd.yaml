apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shops.progress.example.com
spec:
  group: progress.example.com
  scope: Namespaced
  names: {kind: Shop, plural: shops, singular: shop}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                sealedFor: {type: string}
                secretName: {type: string}
                tills:
                  type: array
                  items:
                    type: object
                    properties:
                      replicas: {type: integer}
                      image: {type: string}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
