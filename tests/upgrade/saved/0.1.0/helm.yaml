# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
    namespace: helm-annex
    uid: f21159da-5274-48ef-b937-1fbf64f41e5e
    resourceVersion: "336"
    creationTimestamp: '2026-12-25T14:53:13Z'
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
      time: '2026-12-25T14:53:13Z'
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
    uid: 3d1d2a3d-c1f6-4892-97e0-dea0f3e5c638
    resourceVersion: "335"
    creationTimestamp: '2026-12-25T14:53:13Z'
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
      uid: 133bde68-7b60-43dc-bbd4-1dbfdde8366e
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: helm
      operation: Update
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
            k:{"uid":"133bde68-7b60-43dc-bbd4-1dbfdde8366e"}: {}
  data:
    random: fpWX5hiQ
    text: Geöffnet
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: sign-helm-operator-422c8474
    namespace: helm
    uid: 9bbb7396-f8f3-404e-ab1a-34aea48389c3
    resourceVersion: "340"
    creationTimestamp: '2026-12-25T14:53:13Z'
    managedFields:
    - manager: sign-helm-operator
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
    acquireTime: '2026-12-25T14:53:13.481911Z'
    renewTime: '2026-12-25T14:53:13.481911Z'
    leaseTransitions: 0
- apiVersion: v1
  kind: Secret
  metadata:
    name: sh.helm.release.v1.a-sign-whose-name-is-longer-than-any-that-b97b54f593.v1
    namespace: helm
    uid: 7aeed5a4-731e-4cf3-aa1f-d54aed05260c
    resourceVersion: "338"
    creationTimestamp: '2026-12-25T14:53:13Z'
    labels:
      caulk.dev/capabilities: any
      caulk.dev/fingerprint: 33bf49e009e8fafdbffbd22d199cc739
      caulk.dev/owner-type: a52916cea5eec513f13bf8362becb13b
      caulk.dev/owner-uid: 133bde68-7b60-43dc-bbd4-1dbfdde8366e
      caulk.dev/revision: "1"
      modifiedAt: "1798210393"
      name: a-sign-whose-name-is-longer-than-any-that-b97b54f593
      owner: helm
      status: deployed
      version: "1"
    ownerReferences:
    - apiVersion: upgrade.caulk.dev/v1
      kind: Sign
      name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
      uid: 133bde68-7b60-43dc-bbd4-1dbfdde8366e
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: Helm
      operation: Update
      apiVersion: v1
      time: '2026-12-25T14:53:13Z'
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
      time: '2026-12-25T14:53:13Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:ownerReferences:
            .: {}
            k:{"uid":"133bde68-7b60-43dc-bbd4-1dbfdde8366e"}: {}
  data:
    release: SDRzSUFBQUFBQUFDLzh4VjJXN2JPQlQ5bFlEUHBxSWxkbUlCZmFpZDJ0WWtiWkE0NDBWMU1hREVxeVdtU0lHa25EaUJmMnQrWUg1c1FNbFczSFFXVERFRm1wZFFkem5uTG9mMEMrS2tBT1FqZ2xXZWN2eVlDUVhZMkhDdU1CTThCWWwxUmpnbWZHc09Ha2Y5ODZoN2xuVDdIdXFnbkNjQytTOG95YVhTdjFFb21kZ0NSVDV5YmJlSEhSZTczWHZuek85NnZ1Tlp2YlArUmQrKzZIc2g2aUJHL21NQ0JRYTZEcTAvVkN6elV1ZUNJeDhGWEduQzJFa3NpdElFb1E1U211aEtJUisxRkxzT2lqTWl0U20zQUUwbzBjU2M5d013N2FNTzJvQlVEYWhqMlphTk9vaVUrYXcxYmx5RHcwUzhSajZ2R09zZ0RVWEppQWFGL004dFdHczhKWXhaVzFJd1UzTk5pSmFMUVRrclp0dllaWnZvUWFUMDRjTVZjVmtWWG9yMDF1MVhZY0g0L1h6ME9Dd2NSc2VqOVhKeGw5MmtJZzNHM1N5YS85b0xKdm84R0hhbjRmeUpMUmVmMlBXNnRxZkp3cjRLeHlON2VTK3VndUhBRGhlWmZaTVB6bUg3dnBvVkkwWG5zK2RyZnNkZ2Nwc213OEVUbmZmdGNEcm9KN2NpRFNhL1pGRnh0NG51UlFxZVN1TmlWSVVmUmlvZVo5azluK25nTW4yYm82K245dFdQN0NVWURxcmwzR0d4TjhpVzd0L0Z6cDdqOGVpaHJtbnFaRkhSWmZDK2ZPV1pmQ3FoYUhQbnkvbVRFeTQrVnJITGV1RjBjQkZNUms3azNiRmc0dlNINmJ0M2FQZWxnemFFVldhZHpYNVZuRUZCRGw5SnpnNHVveWZCa3p3MUlsTDVNeURmc1pzL280b25qWHcwaGo5K1R4SU8ycWltSUR4UFFCazd4bmpGWDFiODVHUjFwSzhWOGs5V2FPT3NVS2R4clhOT0crT3dadnBJeXRaM2tMRHgxMGpHYU9UWEpIelBmZDVqR3lCR0ltRHFDTnNZTTJDRnBlamFFaVZJb29WTUpDbmdVY2kxbFl2VCtuSTE1SVo2aFpyRVhZc3BIam5JTzBoQUFvK2hCdjk4QUc5Wi9tb2lWWmxLUXNHS1NjWFdGb1hOYVR1alE4cnJwS1kxOTFmTzc1bUs2UlVUeHNTandnUkxZRUFVdk1HdDhqMm40M2tSaGQ0RlBvOTZOajd6YUl5amlKNWhoMFlKcFhEaDlYcHZjMlBCdFJTTWdUUVFXbGJ3bFRzeVQ4eU5HZGlsZWZiMm96QmhoNmhkYy9oaS91MzJtdmhHRDBhR1RZbXRFbytXTEFtbm9tajhTVGxmZExQOHRsbmJic1YzSy83VHE5UmtxSkxFZTdSbVo1ekQwdzlXTXVGY2FHSzI4aGI0Z0ljVlhaK1dNaStJM0dJSlNsVHl1TXJULzArSS84S0o5YmFFMTV0aGZYT1gydTcrVVVqbWZkdHJmZi9HSFF2bCtIZlQ2Ynl1QmZsMXQyajNad0FBQVAvL29XMUdpR2NJQUFBPQ==
  type: helm.sh/release.v1
- apiVersion: upgrade.caulk.dev/v1
  kind: Sign
  metadata:
    annotations:
      caulk.dev/helm-objects: '[["v1","ConfigMap","helm-annex","a-sign-whose-name-is-longer-than-any-that-b97b54f593"]]'
    creationTimestamp: '2026-12-25T14:53:13Z'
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
      time: '2026-12-25T14:53:13Z'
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
      time: '2026-12-25T14:53:13Z'
    - apiVersion: upgrade.caulk.dev/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:size: {}
          f:text: {}
      manager: user
      operation: Update
      time: '2026-12-25T14:53:13Z'
    name: a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release
    namespace: helm
    resourceVersion: "339"
    uid: 133bde68-7b60-43dc-bbd4-1dbfdde8366e
  spec:
    size: 10000000
    text: Geöffnet
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:13Z'
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-25T14:53:13Z'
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
                "uid": "133bde68-7b60-43dc-bbd4-1dbfdde8366e",
                "controller": true,
                "blockOwnerDeletion": true
              }
            ]
          },
          "data": {
            "text": "Geöffnet",
            "random": "fpWX5hiQ"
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
