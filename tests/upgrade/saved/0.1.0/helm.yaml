# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
    namespace: helm-annex
    uid: b1c8924b-e315-448b-aaff-8565ed860073
    resourceVersion: "335"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      app.kubernetes.io/managed-by: Helm
      helm.sdk.operatorframework.io/chart: sign
    annotations:
      meta.helm.sh/release-name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
      meta.helm.sh/release-namespace: helm
      operator-sdk/primary-resource: helm/a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
      operator-sdk/primary-resource-type: Sign.upgrade.caulk.dev
    managedFields:
    - manager: helm
      operation: Update
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:size: {}
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
            f:operator-sdk/primary-resource: {}
            f:operator-sdk/primary-resource-type: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:helm.sdk.operatorframework.io/chart: {}
  data:
    size: "10000000"
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
    namespace: helm
    uid: 7a59224c-360a-4357-92e2-496e67f20b95
    resourceVersion: "334"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      app.kubernetes.io/managed-by: Helm
      helm.sdk.operatorframework.io/chart: sign
    annotations:
      meta.helm.sh/release-name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
      meta.helm.sh/release-namespace: helm
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Sign
      name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
      uid: a7ec39d8-c9dc-4038-9bdb-1c7d8f6d0bb1
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: helm
      operation: Update
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:random: {}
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
            k:{"uid":"a7ec39d8-c9dc-4038-9bdb-1c7d8f6d0bb1"}: {}
  data:
    random: cMacEQvI
    text: Geöffnet
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: sign-helm-operator-422c8474
    namespace: helm
    uid: 7165e383-4195-4363-bfdd-72ccebb3c0b9
    resourceVersion: "339"
    creationTimestamp: '2026-12-25T13:08:09Z'
    managedFields:
    - manager: sign-helm-operator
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
    acquireTime: '2026-12-25T13:08:09.689228Z'
    renewTime: '2026-12-25T13:08:09.689228Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: sh.helm.release.v1.a-sign-whose-name-is-longer-than-any-that-b97b54f593.v1
    namespace: helm
    uid: f89382f3-a7f6-4b66-83c3-fece0073def6
    resourceVersion: "337"
    creationTimestamp: '2026-12-25T13:08:09Z'
    labels:
      caulk.dev/capabilities: any
      caulk.dev/fingerprint: d2b4c1ff7338258c1e9fe010bc9019e5
      caulk.dev/owner-type: a52916cea5eec513f13bf8362becb13b
      caulk.dev/owner-uid: a7ec39d8-c9dc-4038-9bdb-1c7d8f6d0bb1
      caulk.dev/revision: "1"
      modifiedAt: "1798204089"
      name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
      owner: helm
      status: deployed
      version: "1"
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Sign
      name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
      uid: a7ec39d8-c9dc-4038-9bdb-1c7d8f6d0bb1
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: Helm
      operation: Update
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:caulk.dev/capabilities: {}
            f:caulk.dev/fingerprint: {}
            f:caulk.dev/owner-type: {}
            f:caulk.dev/owner-uid: {}
            f:caulk.dev/revision: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
    - manager: helm-operator
      operation: Update
      apiVersion: v1
      time: '2026-12-25T13:08:09Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:ownerReferences:
            .: {}
            k:{"uid":"a7ec39d8-c9dc-4038-9bdb-1c7d8f6d0bb1"}: {}
  data:
    release: SDRzSUFBQUFBQUFDLzh4VjIwN2pPQmgrRmVUcnVpUXBwU1RTWEV3TGJiUEFJQ2piUTZhamxlUDhPVkRIam15bnRLQysxcjdBdnRqS1NSczZ6QjYwb3gxcHVNSDVEOS8zSHo2N3I0aVRISkNIQ0ZaWnd2RnpLaFJnWThPWndrendCQ1RXS2VHWThLMDVhQnk2dmJCN0ZuZmREbXFoak1jQ2VhOG96cVRTdjBWUU1MR0ZDSG5Jc1p4emJEdlk2VDdhSGMrNjhDeTMzZXZaNTJlT2UrWUVxSVVZK1k4SkVURFFWV2oxb2FqTUNwMEpqanprYzZVSll5ZFU1SVVKUWkya05OR2xRaDVxS0hZdFJGTWl0U2szQjAwaW9vazU3d2RnMmtjdHRBYXBhbEM3YmJVdDFFS2t5S2FOY2UwWUhDYm9Dbm04Wkt5Rk5PUUZJeG9VOGo0M1lJM3hsRERXM3BLY21ab3JRclNZOTR0cFB0MVNoNjNESjVGRVQxZlh4R0ZsY0NtU2U4Y3RnNXp4eDlud2VaRGJMQm9OVjR2NVEzcVhpTVFmZGROdzl1dTVQOVk5ZjlDZEJMTU5XOHcvc1p0VlpVL2l1WFVkakliVzRsRmMrNE8rRmN4VDZ5N3I5MkQ3c1p6bVF4WE5waTgzL0lIQitENkpCLzFOTkhPdFlOSjM0M3VSK09OZjBqQi9XSWVQSW9HT1NtZytMSU9yb2FLak5IM2tVKzFmSnU5ejlNM0V1djZSdmZpRGZybVkyWXgyK3VuQytidlk2UXNkRForcW1pWjJHdVpkQmgrTE41N3hwd0x5Sm5lMm1HM3NZSDViVW9lZEI1UCtoVDhlMm1IbmdmbGoyeDBrSHo2ZzNaY1dXaE5XbW5YVysxVTBoWndjdnVLTUhWeEdUNExIV1dKRXBMSVhRSjV0MVg5R0ZSdU5QRFNDUDM2UFl3N2FxQ1luUEl0QkdUdkdlTWxmbC96a1pIbWtyeVh5VHBab2JTOVJxM2F0TWg3VnhrSEZkRXVLeG5lUXNQRlhTTVpvNUZjbmZNOTkzbU1iSUVaQ1lPb0kyeGhUWUhsYlJhdTJLRUFTTFdRc1NRN1BRcTdhbVRpdExsZE5icWlYcUU3Y05aamltWU44Z0Jna2NBb1YrT2NEZU1QeVZ4TXBpMFNTQ05xVWxHelZqbUI5MnN6b2tQSTJxVW5GL1pYemU2Wmllc1dFTWZHc01NRVNHQkFGNzNETGJNOUpla0E3Ym5TQnFSdFJmR1oxTHJBYlJpRzJhUys2aU04akt3emZGMHdGMTFJd0J0SkFhRm5DVis3UVBERjNabUNYNXRuYmo4S0VIYUoyOWVHTCtiZmJhK0liUFJnWjFpVTJTanhhc2lROEVubnRwN2VFWHQydi9YcHR1eVhmTGZsUHIxS1RvUXBDOTJqMXpqaUh6UTlXTXVGY2FHSzI4aDc0Z0lkVnREb3RaSllUdWNVU2xDamxjWlduLzU4US80VVQ2MjBCYnplai9jMWRhcnI3UnlHWjk2MUdPYnh4eDBJNS90MjBXMjlyUVY3VkxkcjlHUUFBLy85TzVXd0dad2dBQUE9PQ==
  type: helm.sh/release.v1
- apiVersion: upgrade.caulk.dev/v1
  kind: Sign
  metadata:
    annotations:
      caulk.dev/helm-objects: '[["v1","ConfigMap","helm-annex","a-sign-whose-name-is-longer-than-any-that-b97b54f593"]]'
    creationTimestamp: '2026-12-25T13:08:09Z'
    finalizers:
    - helm.sdk.operatorframework.io/uninstall-release
    generation: 1
    managedFields:
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:caulk.dev/helm-objects: {}
          f:finalizers:
            .: {}
            v:"helm.sdk.operatorframework.io/uninstall-release": {}
      manager: helm-operator
      operation: Update
      time: '2026-12-25T13:08:09Z'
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
      time: '2026-12-25T13:08:09Z'
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:size: {}
          f:text: {}
      manager: user
      operation: Update
      time: '2026-12-25T13:08:09Z'
    name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
    namespace: helm
    resourceVersion: "338"
    uid: a7ec39d8-c9dc-4038-9bdb-1c7d8f6d0bb1
  spec:
    size: 10000000
    text: Geöffnet
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:09Z'
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-25T13:08:09Z'
      reason: InstallSuccessful
      status: "True"
      type: Deployed
    deployedRelease:
      manifest: |
        ---
        {
          "apiVersion": "v1",
          "kind": "ConfigMap",
          "metadata": {
            "name": "a-sign-whose-name-is-longer-than-any-that-b97b54f593",
            "labels": {
              "helm.sdk.operatorframework.io/chart": "sign"
            },
            "ownerReferences": [
              {
                "apiVersion": "upgrade.caulk.dev/v1",
                "kind": "Sign",
                "name": "a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release",
                "uid": "a7ec39d8-c9dc-4038-9bdb-1c7d8f6d0bb1",
                "controller": true,
                "blockOwnerDeletion": true
              }
            ]
          },
          "data": {
            "text": "Geöffnet",
            "random": "cMacEQvI"
          }
        }
        ---
        {
          "apiVersion": "v1",
          "kind": "ConfigMap",
          "metadata": {
            "name": "a-sign-whose-name-is-longer-than-any-that-b97b54f593",
            "namespace": "helm-annex",
            "labels": {
              "helm.sdk.operatorframework.io/chart": "sign"
            },
            "annotations": {
              "operator-sdk/primary-resource": "helm/a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release",
              "operator-sdk/primary-resource-type": "Sign.upgrade.caulk.dev"
            }
          },
          "data": {
            "size": "10000000"
          }
        }
      name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
outside: {}
