# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: applications.argocd.crossplane.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"appNamespace":""},"remembered":{"project":"team"},"uid":"03c65090-238c-4c58-b872-f5f3e886efd2"}'
      caulk.dev/external-written: '{"fields":{"destination":[],"project":[],"source":[]}}'
      crossplane.io/external-create-pending: '2026-12-25T13:08:10.315454Z'
      crossplane.io/external-create-succeeded: '2026-12-25T13:08:10.326198Z'
      crossplane.io/external-name: shop
    creationTimestamp: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
    name: shop
    resourceVersion: "395"
    uid: 03c65090-238c-4c58-b872-f5f3e886efd2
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
    - lastTransitionTime: '2026-12-25T13:08:10Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:10Z'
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
      caulk.dev/external-location: '{"at":{"appsetNamespace":""},"uid":"265feb9f-f20a-4fa4-9331-04ed8dbde408"}'
      caulk.dev/external-written: '{"fields":{"generators":[],"template":[]}}'
      crossplane.io/external-create-pending: '2026-12-25T13:08:10.383157Z'
      crossplane.io/external-create-succeeded: '2026-12-25T13:08:10.389531Z'
      crossplane.io/external-name: shops
    creationTimestamp: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
    name: shops
    resourceVersion: "404"
    uid: 265feb9f-f20a-4fa4-9331-04ed8dbde408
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
    - lastTransitionTime: '2026-12-25T13:08:10Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:10Z'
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
      caulk.dev/external-location: '{"at":{"server":"https://prod.example.com"},"remembered":{"project":""},"uid":"7aaefb1a-6bb0-487e-911f-f087656a8a52"}'
      caulk.dev/external-written: '{"fields":{"config":[],"labels":["a"],"name":[],"server":[]},"hidden":"4df9337cc4a8ade1bb703203fcdec23f"}'
      crossplane.io/external-create-pending: '2026-12-25T13:08:10.058830Z'
      crossplane.io/external-create-succeeded: '2026-12-25T13:08:10.068530Z'
      crossplane.io/external-name: https://prod.example.com
    creationTimestamp: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
    name: prod
    resourceVersion: "355"
    uid: 7aaefb1a-6bb0-487e-911f-f087656a8a52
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
          attemptedAt: '2026-12-25T13:08:10Z'
          message: ""
          status: Successful
        serverVersion: "1.34"
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:10Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:10Z'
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
    uid: 1b8e1582-cef2-4d77-ba6d-a6fbbbcea7ec
    resourceVersion: "407"
    creationTimestamp: '2026-12-25T13:08:10Z'
    managedFields:
    - manager: provider-argocd
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-25T13:08:10Z'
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
    acquireTime: '2026-12-25T13:08:10.034713Z'
    renewTime: '2026-12-25T13:08:10.034713Z'
    leaseTransitions: 0
- apiVersion: projects.argocd.crossplane.io/v1alpha1
  kind: Project
  metadata:
    annotations:
      caulk.dev/external-written: '{"fields":{"destinations":[],"roles":[],"sourceRepos":[]}}'
      crossplane.io/external-create-pending: '2026-12-25T13:08:10.179401Z'
      crossplane.io/external-create-succeeded: '2026-12-25T13:08:10.188479Z'
      crossplane.io/external-name: team
      crossplane.io/reconcile-requested-at: now
    creationTimestamp: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
    name: team
    resourceVersion: "406"
    uid: fd2f0205-9550-4263-a2a7-69e16de708fa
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
          - iat: 1798204090
            id: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:10Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:10Z'
      message: ""
      observedGeneration: 1
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 1
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfig
  metadata:
    creationTimestamp: '2026-12-25T13:08:09Z'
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
      time: '2026-12-25T13:08:09Z'
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"in-use.crossplane.io": {}
      manager: provider-argocd/providerconfig
      operation: Update
      time: '2026-12-25T13:08:10Z'
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:users: {}
      manager: provider-argocd/providerconfig
      operation: Update
      subresource: status
      time: '2026-12-25T13:08:10Z'
    name: default
    resourceVersion: "397"
    uid: 8ac2c044-a3e4-4c87-a2cf-4a38f6981b8c
  spec:
    credentials:
      secretRef:
        key: value
        name: login
        namespace: argocd
      source: Secret
    plainText: true
    serverAddr: 127.0.0.1:33415
  status:
    users: 6
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"application","owner":"shop","uid":"03c65090-238c-4c58-b872-f5f3e886efd2","child":"ProviderConfigUsage.argocd.crossplane.io/03c65090-238c-4c58-b872-f5f3e886efd2","tie":"reference"}'
    creationTimestamp: '2026-12-25T13:08:10Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 03c65090-238c-4c58-b872-f5f3e886efd2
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
            f:caulk.dev/owner: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"03c65090-238c-4c58-b872-f5f3e886efd2"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/application
      operation: Apply
      time: '2026-12-25T13:08:10Z'
    name: 03c65090-238c-4c58-b872-f5f3e886efd2
    ownerReferences:
    - apiVersion: applications.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Application
      name: shop
      uid: 03c65090-238c-4c58-b872-f5f3e886efd2
    resourceVersion: "390"
    uid: 83a504a5-8949-4eb1-854d-7b1cdea6fc0d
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"applicationset","owner":"shops","uid":"265feb9f-f20a-4fa4-9331-04ed8dbde408","child":"ProviderConfigUsage.argocd.crossplane.io/265feb9f-f20a-4fa4-9331-04ed8dbde408","tie":"reference"}'
    creationTimestamp: '2026-12-25T13:08:10Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 265feb9f-f20a-4fa4-9331-04ed8dbde408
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
            f:caulk.dev/owner: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"265feb9f-f20a-4fa4-9331-04ed8dbde408"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/applicationset
      operation: Apply
      time: '2026-12-25T13:08:10Z'
    name: 265feb9f-f20a-4fa4-9331-04ed8dbde408
    ownerReferences:
    - apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: shops
      uid: 265feb9f-f20a-4fa4-9331-04ed8dbde408
    resourceVersion: "399"
    uid: d2af3b1d-a49c-43e1-903b-9a4dcf53b5aa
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"token","owner":"ci","uid":"278bd0b4-3a60-4f4f-93cb-3228eea29cc8","child":"ProviderConfigUsage.argocd.crossplane.io/278bd0b4-3a60-4f4f-93cb-3228eea29cc8","tie":"reference"}'
    creationTimestamp: '2026-12-25T13:08:10Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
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
            f:caulk.dev/owner: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"278bd0b4-3a60-4f4f-93cb-3228eea29cc8"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/token
      operation: Apply
      time: '2026-12-25T13:08:10Z'
    name: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Token
      name: ci
      uid: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
    resourceVersion: "377"
    uid: ab22d8dc-7d3d-4a36-945c-c228f3f3c439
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"cluster","owner":"prod","uid":"7aaefb1a-6bb0-487e-911f-f087656a8a52","child":"ProviderConfigUsage.argocd.crossplane.io/7aaefb1a-6bb0-487e-911f-f087656a8a52","tie":"reference"}'
    creationTimestamp: '2026-12-25T13:08:10Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 7aaefb1a-6bb0-487e-911f-f087656a8a52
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
            f:caulk.dev/owner: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"7aaefb1a-6bb0-487e-911f-f087656a8a52"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/cluster
      operation: Apply
      time: '2026-12-25T13:08:10Z'
    name: 7aaefb1a-6bb0-487e-911f-f087656a8a52
    ownerReferences:
    - apiVersion: cluster.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: prod
      uid: 7aaefb1a-6bb0-487e-911f-f087656a8a52
    resourceVersion: "347"
    uid: 6d62fecb-3865-4ed1-9d18-d3c0f5c65cc2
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"repository","owner":"apps","uid":"7c5f70ae-3149-4e01-9d06-318bdbcc812f","child":"ProviderConfigUsage.argocd.crossplane.io/7c5f70ae-3149-4e01-9d06-318bdbcc812f","tie":"reference"}'
    creationTimestamp: '2026-12-25T13:08:10Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 7c5f70ae-3149-4e01-9d06-318bdbcc812f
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
            f:caulk.dev/owner: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"7c5f70ae-3149-4e01-9d06-318bdbcc812f"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/repository
      operation: Apply
      time: '2026-12-25T13:08:10Z'
    name: 7c5f70ae-3149-4e01-9d06-318bdbcc812f
    ownerReferences:
    - apiVersion: repositories.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Repository
      name: apps
      uid: 7c5f70ae-3149-4e01-9d06-318bdbcc812f
    resourceVersion: "358"
    uid: b3b26d6a-8a3a-45bd-b34e-b8ff2c1f2403
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: repositories.argocd.crossplane.io/v1alpha1
    kind: Repository
    name: apps
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"project","owner":"team","uid":"fd2f0205-9550-4263-a2a7-69e16de708fa","child":"ProviderConfigUsage.argocd.crossplane.io/fd2f0205-9550-4263-a2a7-69e16de708fa","tie":"reference"}'
    creationTimestamp: '2026-12-25T13:08:10Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: fd2f0205-9550-4263-a2a7-69e16de708fa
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
            f:caulk.dev/owner: {}
            f:crossplane.io/provider-config: {}
          f:ownerReferences:
            k:{"uid":"fd2f0205-9550-4263-a2a7-69e16de708fa"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/project
      operation: Apply
      time: '2026-12-25T13:08:10Z'
    name: fd2f0205-9550-4263-a2a7-69e16de708fa
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Project
      name: team
      uid: fd2f0205-9550-4263-a2a7-69e16de708fa
    resourceVersion: "368"
    uid: 5c9c56b6-38a8-47a3-9628-5da39ec56ce7
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: projects.argocd.crossplane.io/v1alpha1
    kind: Project
    name: team
- apiVersion: repositories.argocd.crossplane.io/v1alpha1
  kind: Repository
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"project":"","repo":"https://git.example.com/apps.git"},"uid":"7c5f70ae-3149-4e01-9d06-318bdbcc812f"}'
      caulk.dev/external-written: '{"fields":{"password":[],"repo":[],"type":[],"username":[]},"hidden":"8faaafd369f461a25574f36c760eefb7"}'
      crossplane.io/external-create-pending: '2026-12-25T13:08:10.129047Z'
      crossplane.io/external-create-succeeded: '2026-12-25T13:08:10.132973Z'
      crossplane.io/external-name: https://git.example.com/apps.git
    creationTimestamp: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
    name: apps
    resourceVersion: "365"
    uid: 7c5f70ae-3149-4e01-9d06-318bdbcc812f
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
        attemptedAt: '2026-12-25T13:08:10Z'
        message: ""
        status: Successful
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:10Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:10Z'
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
    uid: c1b4db21-58ba-4bab-9e28-713550528c38
    resourceVersion: "382"
    creationTimestamp: '2026-12-25T13:08:10Z'
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"token","owner":"ci","uid":"278bd0b4-3a60-4f4f-93cb-3228eea29cc8","child":"Secret/argocd/ci","tie":"reference"}'
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      kind: Token
      name: ci
      uid: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: provider-argocd/token
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:10Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
          f:ownerReferences:
            k:{"uid":"278bd0b4-3a60-4f4f-93cb-3228eea29cc8"}: {}
        f:type: {}
    - manager: provider-argocd/token
      operation: Update
      apiVersion: v1
      time: '2026-12-25T13:08:10Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:token: {}
  data:
    token: ZTMwLmV5SnFkR2tpT2lBaU1qYzRZbVF3WWpRdE0yRTJNQzAwWmpSbUxUa3pZMkl0TXpJeU9HVmxZVEk1WTJNNElpd2dJbWxoZENJNklERTNPVGd5TURRd09UQjkuYjYxZWEyYTMxYThjNTA4OA==
  type: connection.crossplane.io/v1alpha1
- apiVersion: v1
  kind: Secret
  metadata:
    name: login
    namespace: argocd
    uid: ee239636-e2d5-4239-bdab-fa61b7d6ded3
    resourceVersion: "342"
    creationTimestamp: '2026-12-25T13:08:09Z'
    managedFields:
    - manager: user
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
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
      caulk.dev/external-location: '{"at":{"project":"team","role":"ci"},"remembered":{"id":"278bd0b4-3a60-4f4f-93cb-3228eea29cc8"},"uid":"278bd0b4-3a60-4f4f-93cb-3228eea29cc8"}'
      caulk.dev/external-written: '{"fields":{"id":[]}}'
      crossplane.io/external-create-pending: '2026-12-25T13:08:10.251414Z'
      crossplane.io/external-create-succeeded: '2026-12-25T13:08:10.257083Z'
      crossplane.io/external-name: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
    creationTimestamp: '2026-12-25T13:08:10Z'
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 3
    managedFields:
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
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
      time: '2026-12-25T13:08:10Z'
    name: ci
    resourceVersion: "387"
    uid: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
  spec:
    deletionPolicy: Delete
    forProvider:
      id: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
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
      iat: 1798204090
      id: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:10Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:10Z'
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
            - iat: 1798204090
              id: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
          sourceRepos:
          - '*'
        status:
          jwtTokensByRole:
            ci:
              items:
              - iat: 1798204090
                id: 278bd0b4-3a60-4f4f-93cb-3228eea29cc8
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
