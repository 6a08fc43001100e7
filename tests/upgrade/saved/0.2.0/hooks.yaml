# Made by caulk 0.2.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: upgrade.caulk.dev/v1
  kind: Banner
  metadata:
    creationTimestamp: '2026-12-31T09:01:22Z'
    finalizers:
    - helm.sdk.operatorframework.io/uninstall-release
    generation: 1
    managedFields:
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"helm.sdk.operatorframework.io/uninstall-release": {}
      manager: helm-operator
      operation: Update
      time: '2026-12-31T09:01:22Z'
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:text: {}
      manager: user
      operation: Update
      time: '2026-12-31T09:01:22Z'
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:deployedRelease:
            .: {}
            f:manifest: {}
            f:name: {}
      manager: helm-operator
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:23Z'
    name: sale
    namespace: hooks
    resourceVersion: "408"
    uid: 06ddfd0b-f925-4166-810b-9054efff14d0
  spec:
    text: Half price
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:22Z'
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-31T09:01:23Z'
      reason: UpgradeSuccessful
      status: "True"
      type: Deployed
    deployedRelease:
      manifest: |
        ---
        {
          "apiVersion": "v1",
          "kind": "ConfigMap",
          "metadata": {
            "name": "sale",
            "labels": {
              "helm.sdk.operatorframework.io/chart": "banner"
            },
            "ownerReferences": [
              {
                "apiVersion": "upgrade.caulk.dev/v1",
                "kind": "Banner",
                "name": "sale",
                "uid": "06ddfd0b-f925-4166-810b-9054efff14d0",
                "controller": true,
                "blockOwnerDeletion": true
              }
            ]
          },
          "data": {
            "text": "Half price",
            "colours": "[\"red\",\"blue\"]"
          }
        }
      name: sale
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: sale
    namespace: hooks
    uid: f936e896-c18a-4b54-acb4-34763c6ee162
    resourceVersion: "402"
    creationTimestamp: '2026-12-31T09:01:22Z'
    labels:
      app.kubernetes.io/managed-by: Helm
      helm.sdk.operatorframework.io/chart: banner
    annotations:
      meta.helm.sh/release-name: sale
      meta.helm.sh/release-namespace: hooks
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Banner
      name: sale
      uid: 06ddfd0b-f925-4166-810b-9054efff14d0
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: helm
      operation: Update
      apiVersion: v1
      time: '2026-12-31T09:01:23Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:colours: {}
          f:text: {}
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:helm.sdk.operatorframework.io/chart: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"06ddfd0b-f925-4166-810b-9054efff14d0"}: {}
  data:
    colours: '["red","blue"]'
    text: Half price
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: banner-helm-operator-d5da76a6
    namespace: hooks
    uid: 42385e27-036b-4c83-828a-02db301dee31
    resourceVersion: "409"
    creationTimestamp: '2026-12-31T09:01:22Z'
    managedFields:
    - manager: banner-helm-operator
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-31T09:01:23Z'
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
    acquireTime: '2026-12-31T09:01:22.780298Z'
    renewTime: '2026-12-31T09:01:22.780298Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: helm.caulk.dev.marker.sale
    namespace: hooks
    uid: 1ba4c642-dab3-4b94-8333-028b424b08bf
    resourceVersion: "406"
    creationTimestamp: '2026-12-31T09:01:23Z'
    labels:
      helm.caulk.dev/marker: "true"
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Banner
      name: sale
      uid: 06ddfd0b-f925-4166-810b-9054efff14d0
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: helm-operator
      operation: Update
      apiVersion: v1
      time: '2026-12-31T09:01:23Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:helm.caulk.dev/marker: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"06ddfd0b-f925-4166-810b-9054efff14d0"}: {}
        f:type: {}
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    name: sh.helm.release.v1.sale.v2
    namespace: hooks
    uid: a1c6ffb8-72a2-48f3-8edb-cb5821ae2328
    resourceVersion: "407"
    creationTimestamp: '2026-12-31T09:01:23Z'
    labels:
      helm.caulk.dev/capabilities: any
      helm.caulk.dev/fingerprint: b897e8a1b348dd90c79766b2387e35f1
      helm.caulk.dev/overrides: parsed
      helm.caulk.dev/owner-type: 841d07ad1917ad2a3c22b13a95e19be0
      helm.caulk.dev/owner-uid: 06ddfd0b-f925-4166-810b-9054efff14d0
      helm.caulk.dev/revision: "2"
      modifiedAt: "1798707682"
      name: sale
      owner: helm
      status: deployed
      version: "2"
    annotations:
      helm.caulk.dev/marker: 06ddfd0b-f925-4166-810b-9054efff14d0
    managedFields:
    - manager: Helm
      operation: Update
      apiVersion: v1
      time: '2026-12-31T09:01:23Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:helm.caulk.dev/capabilities: {}
            f:helm.caulk.dev/fingerprint: {}
            f:helm.caulk.dev/overrides: {}
            f:helm.caulk.dev/owner-type: {}
            f:helm.caulk.dev/owner-uid: {}
            f:helm.caulk.dev/revision: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
    - manager: helm-operator
      operation: Update
      apiVersion: v1
      time: '2026-12-31T09:01:23Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:helm.caulk.dev/marker: {}
  data:
    release: SDRzSUFBQUFBQUFDLzdSVlcxT2pTaEQrSzZsK2hnaG9vdkJtc2llWTFkWFN1RWxFcksyQkdTNW1tS0dHZ1JpdC9QZFREYm5vbmoxMW5zNUxKdlJ0K3V2K3V1Y0RCQ2tZZUZBUnpzQ0FYQ1FTdkE5SWNsWHBYNVNWWEc0WUJROGN5eG1hdG1PZTJvK1c2MW0yNXpqOWl3dkhQbk12bk5NQURPRGt2eHhPKzQ1dG5RK0g5Z0R0S2VOTXQ1YnRSeFdydk5TNUZPREJ6ekpWaExKZUxJc1NqY0NBU2hOZFYrREI0WWF0QVhGR2xNWnNDNllKSlpyZy94MmVpQWpCRkJqUU1GVjFZZTIrMWJmQUFGTG04NE93Y1RBU2wvRUtQRkZ6Ym9CbVJjbUpaaFY0ejRkd0IrRUo0YnkvSVFYSHJOc3I0V2s1S3VmRmZCTTd2SWxlWlVwZi83b21EcStEYnpLOWQ5dzZLTGg0WEV6VzQ4TG0xSitzbnBZUDJWMHEwNmsveUtMRnorSDBTcDlQeDROWnNIampUOHRiZnJOcTVXbXl0SzREZjJJOVBjcnI2WGhrQmN2TXVzdEg1Mnh6V2MrTFNVVVg4L2NiOGNEWjFYMmFqRWR2ZE9GYXdXemtKdmNZKzdhSmZOZU94WTh1L3RWRE14TzNUWlIvOGkwT05yLzc2NXVaZGYwLzR0SkJNZGtFUzhvamY0M1lzcWdZTk5TZldHVGgxdkU3NHIxTXAzN0dJOStxWXlkdGlPODI1RjJtOGRWM2ZyTjQ0SkUvdHdMRU9iNU1pVCt2b3RuZ25ZemRUYkM4YmVqeSsyc3dzOWVSODFZK25hNkdVMS96WUhsNURkc1hBeHJDYTJ4dDErc3F6bGhCOWw5Snp2Y3FaSmNVU1o0aXBXTEpaYTJRRDZBWUJRTWlYak40UWFxOGFmRGdpdkNrVjZvOFpzaWxnb2c4WVJVcVROTU14VWNvZXIzd0UrdEM4SG9oTkhZSVJxZGE1WUoyd25GNzV3OVNIblI3YXFPK2pZUkNKR1huZ0dPN3MwVUZKeEhqMVNkYkZHYU1GLzJLcnZxeVpJcG9xUkpGQ3JhV2F0WFA1VWs3UkYyd2JtWkM2RnkzaDZoeUxaaDZZQWxUVE1Tc0RmKzhEMys0NTA4WTYyNlErekdwK2FwUFdYTnlRTDEzT1dJZjdXNy9vdjRYcEoyeXpuZXUxcERTaEZxUm1iak93RHl6aDBQendyWWkwN1VHWnl4SkV2dU1Xci81eGxKb0pUbkhHNzJlVmpYN29vNXdJOXdoN20rNHAzYUkwR3h2dGUzK3ZPQ3gzVFhySDQxQ2duUXBIam55cVYwN1luVVd6MkVZSXIvd01QQUhXWWJuUzllUmJTaTJvUUFETWlsWFg1WVRsc1pNaUdKcnhuRXZZVTNCTzVJSkRDaUp6ZzViOGVTUDIrd1RiNDk5OUhxTkhRb002UFdPNUJSN1ZucVlHR2JoOWI0a2dXSWloTlFFUzFkNUhlQ09pTmtKQXZCNnBXSm05d2g4MVNwV3lWckZ6Q3dseitPTjExc3hoaEJZdzRSdWgvRG9pVVBZUGp5cUZqaXBsU1pLTS9xTDZPNWQyYjhnUjBtWmtRcHJCdHQyRyt6ZkFjZG9pMW1WSkVadFYrTHQzd0VBQVAvL2VabHhZeDRIQUFBPQ==
  type: helm.sh/release.v1
outside: {}
