# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-stock-cchmzz32
    namespace: runtime-annex
    uid: 501aa876-4b17-4b56-9f19-dbe8a0ab97d9
    resourceVersion: "323"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"ConfigMap/runtime-annex/corner-jam-honey-stock-cchmzz32","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
  data:
    holds: Jam & Honey
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-stock-lxo72kzy
    namespace: runtime-annex
    uid: 89686c89-27bb-4a16-a71e-a1ef02b6fc1d
    resourceVersion: "319"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"ConfigMap/runtime-annex/corner-tea-stock-lxo72kzy","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
  data:
    holds: tea
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-branch-swzvqpf3
    namespace: runtime
    uid: e9e5807c-c1c1-403c-8977-ca0aa73cd5c8
    resourceVersion: "324"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"ConfigMap/runtime/corner-jam-honey-branch-swzvqpf3","tie":"finalizer","cluster":"runtime/branch"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
  data:
    holds: Jam & Honey
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-ijfjaj3u
    namespace: runtime
    uid: 605237d6-f2e5-46ba-814a-08224bccf21c
    resourceVersion: "322"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"ConfigMap/runtime/corner-jam-honey-ijfjaj3u","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 90755dd0-a760-40d0-9792-279bfe4961f5
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
          f:ownerReferences:
            k:{"uid":"90755dd0-a760-40d0-9792-279bfe4961f5"}: {}
  data:
    holds: Jam & Honey
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-ledger-xjf5emry
    namespace: runtime
    uid: fd7fbe63-c61d-4924-9bb5-f36ebcc3602b
    resourceVersion: "316"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"ConfigMap/runtime/corner-ledger-xjf5emry","tie":"retained"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-shared-yhqzhyxq
    namespace: runtime
    uid: cdc6c025-71b3-4cd0-8dd4-fcb0baea54e9
    resourceVersion: "317"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"ConfigMap/runtime/corner-shared-yhqzhyxq","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
          f:ownerReferences:
            k:{"uid":"90755dd0-a760-40d0-9792-279bfe4961f5"}: {}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-branch-serntoa7
    namespace: runtime
    uid: e8837d1e-e950-4eb1-97f5-d0c8f7c4ba63
    resourceVersion: "321"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"ConfigMap/runtime/corner-tea-branch-serntoa7","tie":"finalizer","cluster":"runtime/branch"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
  data:
    holds: tea
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-pplkm6ic
    namespace: runtime
    uid: 89b41173-8536-4f77-8c82-729cf533b81d
    resourceVersion: "318"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"ConfigMap/runtime/corner-tea-pplkm6ic","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 90755dd0-a760-40d0-9792-279bfe4961f5
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
          f:ownerReferences:
            k:{"uid":"90755dd0-a760-40d0-9792-279bfe4961f5"}: {}
  data:
    holds: tea
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: shops-34a340be
    namespace: runtime
    uid: c197851f-b3f3-4a74-ac37-43021ff02250
    resourceVersion: "326"
    creationTimestamp: '2026-12-26T07:23:54Z'
    managedFields:
    - manager: shops
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-26T07:23:54Z'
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
    acquireTime: '2026-12-26T07:23:54.528008Z'
    renewTime: '2026-12-26T07:23:54.528008Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: corner-spare-key-ci2pgyze
    namespace: runtime-annex
    uid: cb086044-1ae5-4572-8716-031c571d618e
    resourceVersion: "315"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"Secret/runtime-annex/corner-spare-key-ci2pgyze","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    name: corner-key-f2vi6asq
    namespace: runtime
    uid: d0d12f21-a9a9-43b6-be18-8e66a233c325
    resourceVersion: "313"
    creationTimestamp: '2026-12-26T07:23:54Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 90755dd0-a760-40d0-9792-279bfe4961f5
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"90755dd0-a760-40d0-9792-279bfe4961f5","child":"Secret/runtime/corner-key-f2vi6asq","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 90755dd0-a760-40d0-9792-279bfe4961f5
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:54Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:made-for: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
          f:ownerReferences:
            k:{"uid":"90755dd0-a760-40d0-9792-279bfe4961f5"}: {}
  data:
    made-for: dGVh
  type: Opaque
- apiVersion: upgrade.caulk.dev/v1
  kind: Shop
  metadata:
    annotations:
      shops.caulk.dev/shop.children: v1/Secret
      shops.caulk.dev/shop.clusters: '["runtime/branch"]'
    creationTimestamp: '2026-12-26T07:23:54Z'
    finalizers:
    - shops.caulk.dev/shop
    - shops.caulk.dev/shop.children
    generation: 1
    labels:
      tier: a
    managedFields:
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:shops.caulk.dev/shop.children: {}
            f:shops.caulk.dev/shop.clusters: {}
          f:finalizers:
            .: {}
            v:"shops.caulk.dev/shop": {}
            v:"shops.caulk.dev/shop.children": {}
      manager: shops/shop
      operation: Update
      time: '2026-12-26T07:23:54Z'
    - apiVersion: upgrade.caulk.dev/v1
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
          f:observedGeneration: {}
      manager: shops/shop
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:54Z'
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:tier: {}
        f:spec:
          .: {}
          f:shelves: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:54Z'
    name: corner
    namespace: runtime
    resourceVersion: "325"
    uid: 90755dd0-a760-40d0-9792-279bfe4961f5
  spec:
    shelves:
    - tea
    - Jam & Honey
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:54Z'
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    observedGeneration: 1
outside: {}
