# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata:
    creationTimestamp: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:13Z'
    name: demo
    namespace: clusters
    resourceVersion: "500"
    uid: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
  spec:
    controlPlaneEndpoint:
      host: 127.0.0.1
      port: 19443
    controlPlaneRef:
      apiGroup: controlplane.cluster.x-k8s.io
      kind: KubeadmControlPlane
      name: demo-d8k28
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevCluster
      name: demo-g6st2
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
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: ControlPlaneAvailable
    - lastTransitionTime: '2026-12-25T13:08:13Z'
      message: ""
      observedGeneration: 3
      reason: WorkersAvailable
      status: "True"
      type: WorkersAvailable
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: ProbeSucceeded
      status: "True"
      type: RemoteConnectionProbe
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: ControlPlaneInitialized
      status: "True"
      type: ControlPlaneInitialized
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 3
      reason: NotDeleting
      status: "False"
      type: Deleting
    - lastTransitionTime: '2026-12-25T13:08:13Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    - lastTransitionTime: '2026-12-25T13:08:12Z'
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
    creationTimestamp: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
    name: demo
    namespace: clusters
    resourceVersion: "419"
    uid: 6165fc14-49a6-4ad0-b176-603d7f5b876c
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
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: VariablesReady
      status: "True"
      type: VariablesReady
    - lastTransitionTime: '2026-12-25T13:08:11Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4","child":"DevCluster.infrastructure.cluster.x-k8s.io/clusters/demo-g6st2","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevClusterTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-25T13:08:11Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
          f:controlPlaneEndpoint:
            f:host: {}
            f:port: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
    name: demo-g6st2
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
    resourceVersion: "426"
    uid: 5f970d09-2565-4114-b6b6-36905e1d512f
  spec:
    backend:
      inMemory: {}
    controlPlaneEndpoint:
      host: 127.0.0.1
      port: 19443
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:11Z'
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
    creationTimestamp: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
    name: demo
    namespace: clusters
    resourceVersion: "411"
    uid: cefea53e-478e-4721-91a4-e5f25f4e4a76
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
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-d8k28","uid":"4b745f7b-95b1-4be5-8093-711cfb81dd2f","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-d8k28-s5792","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-6gzsf
    creationTimestamp: '2026-12-25T13:08:11Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-d8k28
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/control-plane: {}
            f:cluster.x-k8s.io/control-plane-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"231c775f-18b5-4726-88c4-8e527dfb7abe"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-25T13:08:11Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:12Z'
    name: demo-d8k28-s5792
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-d8k28-s5792
      uid: 231c775f-18b5-4726-88c4-8e527dfb7abe
    resourceVersion: "447"
    uid: 94dc029d-c9c6-49db-a101-a1c7eda51412
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-d8k28-s5792
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-jsbsq-b4txw","uid":"eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-jsbsq-b4txw-mvhmh","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-gl5rw
    creationTimestamp: '2026-12-25T13:08:12Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
      cluster.x-k8s.io/set-name: demo-md-0-jsbsq-b4txw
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"22b5a336-b893-426f-b5a1-6b30f06e0240"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-25T13:08:12Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:12Z'
    name: demo-md-0-jsbsq-b4txw-mvhmh
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-jsbsq-b4txw-mvhmh
      uid: 22b5a336-b893-426f-b5a1-6b30f06e0240
    resourceVersion: "486"
    uid: cd378718-c1f2-4c33-ad03-82268fa3cdc8
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-md-0-jsbsq-b4txw-mvhmh
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-jsbsq-b4txw","uid":"eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-jsbsq-b4txw-rbpkn","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-gl5rw
    creationTimestamp: '2026-12-25T13:08:12Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
      cluster.x-k8s.io/set-name: demo-md-0-jsbsq-b4txw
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"6d3c285f-674e-4c76-81b0-b9a08cb99def"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-25T13:08:12Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:12Z'
    name: demo-md-0-jsbsq-b4txw-rbpkn
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-jsbsq-b4txw-rbpkn
      uid: 6d3c285f-674e-4c76-81b0-b9a08cb99def
    resourceVersion: "492"
    uid: 87d158d8-e6b0-419e-a807-5d8b738c000d
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-md-0-jsbsq-b4txw-rbpkn
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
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
    creationTimestamp: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
    name: demo
    namespace: clusters
    resourceVersion: "412"
    uid: a5c848fa-c793-4ebb-9cdb-c0728cd1763d
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4","child":"DevMachineTemplate.infrastructure.cluster.x-k8s.io/clusters/demo-6gzsf","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-25T13:08:11Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-25T13:08:11Z'
    name: demo-6gzsf
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
    resourceVersion: "424"
    uid: ab1d0f64-873e-4166-b6f5-d0a967d27078
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4","child":"DevMachineTemplate.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-gl5rw","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-25T13:08:12Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-25T13:08:12Z'
    name: demo-md-0-gl5rw
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
    resourceVersion: "457"
    uid: e2a6ebdb-8b97-40d3-83e6-3cb0834211d7
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-d8k28","uid":"4b745f7b-95b1-4be5-8093-711cfb81dd2f","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-d8k28-s5792","tie":"retained"}'
    creationTimestamp: '2026-12-25T13:08:11Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-d8k28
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/control-plane: {}
            f:cluster.x-k8s.io/control-plane-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"231c775f-18b5-4726-88c4-8e527dfb7abe"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
    name: demo-d8k28-s5792
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-d8k28-s5792
      uid: 231c775f-18b5-4726-88c4-8e527dfb7abe
    resourceVersion: "438"
    uid: d17a0960-931e-4d65-92f2-e16ef3c5e26a
  spec:
    preKubeadmCommands:
    - echo control plane
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-d8k28-s5792-ycnftcon
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-jsbsq-b4txw","uid":"eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-jsbsq-b4txw-mvhmh","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-gct76
    creationTimestamp: '2026-12-25T13:08:12Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
      cluster.x-k8s.io/set-name: demo-md-0-jsbsq-b4txw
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"22b5a336-b893-426f-b5a1-6b30f06e0240"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:12Z'
    name: demo-md-0-jsbsq-b4txw-mvhmh
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-jsbsq-b4txw-mvhmh
      uid: 22b5a336-b893-426f-b5a1-6b30f06e0240
    resourceVersion: "471"
    uid: 3c8b1d67-3408-498d-a06a-81b844df030c
  spec:
    preKubeadmCommands:
    - echo HELLO
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-md-0-jsbsq-b4txw-mvhmh-cwwukiij
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-jsbsq-b4txw","uid":"eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-jsbsq-b4txw-rbpkn","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-gct76
    creationTimestamp: '2026-12-25T13:08:12Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
      cluster.x-k8s.io/set-name: demo-md-0-jsbsq-b4txw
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"6d3c285f-674e-4c76-81b0-b9a08cb99def"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:12Z'
    name: demo-md-0-jsbsq-b4txw-rbpkn
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-jsbsq-b4txw-rbpkn
      uid: 6d3c285f-674e-4c76-81b0-b9a08cb99def
    resourceVersion: "480"
    uid: 0c059b8a-5631-4ab6-a871-f02ef56d3147
  spec:
    preKubeadmCommands:
    - echo HELLO
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-md-0-jsbsq-b4txw-rbpkn-6ptakzda
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata:
    creationTimestamp: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
    name: demo
    namespace: clusters
    resourceVersion: "415"
    uid: 07736e4b-fac5-4378-897e-65281c3be33d
  spec:
    template:
      spec:
        preKubeadmCommands:
        - echo worker
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4","child":"KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-gct76","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
      clusters.caulk.dev/patched: ba3adb75e6cff2dc
    creationTimestamp: '2026-12-25T13:08:12Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:preKubeadmCommands: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-25T13:08:12Z'
    name: demo-md-0-gct76
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
    resourceVersion: "458"
    uid: a4727632-7629-4e07-84c1-7d4498d1f36b
  spec:
    template:
      spec:
        preKubeadmCommands:
        - echo HELLO
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlane
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4","child":"KubeadmControlPlane.controlplane.cluster.x-k8s.io/clusters/demo-d8k28","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmControlPlaneTemplate.controlplane.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-25T13:08:11Z'
    finalizers:
    - kubeadm.controlplane.cluster.x-k8s.io
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4"}: {}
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
      time: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:12Z'
    name: demo-d8k28
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
    resourceVersion: "455"
    uid: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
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
          name: demo-6gzsf
    replicas: 1
    version: v1.33.0
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: Initialized
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 1
      reason: NotRollingOut
      status: "False"
      type: RollingOut
    - lastTransitionTime: '2026-12-25T13:08:12Z'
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
    creationTimestamp: '2026-12-25T13:08:11Z'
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
      time: '2026-12-25T13:08:11Z'
    name: demo
    namespace: clusters
    resourceVersion: "414"
    uid: a634ab63-989a-4bde-8dc0-db7db2178385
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
    uid: caede835-31a6-406c-8343-f78d6e21a8ff
    resourceVersion: "503"
    creationTimestamp: '2026-12-25T13:08:11Z'
    managedFields:
    - manager: clusters
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-25T13:08:13Z'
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
    acquireTime: '2026-12-25T13:08:11.432575Z'
    renewTime: '2026-12-25T13:08:13.425401Z'
    leaseTransitions: 0
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: clusters-provider-85b61920
    namespace: clusters
    uid: 4604d976-7557-494e-ad60-86e6a95213b1
    resourceVersion: "504"
    creationTimestamp: '2026-12-25T13:08:10Z'
    managedFields:
    - manager: clusters-provider
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-25T13:08:13Z'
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
    acquireTime: '2026-12-25T13:08:10.680202Z'
    renewTime: '2026-12-25T13:08:12.504804Z'
    leaseTransitions: 0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-d8k28","uid":"4b745f7b-95b1-4be5-8093-711cfb81dd2f","child":"Machine.cluster.x-k8s.io/clusters/demo-d8k28-s5792","tie":"reference"}'
      clusters.caulk.dev/revision: dd919cdb6eb883dd
      clusters.caulk.dev/settings: 38983d3d5be1f28c
    creationTimestamp: '2026-12-25T13:08:11Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-d8k28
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/control-plane: {}
            f:cluster.x-k8s.io/control-plane-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"4b745f7b-95b1-4be5-8093-711cfb81dd2f"}: {}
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
      time: '2026-12-25T13:08:11Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:12Z'
    name: demo-d8k28-s5792
    namespace: clusters
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: KubeadmControlPlane
      name: demo-d8k28
      uid: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
    resourceVersion: "453"
    uid: 231c775f-18b5-4726-88c4-8e527dfb7abe
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-d8k28-s5792
      dataSecretName: demo-d8k28-s5792-ycnftcon
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-d8k28-s5792
    providerID: in-memory://demo-d8k28-s5792
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:11Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:12Z'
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
      bootID: 94dc029d-c9c6-49db-a101-a1c7eda51412
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: 94dc029d-c9c6-49db-a101-a1c7eda51412
      operatingSystem: linux
      osImage: simulated
      systemUUID: 94dc029d-c9c6-49db-a101-a1c7eda51412
    nodeRef:
      name: demo-d8k28-s5792
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-jsbsq-b4txw","uid":"eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e","child":"Machine.cluster.x-k8s.io/clusters/demo-md-0-jsbsq-b4txw-mvhmh","tie":"reference"}'
      clusters.caulk.dev/revision: cfff076bf8f77de2
      clusters.caulk.dev/settings: 8be3cc09cf904d97
    creationTimestamp: '2026-12-25T13:08:12Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
      cluster.x-k8s.io/set-name: demo-md-0-jsbsq-b4txw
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e"}: {}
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
      time: '2026-12-25T13:08:12Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:12Z'
    name: demo-md-0-jsbsq-b4txw-mvhmh
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineSet
      name: demo-md-0-jsbsq-b4txw
      uid: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
    resourceVersion: "491"
    uid: 22b5a336-b893-426f-b5a1-6b30f06e0240
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-md-0-jsbsq-b4txw-mvhmh
      dataSecretName: demo-md-0-jsbsq-b4txw-mvhmh-cwwukiij
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-md-0-jsbsq-b4txw-mvhmh
    providerID: in-memory://demo-md-0-jsbsq-b4txw-mvhmh
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:12Z'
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
      bootID: cd378718-c1f2-4c33-ad03-82268fa3cdc8
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: cd378718-c1f2-4c33-ad03-82268fa3cdc8
      operatingSystem: linux
      osImage: simulated
      systemUUID: cd378718-c1f2-4c33-ad03-82268fa3cdc8
    nodeRef:
      name: demo-md-0-jsbsq-b4txw-mvhmh
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-jsbsq-b4txw","uid":"eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e","child":"Machine.cluster.x-k8s.io/clusters/demo-md-0-jsbsq-b4txw-rbpkn","tie":"reference"}'
      clusters.caulk.dev/revision: cfff076bf8f77de2
      clusters.caulk.dev/settings: 8be3cc09cf904d97
    creationTimestamp: '2026-12-25T13:08:12Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
      cluster.x-k8s.io/set-name: demo-md-0-jsbsq-b4txw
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:cluster.x-k8s.io/set-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e"}: {}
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
      time: '2026-12-25T13:08:12Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:13Z'
    name: demo-md-0-jsbsq-b4txw-rbpkn
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineSet
      name: demo-md-0-jsbsq-b4txw
      uid: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
    resourceVersion: "496"
    uid: 6d3c285f-674e-4c76-81b0-b9a08cb99def
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-md-0-jsbsq-b4txw-rbpkn
      dataSecretName: demo-md-0-jsbsq-b4txw-rbpkn-6ptakzda
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-md-0-jsbsq-b4txw-rbpkn
    providerID: in-memory://demo-md-0-jsbsq-b4txw-rbpkn
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-25T13:08:13Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-25T13:08:13Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-25T13:08:13Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T13:08:13Z'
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
      bootID: 87d158d8-e6b0-419e-a807-5d8b738c000d
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: 87d158d8-e6b0-419e-a807-5d8b738c000d
      operatingSystem: linux
      osImage: simulated
      systemUUID: 87d158d8-e6b0-419e-a807-5d8b738c000d
    nodeRef:
      name: demo-md-0-jsbsq-b4txw-rbpkn
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4","child":"MachineDeployment.cluster.x-k8s.io/clusters/demo-md-0-jsbsq","tie":"reference"}'
    creationTimestamp: '2026-12-25T13:08:12Z'
    finalizers:
    - cluster.x-k8s.io/machinedeployment
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"5f7bfdd8-d887-4d8c-88da-3b36615f07c4"}: {}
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
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:13Z'
    name: demo-md-0-jsbsq
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 5f7bfdd8-d887-4d8c-88da-3b36615f07c4
    resourceVersion: "499"
    uid: 5b55d4be-ebc7-4500-8bf3-c3076dd455cf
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
            name: demo-md-0-gct76
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-md-0-gl5rw
        version: v1.33.0
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotRollingOut
      status: "False"
      type: RollingOut
    - lastTransitionTime: '2026-12-25T13:08:13Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Available
    observedGeneration: 1
    phase: Running
    readyReplicas: 2
    replicas: 2
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/deployment-name=demo-md-0-jsbsq
    upToDateReplicas: 2
    versions:
    - replicas: 2
      version: v1.33.0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machinedeployment","owner":"clusters/demo-md-0-jsbsq","uid":"5b55d4be-ebc7-4500-8bf3-c3076dd455cf","child":"MachineSet.cluster.x-k8s.io/clusters/demo-md-0-jsbsq-b4txw","tie":"reference"}'
    creationTimestamp: '2026-12-25T13:08:12Z'
    finalizers:
    - cluster.x-k8s.io/machineset
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 5b55d4be-ebc7-4500-8bf3-c3076dd455cf
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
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
            v:"cluster.x-k8s.io/machineset": {}
          f:labels:
            f:caulk.dev/operator: {}
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"5b55d4be-ebc7-4500-8bf3-c3076dd455cf"}: {}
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
      time: '2026-12-25T13:08:12Z'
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
      time: '2026-12-25T13:08:13Z'
    name: demo-md-0-jsbsq-b4txw
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineDeployment
      name: demo-md-0-jsbsq
      uid: 5b55d4be-ebc7-4500-8bf3-c3076dd455cf
    resourceVersion: "498"
    uid: eafb8c84-2866-4bc1-a1b3-bf52e1a1d71e
  spec:
    clusterName: demo
    replicas: 2
    selector:
      matchLabels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
        cluster.x-k8s.io/set-name: demo-md-0-jsbsq-b4txw
    template:
      metadata:
        annotations: {}
        labels:
          cluster.x-k8s.io/cluster-name: demo
          cluster.x-k8s.io/deployment-name: demo-md-0-jsbsq
          topology.cluster.x-k8s.io/deployment-name: md-0
          topology.cluster.x-k8s.io/owned: ""
      spec:
        bootstrap:
          configRef:
            apiGroup: bootstrap.cluster.x-k8s.io
            kind: KubeadmConfigTemplate
            name: demo-md-0-gct76
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-md-0-gl5rw
        version: v1.33.0
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-25T13:08:12Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/set-name=demo-md-0-jsbsq-b4txw
    upToDateReplicas: 2
    versions:
    - replicas: 2
      version: v1.33.0
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-ca
    namespace: clusters
    uid: 557d9649-8918-4149-b40b-488bb213918b
    resourceVersion: "430"
    creationTimestamp: '2026-12-25T13:08:11Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-d8k28","uid":"4b745f7b-95b1-4be5-8093-711cfb81dd2f","child":"Secret/clusters/demo-ca","tie":"reference"}'
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: demo-d8k28
      uid: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmcontrolplane
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:11Z'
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"4b745f7b-95b1-4be5-8093-711cfb81dd2f"}: {}
        f:type: {}
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRxZ0F3SUJBZ0lVQUtrUTB5eTFJVk5sWlRYc1ZTbXd3SHFUbENJd0NnWUlLb1pJemowRUF3SXcKRlRFVE1CRUdBMVVFQXd3S2EzVmlaWEp1WlhSbGN6QWdGdzAzTnpBeE1EWXhNekE0TVRGYUdBOHlNRGMyTVRJeApNakV6TURneE1Wb3dGVEVUTUJFR0ExVUVBd3dLYTNWaVpYSnVaWFJsY3pCWk1CTUdCeXFHU000OUFnRUdDQ3FHClNNNDlBd0VIQTBJQUJJdXUvQjRZQ3NDTUxYNWhlRXJWbklncEdnYngxdmlYZkNTTkU2SjRnajhsTDNsSDdzVmsKN3VtUHBvWGNEZ1dQQThVWmpWTGNPZk5aQ2gxeEN6WXdpU2FqWmpCa01CMEdBMVVkRGdRV0JCUkI1dFlxVHJERQpxQWVoUU4waE1Lbm9DVGxTSERBZkJnTlZIU01FR0RBV2dCUkI1dFlxVHJERXFBZWhRTjBoTUtub0NUbFNIREFTCkJnTlZIUk1CQWY4RUNEQUdBUUgvQWdFQU1BNEdBMVVkRHdFQi93UUVBd0lDaERBS0JnZ3Foa2pPUFFRREFnTkgKQURCRUFpQUgxM2k4RkZIUFRTMGloaTBtaStoTDY2ajVHalRNUHowUnkzNjZ6SmEzZGdJZ0t5OHUxMVZsbWRPMQpnRysyVm5uUHRzSDN6RzZld2lYU0x1VFAybGxlOUYwPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUV3Y0YzYkVzZ2FYaW56ZWNyMUFROFVVSGxrem1ZTjFtaGYwTUtSYkRaSG1vQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFaTY3OEhoZ0t3SXd0Zm1GNFN0V2NpQ2thQnZIVytKZDhKSTBUb25pQ1B5VXZlVWZ1eFdUdQo2WSttaGR3T0JZOER4Um1OVXR3NTgxa0tIWEVMTmpDSkpnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-d8k28-s5792-ycnftcon
    namespace: clusters
    uid: f8403304-d0ff-4ba6-9e65-9e70b7b8fd72
    resourceVersion: "436"
    creationTimestamp: '2026-12-25T13:08:11Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: d17a0960-931e-4d65-92f2-e16ef3c5e26a
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-d8k28-s5792","uid":"d17a0960-931e-4d65-92f2-e16ef3c5e26a","child":"Secret/clusters/demo-d8k28-s5792-ycnftcon","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-d8k28-s5792
      uid: d17a0960-931e-4d65-92f2-e16ef3c5e26a
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:11Z'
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"d17a0960-931e-4d65-92f2-e16ef3c5e26a"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-kubeconfig
    namespace: clusters
    uid: e576ebe6-0e6e-4c90-b740-16158badae50
    resourceVersion: "450"
    creationTimestamp: '2026-12-25T13:08:12Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-d8k28","uid":"4b745f7b-95b1-4be5-8093-711cfb81dd2f","child":"Secret/clusters/demo-kubeconfig","tie":"reference"}'
      clusters.caulk.dev/revision: 1c933bfd6793dd93
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: demo-d8k28
      uid: 4b745f7b-95b1-4be5-8093-711cfb81dd2f
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmcontrolplane
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:12Z'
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"4b745f7b-95b1-4be5-8093-711cfb81dd2f"}: {}
        f:type: {}
  data:
    value: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6IGRlbW8KICBjbHVzdGVyOgogICAgc2VydmVyOiBodHRwczovLzEyNy4wLjAuMToxOTQ0MwogICAgY2VydGlmaWNhdGUtYXV0aG9yaXR5LWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUpyZWtORFFWUnhaMEYzU1VKQlowbFZRVXRyVVRCNWVURkpWazVzV2xSWWMxWlRiWGQzU0hGVWJFTkpkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MyRXpWbWxhV0VwMVdsaFNiR042UVdkR2R6QXpUbnBCZUUxRVdYaE5la0UwVFZSR1lVZEJPSGxOUkdNeVRWUkplQXBOYWtWNlRVUm5lRTFXYjNkR1ZFVlVUVUpGUjBFeFZVVkJkM2RMWVROV2FWcFlTblZhV0ZKc1kzcENXazFDVFVkQ2VYRkhVMDAwT1VGblJVZERRM0ZIQ2xOTk5EbEJkMFZJUVRCSlFVSkpkWFV2UWpSWlEzTkRUVXhZTldobFJYSldia2xuY0VkblluZ3hkbWxZWmtOVFRrVTJTalJuYWpoc1RETnNTRGR6Vm1zS04zVnRVSEJ2V0dORVoxZFFRVGhWV21wV1RHTlBaazVhUTJneGVFTjZXWGRwVTJGcVdtcENhMDFDTUVkQk1WVmtSR2RSVjBKQ1VrSTFkRmx4VkhKRVJRcHhRV1ZvVVU0d2FFMUxibTlEVkd4VFNFUkJaa0puVGxaSVUwMUZSMFJCVjJkQ1VrSTFkRmx4VkhKRVJYRkJaV2hSVGpCb1RVdHViME5VYkZOSVJFRlRDa0puVGxaSVVrMUNRV1k0UlVORVFVZEJVVWd2UVdkRlFVMUJORWRCTVZWa1JIZEZRaTkzVVVWQmQwbERhRVJCUzBKblozRm9hMnBQVUZGUlJFRm5Ua2dLUVVSQ1JVRnBRVWd4TTJrNFJrWklVRlJUTUdsb2FUQnRhU3RvVERZMmFqVkhhbFJOVUhvd1Vua3pOalo2U21FelpHZEpaMHQ1T0hVeE1WWnNiV1JQTVFwblJ5c3lWbTV1VUhSelNETjZSelpsZDJsWVUweDFWRkF5Ykd4bE9VWXdQUW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09CnVzZXJzOgotIG5hbWU6IGRlbW8tYWRtaW4KICB1c2VyOgogICAgY2xpZW50LWNlcnRpZmljYXRlLWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUozVkVORFFWZHBaMEYzU1VKQlowbFZRMGswWjJwSFZVa3pVRUpWTkZaV1MxaExZV2h1WlV4Q09Xc3dkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MyRXpWbWxhV0VwMVdsaFNiR042UVdkR2R6QXpUbnBCZUUxRVdYaE5la0UwVFZSS1lVZEJPSGxOUkdNeVRWUkplQXBOYWtWNlRVUm5lRTFzYjNkT1JFVllUVUpWUjBFeFZVVkRaM2RQWXpOc2VtUkhWblJQYlRGb1l6TlNiR051VFhoSFZFRllRbWRPVmtKQlRVMUZSM1F4Q2xsdFZubGliVll3V2xoTmRGbFhVblJoVnpSM1YxUkJWRUpuWTNGb2EycFBVRkZKUWtKblozRm9hMnBQVUZGTlFrSjNUa05CUVZOQmRWVXdOMFZrTDJjS1ZWZFJSbkJxYkhwaGMyWkhPVVJtYW1KTlZIWkdkalJWZWt3eFYzUnNNM0pHWWxOQlFYRTNhbXRzVjI1R2MyeEdjMGRoZWsxTE0yb3dhRlJ1ZGxaamFncFVabmh1T0hvckt6TkJibXB2TTFWM1kzcEJaRUpuVGxaSVVUUkZSbWRSVlVJeU1Wb3dObTlsYmxGbGVsYzJNWGRZT0VOSFRqUnlibkJRTkhkSWQxbEVDbFpTTUdwQ1FtZDNSbTlCVlZGbFlsZExhelozZUV0blNHOVZSR1JKVkVOd05rRnJOVlZvZDNkRVFWbEVWbEl3VkVGUlNDOUNRVWwzUVVSQlQwSm5UbFlLU0ZFNFFrRm1PRVZDUVUxRFFqUkJkMFYzV1VSV1VqQnNRa0YzZDBObldVbExkMWxDUWxGVlNFRjNTWGREWjFsSlMyOWFTWHBxTUVWQmQwbEVVbmRCZHdwU1FVbG5ZVTFyYUZoeEx6UmtPVFp1VUU1amJXbGxOMWhhUXpsdFJHZHNWRXRPUVZZNWJrOTVjRTgxWmxoUlRVTkpRbGxQYmt3emVreE5kMDVZTDJ4dUNrZzJiWFkwWjNGNFQwRTFXaXR2UVVwVk5UUlJWSGN2VTI1T2VUTUtMUzB0TFMxRlRrUWdRMFZTVkVsR1NVTkJWRVV0TFMwdExRbz0KICAgIGNsaWVudC1rZXktZGF0YTogTFMwdExTMUNSVWRKVGlCRlF5QlFVa2xXUVZSRklFdEZXUzB0TFMwdENrMUlZME5CVVVWRlNVc3lhSFZFWVdOa09IVjJhMjRyUjA1SldWSTVXVXhWUkdka1MwOTFhVkpqVDJZNE1tbDFOMFZCTVRadlFXOUhRME54UjFOTk5Ea0tRWGRGU0c5VlVVUlJaMEZGWjB4c1RrOTRTR1kwUmtaclFtRlpOV015Y2toNGRsRXpOREo2UlRkNFlpdEdUWGs1Vm5KYVpEWjRWekJuUVV0MU5EVktWZ3B3ZUdKS1VtSkNiWE42UTNRME9VbFZOVGN4V0Vrd016aGFMMDB2ZG5SM1NqUjNQVDBLTFMwdExTMUZUa1FnUlVNZ1VGSkpWa0ZVUlNCTFJWa3RMUzB0TFFvPQpjb250ZXh0czoKLSBuYW1lOiBkZW1vLWFkbWluQGRlbW8KICBjb250ZXh0OgogICAgY2x1c3RlcjogZGVtbwogICAgdXNlcjogZGVtby1hZG1pbgpjdXJyZW50LWNvbnRleHQ6IGRlbW8tYWRtaW5AZGVtbwo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-md-0-jsbsq-b4txw-mvhmh-cwwukiij
    namespace: clusters
    uid: 7f71e788-6254-4ce9-b0ce-d47fc90ee07c
    resourceVersion: "469"
    creationTimestamp: '2026-12-25T13:08:12Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 3c8b1d67-3408-498d-a06a-81b844df030c
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-md-0-jsbsq-b4txw-mvhmh","uid":"3c8b1d67-3408-498d-a06a-81b844df030c","child":"Secret/clusters/demo-md-0-jsbsq-b4txw-mvhmh-cwwukiij","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-md-0-jsbsq-b4txw-mvhmh
      uid: 3c8b1d67-3408-498d-a06a-81b844df030c
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:12Z'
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"3c8b1d67-3408-498d-a06a-81b844df030c"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-md-0-jsbsq-b4txw-rbpkn-6ptakzda
    namespace: clusters
    uid: 7191779c-375c-4a82-a9f2-a0b9de40a37d
    resourceVersion: "477"
    creationTimestamp: '2026-12-25T13:08:12Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 0c059b8a-5631-4ab6-a871-f02ef56d3147
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-md-0-jsbsq-b4txw-rbpkn","uid":"0c059b8a-5631-4ab6-a871-f02ef56d3147","child":"Secret/clusters/demo-md-0-jsbsq-b4txw-rbpkn-6ptakzda","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-md-0-jsbsq-b4txw-rbpkn
      uid: 0c059b8a-5631-4ab6-a871-f02ef56d3147
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T13:08:12Z'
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
          f:ownerReferences:
            k:{"uid":"0c059b8a-5631-4ab6-a871-f02ef56d3147"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
outside: {}
