# Made by caulk 0.1.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata:
    creationTimestamp: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo
    namespace: clusters
    resourceVersion: "500"
    uid: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
  spec:
    controlPlaneEndpoint:
      host: 127.0.0.1
      port: 19443
    controlPlaneRef:
      apiGroup: controlplane.cluster.x-k8s.io
      kind: KubeadmControlPlane
      name: demo-xpfcc
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevCluster
      name: demo-h4f2w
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
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: ControlPlaneAvailable
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: WorkersAvailable
      status: "True"
      type: WorkersAvailable
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: ProbeSucceeded
      status: "True"
      type: RemoteConnectionProbe
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: ControlPlaneInitialized
      status: "True"
      type: ControlPlaneInitialized
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 3
      reason: NotDeleting
      status: "False"
      type: Deleting
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    - lastTransitionTime: '2026-12-25T14:53:16Z'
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
    creationTimestamp: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
    name: demo
    namespace: clusters
    resourceVersion: "418"
    uid: cc103776-05bb-4d9c-bb20-04841377de8d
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
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 1
      reason: VariablesReady
      status: "True"
      type: VariablesReady
    - lastTransitionTime: '2026-12-25T14:53:15Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85","child":"DevCluster.infrastructure.cluster.x-k8s.io/clusters/demo-h4f2w","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevClusterTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-25T14:53:15Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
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
            k:{"uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
          f:controlPlaneEndpoint:
            f:host: {}
            f:port: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
    name: demo-h4f2w
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
    resourceVersion: "425"
    uid: c4a3b7a4-e973-4590-97dc-29ce60e1c9d3
  spec:
    backend:
      inMemory: {}
    controlPlaneEndpoint:
      host: 127.0.0.1
      port: 19443
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:15Z'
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
    creationTimestamp: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
    name: demo
    namespace: clusters
    resourceVersion: "412"
    uid: c70942c1-336f-41b0-af7d-c9e3b13f35e8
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
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-cr97r-k4tkl","uid":"10187ab4-c845-417e-8851-116206ff3ce9","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-cr97r-k4tkl-jlwlj","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-z6hdw
    creationTimestamp: '2026-12-25T14:53:16Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 10187ab4-c845-417e-8851-116206ff3ce9
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
      cluster.x-k8s.io/set-name: demo-md-0-cr97r-k4tkl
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
            k:{"uid":"dcab731b-8961-4f23-81e2-21ec812c5194"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-25T14:53:16Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-cr97r-k4tkl-jlwlj
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-cr97r-k4tkl-jlwlj
      uid: dcab731b-8961-4f23-81e2-21ec812c5194
    resourceVersion: "484"
    uid: d20043f2-8fa3-40b9-838d-d8d019bad3eb
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-md-0-cr97r-k4tkl-jlwlj
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-cr97r-k4tkl","uid":"10187ab4-c845-417e-8851-116206ff3ce9","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-cr97r-k4tkl-wjpsg","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-z6hdw
    creationTimestamp: '2026-12-25T14:53:16Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 10187ab4-c845-417e-8851-116206ff3ce9
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
      cluster.x-k8s.io/set-name: demo-md-0-cr97r-k4tkl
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
            k:{"uid":"851012e1-16df-4a54-bbd2-a151532fbec3"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-25T14:53:16Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-cr97r-k4tkl-wjpsg
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-cr97r-k4tkl-wjpsg
      uid: 851012e1-16df-4a54-bbd2-a151532fbec3
    resourceVersion: "490"
    uid: b45755c5-ecb6-48a5-9025-96cee1926e5b
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-md-0-cr97r-k4tkl-wjpsg
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-xpfcc","uid":"7bb04c92-ed5a-4b9d-a02d-791d833ea49d","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-xpfcc-hx9n8","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-t45px
    creationTimestamp: '2026-12-25T14:53:15Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-xpfcc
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
            k:{"uid":"5f32226b-e584-40d3-9614-d09963090021"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-25T14:53:15Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-xpfcc-hx9n8
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-xpfcc-hx9n8
      uid: 5f32226b-e584-40d3-9614-d09963090021
    resourceVersion: "446"
    uid: d837aff7-6ab1-4068-adb3-e3aa1db09304
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-xpfcc-hx9n8
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 2
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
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
    creationTimestamp: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
    name: demo
    namespace: clusters
    resourceVersion: "414"
    uid: f2ebdd8d-6883-4dd6-b6b0-f72747746346
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85","child":"DevMachineTemplate.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-z6hdw","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-25T14:53:16Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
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
            k:{"uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-z6hdw
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
    resourceVersion: "456"
    uid: dc625922-00f1-4d55-a647-f250e819f8e1
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85","child":"DevMachineTemplate.infrastructure.cluster.x-k8s.io/clusters/demo-t45px","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-25T14:53:15Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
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
            k:{"uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-25T14:53:15Z'
    name: demo-t45px
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
    resourceVersion: "423"
    uid: 88757604-4bcb-4115-9cfb-56ec21037cde
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-cr97r-k4tkl","uid":"10187ab4-c845-417e-8851-116206ff3ce9","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-cr97r-k4tkl-jlwlj","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-hlslz
    creationTimestamp: '2026-12-25T14:53:16Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 10187ab4-c845-417e-8851-116206ff3ce9
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
      cluster.x-k8s.io/set-name: demo-md-0-cr97r-k4tkl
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
            k:{"uid":"dcab731b-8961-4f23-81e2-21ec812c5194"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-cr97r-k4tkl-jlwlj
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-cr97r-k4tkl-jlwlj
      uid: dcab731b-8961-4f23-81e2-21ec812c5194
    resourceVersion: "471"
    uid: 0cce7080-df75-474f-8cee-4397be469601
  spec:
    preKubeadmCommands:
    - echo HELLO
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-md-0-cr97r-k4tkl-jlwlj-ortsrqp5
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-cr97r-k4tkl","uid":"10187ab4-c845-417e-8851-116206ff3ce9","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-cr97r-k4tkl-wjpsg","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-hlslz
    creationTimestamp: '2026-12-25T14:53:16Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 10187ab4-c845-417e-8851-116206ff3ce9
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
      cluster.x-k8s.io/set-name: demo-md-0-cr97r-k4tkl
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
            k:{"uid":"851012e1-16df-4a54-bbd2-a151532fbec3"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/machineset
      operation: Apply
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-cr97r-k4tkl-wjpsg
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-cr97r-k4tkl-wjpsg
      uid: 851012e1-16df-4a54-bbd2-a151532fbec3
    resourceVersion: "479"
    uid: 3e16aeb2-d660-467e-b4f4-4500e640385c
  spec:
    preKubeadmCommands:
    - echo HELLO
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-md-0-cr97r-k4tkl-wjpsg-vii2l2sr
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-xpfcc","uid":"7bb04c92-ed5a-4b9d-a02d-791d833ea49d","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-xpfcc-hx9n8","tie":"retained"}'
    creationTimestamp: '2026-12-25T14:53:15Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-xpfcc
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
            k:{"uid":"5f32226b-e584-40d3-9614-d09963090021"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-xpfcc-hx9n8
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-xpfcc-hx9n8
      uid: 5f32226b-e584-40d3-9614-d09963090021
    resourceVersion: "437"
    uid: 9d45a4f8-8b45-4430-a27c-cd8a3f1b16ae
  spec:
    preKubeadmCommands:
    - echo control plane
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-xpfcc-hx9n8-24aeoir2
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata:
    creationTimestamp: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
    name: demo
    namespace: clusters
    resourceVersion: "416"
    uid: 8b099bf4-8bfa-49ea-958d-2a686bf3baa4
  spec:
    template:
      spec:
        preKubeadmCommands:
        - echo worker
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85","child":"KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-hlslz","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
      clusters.caulk.dev/patched: ba3adb75e6cff2dc
    creationTimestamp: '2026-12-25T14:53:16Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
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
            k:{"uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:preKubeadmCommands: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-hlslz
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
    resourceVersion: "457"
    uid: a1756fb1-2e3e-48da-8c0b-b5d1876e86a4
  spec:
    template:
      spec:
        preKubeadmCommands:
        - echo HELLO
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlane
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85","child":"KubeadmControlPlane.controlplane.cluster.x-k8s.io/clusters/demo-xpfcc","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmControlPlaneTemplate.controlplane.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-25T14:53:15Z'
    finalizers:
    - kubeadm.controlplane.cluster.x-k8s.io
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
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
            k:{"uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85"}: {}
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
      time: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-xpfcc
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
    resourceVersion: "454"
    uid: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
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
          name: demo-t45px
    replicas: 1
    version: v1.33.0
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: Initialized
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 1
      reason: NotRollingOut
      status: "False"
      type: RollingOut
    - lastTransitionTime: '2026-12-25T14:53:16Z'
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
    creationTimestamp: '2026-12-25T14:53:15Z'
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
      time: '2026-12-25T14:53:15Z'
    name: demo
    namespace: clusters
    resourceVersion: "415"
    uid: 80adaa43-88cc-4a14-8d6d-e8dd4c6d0b01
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
    uid: a415d90d-4a75-4d66-8a55-5201030228f6
    resourceVersion: "501"
    creationTimestamp: '2026-12-25T14:53:15Z'
    managedFields:
    - manager: clusters
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-25T14:53:17Z'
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
    acquireTime: '2026-12-25T14:53:15.691371Z'
    renewTime: '2026-12-25T14:53:15.691371Z'
    leaseTransitions: 0
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: clusters-provider-85b61920
    namespace: clusters
    uid: 7155ee6b-aae0-4655-bffb-cea536cccdc2
    resourceVersion: "502"
    creationTimestamp: '2026-12-25T14:53:14Z'
    managedFields:
    - manager: clusters-provider
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-25T14:53:17Z'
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
    acquireTime: '2026-12-25T14:53:14.947210Z'
    renewTime: '2026-12-25T14:53:16.925544Z'
    leaseTransitions: 0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-cr97r-k4tkl","uid":"10187ab4-c845-417e-8851-116206ff3ce9","child":"Machine.cluster.x-k8s.io/clusters/demo-md-0-cr97r-k4tkl-jlwlj","tie":"reference"}'
      clusters.caulk.dev/revision: 72c029a437f8ee62
      clusters.caulk.dev/settings: 8b945f826b9eec22
    creationTimestamp: '2026-12-25T14:53:16Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 10187ab4-c845-417e-8851-116206ff3ce9
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
      cluster.x-k8s.io/set-name: demo-md-0-cr97r-k4tkl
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
            k:{"uid":"10187ab4-c845-417e-8851-116206ff3ce9"}: {}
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
      time: '2026-12-25T14:53:16Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-cr97r-k4tkl-jlwlj
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineSet
      name: demo-md-0-cr97r-k4tkl
      uid: 10187ab4-c845-417e-8851-116206ff3ce9
    resourceVersion: "489"
    uid: dcab731b-8961-4f23-81e2-21ec812c5194
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-md-0-cr97r-k4tkl-jlwlj
      dataSecretName: demo-md-0-cr97r-k4tkl-jlwlj-ortsrqp5
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-md-0-cr97r-k4tkl-jlwlj
    providerID: in-memory://demo-md-0-cr97r-k4tkl-jlwlj
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:16Z'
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
      bootID: d20043f2-8fa3-40b9-838d-d8d019bad3eb
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: d20043f2-8fa3-40b9-838d-d8d019bad3eb
      operatingSystem: linux
      osImage: simulated
      systemUUID: d20043f2-8fa3-40b9-838d-d8d019bad3eb
    nodeRef:
      name: demo-md-0-cr97r-k4tkl-jlwlj
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-cr97r-k4tkl","uid":"10187ab4-c845-417e-8851-116206ff3ce9","child":"Machine.cluster.x-k8s.io/clusters/demo-md-0-cr97r-k4tkl-wjpsg","tie":"reference"}'
      clusters.caulk.dev/revision: 72c029a437f8ee62
      clusters.caulk.dev/settings: 8b945f826b9eec22
    creationTimestamp: '2026-12-25T14:53:16Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 10187ab4-c845-417e-8851-116206ff3ce9
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
      cluster.x-k8s.io/set-name: demo-md-0-cr97r-k4tkl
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
            k:{"uid":"10187ab4-c845-417e-8851-116206ff3ce9"}: {}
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
      time: '2026-12-25T14:53:16Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-cr97r-k4tkl-wjpsg
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineSet
      name: demo-md-0-cr97r-k4tkl
      uid: 10187ab4-c845-417e-8851-116206ff3ce9
    resourceVersion: "494"
    uid: 851012e1-16df-4a54-bbd2-a151532fbec3
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-md-0-cr97r-k4tkl-wjpsg
      dataSecretName: demo-md-0-cr97r-k4tkl-wjpsg-vii2l2sr
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-md-0-cr97r-k4tkl-wjpsg
    providerID: in-memory://demo-md-0-cr97r-k4tkl-wjpsg
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:16Z'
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
      bootID: b45755c5-ecb6-48a5-9025-96cee1926e5b
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: b45755c5-ecb6-48a5-9025-96cee1926e5b
      operatingSystem: linux
      osImage: simulated
      systemUUID: b45755c5-ecb6-48a5-9025-96cee1926e5b
    nodeRef:
      name: demo-md-0-cr97r-k4tkl-wjpsg
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-xpfcc","uid":"7bb04c92-ed5a-4b9d-a02d-791d833ea49d","child":"Machine.cluster.x-k8s.io/clusters/demo-xpfcc-hx9n8","tie":"reference"}'
      clusters.caulk.dev/revision: 5a6c97d4f438819d
      clusters.caulk.dev/settings: 2dbb96e3623a8b03
    creationTimestamp: '2026-12-25T14:53:15Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-xpfcc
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
            k:{"uid":"7bb04c92-ed5a-4b9d-a02d-791d833ea49d"}: {}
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
      time: '2026-12-25T14:53:15Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-xpfcc-hx9n8
    namespace: clusters
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: KubeadmControlPlane
      name: demo-xpfcc
      uid: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
    resourceVersion: "451"
    uid: 5f32226b-e584-40d3-9614-d09963090021
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-xpfcc-hx9n8
      dataSecretName: demo-xpfcc-hx9n8-24aeoir2
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-xpfcc-hx9n8
    providerID: in-memory://demo-xpfcc-hx9n8
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:15Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-25T14:53:16Z'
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
      bootID: d837aff7-6ab1-4068-adb3-e3aa1db09304
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: d837aff7-6ab1-4068-adb3-e3aa1db09304
      operatingSystem: linux
      osImage: simulated
      systemUUID: d837aff7-6ab1-4068-adb3-e3aa1db09304
    nodeRef:
      name: demo-xpfcc-hx9n8
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85","child":"MachineDeployment.cluster.x-k8s.io/clusters/demo-md-0-cr97r","tie":"reference"}'
    creationTimestamp: '2026-12-25T14:53:16Z'
    finalizers:
    - cluster.x-k8s.io/machinedeployment
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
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
            k:{"uid":"bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85"}: {}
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
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-cr97r
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: bb7fcb1d-f35b-4c1d-9778-ff0e0b252a85
    resourceVersion: "498"
    uid: 920a3c83-abf2-43ab-95bd-f9c173ceb9c1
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
            name: demo-md-0-hlslz
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-md-0-z6hdw
        version: v1.33.0
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotRollingOut
      status: "False"
      type: RollingOut
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Available
    observedGeneration: 1
    phase: Running
    readyReplicas: 2
    replicas: 2
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/deployment-name=demo-md-0-cr97r
    upToDateReplicas: 2
    versions:
    - replicas: 2
      version: v1.33.0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machinedeployment","owner":"clusters/demo-md-0-cr97r","uid":"920a3c83-abf2-43ab-95bd-f9c173ceb9c1","child":"MachineSet.cluster.x-k8s.io/clusters/demo-md-0-cr97r-k4tkl","tie":"reference"}'
      machinedeployment.clusters.x-k8s.io/desired-replicas: "2"
    creationTimestamp: '2026-12-25T14:53:16Z'
    finalizers:
    - cluster.x-k8s.io/machineset
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 920a3c83-abf2-43ab-95bd-f9c173ceb9c1
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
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
            f:caulk.dev/owner: {}
            f:cluster.x-k8s.io/cluster-name: {}
            f:cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"920a3c83-abf2-43ab-95bd-f9c173ceb9c1"}: {}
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
      time: '2026-12-25T14:53:16Z'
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
      time: '2026-12-25T14:53:16Z'
    name: demo-md-0-cr97r-k4tkl
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineDeployment
      name: demo-md-0-cr97r
      uid: 920a3c83-abf2-43ab-95bd-f9c173ceb9c1
    resourceVersion: "496"
    uid: 10187ab4-c845-417e-8851-116206ff3ce9
  spec:
    clusterName: demo
    replicas: 2
    selector:
      matchLabels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
        cluster.x-k8s.io/set-name: demo-md-0-cr97r-k4tkl
    template:
      metadata:
        annotations: {}
        labels:
          cluster.x-k8s.io/cluster-name: demo
          cluster.x-k8s.io/deployment-name: demo-md-0-cr97r
          topology.cluster.x-k8s.io/deployment-name: md-0
          topology.cluster.x-k8s.io/owned: ""
      spec:
        bootstrap:
          configRef:
            apiGroup: bootstrap.cluster.x-k8s.io
            kind: KubeadmConfigTemplate
            name: demo-md-0-hlslz
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-md-0-z6hdw
        version: v1.33.0
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-25T14:53:16Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/set-name=demo-md-0-cr97r-k4tkl
    upToDateReplicas: 2
    versions:
    - replicas: 2
      version: v1.33.0
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-ca
    namespace: clusters
    uid: 326cb897-2da6-419a-a9b4-3548813cd9b0
    resourceVersion: "429"
    creationTimestamp: '2026-12-25T14:53:15Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-xpfcc","uid":"7bb04c92-ed5a-4b9d-a02d-791d833ea49d","child":"Secret/clusters/demo-ca","tie":"reference"}'
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: demo-xpfcc
      uid: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmcontrolplane
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:15Z'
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
            k:{"uid":"7bb04c92-ed5a-4b9d-a02d-791d833ea49d"}: {}
        f:type: {}
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVQlJYamhpc2hUZDVmdjh3UVRuTU5SeVN3TWJrd0NnWUlLb1pJemowRUF3SXcKRlRFVE1CRUdBMVVFQXd3S2EzVmlaWEp1WlhSbGN6QWdGdzAzTnpBeE1EWXhORFV6TVRWYUdBOHlNRGMyTVRJeApNakUwTlRNeE5Wb3dGVEVUTUJFR0ExVUVBd3dLYTNWaVpYSnVaWFJsY3pCWk1CTUdCeXFHU000OUFnRUdDQ3FHClNNNDlBd0VIQTBJQUJNSTkveG1KSGF3VUlXYktkbHVNSXgxWXhISXdZQThOaFlMc004ZXU3bFBuV1NHVC9lWXoKS2w2dllQREN0NnBFRGRCSFFNUGJSOXJpZ3d1V0dSemM4MHFqWmpCa01CMEdBMVVkRGdRV0JCVEVoV2Vwb0pxNAppak94YkxYNzduOEZIL3pFdVRBZkJnTlZIU01FR0RBV2dCVEVoV2Vwb0pxNGlqT3hiTFg3N244RkgvekV1VEFTCkJnTlZIUk1CQWY4RUNEQUdBUUgvQWdFQU1BNEdBMVVkRHdFQi93UUVBd0lDaERBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpQktVRnhibkg4bGZIZ1oxdG0yRGxCRVFaV29JYXA3bGxvem82LzlOT04vU1FJaEFNVlNEczlvZ1VyaAp0UDlUSmZqOWJ6Y01wOGNIcjFqcVhkbzNVK29QRTFiNgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSU1rL093Ylk1UGxrUUUwYkVTZFNSamJmYi9mc3N6V3V2Q1lLQlNGNkdIRmRvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFd2ozL0dZa2RyQlFoWnNwMlc0d2pIVmpFY2pCZ0R3MkZndXd6eDY3dVUrZFpJWlA5NWpNcQpYcTlnOE1LM3FrUU4wRWRBdzl0SDJ1S0RDNVlaSE56elNnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-kubeconfig
    namespace: clusters
    uid: 2bbd32a5-b739-4fd1-bcb7-83f50fb94b06
    resourceVersion: "449"
    creationTimestamp: '2026-12-25T14:53:16Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-xpfcc","uid":"7bb04c92-ed5a-4b9d-a02d-791d833ea49d","child":"Secret/clusters/demo-kubeconfig","tie":"reference"}'
      clusters.caulk.dev/revision: b21a93aa7e5738e5
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: demo-xpfcc
      uid: 7bb04c92-ed5a-4b9d-a02d-791d833ea49d
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmcontrolplane
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:16Z'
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
            k:{"uid":"7bb04c92-ed5a-4b9d-a02d-791d833ea49d"}: {}
        f:type: {}
  data:
    value: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6IGRlbW8KICBjbHVzdGVyOgogICAgc2VydmVyOiBodHRwczovLzEyNy4wLjAuMToxOTQ0MwogICAgY2VydGlmaWNhdGUtYXV0aG9yaXR5LWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUpzUkVORFFWUnhaMEYzU1VKQlowbFZRbEpZYW1ocGMyaFVaRFZtZGpoM1VWUnVUVTVTZVZOM1RXSnJkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MyRXpWbWxhV0VwMVdsaFNiR042UVdkR2R6QXpUbnBCZUUxRVdYaE9SRlY2VFZSV1lVZEJPSGxOUkdNeVRWUkplQXBOYWtVd1RsUk5lRTVXYjNkR1ZFVlVUVUpGUjBFeFZVVkJkM2RMWVROV2FWcFlTblZhV0ZKc1kzcENXazFDVFVkQ2VYRkhVMDAwT1VGblJVZERRM0ZIQ2xOTk5EbEJkMFZJUVRCSlFVSk5TVGt2ZUcxS1NHRjNWVWxYWWt0a2JIVk5TWGd4V1hoSVNYZFpRVGhPYUZsTWMwMDRaWFUzYkZCdVYxTkhWQzlsV1hvS1MydzJkbGxRUkVOME5uQkZSR1JDU0ZGTlVHSlNPWEpwWjNkMVYwZFNlbU00TUhGcVdtcENhMDFDTUVkQk1WVmtSR2RSVjBKQ1ZFVm9WMlZ3YjBweE5BcHBhazk0WWt4WU56ZHVPRVpJTDNwRmRWUkJaa0puVGxaSVUwMUZSMFJCVjJkQ1ZFVm9WMlZ3YjBweE5HbHFUM2hpVEZnM04yNDRSa2d2ZWtWMVZFRlRDa0puVGxaSVVrMUNRV1k0UlVORVFVZEJVVWd2UVdkRlFVMUJORWRCTVZWa1JIZEZRaTkzVVVWQmQwbERhRVJCUzBKblozRm9hMnBQVUZGUlJFRm5Ua2tLUVVSQ1JrRnBRa3RWUm5oaWJrZzRiR1pJWjFveGRHMHlSR3hDUlZGYVYyOUpZWEEzYkd4dmVtODJMemxPVDA0dlUxRkphRUZOVmxORWN6bHZaMVZ5YUFwMFVEbFVTbVpxT1dKNlkwMXdPR05JY2pGcWNWaGtiek5WSzI5UVJURmlOZ290TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09CnVzZXJzOgotIG5hbWU6IGRlbW8tYWRtaW4KICB1c2VyOgogICAgY2xpZW50LWNlcnRpZmljYXRlLWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUozZWtORFFWZHBaMEYzU1VKQlowbFZSMHQzTTFsMWEzQnlNemR4TmxkaFdtVTBZelZTTm1RMFdGUjNkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MyRXpWbWxhV0VwMVdsaFNiR042UVdkR2R6QXpUbnBCZUUxRVdYaE9SRlY2VFZSYVlVZEJPSGxOUkdNeVRWUkplQXBOYWtVd1RsUk5lRTVzYjNkT1JFVllUVUpWUjBFeFZVVkRaM2RQWXpOc2VtUkhWblJQYlRGb1l6TlNiR051VFhoSFZFRllRbWRPVmtKQlRVMUZSM1F4Q2xsdFZubGliVll3V2xoTmRGbFhVblJoVnpSM1YxUkJWRUpuWTNGb2EycFBVRkZKUWtKblozRm9hMnBQVUZGTlFrSjNUa05CUVZKbWJtVlVTV2RTVW5JS2FsUlZlRFUxYkRNMlVGSnpibVl3VDJRM1NWUk1PV2RVYnpWWkwzTjZNbnBxTUhoSFMwbDZia3BGSzNaWVlWbGlaRkpxY2preVNETjJhM2xhTDBKM1ZnbzJTSGRCZDFoMWNrbFdWa3h2TTFWM1kzcEJaRUpuVGxaSVVUUkZSbWRSVlhGdGRVODJjRFJ1YVVKVVJ6RmpRV3RXWWpkamNtaE1RVEZFZDNkSWQxbEVDbFpTTUdwQ1FtZDNSbTlCVlhoSlZtNXhZVU5oZFVsdmVuTlhlVEVyS3pVdlFsSXZPSGhNYTNkRVFWbEVWbEl3VkVGUlNDOUNRVWwzUVVSQlQwSm5UbFlLU0ZFNFFrRm1PRVZDUVUxRFFqUkJkMFYzV1VSV1VqQnNRa0YzZDBObldVbExkMWxDUWxGVlNFRjNTWGREWjFsSlMyOWFTWHBxTUVWQmQwbEVVMUZCZHdwU1owbG9RVTVqUVN0SUswVm1NWFpuYVhKNFVXcExiVU5TWVdWdE1HeGxRbWhYV1U4dmFWQlBSSFJoU2tFNU5UVkJhVVZCYjBOS1RrbFhSRVYyZW1kdENrTlZiMVYzV25veFNuSk1aMWt6UVM4eGFuQTVNbWhOYlhrell5dHRSMUU5Q2kwdExTMHRSVTVFSUVORlVsUkpSa2xEUVZSRkxTMHRMUzBLCiAgICBjbGllbnQta2V5LWRhdGE6IExTMHRMUzFDUlVkSlRpQkZReUJRVWtsV1FWUkZJRXRGV1MwdExTMHRDazFJWTBOQlVVVkZTVVJ4VkU1RVNrTlVUbVJEVm5WMVV6Tk1UMlpYYVdSTGFuUkRXblV2VkhobEsybE9VR2xRYzB4elZIbHZRVzlIUTBOeFIxTk5ORGtLUVhkRlNHOVZVVVJSWjBGRldEVXphM2xKUlZWaE5EQXhUV1ZsV21RcmFqQmlTak01Ukc1bGVVVjVMMWxGTms5WFVEZE5PWE0wT1UxU2FXbE5OWGxTVUFweU1USnRSek5WV1RZdlpHZzVOelZOYldaM1kwWmxhRGhCVFVZM2NYbEdWbE4zUFQwS0xTMHRMUzFGVGtRZ1JVTWdVRkpKVmtGVVJTQkxSVmt0TFMwdExRbz0KY29udGV4dHM6Ci0gbmFtZTogZGVtby1hZG1pbkBkZW1vCiAgY29udGV4dDoKICAgIGNsdXN0ZXI6IGRlbW8KICAgIHVzZXI6IGRlbW8tYWRtaW4KY3VycmVudC1jb250ZXh0OiBkZW1vLWFkbWluQGRlbW8K
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-md-0-cr97r-k4tkl-jlwlj-ortsrqp5
    namespace: clusters
    uid: f03e425e-a16e-4eb6-a784-12e03a117856
    resourceVersion: "467"
    creationTimestamp: '2026-12-25T14:53:16Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 0cce7080-df75-474f-8cee-4397be469601
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-md-0-cr97r-k4tkl-jlwlj","uid":"0cce7080-df75-474f-8cee-4397be469601","child":"Secret/clusters/demo-md-0-cr97r-k4tkl-jlwlj-ortsrqp5","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-md-0-cr97r-k4tkl-jlwlj
      uid: 0cce7080-df75-474f-8cee-4397be469601
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:16Z'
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
            k:{"uid":"0cce7080-df75-474f-8cee-4397be469601"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-md-0-cr97r-k4tkl-wjpsg-vii2l2sr
    namespace: clusters
    uid: 37f6959a-3d79-41bd-b3c7-2dcedcbcba87
    resourceVersion: "476"
    creationTimestamp: '2026-12-25T14:53:16Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 3e16aeb2-d660-467e-b4f4-4500e640385c
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-md-0-cr97r-k4tkl-wjpsg","uid":"3e16aeb2-d660-467e-b4f4-4500e640385c","child":"Secret/clusters/demo-md-0-cr97r-k4tkl-wjpsg-vii2l2sr","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-md-0-cr97r-k4tkl-wjpsg
      uid: 3e16aeb2-d660-467e-b4f4-4500e640385c
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:16Z'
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
            k:{"uid":"3e16aeb2-d660-467e-b4f4-4500e640385c"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-xpfcc-hx9n8-24aeoir2
    namespace: clusters
    uid: 579506f5-2be6-49d0-b427-b3a0b2f3fb31
    resourceVersion: "435"
    creationTimestamp: '2026-12-25T14:53:15Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner: 9d45a4f8-8b45-4430-a27c-cd8a3f1b16ae
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-xpfcc-hx9n8","uid":"9d45a4f8-8b45-4430-a27c-cd8a3f1b16ae","child":"Secret/clusters/demo-xpfcc-hx9n8-24aeoir2","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-xpfcc-hx9n8
      uid: 9d45a4f8-8b45-4430-a27c-cd8a3f1b16ae
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-25T14:53:15Z'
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
            k:{"uid":"9d45a4f8-8b45-4430-a27c-cd8a3f1b16ae"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
outside: {}
