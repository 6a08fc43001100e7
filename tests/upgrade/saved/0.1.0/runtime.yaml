# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-jam-honey-stock-3mgramcs
    namespace: runtime-annex
    uid: 09a37045-5ae3-4b7f-a8ce-484c64a37101
    resourceVersion: "324"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"ConfigMap/runtime-annex/corner-jam-honey-stock-3mgramcs","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
    name: corner-tea-stock-lggdtb5j
    namespace: runtime-annex
    uid: ac57f8cd-13fc-4e66-8377-3ce158688a10
    resourceVersion: "320"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"ConfigMap/runtime-annex/corner-tea-stock-lggdtb5j","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
    name: corner-jam-honey-branch-elg4dwed
    namespace: runtime
    uid: 28807b2d-9531-4ba8-9883-872aa2c50e21
    resourceVersion: "325"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"ConfigMap/runtime/corner-jam-honey-branch-elg4dwed","tie":"finalizer","cluster":"runtime/branch"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
    name: corner-jam-honey-btuim6gg
    namespace: runtime
    uid: 1dc6bf7d-459a-4c72-93b3-bf8d48634500
    resourceVersion: "323"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"ConfigMap/runtime/corner-jam-honey-btuim6gg","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
            k:{"uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335"}: {}
  data:
    holds: Jam & Honey
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-ledger-jjkewrzu
    namespace: runtime
    uid: 85af2aee-d2db-46dc-ac9b-e2cd873f8ddf
    resourceVersion: "317"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"ConfigMap/runtime/corner-ledger-jjkewrzu","tie":"retained"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
    name: corner-shared-5frmwphh
    namespace: runtime
    uid: 7f90ffb8-2cb2-4185-8c0f-5f8cbb59d5b0
    resourceVersion: "318"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"ConfigMap/runtime/corner-shared-5frmwphh","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
          f:ownerReferences:
            k:{"uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335"}: {}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-7riedarn
    namespace: runtime
    uid: e509095c-7af1-4015-b657-eeffc2c96f7d
    resourceVersion: "319"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"ConfigMap/runtime/corner-tea-7riedarn","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
            k:{"uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335"}: {}
  data:
    holds: tea
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: corner-tea-branch-zyx3iavu
    namespace: runtime
    uid: 6b8fecd1-e572-403b-a982-95d7a37e2786
    resourceVersion: "322"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"ConfigMap/runtime/corner-tea-branch-zyx3iavu","tie":"finalizer","cluster":"runtime/branch"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
    uid: 46525ee8-e5b4-45d2-a4a2-9b0c7ac34b1f
    resourceVersion: "327"
    creationTimestamp: '2026-12-25T14:53:12Z'
    managedFields:
    - manager: shops
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-25T14:53:13Z'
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
    acquireTime: '2026-12-25T14:53:12.938395Z'
    renewTime: '2026-12-25T14:53:12.938395Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: corner-spare-key-jcg2l2kv
    namespace: runtime-annex
    uid: c2bd543b-b1d3-4a22-bd0e-56044482c3ce
    resourceVersion: "316"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"Secret/runtime-annex/corner-spare-key-jcg2l2kv","tie":"finalizer"}'
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
    name: corner-key-dtru4urc
    namespace: runtime
    uid: a426bc14-667b-4bd9-9163-ff7016dc752d
    resourceVersion: "314"
    creationTimestamp: '2026-12-25T14:53:12Z'
    labels:
      caulk.dev/operator: shops
      caulk.dev/owner: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
    annotations:
      caulk.dev/child: '{"operator":"shops","controller":"shop","owner":"runtime/corner","uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335","child":"Secret/runtime/corner-key-dtru4urc","tie":"reference"}'
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Shop
      name: corner
      uid: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: shops/shop
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:12Z'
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
            k:{"uid":"160d6dba-5dbe-4a0a-8523-1cbcaa980335"}: {}
  data:
    made-for: dGVh
  type: Opaque
- apiVersion: upgrade.caulk.dev/v1
  kind: Shop
  metadata:
    annotations:
      shops.caulk.dev/shop.children: v1/Secret
      shops.caulk.dev/shop.clusters: '["runtime/branch"]'
    creationTimestamp: '2026-12-25T14:53:12Z'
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
          f:shelves: {}
      manager: user
      operation: Update
      time: '2026-12-25T14:53:12Z'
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
      time: '2026-12-25T14:53:13Z'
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
      time: '2026-12-25T14:53:13Z'
    name: corner
    namespace: runtime
    resourceVersion: "326"
    uid: 160d6dba-5dbe-4a0a-8523-1cbcaa980335
  spec:
    shelves:
    - tea
    - Jam & Honey
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:13Z'
      message: ""
      observedGeneration: 1
      reason: Reconciled
      status: "True"
      type: Ready
    observedGeneration: 1
outside: {}
