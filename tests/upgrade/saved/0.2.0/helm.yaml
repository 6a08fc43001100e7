# Made by caulk 0.2.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
    namespace: helm-annex
    uid: fb9ce97b-0ff4-4dd9-9a53-b9ba13678c43
    resourceVersion: "386"
    creationTimestamp: '2026-12-31T09:01:22Z'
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
      time: '2026-12-31T09:01:22Z'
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
    uid: 338d8df3-ecd2-4fb4-98c4-775a0759f0bf
    resourceVersion: "387"
    creationTimestamp: '2026-12-31T09:01:22Z'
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
      uid: 83d72174-4651-48ac-b52b-aa02ec9f6156
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: helm
      operation: Update
      apiVersion: v1
      time: '2026-12-31T09:01:22Z'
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
            k:{"uid":"83d72174-4651-48ac-b52b-aa02ec9f6156"}: {}
  data:
    random: gcm0vNOO
    text: Geöffnet
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: sign-helm-operator-422c8474
    namespace: helm
    uid: 3c82fd29-18ee-47fb-ad3a-27d7d14207cc
    resourceVersion: "391"
    creationTimestamp: '2026-12-31T09:01:22Z'
    managedFields:
    - manager: sign-helm-operator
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
    acquireTime: '2026-12-31T09:01:22.288187Z'
    renewTime: '2026-12-31T09:01:22.288187Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: sh.helm.release.v1.a-sign-whose-name-is-longer-than-any-that-b97b54f593.v1
    namespace: helm
    uid: 423fc318-5bec-4a2a-84ac-cfc84937dfc4
    resourceVersion: "389"
    creationTimestamp: '2026-12-31T09:01:22Z'
    labels:
      helm.caulk.dev/capabilities: any
      helm.caulk.dev/fingerprint: 1b3c804b2d698e39bd223c018fd1d748
      helm.caulk.dev/owner-type: a52916cea5eec513f13bf8362becb13b
      helm.caulk.dev/owner-uid: 83d72174-4651-48ac-b52b-aa02ec9f6156
      helm.caulk.dev/revision: "1"
      modifiedAt: "1798707682"
      name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
      owner: helm
      status: deployed
      version: "1"
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Sign
      name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
      uid: 83d72174-4651-48ac-b52b-aa02ec9f6156
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: Helm
      operation: Update
      apiVersion: v1
      time: '2026-12-31T09:01:22Z'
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
      time: '2026-12-31T09:01:22Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:ownerReferences:
            .: {}
            k:{"uid":"83d72174-4651-48ac-b52b-aa02ec9f6156"}: {}
  data:
    release: SDRzSUFBQUFBQUFDLzh4VjJXN2JPQmQrbFlEWHBpTEpTMklCdmFpZDJ0YWZORUhpL0Y1VUZ3TktPbHBpTGdKSk9YWUN2OWE4d0x6WWdKS3R1T2tzbUdJS1RHNUNuZVg3enZLUmZrV2NNRUFlSWxqbEtjZlBtVkNBalEzbkNsUEJVNUJZWjRSanduZm1vSEhZdndpN25hVGJiNk1XeW5raWtQZUtrbHdxL1VzTUJSVTdpSkdIWE52dFljZkZiZWZSN251MjQ3bXUxYjdzZER1WGp1MEdxSVVvK1ljSk1WRFFWV2oxb1NLWkZ6b1hISG5JNTBvVFNzOGl3UW9UaEZwSWFhSkxoVHpVVU94YktNcUkxS1pjQnByRVJCTnpQZ3pBdEk5YWFBTlMxYUNPWlZzMmFpRlM1TFBHdUhFTkRoWFJHbm04cExTRk5MQ0NFZzBLZVY4YXNNWjRUaWkxZG9SUlUzTkZpSmFMUVRGanMxM2swazM0Sk5MNDZkTTFjV2taWEluMDN1MlhBYVA4Y1Q1NkhqS0h4dVBSZXJsNHlPNVNrZnJqYmhiTy85L3pKL3JDSDNhbndYeExsNHRiZXJPdTdHbXlzSytEOGNoZVBvcHJmeml3ZzBWbTMrV0RDOWg5TEdkc3BPTDU3T1dHUDFDWTNLZkpjTENONTMwN21BNzZ5YjFJL2NuL3NwQTliTUpIa1VKYnBSRWJsY0dua1lyR1dmYklaOXEvU3QvbjZKdXBmZjB6ZS9HSGczSTVkMmpVSG1STDk4OWlaeS9SZVBSVTFUUjFzcEIxS1h3czNuZ210d1d3Sm5lK25HK2RZUEc1akZ6YUM2YURTMzh5Y3NMMkEvVW5UbitZZnZpQTlsOWJhRU5vYWRaWjcxZEZHVEJ5L0VweWVuUVpQUW1lNUtrUmtjcGZBSG1PWGY4WlZXdzE4dEFZZnZzMVNUaG9veHBHZUo2QU1uYU04WXEvcnZqWjJlcEVYeXZrbmEzUXhsbWhWdTFhNXp5dWpjT0s2VE1wR3Q5UndzWmZJUm1qa1YrZDhDUDMrWUJ0Z0NnSmdhb1RiR1BNZ0RKTHhXdExGQ0NKRmpLUmhNR3prR3NyRitmVjVhckpEZlVLMVluN0JsTThjNUFQa0lBRUhrRUYvdVVJM3JEODBVVEtJcFVrQmlzaUpWMWJNV3pPbXhrZFU5NG1OYTI0djNIK3lGUk1yNWhRS3A0VkpsZ0NCYUxnSFc2Wkh6Z3YyL0dGNjF4MGNLZlhkWERua2tRNDdMb2hKc1IySWVvblBhZmJlNWNiQ2E2bG9CU2tnZEN5aEcvY29YbGk3c3pBcnN5emR4aUZDVHRHN2V2RFYvTnZmOURFZDNvd01xeExiSlI0c21SSmVDeFk3VThqWm05dTcrN3F0ZTFYZkwvaS8zbVZtZ3hWa09pQVZ1K01jOWorWkNVVHpvVW1aaXZ2Z1k5NFdNWHI4MExtak1nZGxxQkVLVStyUFAvM2hQZzNuRmp2Q25pN0dkWjNkNm5wN2krRlpONjNHdVg0eHAwSzVmUjMwMm05clFWNVZiZG8vM3NBQUFELy84VCtYd1JuQ0FBQQ==
  type: helm.sh/release.v1
- apiVersion: upgrade.caulk.dev/v1
  kind: Sign
  metadata:
    annotations:
      helm.caulk.dev/objects: '[["v1","ConfigMap","helm-annex","a-sign-whose-name-is-longer-than-any-that-b97b54f593"]]'
    creationTimestamp: '2026-12-31T09:01:22Z'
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
      time: '2026-12-31T09:01:22Z'
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:size: {}
          f:text: {}
      manager: user
      operation: Update
      time: '2026-12-31T09:01:22Z'
    name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
    namespace: helm
    resourceVersion: "390"
    uid: 83d72174-4651-48ac-b52b-aa02ec9f6156
  spec:
    size: 10000000
    text: Geöffnet
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:22Z'
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-31T09:01:22Z'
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
                "uid": "83d72174-4651-48ac-b52b-aa02ec9f6156",
                "controller": true,
                "blockOwnerDeletion": true
              }
            ]
          },
          "data": {
            "text": "Geöffnet",
            "random": "gcm0vNOO"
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
