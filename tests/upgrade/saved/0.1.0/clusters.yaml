# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata:
    creationTimestamp: '2026-12-26T07:23:57Z'
    finalizers:
    - cluster.cluster.x-k8s.io
    generation: 3
    labels:
      cluster.x-k8s.io/cluster-name: demo
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
        f:spec:
          f:controlPlaneRef:
            .: {}
            f:apiGroup: {}
            f:kind: {}
            f:name: {}
          f:infrastructureRef:
            .: {}
            f:apiGroup: {}
            f:kind: {}
            f:name: {}
          f:topology:
            f:variables: {}
      manager: capi-topology
      operation: Update
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            k:{"type":"TopologyReconciled"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: capi-topology
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:finalizers:
            .: {}
            v:"cluster.cluster.x-k8s.io": {}
        f:spec:
          f:controlPlaneEndpoint:
            .: {}
            f:host: {}
            f:port: {}
      manager: clusters/cluster
      operation: Update
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"ControlPlaneAvailable"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"ControlPlaneInitialized"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Deleting"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"InfrastructureReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"RemoteConnectionProbe"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"WorkersAvailable"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:controlPlane:
            .: {}
            f:availableReplicas: {}
            f:desiredReplicas: {}
            f:readyReplicas: {}
            f:replicas: {}
            f:upToDateReplicas: {}
            f:versions: {}
          f:initialization:
            .: {}
            f:controlPlaneInitialized: {}
            f:infrastructureProvisioned: {}
          f:observedGeneration: {}
          f:phase: {}
          f:workers:
            .: {}
            f:availableReplicas: {}
            f:desiredReplicas: {}
            f:readyReplicas: {}
            f:replicas: {}
            f:upToDateReplicas: {}
            f:versions: {}
      manager: clusters/cluster
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:topology:
            .: {}
            f:classRef:
              .: {}
              f:name: {}
            f:controlPlane:
              .: {}
              f:replicas: {}
            f:version: {}
            f:workers:
              .: {}
              f:machineDeployments: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:57Z'
    name: demo
    namespace: clusters
    resourceVersion: "498"
    uid: 0c450794-9296-46af-a450-468802e74fe3
  spec:
    controlPlaneEndpoint:
      host: 127.0.0.1
      port: 19443
    controlPlaneRef:
      apiGroup: controlplane.cluster.x-k8s.io
      kind: KubeadmControlPlane
      name: demo-vkgtz
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevCluster
      name: demo-s6mdk
    topology:
      classRef:
        name: demo
      controlPlane:
        replicas: 1
      variables:
      - name: greeting
        value: hello
      version: v1.33.0
      workers:
        machineDeployments:
        - class: worker
          name: md-0
          replicas: 2
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: ControlPlaneAvailable
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: WorkersAvailable
      status: "True"
      type: WorkersAvailable
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: ProbeSucceeded
      status: "True"
      type: RemoteConnectionProbe
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: ControlPlaneInitialized
      status: "True"
      type: ControlPlaneInitialized
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: NotDeleting
      status: "False"
      type: Deleting
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: ReconcileSucceeded
      status: "True"
      type: TopologyReconciled
    controlPlane:
      availableReplicas: 1
      desiredReplicas: 1
      readyReplicas: 1
      replicas: 1
      upToDateReplicas: 1
      versions:
      - replicas: 1
        version: v1.33.0
    initialization:
      controlPlaneInitialized: true
      infrastructureProvisioned: true
    observedGeneration: 3
    phase: Provisioned
    workers:
      availableReplicas: 2
      desiredReplicas: 2
      readyReplicas: 2
      replicas: 2
      upToDateReplicas: 2
      versions:
      - replicas: 2
        version: v1.33.0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: ClusterClass
  metadata:
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    managedFields:
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"VariablesReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:variables: {}
      manager: clusters/clusterclass
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:controlPlane:
            .: {}
            f:machineInfrastructure:
              .: {}
              f:templateRef:
                .: {}
                f:apiVersion: {}
                f:kind: {}
                f:name: {}
            f:templateRef:
              .: {}
              f:apiVersion: {}
              f:kind: {}
              f:name: {}
          f:infrastructure:
            .: {}
            f:templateRef:
              .: {}
              f:apiVersion: {}
              f:kind: {}
              f:name: {}
          f:patches: {}
          f:variables: {}
          f:workers:
            .: {}
            f:machineDeployments: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:57Z'
    name: demo
    namespace: clusters
    resourceVersion: "418"
    uid: f00d2a9c-729b-4ad5-a87c-6aeebde27f15
  spec:
    controlPlane:
      machineInfrastructure:
        templateRef:
          apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
          kind: DevMachineTemplate
          name: demo
      templateRef:
        apiVersion: controlplane.cluster.x-k8s.io/v1beta2
        kind: KubeadmControlPlaneTemplate
        name: demo
    infrastructure:
      templateRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: DevClusterTemplate
        name: demo
    patches:
    - definitions:
      - jsonPatches:
        - op: replace
          path: /spec/template/spec/preKubeadmCommands
          valueFrom:
            template: '[echo {{ .greeting | upper }}]'
        selector:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
          kind: KubeadmConfigTemplate
          matchResources:
            machineDeploymentClass:
              names:
              - worker
      name: greeting
    variables:
    - name: greeting
      required: true
      schema:
        openAPIV3Schema:
          default: hello
          pattern: ^[a-z ]+$
          type: string
    workers:
      machineDeployments:
      - bootstrap:
          templateRef:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            name: demo
        class: worker
        infrastructure:
          templateRef:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: DevMachineTemplate
            name: demo
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: VariablesReady
      status: "True"
      type: VariablesReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    observedGeneration: 1
    variables:
    - definitions:
      - from: inline
        required: true
        schema:
          openAPIV3Schema:
            default: hello
            pattern: ^[a-z ]+$
            type: string
      definitionsConflict: false
      name: greeting
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevCluster
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"0c450794-9296-46af-a450-468802e74fe3","child":"DevCluster.infrastructure.cluster.x-k8s.io/clusters/demo-s6mdk","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevClusterTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 0c450794-9296-46af-a450-468802e74fe3
      cluster.x-k8s.io/cluster-name: demo
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"0c450794-9296-46af-a450-468802e74fe3"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
          f:controlPlaneEndpoint:
            f:host: {}
            f:port: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:initialization:
            .: {}
            f:provisioned: {}
      manager: clusters-provider/devcluster
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-s6mdk
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 0c450794-9296-46af-a450-468802e74fe3
    resourceVersion: "424"
    uid: d681f5a6-de3a-4ead-852e-bddafe32a660
  spec:
    backend:
      inMemory: {}
    controlPlaneEndpoint:
      host: 127.0.0.1
      port: 19443
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    initialization:
      provisioned: true
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevClusterTemplate
  metadata:
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    managedFields:
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:template:
            .: {}
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
              f:controlPlaneEndpoint:
                .: {}
                f:host: {}
                f:port: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:57Z'
    name: demo
    namespace: clusters
    resourceVersion: "412"
    uid: 886c31b0-6049-4e6f-892d-294e315b4321
  spec:
    template:
      spec:
        backend:
          inMemory: {}
        controlPlaneEndpoint:
          host: 127.0.0.1
          port: 19443
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-7thhk-j8z6j","uid":"c25c4748-c33d-4ed8-8c07-dc3303b75879","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-7thhk-j8z6j-2tfnz","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-9rjgp
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
      cluster.x-k8s.io/set-name: demo-md-0-7thhk-j8z6j
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"ece9d490-7dd2-463f-a99c-354e5841b198"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-26T07:23:57Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:initialization:
            .: {}
            f:provisioned: {}
      manager: clusters-provider/devmachine
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-7thhk-j8z6j-2tfnz
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-7thhk-j8z6j-2tfnz
      uid: ece9d490-7dd2-463f-a99c-354e5841b198
    resourceVersion: "490"
    uid: ea10df20-ab0d-4fb9-b2df-b94ec116520b
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-md-0-7thhk-j8z6j-2tfnz
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 2
      reason: Ready
      status: "True"
      type: Ready
    initialization:
      provisioned: true
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-7thhk-j8z6j","uid":"c25c4748-c33d-4ed8-8c07-dc3303b75879","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-7thhk-j8z6j-bdvz5","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-9rjgp
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
      cluster.x-k8s.io/set-name: demo-md-0-7thhk-j8z6j
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"987faece-2c4e-45d0-91ad-625cb8adc1fd"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-26T07:23:57Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:initialization:
            .: {}
            f:provisioned: {}
      manager: clusters-provider/devmachine
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-7thhk-j8z6j-bdvz5
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-7thhk-j8z6j-bdvz5
      uid: 987faece-2c4e-45d0-91ad-625cb8adc1fd
    resourceVersion: "485"
    uid: aadd01d0-9635-494a-9853-59d103e069a6
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-md-0-7thhk-j8z6j-bdvz5
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 2
      reason: Ready
      status: "True"
      type: Ready
    initialization:
      provisioned: true
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-vkgtz","uid":"1eba8c58-e69a-4ae4-b7e9-e0de8170c34a","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-vkgtz-2k475","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-h2227
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-vkgtz
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/control-plane: {}
            f:cluster.x-k8s.io/control-plane-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"8ffc41b9-4718-4f27-b7f0-597ed0bf4fcd"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-26T07:23:57Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:initialization:
            .: {}
            f:provisioned: {}
      manager: clusters-provider/devmachine
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-vkgtz-2k475
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-vkgtz-2k475
      uid: 8ffc41b9-4718-4f27-b7f0-597ed0bf4fcd
    resourceVersion: "446"
    uid: 65b89ea1-faa0-4024-8a93-a7abeae0e77f
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-vkgtz-2k475
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 2
      reason: Ready
      status: "True"
      type: Ready
    initialization:
      provisioned: true
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    managedFields:
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:template:
            .: {}
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:57Z'
    name: demo
    namespace: clusters
    resourceVersion: "413"
    uid: 7854be07-3a20-4501-937e-c8f05203c5f3
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"0c450794-9296-46af-a450-468802e74fe3","child":"DevMachineTemplate.infrastructure.cluster.x-k8s.io/clusters/demo-h2227","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 0c450794-9296-46af-a450-468802e74fe3
      cluster.x-k8s.io/cluster-name: demo
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"0c450794-9296-46af-a450-468802e74fe3"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    name: demo-h2227
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 0c450794-9296-46af-a450-468802e74fe3
    resourceVersion: "422"
    uid: 51586ef1-8c77-4791-857c-c4a9777ed7b4
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"0c450794-9296-46af-a450-468802e74fe3","child":"DevMachineTemplate.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-9rjgp","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 0c450794-9296-46af-a450-468802e74fe3
      cluster.x-k8s.io/cluster-name: demo
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"0c450794-9296-46af-a450-468802e74fe3"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-9rjgp
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 0c450794-9296-46af-a450-468802e74fe3
    resourceVersion: "456"
    uid: efc30944-ad0d-4e61-8138-d0b2bb799ad3
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-7thhk-j8z6j","uid":"c25c4748-c33d-4ed8-8c07-dc3303b75879","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-7thhk-j8z6j-2tfnz","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-gqnfx
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
      cluster.x-k8s.io/set-name: demo-md-0-7thhk-j8z6j
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"ece9d490-7dd2-463f-a99c-354e5841b198"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:dataSecretName: {}
          f:initialization:
            .: {}
            f:dataSecretCreated: {}
          f:observedGeneration: {}
      manager: clusters/kubeadmconfig
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-7thhk-j8z6j-2tfnz
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-7thhk-j8z6j-2tfnz
      uid: ece9d490-7dd2-463f-a99c-354e5841b198
    resourceVersion: "480"
    uid: 092634be-db53-40c0-9d9a-94ef300cdb0b
  spec:
    preKubeadmCommands:
    - echo HELLO
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-md-0-7thhk-j8z6j-2tfnz-nrdhs6xf
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-7thhk-j8z6j","uid":"c25c4748-c33d-4ed8-8c07-dc3303b75879","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-7thhk-j8z6j-bdvz5","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-gqnfx
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
      cluster.x-k8s.io/set-name: demo-md-0-7thhk-j8z6j
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"987faece-2c4e-45d0-91ad-625cb8adc1fd"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:dataSecretName: {}
          f:initialization:
            .: {}
            f:dataSecretCreated: {}
          f:observedGeneration: {}
      manager: clusters/kubeadmconfig
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-7thhk-j8z6j-bdvz5
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-7thhk-j8z6j-bdvz5
      uid: 987faece-2c4e-45d0-91ad-625cb8adc1fd
    resourceVersion: "469"
    uid: 95b76d03-394d-4906-9768-62840fec8da8
  spec:
    preKubeadmCommands:
    - echo HELLO
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-md-0-7thhk-j8z6j-bdvz5-iv2rt7jn
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-vkgtz","uid":"1eba8c58-e69a-4ae4-b7e9-e0de8170c34a","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-vkgtz-2k475","tie":"retained"}'
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-vkgtz
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/control-plane: {}
            f:cluster.x-k8s.io/control-plane-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"8ffc41b9-4718-4f27-b7f0-597ed0bf4fcd"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:dataSecretName: {}
          f:initialization:
            .: {}
            f:dataSecretCreated: {}
          f:observedGeneration: {}
      manager: clusters/kubeadmconfig
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-vkgtz-2k475
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-vkgtz-2k475
      uid: 8ffc41b9-4718-4f27-b7f0-597ed0bf4fcd
    resourceVersion: "439"
    uid: 8d223f39-94c1-4dde-9b4f-2481f8b6926d
  spec:
    preKubeadmCommands:
    - echo control plane
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-vkgtz-2k475-gmub67u3
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata:
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    managedFields:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:template:
            .: {}
            f:spec:
              .: {}
              f:preKubeadmCommands: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:57Z'
    name: demo
    namespace: clusters
    resourceVersion: "415"
    uid: 581a00da-6359-4cbc-ba97-f0d25a2b413c
  spec:
    template:
      spec:
        preKubeadmCommands:
        - echo worker
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"0c450794-9296-46af-a450-468802e74fe3","child":"KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-gqnfx","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
      clusters.caulk.dev/patched: ba3adb75e6cff2dc
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 0c450794-9296-46af-a450-468802e74fe3
      cluster.x-k8s.io/cluster-name: demo
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
            f:clusters.caulk.dev/patched: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"0c450794-9296-46af-a450-468802e74fe3"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:preKubeadmCommands: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-gqnfx
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 0c450794-9296-46af-a450-468802e74fe3
    resourceVersion: "457"
    uid: 2c8b385f-0559-401b-b3c0-7602058f9ef2
  spec:
    template:
      spec:
        preKubeadmCommands:
        - echo HELLO
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlane
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"0c450794-9296-46af-a450-468802e74fe3","child":"KubeadmControlPlane.controlplane.cluster.x-k8s.io/clusters/demo-vkgtz","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmControlPlaneTemplate.controlplane.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-26T07:23:57Z'
    finalizers:
    - kubeadm.controlplane.cluster.x-k8s.io
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 0c450794-9296-46af-a450-468802e74fe3
      cluster.x-k8s.io/cluster-name: demo
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:cluster.x-k8s.io/cloned-from-groupkind: {}
            f:cluster.x-k8s.io/cloned-from-name: {}
          f:finalizers:
            v:"kubeadm.controlplane.cluster.x-k8s.io": {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"0c450794-9296-46af-a450-468802e74fe3"}: {}
        f:spec:
          f:kubeadmConfigSpec:
            f:preKubeadmCommands: {}
          f:machineTemplate:
            f:metadata:
              f:labels:
                f:cluster.x-k8s.io/cluster-name: {}
                f:topology.cluster.x-k8s.io/owned: {}
            f:spec:
              f:infrastructureRef:
                f:apiGroup: {}
                f:kind: {}
                f:name: {}
          f:replicas: {}
          f:version: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Initialized"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"RollingOut"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"ScalingDown"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"ScalingUp"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:initialization:
            .: {}
            f:controlPlaneInitialized: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:selector: {}
          f:upToDateReplicas: {}
          f:version: {}
          f:versions: {}
      manager: clusters/kubeadmcontrolplane
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-vkgtz
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 0c450794-9296-46af-a450-468802e74fe3
    resourceVersion: "454"
    uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
  spec:
    kubeadmConfigSpec:
      preKubeadmCommands:
      - echo control plane
    machineTemplate:
      metadata:
        labels:
          cluster.x-k8s.io/cluster-name: demo
          topology.cluster.x-k8s.io/owned: ""
      spec:
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-h2227
    replicas: 1
    version: v1.33.0
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: Initialized
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotRollingOut
      status: "False"
      type: RollingOut
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Available
    initialization:
      controlPlaneInitialized: true
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/control-plane
    upToDateReplicas: 1
    version: v1.33.0
    versions:
    - replicas: 1
      version: v1.33.0
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlaneTemplate
  metadata:
    creationTimestamp: '2026-12-26T07:23:57Z'
    generation: 1
    managedFields:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:template:
            .: {}
            f:spec:
              .: {}
              f:kubeadmConfigSpec:
                .: {}
                f:preKubeadmCommands: {}
      manager: user
      operation: Update
      time: '2026-12-26T07:23:57Z'
    name: demo
    namespace: clusters
    resourceVersion: "414"
    uid: 4b4e34ec-53a8-4860-b64c-51e8b66c1546
  spec:
    template:
      spec:
        kubeadmConfigSpec:
          preKubeadmCommands:
          - echo control plane
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: clusters-85b61920
    namespace: clusters
    uid: ade5e2e4-97a6-42ea-ae33-301ddcee4f0b
    resourceVersion: "499"
    creationTimestamp: '2026-12-26T07:23:57Z'
    managedFields:
    - manager: clusters
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-26T07:23:58Z'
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
    acquireTime: '2026-12-26T07:23:57.026018Z'
    renewTime: '2026-12-26T07:23:57.026018Z'
    leaseTransitions: 0
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: clusters-provider-85b61920
    namespace: clusters
    uid: fa6d1acf-2bf6-4a2b-8eaf-c10686c8ced7
    resourceVersion: "500"
    creationTimestamp: '2026-12-26T07:23:56Z'
    managedFields:
    - manager: clusters-provider
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-26T07:23:58Z'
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
    acquireTime: '2026-12-26T07:23:56.517142Z'
    renewTime: '2026-12-26T07:23:56.517142Z'
    leaseTransitions: 0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-7thhk-j8z6j","uid":"c25c4748-c33d-4ed8-8c07-dc3303b75879","child":"Machine.cluster.x-k8s.io/clusters/demo-md-0-7thhk-j8z6j-2tfnz","tie":"reference"}'
      clusters.caulk.dev/revision: a08813398e296ab6
      clusters.caulk.dev/settings: 0047c8686c428c7a
    creationTimestamp: '2026-12-26T07:23:57Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
      cluster.x-k8s.io/set-name: demo-md-0-7thhk-j8z6j
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:clusters.caulk.dev/revision: {}
            f:clusters.caulk.dev/settings: {}
          f:finalizers:
            v:"machine.cluster.x-k8s.io": {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"c25c4748-c33d-4ed8-8c07-dc3303b75879"}: {}
        f:spec:
          f:bootstrap:
            f:configRef:
              f:apiGroup: {}
              f:kind: {}
              f:name: {}
          f:clusterName: {}
          f:deletion:
            f:nodeDeletionTimeoutSeconds: {}
          f:infrastructureRef:
            f:apiGroup: {}
            f:kind: {}
            f:name: {}
          f:version: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"BootstrapConfigReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"InfrastructureReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"NodeReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:initialization:
            .: {}
            f:bootstrapDataSecretCreated: {}
            f:infrastructureProvisioned: {}
          f:nodeInfo:
            .: {}
            f:architecture: {}
            f:bootID: {}
            f:containerRuntimeVersion: {}
            f:kernelVersion: {}
            f:kubeProxyVersion: {}
            f:kubeletVersion: {}
            f:machineID: {}
            f:operatingSystem: {}
            f:osImage: {}
            f:systemUUID: {}
          f:nodeRef:
            .: {}
            f:name: {}
          f:observedGeneration: {}
          f:phase: {}
      manager: clusters/machine
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-7thhk-j8z6j-2tfnz
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineSet
      name: demo-md-0-7thhk-j8z6j
      uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
    resourceVersion: "494"
    uid: ece9d490-7dd2-463f-a99c-354e5841b198
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-md-0-7thhk-j8z6j-2tfnz
      dataSecretName: demo-md-0-7thhk-j8z6j-2tfnz-nrdhs6xf
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-md-0-7thhk-j8z6j-2tfnz
    providerID: in-memory://demo-md-0-7thhk-j8z6j-2tfnz
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    initialization:
      bootstrapDataSecretCreated: true
      infrastructureProvisioned: true
    nodeInfo:
      architecture: amd64
      bootID: ea10df20-ab0d-4fb9-b2df-b94ec116520b
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: ea10df20-ab0d-4fb9-b2df-b94ec116520b
      operatingSystem: linux
      osImage: simulated
      systemUUID: ea10df20-ab0d-4fb9-b2df-b94ec116520b
    nodeRef:
      name: demo-md-0-7thhk-j8z6j-2tfnz
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-7thhk-j8z6j","uid":"c25c4748-c33d-4ed8-8c07-dc3303b75879","child":"Machine.cluster.x-k8s.io/clusters/demo-md-0-7thhk-j8z6j-bdvz5","tie":"reference"}'
      clusters.caulk.dev/revision: a08813398e296ab6
      clusters.caulk.dev/settings: 0047c8686c428c7a
    creationTimestamp: '2026-12-26T07:23:57Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
      cluster.x-k8s.io/set-name: demo-md-0-7thhk-j8z6j
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:clusters.caulk.dev/revision: {}
            f:clusters.caulk.dev/settings: {}
          f:finalizers:
            v:"machine.cluster.x-k8s.io": {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"c25c4748-c33d-4ed8-8c07-dc3303b75879"}: {}
        f:spec:
          f:bootstrap:
            f:configRef:
              f:apiGroup: {}
              f:kind: {}
              f:name: {}
          f:clusterName: {}
          f:deletion:
            f:nodeDeletionTimeoutSeconds: {}
          f:infrastructureRef:
            f:apiGroup: {}
            f:kind: {}
            f:name: {}
          f:version: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"BootstrapConfigReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"InfrastructureReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"NodeReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:initialization:
            .: {}
            f:bootstrapDataSecretCreated: {}
            f:infrastructureProvisioned: {}
          f:nodeInfo:
            .: {}
            f:architecture: {}
            f:bootID: {}
            f:containerRuntimeVersion: {}
            f:kernelVersion: {}
            f:kubeProxyVersion: {}
            f:kubeletVersion: {}
            f:machineID: {}
            f:operatingSystem: {}
            f:osImage: {}
            f:systemUUID: {}
          f:nodeRef:
            .: {}
            f:name: {}
          f:observedGeneration: {}
          f:phase: {}
      manager: clusters/machine
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-7thhk-j8z6j-bdvz5
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineSet
      name: demo-md-0-7thhk-j8z6j
      uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
    resourceVersion: "488"
    uid: 987faece-2c4e-45d0-91ad-625cb8adc1fd
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-md-0-7thhk-j8z6j-bdvz5
      dataSecretName: demo-md-0-7thhk-j8z6j-bdvz5-iv2rt7jn
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-md-0-7thhk-j8z6j-bdvz5
    providerID: in-memory://demo-md-0-7thhk-j8z6j-bdvz5
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    initialization:
      bootstrapDataSecretCreated: true
      infrastructureProvisioned: true
    nodeInfo:
      architecture: amd64
      bootID: aadd01d0-9635-494a-9853-59d103e069a6
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: aadd01d0-9635-494a-9853-59d103e069a6
      operatingSystem: linux
      osImage: simulated
      systemUUID: aadd01d0-9635-494a-9853-59d103e069a6
    nodeRef:
      name: demo-md-0-7thhk-j8z6j-bdvz5
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-vkgtz","uid":"1eba8c58-e69a-4ae4-b7e9-e0de8170c34a","child":"Machine.cluster.x-k8s.io/clusters/demo-vkgtz-2k475","tie":"reference"}'
      clusters.caulk.dev/revision: b86439c0765942b0
      clusters.caulk.dev/settings: 6ffad5f7b7157bc3
    creationTimestamp: '2026-12-26T07:23:57Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-vkgtz
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:clusters.caulk.dev/revision: {}
            f:clusters.caulk.dev/settings: {}
          f:finalizers:
            v:"machine.cluster.x-k8s.io": {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/control-plane: {}
            f:cluster.x-k8s.io/control-plane-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"1eba8c58-e69a-4ae4-b7e9-e0de8170c34a"}: {}
        f:spec:
          f:bootstrap:
            f:configRef:
              f:apiGroup: {}
              f:kind: {}
              f:name: {}
          f:clusterName: {}
          f:deletion:
            f:nodeDeletionTimeoutSeconds: {}
          f:infrastructureRef:
            f:apiGroup: {}
            f:kind: {}
            f:name: {}
          f:version: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"BootstrapConfigReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"InfrastructureReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"NodeReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:initialization:
            .: {}
            f:bootstrapDataSecretCreated: {}
            f:infrastructureProvisioned: {}
          f:nodeInfo:
            .: {}
            f:architecture: {}
            f:bootID: {}
            f:containerRuntimeVersion: {}
            f:kernelVersion: {}
            f:kubeProxyVersion: {}
            f:kubeletVersion: {}
            f:machineID: {}
            f:operatingSystem: {}
            f:osImage: {}
            f:systemUUID: {}
          f:nodeRef:
            .: {}
            f:name: {}
          f:observedGeneration: {}
          f:phase: {}
      manager: clusters/machine
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-vkgtz-2k475
    namespace: clusters
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: KubeadmControlPlane
      name: demo-vkgtz
      uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
    resourceVersion: "452"
    uid: 8ffc41b9-4718-4f27-b7f0-597ed0bf4fcd
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-vkgtz-2k475
      dataSecretName: demo-vkgtz-2k475-gmub67u3
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-vkgtz-2k475
    providerID: in-memory://demo-vkgtz-2k475
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    initialization:
      bootstrapDataSecretCreated: true
      infrastructureProvisioned: true
    nodeInfo:
      architecture: amd64
      bootID: 65b89ea1-faa0-4024-8a93-a7abeae0e77f
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: 65b89ea1-faa0-4024-8a93-a7abeae0e77f
      operatingSystem: linux
      osImage: simulated
      systemUUID: 65b89ea1-faa0-4024-8a93-a7abeae0e77f
    nodeRef:
      name: demo-vkgtz-2k475
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"0c450794-9296-46af-a450-468802e74fe3","child":"MachineDeployment.cluster.x-k8s.io/clusters/demo-md-0-7thhk","tie":"reference"}'
    creationTimestamp: '2026-12-26T07:23:57Z'
    finalizers:
    - cluster.x-k8s.io/machinedeployment
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 0c450794-9296-46af-a450-468802e74fe3
      cluster.x-k8s.io/cluster-name: demo
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:finalizers:
            v:"cluster.x-k8s.io/machinedeployment": {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"0c450794-9296-46af-a450-468802e74fe3"}: {}
        f:spec:
          f:clusterName: {}
          f:replicas: {}
          f:rollout:
            f:strategy:
              f:rollingUpdate:
                f:maxSurge: {}
                f:maxUnavailable: {}
              f:type: {}
          f:selector:
            f:matchLabels:
              f:cluster.x-k8s.io/cluster-name: {}
              f:topology.cluster.x-k8s.io/deployment-name: {}
              f:topology.cluster.x-k8s.io/owned: {}
          f:template:
            f:metadata:
              f:labels:
                f:cluster.x-k8s.io/cluster-name: {}
                f:topology.cluster.x-k8s.io/deployment-name: {}
                f:topology.cluster.x-k8s.io/owned: {}
            f:spec:
              f:bootstrap:
                f:configRef:
                  f:apiGroup: {}
                  f:kind: {}
                  f:name: {}
              f:clusterName: {}
              f:infrastructureRef:
                f:apiGroup: {}
                f:kind: {}
                f:name: {}
              f:version: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"RollingOut"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"ScalingDown"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"ScalingUp"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:phase: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:selector: {}
          f:upToDateReplicas: {}
          f:versions: {}
      manager: clusters/machinedeployment
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-7thhk
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 0c450794-9296-46af-a450-468802e74fe3
    resourceVersion: "497"
    uid: b72eac7a-f419-45dd-b960-f1dba3777d7d
  spec:
    clusterName: demo
    replicas: 2
    rollout:
      strategy:
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 0
        type: RollingUpdate
    selector:
      matchLabels:
        cluster.x-k8s.io/cluster-name: demo
        topology.cluster.x-k8s.io/deployment-name: md-0
        topology.cluster.x-k8s.io/owned: ""
    template:
      metadata:
        labels:
          cluster.x-k8s.io/cluster-name: demo
          topology.cluster.x-k8s.io/deployment-name: md-0
          topology.cluster.x-k8s.io/owned: ""
      spec:
        bootstrap:
          configRef:
            apiGroup: bootstrap.cluster.x-k8s.io
            kind: KubeadmConfigTemplate
            name: demo-md-0-gqnfx
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-md-0-9rjgp
        version: v1.33.0
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotRollingOut
      status: "False"
      type: RollingOut
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Available
    observedGeneration: 1
    phase: Running
    readyReplicas: 2
    replicas: 2
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/deployment-name=demo-md-0-7thhk
    upToDateReplicas: 2
    versions:
    - replicas: 2
      version: v1.33.0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machinedeployment","owner":"clusters/demo-md-0-7thhk","uid":"b72eac7a-f419-45dd-b960-f1dba3777d7d","child":"MachineSet.cluster.x-k8s.io/clusters/demo-md-0-7thhk-j8z6j","tie":"reference"}'
      machinedeployment.clusters.x-k8s.io/desired-replicas: "2"
    creationTimestamp: '2026-12-26T07:23:57Z'
    finalizers:
    - cluster.x-k8s.io/machineset
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: b72eac7a-f419-45dd-b960-f1dba3777d7d
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
      topology.cluster.x-k8s.io/deployment-name: md-0
      topology.cluster.x-k8s.io/owned: ""
    managedFields:
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:machinedeployment.clusters.x-k8s.io/desired-replicas: {}
          f:finalizers:
            v:"cluster.x-k8s.io/machineset": {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"b72eac7a-f419-45dd-b960-f1dba3777d7d"}: {}
        f:spec:
          f:clusterName: {}
          f:replicas: {}
          f:selector:
            f:matchLabels:
              f:cluster.x-k8s.io/cluster-name: {}
              f:cluster.x-k8s.io/deployment-name: {}
              f:cluster.x-k8s.io/set-name: {}
          f:template:
            f:metadata:
              f:annotations: {}
              f:labels:
                f:cluster.x-k8s.io/cluster-name: {}
                f:cluster.x-k8s.io/deployment-name: {}
                f:topology.cluster.x-k8s.io/deployment-name: {}
                f:topology.cluster.x-k8s.io/owned: {}
            f:spec:
              f:bootstrap:
                f:configRef:
                  f:apiGroup: {}
                  f:kind: {}
                  f:name: {}
              f:clusterName: {}
              f:infrastructureRef:
                f:apiGroup: {}
                f:kind: {}
                f:name: {}
              f:version: {}
      manager: clusters/machinedeployment
      operation: Apply
      time: '2026-12-26T07:23:57Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Paused"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"ScalingDown"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"ScalingUp"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:selector: {}
          f:upToDateReplicas: {}
          f:versions: {}
      manager: clusters/machineset
      operation: Update
      subresource: status
      time: '2026-12-26T07:23:57Z'
    name: demo-md-0-7thhk-j8z6j
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineDeployment
      name: demo-md-0-7thhk
      uid: b72eac7a-f419-45dd-b960-f1dba3777d7d
    resourceVersion: "496"
    uid: c25c4748-c33d-4ed8-8c07-dc3303b75879
  spec:
    clusterName: demo
    replicas: 2
    selector:
      matchLabels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
        cluster.x-k8s.io/set-name: demo-md-0-7thhk-j8z6j
    template:
      metadata:
        annotations: {}
        labels:
          cluster.x-k8s.io/cluster-name: demo
          cluster.x-k8s.io/deployment-name: demo-md-0-7thhk
          topology.cluster.x-k8s.io/deployment-name: md-0
          topology.cluster.x-k8s.io/owned: ""
      spec:
        bootstrap:
          configRef:
            apiGroup: bootstrap.cluster.x-k8s.io
            kind: KubeadmConfigTemplate
            name: demo-md-0-gqnfx
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-md-0-9rjgp
        version: v1.33.0
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-26T07:23:57Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/set-name=demo-md-0-7thhk-j8z6j
    upToDateReplicas: 2
    versions:
    - replicas: 2
      version: v1.33.0
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-ca
    namespace: clusters
    uid: e2e3cb82-c1fc-479b-9825-7d06a948ca45
    resourceVersion: "429"
    creationTimestamp: '2026-12-26T07:23:57Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-vkgtz","uid":"1eba8c58-e69a-4ae4-b7e9-e0de8170c34a","child":"Secret/clusters/demo-ca","tie":"reference"}'
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: demo-vkgtz
      uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmcontrolplane
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:57Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:tls.crt: {}
          f:tls.key: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"1eba8c58-e69a-4ae4-b7e9-e0de8170c34a"}: {}
        f:type: {}
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVRVFnREFPMmZWbW03TDBrQ2NPNXd6WTdWYzZBd0NnWUlLb1pJemowRUF3SXcKRlRFVE1CRUdBMVVFQXd3S2EzVmlaWEp1WlhSbGN6QWdGdzAzTnpBeE1EY3dOekl6TlRkYUdBOHlNRGMyTVRJeApNekEzTWpNMU4xb3dGVEVUTUJFR0ExVUVBd3dLYTNWaVpYSnVaWFJsY3pCWk1CTUdCeXFHU000OUFnRUdDQ3FHClNNNDlBd0VIQTBJQUJPY0hTeVFrQ2tEdmMzaDVEMGpZVHVBZ2IwWFVyUEVqUE8xKy9zWHlGcllIUU95K0FxTjcKb0JpZG12aEgzUFRoQVlNdzV6NnVuTVlXQjg1em92QXFWZUNqWmpCa01CMEdBMVVkRGdRV0JCUVFhaER2UWkxNApYVHpqTXlzMjM4Sk1iMWFjaGpBZkJnTlZIU01FR0RBV2dCUVFhaER2UWkxNFhUempNeXMyMzhKTWIxYWNoakFTCkJnTlZIUk1CQWY4RUNEQUdBUUgvQWdFQU1BNEdBMVVkRHdFQi93UUVBd0lDaERBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUE1TjNPZDJpaU9lTHpNQ1JXZ2t2T2lOZE1QRnNqOHM2TWVkQVE5Si82NlZNQ0lHTksvWmZvZlNqeQprV2s5ekdSQVpBWGhLQmN4NWpIcWV5VWRFbFhlVDNaVQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUJuSjVaK3lDL2QzRHA3M0laVnFXYjlpTWFuUzcybHU0UUhaNUc5SmdQbmtvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFNXdkTEpDUUtRTzl6ZUhrUFNOaE80Q0J2UmRTczhTTTg3WDcreGZJV3RnZEE3TDRDbzN1ZwpHSjJhK0VmYzlPRUJnekRuUHE2Y3hoWUh6bk9pOENwVjRBPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-kubeconfig
    namespace: clusters
    uid: 1bf619b0-8850-45e2-aadb-4896a4c21556
    resourceVersion: "449"
    creationTimestamp: '2026-12-26T07:23:57Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-vkgtz","uid":"1eba8c58-e69a-4ae4-b7e9-e0de8170c34a","child":"Secret/clusters/demo-kubeconfig","tie":"reference"}'
      clusters.caulk.dev/revision: 23fa85be0b31ee11
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: demo-vkgtz
      uid: 1eba8c58-e69a-4ae4-b7e9-e0de8170c34a
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmcontrolplane
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:57Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:value: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
            f:clusters.caulk.dev/revision: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"1eba8c58-e69a-4ae4-b7e9-e0de8170c34a"}: {}
        f:type: {}
  data:
    value: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6IGRlbW8KICBjbHVzdGVyOgogICAgc2VydmVyOiBodHRwczovLzEyNy4wLjAuMToxOTQ0MwogICAgY2VydGlmaWNhdGUtYXV0aG9yaXR5LWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUpzUkVORFFWUnhaMEYzU1VKQlowbFZSVkZuUkVGUE1tWldiVzAzVERCclEyTlBOWGQ2V1RkV1l6WkJkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MyRXpWbWxhV0VwMVdsaFNiR042UVdkR2R6QXpUbnBCZUUxRVkzZE9la2w2VGxSa1lVZEJPSGxOUkdNeVRWUkplQXBOZWtFelRXcE5NVTR4YjNkR1ZFVlVUVUpGUjBFeFZVVkJkM2RMWVROV2FWcFlTblZhV0ZKc1kzcENXazFDVFVkQ2VYRkhVMDAwT1VGblJVZERRM0ZIQ2xOTk5EbEJkMFZJUVRCSlFVSlBZMGhUZVZGclEydEVkbU16YURWRU1HcFpWSFZCWjJJd1dGVnlVRVZxVUU4eEt5OXpXSGxHY2xsSVVVOTVLMEZ4VGpjS2IwSnBaRzEyYUVnelVGUm9RVmxOZHpWNk5uVnVUVmxYUWpnMWVtOTJRWEZXWlVOcVdtcENhMDFDTUVkQk1WVmtSR2RSVjBKQ1VWRmhhRVIyVVdreE5BcFlWSHBxVFhsek1qTTRTazFpTVdGamFHcEJaa0puVGxaSVUwMUZSMFJCVjJkQ1VWRmhhRVIyVVdreE5GaFVlbXBOZVhNeU16aEtUV0l4WVdOb2FrRlRDa0puVGxaSVVrMUNRV1k0UlVORVFVZEJVVWd2UVdkRlFVMUJORWRCTVZWa1JIZEZRaTkzVVVWQmQwbERhRVJCUzBKblozRm9hMnBQVUZGUlJFRm5Ua2tLUVVSQ1JrRnBSVUUxVGpOUFpESnBhVTlsVEhwTlExSlhaMnQyVDJsT1pFMVFSbk5xT0hNMlRXVmtRVkU1U2k4Mk5sWk5RMGxIVGtzdldtWnZabE5xZVFwclYyczVla2RTUVZwQldHaExRbU40TldwSWNXVjVWV1JGYkZobFZETmFWUW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09CnVzZXJzOgotIG5hbWU6IGRlbW8tYWRtaW4KICB1c2VyOgogICAgY2xpZW50LWNlcnRpZmljYXRlLWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUozYWtORFFWZHBaMEYzU1VKQlowbFZUR0ZvV2paTFJWb3lLMXBNU1dSeWJVRnVORUpxVjFrdlNraFJkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MyRXpWbWxhV0VwMVdsaFNiR042UVdkR2R6QXpUbnBCZUUxRVkzZE9la2w2VGxSa1lVZEJPSGxOUkdNeVRWUkplQXBOZWtFelRXcE5NVTR4YjNkT1JFVllUVUpWUjBFeFZVVkRaM2RQWXpOc2VtUkhWblJQYlRGb1l6TlNiR051VFhoSFZFRllRbWRPVmtKQlRVMUZSM1F4Q2xsdFZubGliVll3V2xoTmRGbFhVblJoVnpSM1YxUkJWRUpuWTNGb2EycFBVRkZKUWtKblozRm9hMnBQVUZGTlFrSjNUa05CUVZFNVVtRTNhRFp4YWxrS2FXcG1VM1ZrV25Oc1EzQnJUbXRNZEVaSWJuZERXREZrYW1vdmJHSlBPSFJyY1hCNFNGZHpMMHgzUm5CM2JsbDNZVUl2UkU5bloxTkdWVk52WW1OTGFBbzRLM3BxUm1KRk5uQmhORFZ2TTFWM1kzcEJaRUpuVGxaSVVUUkZSbWRSVldob2JHdFBPRWxhWjNKSFltcHdkelIyTUhKVWFDdHpURU55TkhkSWQxbEVDbFpTTUdwQ1FtZDNSbTlCVlVWSGIxRTNNRWwwWlVZd09EUjZUWEpPZEM5RFZFYzVWMjVKV1hkRVFWbEVWbEl3VkVGUlNDOUNRVWwzUVVSQlQwSm5UbFlLU0ZFNFFrRm1PRVZDUVUxRFFqUkJkMFYzV1VSV1VqQnNRa0YzZDBObldVbExkMWxDUWxGVlNFRjNTWGREWjFsSlMyOWFTWHBxTUVWQmQwbEVVMEZCZHdwU1VVbG5RbU5OV2t0T1dESkdPWE5uUjBJNGJ6RkNlWGx2YkZaSVRVeFNNVU15VDFKNVR6RnhheTl3YW01UVNVTkpVVU14VEZsUGVYb3ZOM1ExZVRoMkNrVXhRMEY0YVhoR01ubG9URFZpZGs0NFYybEhVMDFsUlZoSlMyZERVVDA5Q2kwdExTMHRSVTVFSUVORlVsUkpSa2xEUVZSRkxTMHRMUzBLCiAgICBjbGllbnQta2V5LWRhdGE6IExTMHRMUzFDUlVkSlRpQkZReUJRVWtsV1FWUkZJRXRGV1MwdExTMHRDazFJWTBOQlVVVkZTVUpLWkhnd2RVcFJZa2hwU0VodWRYRnplalJ3WmswM1RIUTNMMDFxVVRGeVFtMXdWUzgxWTBFNUwycHZRVzlIUTBOeFIxTk5ORGtLUVhkRlNHOVZVVVJSWjBGRlVGVlhkVFJsY1c4eVNXOHpNSEp1VjJKS1VYRmFSRnBETjFKU05UaEJiRGxZV1RRdk5WZDZka3hhUzNGalVqRnlVSGs0UWdwaFkwb3lUVWRuWm5kNmIwbEZhRlpGY1VjelEyOW1VSE0wZUZkNFQzRlhkVTlSUFQwS0xTMHRMUzFGVGtRZ1JVTWdVRkpKVmtGVVJTQkxSVmt0TFMwdExRbz0KY29udGV4dHM6Ci0gbmFtZTogZGVtby1hZG1pbkBkZW1vCiAgY29udGV4dDoKICAgIGNsdXN0ZXI6IGRlbW8KICAgIHVzZXI6IGRlbW8tYWRtaW4KY3VycmVudC1jb250ZXh0OiBkZW1vLWFkbWluQGRlbW8K
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-md-0-7thhk-j8z6j-2tfnz-nrdhs6xf
    namespace: clusters
    uid: 37799eb3-9c1b-4c3d-84c1-c0ad938fd2bc
    resourceVersion: "477"
    creationTimestamp: '2026-12-26T07:23:57Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 092634be-db53-40c0-9d9a-94ef300cdb0b
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-md-0-7thhk-j8z6j-2tfnz","uid":"092634be-db53-40c0-9d9a-94ef300cdb0b","child":"Secret/clusters/demo-md-0-7thhk-j8z6j-2tfnz-nrdhs6xf","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-md-0-7thhk-j8z6j-2tfnz
      uid: 092634be-db53-40c0-9d9a-94ef300cdb0b
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:57Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:format: {}
          f:value: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"092634be-db53-40c0-9d9a-94ef300cdb0b"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-md-0-7thhk-j8z6j-bdvz5-iv2rt7jn
    namespace: clusters
    uid: 27c85bfb-a563-4ede-a953-9cfad91d57b2
    resourceVersion: "468"
    creationTimestamp: '2026-12-26T07:23:57Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 95b76d03-394d-4906-9768-62840fec8da8
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-md-0-7thhk-j8z6j-bdvz5","uid":"95b76d03-394d-4906-9768-62840fec8da8","child":"Secret/clusters/demo-md-0-7thhk-j8z6j-bdvz5-iv2rt7jn","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-md-0-7thhk-j8z6j-bdvz5
      uid: 95b76d03-394d-4906-9768-62840fec8da8
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:57Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:format: {}
          f:value: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"95b76d03-394d-4906-9768-62840fec8da8"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-vkgtz-2k475-gmub67u3
    namespace: clusters
    uid: 85267222-9e23-42ee-9b7f-01e73c2b9d96
    resourceVersion: "436"
    creationTimestamp: '2026-12-26T07:23:57Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 8d223f39-94c1-4dde-9b4f-2481f8b6926d
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-vkgtz-2k475","uid":"8d223f39-94c1-4dde-9b4f-2481f8b6926d","child":"Secret/clusters/demo-vkgtz-2k475-gmub67u3","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-vkgtz-2k475
      uid: 8d223f39-94c1-4dde-9b4f-2481f8b6926d
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-26T07:23:57Z'
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:format: {}
          f:value: {}
        f:metadata:
          f:annotations:
            f:caulk.dev/child: {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner-uid: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"8d223f39-94c1-4dde-9b4f-2481f8b6926d"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
outside: {}
