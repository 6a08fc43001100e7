# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
    namespace: helm-annex
    uid: 5d08d7b1-b6f7-45d2-95df-2f10aa6456f0
    resourceVersion: "334"
    creationTimestamp: '2026-12-26T07:23:55Z'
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
      time: '2026-12-26T07:23:55Z'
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
    uid: 70cbe85d-88b5-4c75-a874-8ff85664f697
    resourceVersion: "335"
    creationTimestamp: '2026-12-26T07:23:55Z'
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
      uid: 633db836-e975-47a8-92e1-847d7012c65f
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: helm
      operation: Update
      apiVersion: v1
      time: '2026-12-26T07:23:55Z'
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
            k:{"uid":"633db836-e975-47a8-92e1-847d7012c65f"}: {}
  data:
    random: I5pI78Tp
    text: Geöffnet
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: sign-helm-operator-422c8474
    namespace: helm
    uid: 8c692f69-7acf-4050-bcea-31e8b0f1b689
    resourceVersion: "339"
    creationTimestamp: '2026-12-26T07:23:55Z'
    managedFields:
    - manager: sign-helm-operator
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-26T07:23:55Z'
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
    acquireTime: '2026-12-26T07:23:55.149396Z'
    renewTime: '2026-12-26T07:23:55.149396Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: sh.helm.release.v1.a-sign-whose-name-is-longer-than-any-that-b97b54f593.v1
    namespace: helm
    uid: 972ad066-a73c-4d95-8230-75151973880c
    resourceVersion: "337"
    creationTimestamp: '2026-12-26T07:23:55Z'
    labels:
      helm.caulk.dev/capabilities: any
      helm.caulk.dev/fingerprint: 580e88e6ee2c46b195ff92832436eabc
      helm.caulk.dev/owner-type: a52916cea5eec513f13bf8362becb13b
      helm.caulk.dev/owner-uid: 633db836-e975-47a8-92e1-847d7012c65f
      helm.caulk.dev/revision: "1"
      modifiedAt: "1798269835"
      name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
      owner: helm
      status: deployed
      version: "1"
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Sign
      name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
      uid: 633db836-e975-47a8-92e1-847d7012c65f
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: Helm
      operation: Update
      apiVersion: v1
      time: '2026-12-26T07:23:55Z'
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
      time: '2026-12-26T07:23:55Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:ownerReferences:
            .: {}
            k:{"uid":"633db836-e975-47a8-92e1-847d7012c65f"}: {}
  data:
    release: SDRzSUFBQUFBQUFDLzh4VjJXN2JPQlQ5bFlEUHBpTEprUmNCZmFpZDJ0WWtiWkRZNDBWMU1hQ2txeVdtU0lHa0hEdUJmMnQrWUg1c1FNbFczSFFXVERFRm1wZFFkem5uTG9mMEMySWtCK1FpZ21XV01QeVVjZ2xZMjNBbU1lVXNBWUZWU2hnbWJLOFBDZ2Y5YnVCY3hVNi9qVm9vWXpGSDdndUtNeUhWYnhFVWxPOGhRaTZ5VGJ1RExSdmJuWm5aZGUyMjZ6aEcyK3hkWFZsV3ArZWpGcUxrUHlaRVFFRlZvZFdIREVWV3FJd3o1Q0tQU1VVb3ZRaDVYdWdnMUVKU0VWVks1S0tHNHRCQ1lVcUUwdVhtb0VoRUZOSG40d0IwKzZpRnRpQmtEV29acG1HaUZpSkZObStNVzF2alVCNXVrTXRLU2x0SVFWNVFva0FpOTNNRDFoZ3ZDYVhHbnVSVTExd1JvdFZ5VU16eitUNjA2VFo0NUVuMCtPR0cyTFQwcjNseWIvZExQNmRzdGhnOURYT0xSdVBSWnJWOFNPOFNubmhqSncwV3YzYThpZXA2UTJmcUwzWjB0ZnhFYnplVlBZbVg1bzAvSHBtckdiL3hoZ1BUWDZibVhUYm93djU5T2M5SE1sck1uMi9aQTRYSmZSSVBCN3RvMFRmOTZhQWYzL1BFbS95U0J2bkROcGp4Qk5veUNmTlI2WDhZeVhDY3BqTTJWOTUxOGpaSDNVN05teC9aaXpjY2xLdUZSY1AySUYzWmZ4YzdmdzdIbzhlcXBxbVZCcmxENFgzeHlqUDVWRURlNUM1V2k1M2xMeitXb1UwNy9uVFE4eVlqSzJnL1VHOWk5WWZKdTNmbzhLV0Z0b1NXZXAzMWZtV1lRazVPWDNGR1R5NnRKODdpTE5FaWt0a3pJTmN5NnordGlwMUNMaHJESDcvSE1RT2xWWk1UbHNVZ3RSMWp2R1l2YTNaeHNUN1QxeHE1RjJ1MHRkYW9WYnMyR1l0cTQ3Qmkra2lLeG5lU3NQWlhTTnFvNVZjbmZNOTlQbUpySUVvQ29QSU1XeHRUb0xraG80M0JDeEJFY1JFTGtzTVRGeHNqNDVmVjVhckpOZlVhMVltSEJwTS9NUkFQRUlNQUZrSUYvdmtFM3JEODFVVEtJaEVrQWlNa0pkMFlFV3d2bXhtZFVsNG5OYTI0djNKK3oxUjByNWhReXA4a0psZ0FCU0xoRFc2WkhUazc3WFlVOU5vZERQMnVnNis2cElmN05saTRkOVdOdXFabGh4MG5mcE1iY3FZRXB4U0VobENpaEsvY2dYNWk3dlRBcnZXemR4eUZEanRGSGVyREYvM3ZjTlRFTjNyUU1xeExiSlI0dG1SQldNVHoydTg1aGRmdHpZcDZiWWMxTzZ6WlQ2OVNuU0VMRWg3UjZwMHhCcnNmckdUQ0dGZEViK1V0OEFrUHkyaHpXWWdzSjJLUEJVaGVpdk1xTC84L0lmNExKMWI3QWw1dmh2SE5YV3E2KzBjaDZmZXRSam05Y2VkQ09mL2R0RnF2YTBGdTFTMDYvQmtBQVAvL1NoUHR5V2NJQUFBPQ==
  type: helm.sh/release.v1
- apiVersion: upgrade.caulk.dev/v1
  kind: Sign
  metadata:
    annotations:
      helm.caulk.dev/objects: '[["v1","ConfigMap","helm-annex","a-sign-whose-name-is-longer-than-any-that-b97b54f593"]]'
    creationTimestamp: '2026-12-26T07:23:55Z'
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
            f:helm.caulk.dev/objects: {}
          f:finalizers:
            .: {}
            v:"helm.sdk.operatorframework.io/uninstall-release": {}
      manager: helm-operator
      operation: Update
      time: '2026-12-26T07:23:55Z'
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
      time: '2026-12-26T07:23:55Z'
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:size: {}
          f:text: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:55Z'
    name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
    namespace: helm
    resourceVersion: "338"
    uid: 633db836-e975-47a8-92e1-847d7012c65f
  spec:
    size: 10000000
    text: Geöffnet
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:55Z'
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-26T07:23:55Z'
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
                "uid": "633db836-e975-47a8-92e1-847d7012c65f",
                "controller": true,
                "blockOwnerDeletion": true
              }
            ]
          },
          "data": {
            "text": "Geöffnet",
            "random": "I5pI78Tp"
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
