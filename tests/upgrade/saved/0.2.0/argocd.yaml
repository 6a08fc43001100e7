# Made by caulk 0.2.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: applications.argocd.crossplane.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      caulk.dev/external-filled: '{"references":[{"names":["prod"],"path":"destination.server","value":"https://prod.example.com"}]}'
      caulk.dev/external-location: '{"at":{"appNamespace":""},"remembered":{"project":"team"},"uid":"0d696fe3-e3e6-473f-ab3e-2938311b8993"}'
      caulk.dev/external-written: '{"fields":{"destination":[],"project":[],"source":[]}}'
      crossplane.io/external-create-pending: '2026-12-31T09:01:24.279183Z'
      crossplane.io/external-create-succeeded: '2026-12-31T09:01:24.287581Z'
      crossplane.io/external-name: shop
    creationTimestamp: '2026-12-31T09:01:24Z'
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
            f:caulk.dev/external-filled: {}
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
      time: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
    name: shop
    resourceVersion: "470"
    uid: 0d696fe3-e3e6-473f-ab3e-2938311b8993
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
    - lastTransitionTime: '2026-12-31T09:01:24Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:24Z'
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
      caulk.dev/external-filled: '{"references":[{"names":["prod"],"path":"template.spec.destination.server","value":"https://prod.example.com"}]}'
      caulk.dev/external-location: '{"at":{"appsetNamespace":""},"uid":"799ae00e-4930-45f4-bb8d-27d0f1c063e9"}'
      caulk.dev/external-written: '{"fields":{"generators":[],"template":[]}}'
      crossplane.io/external-create-pending: '2026-12-31T09:01:24.360762Z'
      crossplane.io/external-create-succeeded: '2026-12-31T09:01:24.368131Z'
      crossplane.io/external-name: shops
    creationTimestamp: '2026-12-31T09:01:24Z'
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
            f:caulk.dev/external-filled: {}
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
      time: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
    name: shops
    resourceVersion: "480"
    uid: 799ae00e-4930-45f4-bb8d-27d0f1c063e9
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
    - lastTransitionTime: '2026-12-31T09:01:24Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:24Z'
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
      caulk.dev/external-filled: '{"late":{"name":"5162ec5eb939d166"}}'
      caulk.dev/external-location: '{"at":{"server":"https://prod.example.com"},"remembered":{"project":""},"uid":"939ca7c0-0bbe-4627-92c1-0992943a57f2"}'
      caulk.dev/external-written: '{"fields":{"config":[],"labels":["a"],"name":[],"server":[]},"hidden":"4df9337cc4a8ade1bb703203fcdec23f"}'
      crossplane.io/external-create-pending: '2026-12-31T09:01:23.740985Z'
      crossplane.io/external-create-succeeded: '2026-12-31T09:01:23.751576Z'
      crossplane.io/external-name: https://prod.example.com
    creationTimestamp: '2026-12-31T09:01:23Z'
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
            f:caulk.dev/external-filled: {}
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
      time: '2026-12-31T09:01:23Z'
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
      time: '2026-12-31T09:01:23Z'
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
      time: '2026-12-31T09:01:23Z'
    name: prod
    resourceVersion: "428"
    uid: 939ca7c0-0bbe-4627-92c1-0992943a57f2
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
          attemptedAt: '2026-12-31T09:01:23Z'
          message: ""
          status: Successful
        serverVersion: "1.34"
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:23Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:23Z'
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
    uid: e728d37e-f5b0-4266-b38c-24ebe6b6c9d9
    resourceVersion: "494"
    creationTimestamp: '2026-12-31T09:01:23Z'
    managedFields:
    - manager: provider-argocd
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-31T09:01:24Z'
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
    acquireTime: '2026-12-31T09:01:23.685132Z'
    renewTime: '2026-12-31T09:01:23.685132Z'
    leaseTransitions: 0
- apiVersion: projects.argocd.crossplane.io/v1alpha1
  kind: Project
  metadata:
    annotations:
      caulk.dev/external-written: '{"fields":{"destinations":[],"roles":[],"sourceRepos":[]}}'
      crossplane.io/external-create-pending: '2026-12-31T09:01:24.095712Z'
      crossplane.io/external-create-succeeded: '2026-12-31T09:01:24.109734Z'
      crossplane.io/external-name: team
      crossplane.io/reconcile-requested-at: now
    creationTimestamp: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
    name: team
    resourceVersion: "493"
    uid: 2d46e596-1e8b-469b-b8d4-87dfbcb739bb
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
          - iat: 1798707684
            id: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:24Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:24Z'
      message: ""
      observedGeneration: 1
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 1
- apiVersion: m.argocd.crossplane.io/v1alpha1
  kind: ProviderConfig
  metadata:
    creationTimestamp: '2026-12-31T09:01:23Z'
    finalizers:
    - in-use.crossplane.io
    generation: 1
    managedFields:
    - apiVersion: m.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:credentials:
            f:secretRef:
              f:key: {}
              f:name: {}
            f:source: {}
          f:plainText: {}
          f:serverAddr: {}
      manager: user
      operation: Apply
      time: '2026-12-31T09:01:23Z'
    - apiVersion: m.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"in-use.crossplane.io": {}
      manager: provider-argocd/namespaced-providerconfig
      operation: Update
      time: '2026-12-31T09:01:23Z'
    - apiVersion: m.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:users: {}
      manager: provider-argocd/namespaced-providerconfig
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:24Z'
    name: default
    namespace: argocd
    resourceVersion: "483"
    uid: 0ded7c4a-4a3c-4a2c-bdfb-6d37413d9f23
  spec:
    credentials:
      secretRef:
        key: value
        name: login
      source: Secret
    plainText: true
    serverAddr: 127.0.0.1:38923
  status:
    users: 1
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfig
  metadata:
    creationTimestamp: '2026-12-31T09:01:23Z'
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
      time: '2026-12-31T09:01:23Z'
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"in-use.crossplane.io": {}
      manager: provider-argocd/providerconfig
      operation: Update
      time: '2026-12-31T09:01:23Z'
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:users: {}
      manager: provider-argocd/providerconfig
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:24Z'
    name: default
    resourceVersion: "473"
    uid: 1d7015fe-4346-4291-93d7-a633ca8274e7
  spec:
    credentials:
      secretRef:
        key: value
        name: login
        namespace: argocd
      source: Secret
    plainText: true
    serverAddr: 127.0.0.1:38923
  status:
    users: 6
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"application","owner":"shop","uid":"0d696fe3-e3e6-473f-ab3e-2938311b8993","child":"ProviderConfigUsage.argocd.crossplane.io/0d696fe3-e3e6-473f-ab3e-2938311b8993","tie":"reference"}'
    creationTimestamp: '2026-12-31T09:01:24Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 0d696fe3-e3e6-473f-ab3e-2938311b8993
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
            k:{"uid":"0d696fe3-e3e6-473f-ab3e-2938311b8993"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/application
      operation: Apply
      time: '2026-12-31T09:01:24Z'
    name: 0d696fe3-e3e6-473f-ab3e-2938311b8993
    ownerReferences:
    - apiVersion: applications.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Application
      name: shop
      uid: 0d696fe3-e3e6-473f-ab3e-2938311b8993
    resourceVersion: "464"
    uid: f42fd645-6de5-4974-84cc-24c41a49fc3e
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"project","owner":"team","uid":"2d46e596-1e8b-469b-b8d4-87dfbcb739bb","child":"ProviderConfigUsage.argocd.crossplane.io/2d46e596-1e8b-469b-b8d4-87dfbcb739bb","tie":"reference"}'
    creationTimestamp: '2026-12-31T09:01:24Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 2d46e596-1e8b-469b-b8d4-87dfbcb739bb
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
            k:{"uid":"2d46e596-1e8b-469b-b8d4-87dfbcb739bb"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/project
      operation: Apply
      time: '2026-12-31T09:01:24Z'
    name: 2d46e596-1e8b-469b-b8d4-87dfbcb739bb
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Project
      name: team
      uid: 2d46e596-1e8b-469b-b8d4-87dfbcb739bb
    resourceVersion: "441"
    uid: ec4b587a-b41a-4617-9678-be35fb18ed81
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"token","owner":"ci","uid":"6032fb77-bb2f-476d-8cfb-b4a9337357c8","child":"ProviderConfigUsage.argocd.crossplane.io/6032fb77-bb2f-476d-8cfb-b4a9337357c8","tie":"reference"}'
    creationTimestamp: '2026-12-31T09:01:24Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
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
            k:{"uid":"6032fb77-bb2f-476d-8cfb-b4a9337357c8"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/token
      operation: Apply
      time: '2026-12-31T09:01:24Z'
    name: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Token
      name: ci
      uid: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
    resourceVersion: "451"
    uid: de628e1d-e5a6-4247-982c-0385e041927b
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"applicationset","owner":"shops","uid":"799ae00e-4930-45f4-bb8d-27d0f1c063e9","child":"ProviderConfigUsage.argocd.crossplane.io/799ae00e-4930-45f4-bb8d-27d0f1c063e9","tie":"reference"}'
    creationTimestamp: '2026-12-31T09:01:24Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 799ae00e-4930-45f4-bb8d-27d0f1c063e9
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
            k:{"uid":"799ae00e-4930-45f4-bb8d-27d0f1c063e9"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/applicationset
      operation: Apply
      time: '2026-12-31T09:01:24Z'
    name: 799ae00e-4930-45f4-bb8d-27d0f1c063e9
    ownerReferences:
    - apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: shops
      uid: 799ae00e-4930-45f4-bb8d-27d0f1c063e9
    resourceVersion: "474"
    uid: 619c7024-e01d-44d3-a6a4-2b991dfe6742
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"cluster","owner":"prod","uid":"939ca7c0-0bbe-4627-92c1-0992943a57f2","child":"ProviderConfigUsage.argocd.crossplane.io/939ca7c0-0bbe-4627-92c1-0992943a57f2","tie":"reference"}'
    creationTimestamp: '2026-12-31T09:01:23Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 939ca7c0-0bbe-4627-92c1-0992943a57f2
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
            k:{"uid":"939ca7c0-0bbe-4627-92c1-0992943a57f2"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/cluster
      operation: Apply
      time: '2026-12-31T09:01:23Z'
    name: 939ca7c0-0bbe-4627-92c1-0992943a57f2
    ownerReferences:
    - apiVersion: cluster.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: prod
      uid: 939ca7c0-0bbe-4627-92c1-0992943a57f2
    resourceVersion: "420"
    uid: ea07d484-ef71-4c26-885a-480404ef01e0
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: cluster.argocd.crossplane.io/v1alpha1
    kind: Cluster
    name: prod
- apiVersion: m.argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"namespaced-repository","owner":"argocd/own","uid":"36762c8b-6cc6-4397-aecb-6f345836d333","child":"ProviderConfigUsage.m.argocd.crossplane.io/argocd/36762c8b-6cc6-4397-aecb-6f345836d333","tie":"reference"}'
    creationTimestamp: '2026-12-31T09:01:24Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 36762c8b-6cc6-4397-aecb-6f345836d333
      crossplane.io/provider-config: default
      crossplane.io/provider-config-kind: ProviderConfig
    managedFields:
    - apiVersion: m.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:crossplane.io/provider-config: {}
            f:crossplane.io/provider-config-kind: {}
          f:ownerReferences:
            k:{"uid":"36762c8b-6cc6-4397-aecb-6f345836d333"}: {}
        f:providerConfigRef:
          f:kind: {}
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/namespaced-repository
      operation: Apply
      time: '2026-12-31T09:01:24Z'
    name: 36762c8b-6cc6-4397-aecb-6f345836d333
    namespace: argocd
    ownerReferences:
    - apiVersion: repositories.m.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Repository
      name: own
      uid: 36762c8b-6cc6-4397-aecb-6f345836d333
    resourceVersion: "482"
    uid: 357dd238-4ae4-4d3c-a8ee-ff1bc54956ba
  providerConfigRef:
    kind: ProviderConfig
    name: default
  resourceRef:
    apiVersion: repositories.m.argocd.crossplane.io/v1alpha1
    kind: Repository
    name: own
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"repository","owner":"apps","uid":"bf726d33-02bd-43fb-ae86-2e38321cec33","child":"ProviderConfigUsage.argocd.crossplane.io/bf726d33-02bd-43fb-ae86-2e38321cec33","tie":"reference"}'
    creationTimestamp: '2026-12-31T09:01:23Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: bf726d33-02bd-43fb-ae86-2e38321cec33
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
            k:{"uid":"bf726d33-02bd-43fb-ae86-2e38321cec33"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/repository
      operation: Apply
      time: '2026-12-31T09:01:23Z'
    name: bf726d33-02bd-43fb-ae86-2e38321cec33
    ownerReferences:
    - apiVersion: repositories.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Repository
      name: apps
      uid: bf726d33-02bd-43fb-ae86-2e38321cec33
    resourceVersion: "431"
    uid: 79f85338-7e58-4ebb-954d-212345331c74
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
      caulk.dev/external-filled: '{"late":{"type":"0649df1501d687f6"}}'
      caulk.dev/external-location: '{"at":{"project":"","repo":"https://git.example.com/apps.git"},"uid":"bf726d33-02bd-43fb-ae86-2e38321cec33"}'
      caulk.dev/external-written: '{"fields":{"password":[],"repo":[],"type":[],"username":[]},"hidden":"8faaafd369f461a25574f36c760eefb7"}'
      crossplane.io/external-create-pending: '2026-12-31T09:01:23.876352Z'
      crossplane.io/external-create-succeeded: '2026-12-31T09:01:23.896898Z'
      crossplane.io/external-name: https://git.example.com/apps.git
    creationTimestamp: '2026-12-31T09:01:23Z'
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
            f:caulk.dev/external-filled: {}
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
      time: '2026-12-31T09:01:23Z'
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
      time: '2026-12-31T09:01:23Z'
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
      time: '2026-12-31T09:01:24Z'
    name: apps
    resourceVersion: "438"
    uid: bf726d33-02bd-43fb-ae86-2e38321cec33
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
        attemptedAt: '2026-12-31T09:01:23Z'
        message: ""
        status: Successful
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:23Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:23Z'
      message: ""
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 2
- apiVersion: repositories.m.argocd.crossplane.io/v1alpha1
  kind: Repository
  metadata:
    annotations:
      caulk.dev/external-filled: '{"late":{"type":"0649df1501d687f6"}}'
      caulk.dev/external-held: '{"config":["ProviderConfig","default"],"identity":["https://git.example.com/apps.git/own"],"name":"https://git.example.com/apps.git/own","uid":"36762c8b-6cc6-4397-aecb-6f345836d333"}'
      caulk.dev/external-location: '{"at":{"project":"","repo":"https://git.example.com/apps.git/own"},"uid":"36762c8b-6cc6-4397-aecb-6f345836d333"}'
      caulk.dev/external-written: '{"fields":{"repo":[],"type":[]}}'
      crossplane.io/external-create-pending: '2026-12-31T09:01:24.455368Z'
      crossplane.io/external-create-succeeded: '2026-12-31T09:01:24.461652Z'
      crossplane.io/external-name: https://git.example.com/apps.git/own
    creationTimestamp: '2026-12-31T09:01:24Z'
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    managedFields:
    - apiVersion: repositories.m.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:caulk.dev/external-filled: {}
            f:caulk.dev/external-held: {}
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
      manager: provider-argocd/namespaced-repository
      operation: Update
      time: '2026-12-31T09:01:24Z'
    - apiVersion: repositories.m.argocd.crossplane.io/v1alpha1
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
      manager: provider-argocd/namespaced-repository
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:24Z'
    - apiVersion: repositories.m.argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:forProvider:
            .: {}
            f:repo: {}
          f:managementPolicies: {}
          f:providerConfigRef:
            .: {}
            f:kind: {}
            f:name: {}
      manager: user
      operation: Update
      time: '2026-12-31T09:01:24Z'
    name: own
    namespace: argocd
    resourceVersion: "491"
    uid: 36762c8b-6cc6-4397-aecb-6f345836d333
  spec:
    forProvider:
      repo: https://git.example.com/apps.git/own
      type: git
    managementPolicies:
    - '*'
    providerConfigRef:
      kind: ProviderConfig
      name: default
  status:
    atProvider:
      connectionState:
        attemptedAt: '2026-12-31T09:01:24Z'
        message: ""
        status: Successful
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:24Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:24Z'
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
    uid: 9d38f3f9-e19e-473c-bf9c-f45feaaebb39
    resourceVersion: "456"
    creationTimestamp: '2026-12-31T09:01:24Z'
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner-uid: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"token","owner":"ci","uid":"6032fb77-bb2f-476d-8cfb-b4a9337357c8","child":"Secret/argocd/ci","tie":"reference"}'
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      kind: Token
      name: ci
      uid: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: provider-argocd/token
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:24Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
          f:ownerReferences:
            k:{"uid":"6032fb77-bb2f-476d-8cfb-b4a9337357c8"}: {}
        f:type: {}
    - manager: provider-argocd/token
      operation: Update
      apiVersion: v1
      time: '2026-12-31T09:01:24Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:token: {}
  data:
    token: ZTMwLmV5SnFkR2tpT2lBaU5qQXpNbVppTnpjdFltSXlaaTAwTnpaa0xUaGpabUl0WWpSaE9UTXpOek0xTjJNNElpd2dJbWxoZENJNklERTNPVGczTURjMk9EUjkuMmFkY2RmOTA4YTA5ODViYw==
  type: connection.crossplane.io/v1alpha1
- apiVersion: v1
  kind: Secret
  metadata:
    name: login
    namespace: argocd
    uid: 3899df03-6645-44f7-8409-99e1565bb0c1
    resourceVersion: "412"
    creationTimestamp: '2026-12-31T09:01:23Z'
    managedFields:
    - manager: user
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:23Z'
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
      caulk.dev/external-filled: '{"late":{"id":"57911fc4e5283d5d"},"references":[{"names":["team"],"path":"project","value":"team"}]}'
      caulk.dev/external-location: '{"at":{"project":"team","role":"ci"},"remembered":{"id":"6032fb77-bb2f-476d-8cfb-b4a9337357c8"},"uid":"6032fb77-bb2f-476d-8cfb-b4a9337357c8"}'
      caulk.dev/external-written: '{"fields":{"id":[]}}'
      crossplane.io/external-create-pending: '2026-12-31T09:01:24.213793Z'
      crossplane.io/external-create-succeeded: '2026-12-31T09:01:24.218757Z'
      crossplane.io/external-name: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
    creationTimestamp: '2026-12-31T09:01:24Z'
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
            f:caulk.dev/external-filled: {}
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
      time: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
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
      time: '2026-12-31T09:01:24Z'
    name: ci
    resourceVersion: "461"
    uid: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
  spec:
    deletionPolicy: Delete
    forProvider:
      id: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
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
      iat: 1798707684
      id: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:24Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:24Z'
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
            - iat: 1798707684
              id: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
          sourceRepos:
          - '*'
        status:
          jwtTokensByRole:
            ci:
              items:
              - iat: 1798707684
                id: 6032fb77-bb2f-476d-8cfb-b4a9337357c8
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
  - - - https://git.example.com/apps.git/own
      - ""
    - repo: https://git.example.com/apps.git/own
