# Made by caulk 0.2.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-stock-y25t2gxw
    namespace: runtime-annex
    uid: ea9cf509-c5a4-4e98-b771-80d060f91ef1
    resourceVersion: "375"
    creationTimestamp: '2026-12-31T09:01:22Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime-annex/corner-jam-honey-stock-y25t2gxw","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:22Z'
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
    name: corner-tea-stock-5qvfo63y
    namespace: runtime-annex
    uid: df6b8878-a247-44a7-8cf5-fde7d7accbcf
    resourceVersion: "371"
    creationTimestamp: '2026-12-31T09:01:22Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime-annex/corner-tea-stock-5qvfo63y","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:22Z'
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
    name: corner-jam-honey-4sd3rcmh
    namespace: runtime
    uid: 810096c1-bfaa-40f8-970c-fdabe62de6e9
    resourceVersion: "374"
    creationTimestamp: '2026-12-31T09:01:22Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime/corner-jam-honey-4sd3rcmh","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:22Z'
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
            k:{"uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b"}: {}
  data:
    holds: Jam & Honey
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-branch-b2wbqxub
    namespace: runtime
    uid: 70c70f6e-91b6-4ed9-bb0a-e41620ff68be
    resourceVersion: "376"
    creationTimestamp: '2026-12-31T09:01:22Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime/corner-jam-honey-branch-b2wbqxub","tie":"finalizer","cluster":"runtime/branch"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:22Z'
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
    name: corner-ledger-butbfoe3
    namespace: runtime
    uid: 65db7f8a-52f7-4b6f-8f5e-8b373f3e759f
    resourceVersion: "366"
    creationTimestamp: '2026-12-31T09:01:21Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime/corner-ledger-butbfoe3","tie":"retained"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:21Z'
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
    name: corner-plaque-sffytza4
    namespace: runtime
    uid: f9198c04-1f9b-4d99-bfe7-fb082239d55c
    resourceVersion: "368"
    creationTimestamp: '2026-12-31T09:01:21Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/applied: 3a41c68f7c31c7452c8dc607cabeb0e2
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime/corner-plaque-sffytza4","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:21Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:says: {}
        f:immutable: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/applied: {}
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
          f:ownerReferences:
            k:{"uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b"}: {}
  immutable: true
  data:
    says: Always open
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-shared-erouq4e7
    namespace: runtime
    uid: 88156783-5128-4c7e-b040-81d5ce034759
    resourceVersion: "367"
    creationTimestamp: '2026-12-31T09:01:21Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime/corner-shared-erouq4e7","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:21Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
          f:ownerReferences:
            k:{"uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b"}: {}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-branch-edohqj5u
    namespace: runtime
    uid: 5d850074-1f74-4c37-85da-25f3a2ea6f1a
    resourceVersion: "373"
    creationTimestamp: '2026-12-31T09:01:22Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime/corner-tea-branch-edohqj5u","tie":"finalizer","cluster":"runtime/branch"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:22Z'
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
    name: corner-tea-dqvmnqha
    namespace: runtime
    uid: c6c1dc1b-0d69-49ca-a514-e2c27a6e072b
    resourceVersion: "369"
    creationTimestamp: '2026-12-31T09:01:22Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"ConfigMap/runtime/corner-tea-dqvmnqha","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:22Z'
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
            k:{"uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b"}: {}
  data:
    holds: tea
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: shops-34a340be
    namespace: runtime
    uid: 94119636-be60-40e3-8281-413f4bbae666
    resourceVersion: "378"
    creationTimestamp: '2026-12-31T09:01:21Z'
    managedFields:
    - manager: shops
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-31T09:01:22Z'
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
    acquireTime: '2026-12-31T09:01:21.902961Z'
    renewTime: '2026-12-31T09:01:21.902961Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: corner-spare-key-rlo53knj
    namespace: runtime-annex
    uid: a0c918b1-0cd4-4e33-921a-60fb3e5cca83
    resourceVersion: "365"
    creationTimestamp: '2026-12-31T09:01:21Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"Secret/runtime-annex/corner-spare-key-rlo53knj","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:21Z'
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
    name: corner-key-zmi56opz
    namespace: runtime
    uid: 72d64e89-c62e-4c5e-9859-841fb3563b75
    resourceVersion: "363"
    creationTimestamp: '2026-12-31T09:01:21Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner-uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b","child":"Secret/runtime/corner-key-zmi56opz","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:21Z'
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
            k:{"uid":"6da99e9f-4371-4c1c-a24f-20821d3e9b3b"}: {}
  data:
    made-for: dGVh
  type: Opaque
- apiVersion: upgrade.caulk.dev/v1
  kind: Shop
  metadata:
    annotations:
      shops.caulk.dev/shop.children: v1/Secret,v1/ConfigMap
      shops.caulk.dev/shop.clusters: '["runtime/branch"]'
    creationTimestamp: '2026-12-31T09:01:21Z'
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
          f:labels:
            .: {}
            f:tier: {}
        f:spec:
          .: {}
          f:motto: {}
          f:shelves: {}
      manager: user
      operation: Update
      time: '2026-12-31T09:01:21Z'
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
      time: '2026-12-31T09:01:22Z'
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
      time: '2026-12-31T09:01:22Z'
    name: corner
    namespace: runtime
    resourceVersion: "377"
    uid: 6da99e9f-4371-4c1c-a24f-20821d3e9b3b
  spec:
    motto: Always open
    shelves:
    - tea
    - Jam & Honey
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:22Z'
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    observedGeneration: 1
outside: {}
