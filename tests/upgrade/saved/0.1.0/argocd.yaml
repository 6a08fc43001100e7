# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: applications.argocd.crossplane.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"appNamespace":""},"remembered":{"project":"team"},"uid":"3055bd8c-73c3-45ca-bfe4-eeb71b054106"}'
      caulk.dev/external-written: '{"fields":{"destination":[],"project":[],"source":[]}}'
      crossplane.io/external-create-pending: '2026-12-25T14:53:14.443141Z'
      crossplane.io/external-create-succeeded: '2026-12-25T14:53:14.451245Z'
      crossplane.io/external-name: shop
    creationTimestamp: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
    name: shop
    resourceVersion: "396"
    uid: 3055bd8c-73c3-45ca-bfe4-eeb71b054106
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
    - lastTransitionTime: '2026-12-25T14:53:14Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:14Z'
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
      caulk.dev/external-location: '{"at":{"appsetNamespace":""},"uid":"b12bef21-ae22-4ed4-a53c-b076ac44a34c"}'
      caulk.dev/external-written: '{"fields":{"generators":[],"template":[]}}'
      crossplane.io/external-create-pending: '2026-12-25T14:53:14.522272Z'
      crossplane.io/external-create-succeeded: '2026-12-25T14:53:14.532296Z'
      crossplane.io/external-name: shops
    creationTimestamp: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
    name: shops
    resourceVersion: "405"
    uid: b12bef21-ae22-4ed4-a53c-b076ac44a34c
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
    - lastTransitionTime: '2026-12-25T14:53:14Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:14Z'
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
      caulk.dev/external-location: '{"at":{"server":"https://prod.example.com"},"remembered":{"project":""},"uid":"4f370059-6a6c-4a5b-a702-6dbbad98384a"}'
      caulk.dev/external-written: '{"fields":{"config":[],"labels":["a"],"name":[],"server":[]},"hidden":"4df9337cc4a8ade1bb703203fcdec23f"}'
      crossplane.io/external-create-pending: '2026-12-25T14:53:14.125281Z'
      crossplane.io/external-create-succeeded: '2026-12-25T14:53:14.136456Z'
      crossplane.io/external-name: https://prod.example.com
    creationTimestamp: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
    name: prod
    resourceVersion: "356"
    uid: 4f370059-6a6c-4a5b-a702-6dbbad98384a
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
          attemptedAt: '2026-12-25T14:53:14Z'
          message: ""
          status: Successful
        serverVersion: "1.34"
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:14Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:14Z'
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
    uid: 49ede70f-9222-41d0-9363-d78346e06245
    resourceVersion: "408"
    creationTimestamp: '2026-12-25T14:53:14Z'
    managedFields:
    - manager: provider-argocd
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-25T14:53:14Z'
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
    acquireTime: '2026-12-25T14:53:14.087519Z'
    renewTime: '2026-12-25T14:53:14.087519Z'
    leaseTransitions: 0
- apiVersion: projects.argocd.crossplane.io/v1alpha1
  kind: Project
  metadata:
    annotations:
      caulk.dev/external-written: '{"fields":{"destinations":[],"roles":[],"sourceRepos":[]}}'
      crossplane.io/external-create-pending: '2026-12-25T14:53:14.295674Z'
      crossplane.io/external-create-succeeded: '2026-12-25T14:53:14.303379Z'
      crossplane.io/external-name: team
      crossplane.io/reconcile-requested-at: now
    creationTimestamp: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
    name: team
    resourceVersion: "407"
    uid: 26440e09-b348-459d-bdd1-4fe0ac770c26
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
          - iat: 1798210394
            id: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:14Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:14Z'
      message: ""
      observedGeneration: 1
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 1
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfig
  metadata:
    creationTimestamp: '2026-12-25T14:53:13Z'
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
      time: '2026-12-25T14:53:13Z'
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"in-use.crossplane.io": {}
      manager: provider-argocd/providerconfig
      operation: Update
      time: '2026-12-25T14:53:14Z'
    - apiVersion: argocd.crossplane.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:users: {}
      manager: provider-argocd/providerconfig
      operation: Update
      subresource: status
      time: '2026-12-25T14:53:14Z'
    name: default
    resourceVersion: "399"
    uid: de032a92-9549-462b-91f7-27b7400f8cb0
  spec:
    credentials:
      secretRef:
        key: value
        name: login
        namespace: argocd
      source: Secret
    plainText: true
    serverAddr: 127.0.0.1:40381
  status:
    users: 6
- apiVersion: argocd.crossplane.io/v1alpha1
  kind: ProviderConfigUsage
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"repository","owner":"apps","uid":"0d61c0d7-0e34-40f9-89ac-03c23a682502","child":"ProviderConfigUsage.argocd.crossplane.io/0d61c0d7-0e34-40f9-89ac-03c23a682502","tie":"reference"}'
    creationTimestamp: '2026-12-25T14:53:14Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 0d61c0d7-0e34-40f9-89ac-03c23a682502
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
            k:{"uid":"0d61c0d7-0e34-40f9-89ac-03c23a682502"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/repository
      operation: Apply
      time: '2026-12-25T14:53:14Z'
    name: 0d61c0d7-0e34-40f9-89ac-03c23a682502
    ownerReferences:
    - apiVersion: repositories.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Repository
      name: apps
      uid: 0d61c0d7-0e34-40f9-89ac-03c23a682502
    resourceVersion: "358"
    uid: 3c220b1a-63ff-4b1a-957f-d62c3066d686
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"project","owner":"team","uid":"26440e09-b348-459d-bdd1-4fe0ac770c26","child":"ProviderConfigUsage.argocd.crossplane.io/26440e09-b348-459d-bdd1-4fe0ac770c26","tie":"reference"}'
    creationTimestamp: '2026-12-25T14:53:14Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 26440e09-b348-459d-bdd1-4fe0ac770c26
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
            k:{"uid":"26440e09-b348-459d-bdd1-4fe0ac770c26"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/project
      operation: Apply
      time: '2026-12-25T14:53:14Z'
    name: 26440e09-b348-459d-bdd1-4fe0ac770c26
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Project
      name: team
      uid: 26440e09-b348-459d-bdd1-4fe0ac770c26
    resourceVersion: "369"
    uid: 2df4689c-2e1c-42f7-abae-8ec7d9682b9c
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"application","owner":"shop","uid":"3055bd8c-73c3-45ca-bfe4-eeb71b054106","child":"ProviderConfigUsage.argocd.crossplane.io/3055bd8c-73c3-45ca-bfe4-eeb71b054106","tie":"reference"}'
    creationTimestamp: '2026-12-25T14:53:14Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 3055bd8c-73c3-45ca-bfe4-eeb71b054106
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
            k:{"uid":"3055bd8c-73c3-45ca-bfe4-eeb71b054106"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/application
      operation: Apply
      time: '2026-12-25T14:53:14Z'
    name: 3055bd8c-73c3-45ca-bfe4-eeb71b054106
    ownerReferences:
    - apiVersion: applications.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Application
      name: shop
      uid: 3055bd8c-73c3-45ca-bfe4-eeb71b054106
    resourceVersion: "391"
    uid: 6b568107-365f-4924-a752-4d3c2469ab55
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"cluster","owner":"prod","uid":"4f370059-6a6c-4a5b-a702-6dbbad98384a","child":"ProviderConfigUsage.argocd.crossplane.io/4f370059-6a6c-4a5b-a702-6dbbad98384a","tie":"reference"}'
    creationTimestamp: '2026-12-25T14:53:14Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 4f370059-6a6c-4a5b-a702-6dbbad98384a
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
            k:{"uid":"4f370059-6a6c-4a5b-a702-6dbbad98384a"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/cluster
      operation: Apply
      time: '2026-12-25T14:53:14Z'
    name: 4f370059-6a6c-4a5b-a702-6dbbad98384a
    ownerReferences:
    - apiVersion: cluster.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: prod
      uid: 4f370059-6a6c-4a5b-a702-6dbbad98384a
    resourceVersion: "348"
    uid: c9f56d64-3f54-47f6-a66d-b1f2a2fdfb82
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"token","owner":"ci","uid":"981d7f6d-3f99-4f32-9f8a-a328ca614c6f","child":"ProviderConfigUsage.argocd.crossplane.io/981d7f6d-3f99-4f32-9f8a-a328ca614c6f","tie":"reference"}'
    creationTimestamp: '2026-12-25T14:53:14Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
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
            k:{"uid":"981d7f6d-3f99-4f32-9f8a-a328ca614c6f"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/token
      operation: Apply
      time: '2026-12-25T14:53:14Z'
    name: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Token
      name: ci
      uid: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
    resourceVersion: "378"
    uid: 8266ebce-9186-4d1a-af34-2637cea8e7b4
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
      caulk.dev/child: '{"operator":"provider-argocd","controller":"applicationset","owner":"shops","uid":"b12bef21-ae22-4ed4-a53c-b076ac44a34c","child":"ProviderConfigUsage.argocd.crossplane.io/b12bef21-ae22-4ed4-a53c-b076ac44a34c","tie":"reference"}'
    creationTimestamp: '2026-12-25T14:53:14Z'
    generation: 1
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: b12bef21-ae22-4ed4-a53c-b076ac44a34c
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
            k:{"uid":"b12bef21-ae22-4ed4-a53c-b076ac44a34c"}: {}
        f:providerConfigRef:
          f:name: {}
        f:resourceRef:
          f:apiVersion: {}
          f:kind: {}
          f:name: {}
      manager: provider-argocd/applicationset
      operation: Apply
      time: '2026-12-25T14:53:14Z'
    name: b12bef21-ae22-4ed4-a53c-b076ac44a34c
    ownerReferences:
    - apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: shops
      uid: b12bef21-ae22-4ed4-a53c-b076ac44a34c
    resourceVersion: "400"
    uid: c82a5b45-ec23-49c0-ac6e-454774418464
  providerConfigRef:
    name: default
  resourceRef:
    apiVersion: applicationsets.argocd.crossplane.io/v1alpha1
    kind: ApplicationSet
    name: shops
- apiVersion: repositories.argocd.crossplane.io/v1alpha1
  kind: Repository
  metadata:
    annotations:
      caulk.dev/external-location: '{"at":{"project":"","repo":"https://git.example.com/apps.git"},"uid":"0d61c0d7-0e34-40f9-89ac-03c23a682502"}'
      caulk.dev/external-written: '{"fields":{"password":[],"repo":[],"type":[],"username":[]},"hidden":"8faaafd369f461a25574f36c760eefb7"}'
      crossplane.io/external-create-pending: '2026-12-25T14:53:14.220527Z'
      crossplane.io/external-create-succeeded: '2026-12-25T14:53:14.228559Z'
      crossplane.io/external-name: https://git.example.com/apps.git
    creationTimestamp: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
    name: apps
    resourceVersion: "366"
    uid: 0d61c0d7-0e34-40f9-89ac-03c23a682502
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
        attemptedAt: '2026-12-25T14:53:14Z'
        message: ""
        status: Successful
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:14Z'
      message: ""
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:14Z'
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
    uid: 9132ae98-d8cd-4a84-b71e-71c735893e97
    resourceVersion: "383"
    creationTimestamp: '2026-12-25T14:53:14Z'
    labels:
      caulk.dev/operator: provider-argocd
      caulk.dev/owner: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
    annotations:
      caulk.dev/child: '{"operator":"provider-argocd","controller":"token","owner":"ci","uid":"981d7f6d-3f99-4f32-9f8a-a328ca614c6f","child":"Secret/argocd/ci","tie":"reference"}'
    ownerReferences:
    - apiVersion: projects.argocd.crossplane.io/v1alpha1
      kind: Token
      name: ci
      uid: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: provider-argocd/token
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:14Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
          f:ownerReferences:
            k:{"uid":"981d7f6d-3f99-4f32-9f8a-a328ca614c6f"}: {}
        f:type: {}
    - manager: provider-argocd/token
      operation: Update
      apiVersion: v1
      time: '2026-12-25T14:53:14Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:token: {}
  data:
    token: ZTMwLmV5SnFkR2tpT2lBaU9UZ3haRGRtTm1RdE0yWTVPUzAwWmpNeUxUbG1PR0V0WVRNeU9HTmhOakUwWXpabUlpd2dJbWxoZENJNklERTNPVGd5TVRBek9UUjkuZTA2OGRlNTdkZjhiNDgxNw==
  type: connection.crossplane.io/v1alpha1
- apiVersion: v1
  kind: Secret
  metadata:
    name: login
    namespace: argocd
    uid: 75e47d16-fef1-43ca-8df0-620faa4c85ec
    resourceVersion: "343"
    creationTimestamp: '2026-12-25T14:53:13Z'
    managedFields:
    - manager: user
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
      caulk.dev/external-location: '{"at":{"project":"team","role":"ci"},"remembered":{"id":"981d7f6d-3f99-4f32-9f8a-a328ca614c6f"},"uid":"981d7f6d-3f99-4f32-9f8a-a328ca614c6f"}'
      caulk.dev/external-written: '{"fields":{"id":[]}}'
      crossplane.io/external-create-pending: '2026-12-25T14:53:14.358356Z'
      crossplane.io/external-create-succeeded: '2026-12-25T14:53:14.367608Z'
      crossplane.io/external-name: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
    creationTimestamp: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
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
      time: '2026-12-25T14:53:14Z'
    name: ci
    resourceVersion: "387"
    uid: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
  spec:
    deletionPolicy: Delete
    forProvider:
      id: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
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
      iat: 1798210394
      id: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:14Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:14Z'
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
            - iat: 1798210394
              id: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
          sourceRepos:
          - '*'
        status:
          jwtTokensByRole:
            ci:
              items:
              - iat: 1798210394
                id: 981d7f6d-3f99-4f32-9f8a-a328ca614c6f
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
