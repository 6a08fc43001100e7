# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: applications.argocd.crossplane.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"appNamespace":""},"remembered":{"project":"team"},"uid":"ed2c3ef3-2346-4d4c-a2f8-bd62aac58417"}'
      caulk.dev/external-written: '{"fields":{"destination":[],"project":[],"source":[]}}'
      crossplane.io/external-create-pending: '2026-12-26T07:23:56.104098Z'
      crossplane.io/external-create-succeeded: '2026-12-26T07:23:56.112295Z'
      crossplane.io/external-name: shop
    creationTimestamp: '2026-12-26T07:23:56Z'
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    managedFields:
    - apiVersion: applications.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:caulk.dev/external-location: {}
            f:caulk.dev/external-written: {}
            f:crossplane.io/external-create-pending: {}
            f:crossplane.io/external-create-succeeded: {}
            f:crossplane.io/external-name: {}
          f:finalizers:
            .: {}
            v:"finalizer.managedresource.crossplane.io": {}
        f:spec:
          f:forProvider:
            f:destination:
              f:server: {}
      manager: provider-argocd/application
      operation: Update
      time: '2026-12-26T07:23:56Z'
    - apiVersion: applications.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
      manager: provider-argocd/application
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:56Z'
    - apiVersion: applications.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:deletionPolicy: {}
          f:forProvider:
            .: {}
            f:deleteCascade: {}
            f:destination:
              .: {}
              f:namespace: {}
              f:serverRef:
                .: {}
                f:name: {}
            f:project: {}
            f:source:
              .: {}
              f:path: {}
              f:repoURL: {}
          f:managementPolicies: {}
          f:providerConfigRef:
            .: {}
            f:name: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:56Z'
    name: shop
    resourceVersion: "395"
    uid: ed2c3ef3-2346-4d4c-a2f8-bd62aac58417
  spec:
    deletionPolicy: Delete
    forProvider:
      deleteCascade: false
      destination:
        namespace: default
        server: https://prod.example.com
        serverRef:
          name: prod
      project: team
      source:
        path: app
        repoURL: https://git.example.com/apps.git
    managementPolicies:
    - '*'
    providerConfigRef:
      name: default
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:56Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:56Z'
      message: ""
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 2
- apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
  kind: ApplicationSet
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"appsetNamespace":""},"uid":"1f8a5900-a383-453c-90ac-9101ba847307"}'
      caulk.dev/external-written: '{"fields":{"generators":[],"template":[]}}'
      crossplane.io/external-create-pending: '2026-12-26T07:23:56.165262Z'
      crossplane.io/external-create-succeeded: '2026-12-26T07:23:56.173686Z'
      crossplane.io/external-name: shops
    creationTimestamp: '2026-12-26T07:23:56Z'
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    managedFields:
    - apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:caulk.dev/external-location: {}
            f:caulk.dev/external-written: {}
            f:crossplane.io/external-create-pending: {}
            f:crossplane.io/external-create-succeeded: {}
            f:crossplane.io/external-name: {}
          f:finalizers:
            .: {}
            v:"finalizer.managedresource.crossplane.io": {}
        f:spec:
          f:forProvider:
            f:template:
              f:spec:
                f:destination:
                  f:server: {}
      manager: provider-argocd/applicationset
      operation: Update
      time: '2026-12-26T07:23:56Z'
    - apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
      manager: provider-argocd/applicationset
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:56Z'
    - apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:deletionPolicy: {}
          f:forProvider:
            .: {}
            f:generators: {}
            f:template:
              .: {}
              f:metadata:
                .: {}
                f:name: {}
              f:spec:
                .: {}
                f:destination:
                  .: {}
                  f:namespace: {}
                  f:serverRef:
                    .: {}
                    f:name: {}
                f:project: {}
                f:source:
                  .: {}
                  f:path: {}
                  f:repoURL: {}
          f:managementPolicies: {}
          f:providerConfigRef:
            .: {}
            f:name: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:56Z'
    name: shops
    resourceVersion: "404"
    uid: 1f8a5900-a383-453c-90ac-9101ba847307
  spec:
    deletionPolicy: Delete
    forProvider:
      generators:
      - list:
          elements:
          - name: a
      template:
        metadata:
          name: '{{name}}'
        spec:
          destination:
            namespace: default
            server: https://prod.example.com
            serverRef:
              name: prod
          project: team
          source:
            path: app
            repoURL: https://git.example.com/apps.git
    managementPolicies:
    - '*'
    providerConfigRef:
      name: default
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:56Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:56Z'
      message: ""
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 2
- apiVersion: cluster.argocd.crossplane.io/v1alpha1
  kind: Cluster
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"server":"https://prod.example.com"},"remembered":{"project":""},"uid":"cefbda0c-e767-40c3-92aa-2bf3a543367d"}'
      caulk.dev/external-written: '{"fields":{"config":[],"labels":["a"],"name":[],"server":[]},"hidden":"4df9337cc4a8ade1bb703203fcdec23f"}'
      crossplane.io/external-create-pending: '2026-12-26T07:23:55.759533Z'
      crossplane.io/external-create-succeeded: '2026-12-26T07:23:55.768453Z'
      crossplane.io/external-name: https://prod.example.com
    creationTimestamp: '2026-12-26T07:23:55Z'
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    managedFields:
    - apiVersion: cluster.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:caulk.dev/external-location: {}
            f:caulk.dev/external-written: {}
            f:crossplane.io/external-create-pending: {}
            f:crossplane.io/external-create-succeeded: {}
            f:crossplane.io/external-name: {}
          f:finalizers:
            .: {}
            v:"finalizer.managedresource.crossplane.io": {}
        f:spec:
          f:forProvider:
            f:name: {}
      manager: provider-argocd/cluster
      operation: Update
      time: '2026-12-26T07:23:55Z'
    - apiVersion: cluster.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:atProvider:
            .: {}
            f:connectionState:
              .: {}
              f:applicationsCount: {}
              f:connectionState:
                .: {}
                f:attemptedAt: {}
                f:message: {}
                f:status: {}
              f:serverVersion: {}
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
      manager: provider-argocd/cluster
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:55Z'
    - apiVersion: cluster.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:deletionPolicy: {}
          f:forProvider:
            .: {}
            f:config:
              .: {}
              f:bearerTokenSecretRef:
                .: {}
                f:key: {}
                f:name: {}
                f:namespace: {}
              f:execProviderConfig:
                .: {}
                f:apiVersion: {}
                f:args: {}
                f:command: {}
            f:labels:
              .: {}
              f:a: {}
            f:server: {}
          f:managementPolicies: {}
          f:providerConfigRef:
            .: {}
            f:name: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:55Z'
    name: prod
    resourceVersion: "356"
    uid: cefbda0c-e767-40c3-92aa-2bf3a543367d
  spec:
    deletionPolicy: Delete
    forProvider:
      config:
        bearerTokenSecretRef:
          key: value
          name: password
          namespace: argocd
        execProviderConfig:
          apiVersion: client.authentication.k8s.io/v1beta1
          args:
          - gcp
          command: argocd-k8s-auth
      labels:
        a: b
      name: https://prod.example.com
      server: https://prod.example.com
    managementPolicies:
    - '*'
    providerConfigRef:
      name: default
  status:
    atProvider:
      connectionState:
        applicationsCount: 0
        connectionState:
          attemptedAt: '2026-12-26T07:23:55Z'
          message: ""
          status: Successful
        serverVersion: "1.34"
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:55Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:55Z'
      message: ""
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 2
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: provider-argocd
    namespace: argocd
    uid: ab16fa57-9cb8-4e2d-b70c-61208b8b5f7e
    resourceVersion: "407"
    creationTimestamp: '2026-12-26T07:23:55Z'
    managedFields:
    - manager: provider-argocd
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-26T07:23:56Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:acquireTime: {}
          f:holderIdentity: {}
          f:leaseDurationSeconds: {}
          f:leaseTransitions: {}
          f:renewTime: {}
  spec:
    holderIdentity: ""
    leaseDurationSeconds: 1
    acquireTime: '2026-12-26T07:23:55.717636Z'
    renewTime: '2026-12-26T07:23:55.717636Z'
    leaseTransitions: 0
- apiVersion: projects.argocd.crossplane.io/v1alpha1
  kind: Project
  metadata:
    annotations:
      caulk.dev/external-written: '{"fields":{"destinations":[],"roles":[],"sourceRepos":[]}}'
      crossplane.io/external-create-pending: '2026-12-26T07:23:55.940484Z'
      crossplane.io/external-create-succeeded: '2026-12-26T07:23:55.948571Z'
      crossplane.io/external-name: team
      crossplane.io/reconcile-requested-at: now
    creationTimestamp: '2026-12-26T07:23:55Z'
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 1
    managedFields:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:caulk.dev/external-written: {}
            f:crossplane.io/external-create-pending: {}
            f:crossplane.io/external-create-succeeded: {}
            f:crossplane.io/external-name: {}
          f:finalizers:
            .: {}
            v:"finalizer.managedresource.crossplane.io": {}
      manager: provider-argocd/project
      operation: Update
      time: '2026-12-26T07:23:55Z'
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:atProvider:
            .: {}
            f:jwtTokensByRole:
              .: {}
              f:ci:
                .: {}
                f:items: {}
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
      manager: provider-argocd/project
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:56Z'
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:crossplane.io/reconcile-requested-at: {}
        f:spec:
          .: {}
          f:deletionPolicy: {}
          f:forProvider:
            .: {}
            f:destinations: {}
            f:roles: {}
            f:sourceRepos: {}
          f:managementPolicies: {}
          f:providerConfigRef:
            .: {}
            f:name: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:56Z'
    name: team
    resourceVersion: "406"
    uid: 7d1d9fa4-4399-4961-9392-f1532b74f8ce
  spec:
    deletionPolicy: Delete
    forProvider:
      destinations:
      - namespace: '*'
        server: '*'
      roles:
      - name: ci
      sourceRepos:
      - '*'
    managementPolicies:
    - '*'
    providerConfigRef:
      name: default
  status:
    atProvider:
      jwtTokensByRole:
        ci:
          items:
          - iat: 1798269836
            id: daadd793-d9d3-40c7-aa47-ac124ed15f1e
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:55Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:55Z'
      message: ""
      observedGeneration: 1
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 1
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfig
  metadata:
    creationTimestamp: '2026-12-26T07:23:55Z'
    finalizers:
    - in-use.crossplane.io
    generation: 1
    managedFields:
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:credentials:
            f:secretRef:
              f:key: {}
              f:name: {}
              f:namespace: {}
            f:source: {}
          f:plainText: {}
          f:serverAddr: {}
      manager: user
      operation: Apply
      time: '2026-12-26T07:23:55Z'
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"in-use.crossplane.io": {}
      manager: provider-argocd/providerconfig
      operation: Update
      time: '2026-12-26T07:23:55Z'
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:users: {}
      manager: provider-argocd/providerconfig
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:56Z'
    name: default
    resourceVersion: "397"
    uid: f959cecd-db8d-4b6f-b369-c3ab4753bf1c
  spec:
    credentials:
      secretRef:
        key: value
        name: login
        namespace: argocd
      source: Secret
    plainText: true
    serverAddr: 127.0.0.1:34151
  status:
    users: 6
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"applicationset","owner":"shops","uid":"1f8a5900-a383-453c-90ac-9101ba847307","child":"ProviderConfigUsage.argocd.crossplane.io/1f8a5900-a383-453c-90ac-9101ba847307","tie":"reference"}'
    creationTimestamp: '2026-12-26T07:23:56Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 1f8a5900-a383-453c-90ac-9101ba847307
      crossplane.io/provider-config: default
    managedFields:
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"1f8a5900-a383-453c-90ac-9101ba847307"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/applicationset
      operation: Apply
      time: '2026-12-26T07:23:56Z'
    name: 1f8a5900-a383-453c-90ac-9101ba847307
    ownerReferences:
    - apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: shops
      uid: 1f8a5900-a383-453c-90ac-9101ba847307
    resourceVersion: "399"
    uid: db34ea39-0aac-4e49-b501-2a621f371aba
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
    kind: ApplicationSet
    name: shops
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"project","owner":"team","uid":"7d1d9fa4-4399-4961-9392-f1532b74f8ce","child":"ProviderConfigUsage.argocd.crossplane.io/7d1d9fa4-4399-4961-9392-f1532b74f8ce","tie":"reference"}'
    creationTimestamp: '2026-12-26T07:23:55Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 7d1d9fa4-4399-4961-9392-f1532b74f8ce
      crossplane.io/provider-config: default
    managedFields:
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"7d1d9fa4-4399-4961-9392-f1532b74f8ce"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/project
      operation: Apply
      time: '2026-12-26T07:23:55Z'
    name: 7d1d9fa4-4399-4961-9392-f1532b74f8ce
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Project
      name: team
      uid: 7d1d9fa4-4399-4961-9392-f1532b74f8ce
    resourceVersion: "367"
    uid: 3d87b71e-0f10-4ef7-bc5d-8ba8f590c4b6
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: projects.argocd.crossplane.io/v1alpha1
    kind: Project
    name: team
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"cluster","owner":"prod","uid":"cefbda0c-e767-40c3-92aa-2bf3a543367d","child":"ProviderConfigUsage.argocd.crossplane.io/cefbda0c-e767-40c3-92aa-2bf3a543367d","tie":"reference"}'
    creationTimestamp: '2026-12-26T07:23:55Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: cefbda0c-e767-40c3-92aa-2bf3a543367d
      crossplane.io/provider-config: default
    managedFields:
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"cefbda0c-e767-40c3-92aa-2bf3a543367d"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/cluster
      operation: Apply
      time: '2026-12-26T07:23:55Z'
    name: cefbda0c-e767-40c3-92aa-2bf3a543367d
    ownerReferences:
    - apiVersion: cluster.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: prod
      uid: cefbda0c-e767-40c3-92aa-2bf3a543367d
    resourceVersion: "348"
    uid: 1aef6bef-04d2-4f82-bdd4-a2351d233c17
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: cluster.argocd.crossplane.io/v1alpha1
    kind: Cluster
    name: prod
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"token","owner":"ci","uid":"daadd793-d9d3-40c7-aa47-ac124ed15f1e","child":"ProviderConfigUsage.argocd.crossplane.io/daadd793-d9d3-40c7-aa47-ac124ed15f1e","tie":"reference"}'
    creationTimestamp: '2026-12-26T07:23:55Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: daadd793-d9d3-40c7-aa47-ac124ed15f1e
      crossplane.io/provider-config: default
    managedFields:
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"daadd793-d9d3-40c7-aa47-ac124ed15f1e"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/token
      operation: Apply
      time: '2026-12-26T07:23:55Z'
    name: daadd793-d9d3-40c7-aa47-ac124ed15f1e
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Token
      name: ci
      uid: daadd793-d9d3-40c7-aa47-ac124ed15f1e
    resourceVersion: "377"
    uid: 2838f784-f013-43df-a428-990da8342655
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: projects.argocd.crossplane.io/v1alpha1
    kind: Token
    name: ci
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"application","owner":"shop","uid":"ed2c3ef3-2346-4d4c-a2f8-bd62aac58417","child":"ProviderConfigUsage.argocd.crossplane.io/ed2c3ef3-2346-4d4c-a2f8-bd62aac58417","tie":"reference"}'
    creationTimestamp: '2026-12-26T07:23:56Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: ed2c3ef3-2346-4d4c-a2f8-bd62aac58417
      crossplane.io/provider-config: default
    managedFields:
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"ed2c3ef3-2346-4d4c-a2f8-bd62aac58417"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/application
      operation: Apply
      time: '2026-12-26T07:23:56Z'
    name: ed2c3ef3-2346-4d4c-a2f8-bd62aac58417
    ownerReferences:
    - apiVersion: applications.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Application
      name: shop
      uid: ed2c3ef3-2346-4d4c-a2f8-bd62aac58417
    resourceVersion: "390"
    uid: 425e9d51-39fa-4819-9959-464f0192ad3f
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: applications.argocd.crossplane.io/v1alpha1
    kind: Application
    name: shop
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"repository","owner":"apps","uid":"eead8f70-ca26-453b-929e-ae422799e78e","child":"ProviderConfigUsage.argocd.crossplane.io/eead8f70-ca26-453b-929e-ae422799e78e","tie":"reference"}'
    creationTimestamp: '2026-12-26T07:23:55Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: eead8f70-ca26-453b-929e-ae422799e78e
      crossplane.io/provider-config: default
    managedFields:
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"eead8f70-ca26-453b-929e-ae422799e78e"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/repository
      operation: Apply
      time: '2026-12-26T07:23:55Z'
    name: eead8f70-ca26-453b-929e-ae422799e78e
    ownerReferences:
    - apiVersion: repositories.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Repository
      name: apps
      uid: eead8f70-ca26-453b-929e-ae422799e78e
    resourceVersion: "358"
    uid: 8a1c7efe-1433-4125-a3fa-39be27429560
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: repositories.argocd.crossplane.io/v1alpha1
    kind: Repository
    name: apps
- apiVersion: repositories.argocd.crossplane.io/v1alpha1
  kind: Repository
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"project":"","repo":"https://git.example.com/apps.git"},"uid":"eead8f70-ca26-453b-929e-ae422799e78e"}'
      caulk.dev/external-written: '{"fields":{"password":[],"repo":[],"type":[],"username":[]},"hidden":"8faaafd369f461a25574f36c760eefb7"}'
      crossplane.io/external-create-pending: '2026-12-26T07:23:55.854241Z'
      crossplane.io/external-create-succeeded: '2026-12-26T07:23:55.865482Z'
      crossplane.io/external-name: https://git.example.com/apps.git
    creationTimestamp: '2026-12-26T07:23:55Z'
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    managedFields:
    - apiVersion: repositories.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:caulk.dev/external-location: {}
            f:caulk.dev/external-written: {}
            f:crossplane.io/external-create-pending: {}
            f:crossplane.io/external-create-succeeded: {}
            f:crossplane.io/external-name: {}
          f:finalizers:
            .: {}
            v:"finalizer.managedresource.crossplane.io": {}
        f:spec:
          f:forProvider:
            f:type: {}
      manager: provider-argocd/repository
      operation: Update
      time: '2026-12-26T07:23:55Z'
    - apiVersion: repositories.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:atProvider:
            .: {}
            f:connectionState:
              .: {}
              f:attemptedAt: {}
              f:message: {}
              f:status: {}
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
      manager: provider-argocd/repository
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:55Z'
    - apiVersion: repositories.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:deletionPolicy: {}
          f:forProvider:
            .: {}
            f:passwordRef:
              .: {}
              f:key: {}
              f:name: {}
              f:namespace: {}
            f:repo: {}
            f:username: {}
          f:managementPolicies: {}
          f:providerConfigRef:
            .: {}
            f:name: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:55Z'
    name: apps
    resourceVersion: "365"
    uid: eead8f70-ca26-453b-929e-ae422799e78e
  spec:
    deletionPolicy: Delete
    forProvider:
      passwordRef:
        key: value
        name: password
        namespace: argocd
      repo: https://git.example.com/apps.git
      type: git
      username: ci
    managementPolicies:
    - '*'
    providerConfigRef:
      name: default
  status:
    atProvider:
      connectionState:
        attemptedAt: '2026-12-26T07:23:55Z'
        message: ""
        status: Successful
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:55Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:55Z'
      message: ""
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 2
- apiVersion: v1
  kind: Secret
  metadata:
    name: ci
    namespace: argocd
    uid: 388e0e99-c93f-4d1a-b5e6-068e8e9b2c03
    resourceVersion: "382"
    creationTimestamp: '2026-12-26T07:23:56Z'
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: daadd793-d9d3-40c7-aa47-ac124ed15f1e
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"token","owner":"ci","uid":"daadd793-d9d3-40c7-aa47-ac124ed15f1e","child":"Secret/argocd/ci","tie":"reference"}'
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      kind: Token
      name: ci
      uid: daadd793-d9d3-40c7-aa47-ac124ed15f1e
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: provider-argocd/token
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:56Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
          f:ownerReferences:
            k:{"uid":"daadd793-d9d3-40c7-aa47-ac124ed15f1e"}: {}
        f:type: {}
    - manager: provider-argocd/token
      operation: Update
      apiVersion: v1
      time: '2026-12-26T07:23:56Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:token: {}
  data:
    token: ZTMwLmV5SnFkR2tpT2lBaVpHRmhaR1EzT1RNdFpEbGtNeTAwTUdNM0xXRmhORGN0WVdNeE1qUmxaREUxWmpGbElpd2dJbWxoZENJNklERTNPVGd5TmprNE16WjkuNDAwMzBkNGJhZjNiODc0Ng==
  type: connection.crossplane.io/v1alpha1
- apiVersion: v1
  kind: Secret
  metadata:
    name: login
    namespace: argocd
    uid: 3542518f-3939-4bd5-9f6b-64cc05883e1d
    resourceVersion: "342"
    creationTimestamp: '2026-12-26T07:23:55Z'
    managedFields:
    - manager: user
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:55Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:value: {}
  data:
    value: c3RhbmQtaW4uYWRtaW4udG9rZW4=
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    name: password
    namespace: argocd
    uid: 00000000-0000-4000-8000-000000000002
    resourceVersion: "2"
  data:
    value: bm90IGEgcmVhbCBwYXNzd29yZA==
  type: Opaque
- apiVersion: projects.argocd.crossplane.io/v1alpha1
  kind: Token
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"project":"team","role":"ci"},"remembered":{"id":"daadd793-d9d3-40c7-aa47-ac124ed15f1e"},"uid":"daadd793-d9d3-40c7-aa47-ac124ed15f1e"}'
      caulk.dev/external-written: '{"fields":{"id":[]}}'
      crossplane.io/external-create-pending: '2026-12-26T07:23:56.016725Z'
      crossplane.io/external-create-succeeded: '2026-12-26T07:23:56.025921Z'
      crossplane.io/external-name: daadd793-d9d3-40c7-aa47-ac124ed15f1e
    creationTimestamp: '2026-12-26T07:23:55Z'
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 3
    managedFields:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:deletionPolicy: {}
          f:forProvider:
            .: {}
            f:projectRef:
              .: {}
              f:name: {}
            f:role: {}
          f:managementPolicies: {}
          f:providerConfigRef:
            .: {}
            f:name: {}
          f:writeConnectionSecretToRef:
            .: {}
            f:name: {}
            f:namespace: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:55Z'
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:caulk.dev/external-location: {}
            f:caulk.dev/external-written: {}
            f:crossplane.io/external-create-pending: {}
            f:crossplane.io/external-create-succeeded: {}
            f:crossplane.io/external-name: {}
          f:finalizers:
            .: {}
            v:"finalizer.managedresource.crossplane.io": {}
        f:spec:
          f:forProvider:
            f:id: {}
            f:project: {}
      manager: provider-argocd/token
      operation: Update
      time: '2026-12-26T07:23:56Z'
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:atProvider:
            .: {}
            f:iat: {}
            f:id: {}
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Synced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
      manager: provider-argocd/token
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:56Z'
    name: ci
    resourceVersion: "386"
    uid: daadd793-d9d3-40c7-aa47-ac124ed15f1e
  spec:
    deletionPolicy: Delete
    forProvider:
      id: daadd793-d9d3-40c7-aa47-ac124ed15f1e
      project: team
      projectRef:
        name: team
      role: ci
    managementPolicies:
    - '*'
    providerConfigRef:
      name: default
    writeConnectionSecretToRef:
      name: ci
      namespace: argocd
  status:
    atProvider:
      iat: 1798269836
      id: daadd793-d9d3-40c7-aa47-ac124ed15f1e
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:56Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:56Z'
      message: ""
      observedGeneration: 3
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 3
outside:
  clusters:
    https://prod.example.com:
      config:
        execProviderConfig:
          apiVersion: client.authentication.k8s.io/v1beta1
          args:
          - gcp
          command: argocd-k8s-auth
        bearerToken: not a real password
      labels:
        a: b
      server: https://prod.example.com
      name: https://prod.example.com
  objects:
    projects:
      default:
        metadata:
          name: default
          namespace: argocd
          resourceVersion: "1"
        spec: {}
        status: {}
      team:
        metadata:
          name: team
          namespace: argocd
          resourceVersion: "3"
        spec:
          destinations:
          - namespace: '*'
            server: '*'
          roles:
          - name: ci
            jwtTokens:
            - iat: 1798269836
              id: daadd793-d9d3-40c7-aa47-ac124ed15f1e
          sourceRepos:
          - '*'
        status:
          jwtTokensByRole:
            ci:
              items:
              - iat: 1798269836
                id: daadd793-d9d3-40c7-aa47-ac124ed15f1e
    applications:
      shop:
        metadata:
          name: shop
          namespace: argocd
          resourceVersion: "4"
        spec:
          destination:
            namespace: default
            server: https://prod.example.com
          project: team
          source:
            path: app
            repoURL: https://git.example.com/apps.git
        status: {}
    applicationsets:
      shops:
        metadata:
          name: shops
          namespace: argocd
          resourceVersion: "5"
        spec:
          generators:
          - list:
              elements:
              - name: a
          template:
            metadata:
              name: '{{name}}'
            spec:
              destination:
                namespace: default
                server: https://prod.example.com
              project: team
              source:
                path: app
                repoURL: https://git.example.com/apps.git
        status: {}
  repositories:
  - - - https://git.example.com/apps
      - ""
    - repo: https://git.example.com/apps.git
      username: ci
      password: not a real password
