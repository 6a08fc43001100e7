# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-stock-z7nt7bs4
    namespace: runtime-annex
    uid: 61647528-fdc6-4718-bcb4-86b5317317d5
    resourceVersion: "323"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"ConfigMap/runtime-annex/corner-jam-honey-stock-z7nt7bs4","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
  data:
    holds: Jam & Honey
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-stock-hx4ee3t6
    namespace: runtime-annex
    uid: ebb8d443-4220-49b3-8ad4-40db85c37075
    resourceVersion: "319"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"ConfigMap/runtime-annex/corner-tea-stock-hx4ee3t6","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
  data:
    holds: tea
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-branch-fgtfsun7
    namespace: runtime
    uid: 02dc84df-adcb-47aa-9e62-29f3b62e5953
    resourceVersion: "324"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"ConfigMap/runtime/corner-jam-honey-branch-fgtfsun7","tie":"finalizer","cluster":"runtime/branch"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
  data:
    holds: Jam & Honey
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-sjmftsty
    namespace: runtime
    uid: f83d56af-5614-4de4-bcb2-26e63d78670c
    resourceVersion: "322"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"ConfigMap/runtime/corner-jam-honey-sjmftsty","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 442a5556-53e1-4368-abdd-4e0cf25524b2
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
          f:ownerReferences:
            k:{"uid":"442a5556-53e1-4368-abdd-4e0cf25524b2"}: {}
  data:
    holds: Jam & Honey
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-ledger-x6opovei
    namespace: runtime
    uid: afd6be5e-96dc-49a2-bedd-a47caaa24954
    resourceVersion: "316"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"ConfigMap/runtime/corner-ledger-x6opovei","tie":"retained"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-shared-7bbz7hhk
    namespace: runtime
    uid: 9e403777-78dd-4095-b56b-ad556a5f5b54
    resourceVersion: "317"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"ConfigMap/runtime/corner-shared-7bbz7hhk","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 442a5556-53e1-4368-abdd-4e0cf25524b2
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
          f:ownerReferences:
            k:{"uid":"442a5556-53e1-4368-abdd-4e0cf25524b2"}: {}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-26xxqmo2
    namespace: runtime
    uid: a3ac93fa-d4ea-4354-b7f3-35dcf5dd27a8
    resourceVersion: "318"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"ConfigMap/runtime/corner-tea-26xxqmo2","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 442a5556-53e1-4368-abdd-4e0cf25524b2
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
          f:ownerReferences:
            k:{"uid":"442a5556-53e1-4368-abdd-4e0cf25524b2"}: {}
  data:
    holds: tea
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-branch-xpw5rcm6
    namespace: runtime
    uid: d75a9d38-ad5d-4a3c-8245-1bfa19336803
    resourceVersion: "321"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"ConfigMap/runtime/corner-tea-branch-xpw5rcm6","tie":"finalizer","cluster":"runtime/branch"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:holds: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
  data:
    holds: tea
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: shops-34a340be
    namespace: runtime
    uid: de32e6da-b607-43cc-8c71-fd8a151d5976
    resourceVersion: "326"
    creationTimestamp: '2026-12-25T13:08:09Z'
    managedFields:
    - manager: shops
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-25T13:08:09Z'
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
    acquireTime: '2026-12-25T13:08:09.321113Z'
    renewTime: '2026-12-25T13:08:09.321113Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: corner-spare-key-2acyuqw3
    namespace: runtime-annex
    uid: 099309f1-056a-46ba-983f-5eafcd57dfd0
    resourceVersion: "315"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"Secret/runtime-annex/corner-spare-key-2acyuqw3","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    name: corner-key-k6wzh5nd
    namespace: runtime
    uid: 9319a815-f758-4b67-aa0b-0e90b23b0ab9
    resourceVersion: "313"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 442a5556-53e1-4368-abdd-4e0cf25524b2
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"442a5556-53e1-4368-abdd-4e0cf25524b2","child":"Secret/runtime/corner-key-k6wzh5nd","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 442a5556-53e1-4368-abdd-4e0cf25524b2
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:made-for: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
          f:ownerReferences:
            k:{"uid":"442a5556-53e1-4368-abdd-4e0cf25524b2"}: {}
  data:
    made-for: dGVh
  type: Opaque
- apiVersion: upgrade.caulk.dev/v1
  kind: Shop
  metadata:
    annotations:
      shops.caulk.dev/shop.children: v1/Secret
      shops.caulk.dev/shop.clusters: '["runtime/branch"]'
    creationTimestamp: '2026-12-25T13:08:09Z'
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
      time: '2026-12-25T13:08:09Z'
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
      time: '2026-12-25T13:08:09Z'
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
      time: '2026-12-25T13:08:09Z'
    name: corner
    namespace: runtime
    resourceVersion: "325"
    uid: 442a5556-53e1-4368-abdd-4e0cf25524b2
  spec:
    shelves:
    - tea
    - Jam & Honey
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:09Z'
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    observedGeneration: 1
outside: {}
