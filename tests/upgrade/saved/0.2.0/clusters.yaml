# Made by caulk 0.2.0, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
objects:
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata:
    creationTimestamp: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:26Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo
    namespace: clusters
    resourceVersion: "589"
    uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
  spec:
    controlPlaneEndpoint:
      host: 127.0.0.1
      port: 19443
    controlPlaneRef:
      apiGroup: controlplane.cluster.x-k8s.io
      kind: KubeadmControlPlane
      name: demo-lr78j
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevCluster
      name: demo-jphld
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
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: ControlPlaneAvailable
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: WorkersAvailable
      status: "True"
      type: WorkersAvailable
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: ProbeSucceeded
      status: "True"
      type: RemoteConnectionProbe
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: ControlPlaneInitialized
      status: "True"
      type: ControlPlaneInitialized
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 3
      reason: NotDeleting
      status: "False"
      type: Deleting
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    - lastTransitionTime: '2026-12-31T09:01:26Z'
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
    creationTimestamp: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
    name: demo
    namespace: clusters
    resourceVersion: "505"
    uid: 47d8d156-b916-44a8-ad5a-f3c967c2a936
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
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: VariablesReady
      status: "True"
      type: VariablesReady
    - lastTransitionTime: '2026-12-31T09:01:25Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819","child":"DevCluster.infrastructure.cluster.x-k8s.io/clusters/demo-jphld","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevClusterTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-31T09:01:25Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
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
            k:{"uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
          f:controlPlaneEndpoint:
            f:host: {}
            f:port: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
    name: demo-jphld
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
    resourceVersion: "511"
    uid: 34e3d2a3-0ea3-4711-84a0-d1ed1000aa7b
  spec:
    backend:
      inMemory: {}
    controlPlaneEndpoint:
      host: 127.0.0.1
      port: 19443
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:25Z'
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
    creationTimestamp: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
    name: demo
    namespace: clusters
    resourceVersion: "498"
    uid: 74b262ba-794a-466f-98e4-337d2520d2ab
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
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-lr78j","uid":"f107ca86-4e6a-4aba-adfa-ef2b15319782","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-lr78j-bx5gb","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-622cl
    creationTimestamp: '2026-12-31T09:01:25Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-lr78j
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
            k:{"uid":"a972db39-d12f-48e6-a266-3f7f3048a0d1"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-31T09:01:25Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-lr78j-bx5gb
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-lr78j-bx5gb
      uid: a972db39-d12f-48e6-a266-3f7f3048a0d1
    resourceVersion: "533"
    uid: 4cc645d7-5351-4d09-a891-d5869154220d
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-lr78j-bx5gb
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-2jbrr-j8mxj","uid":"f288ba75-4358-42d5-8f89-e145e874b496","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-2jbrr-j8mxj-ztd54","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-6wf7j
    creationTimestamp: '2026-12-31T09:01:26Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f288ba75-4358-42d5-8f89-e145e874b496
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
      cluster.x-k8s.io/set-name: demo-md-0-2jbrr-j8mxj
      machine-template-hash: 41f9aeed5a5196a5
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
            f:machine-template-hash: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"ed7ac09b-d0bb-4eb7-90ad-3eedc4c205a2"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: capi-machineset
      operation: Apply
      time: '2026-12-31T09:01:26Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-31T09:01:26Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-2jbrr-j8mxj-ztd54
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-2jbrr-j8mxj-ztd54
      uid: ed7ac09b-d0bb-4eb7-90ad-3eedc4c205a2
    resourceVersion: "573"
    uid: cc436bdf-8edd-40e4-aa13-6e240d3405a3
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-md-0-2jbrr-j8mxj-ztd54
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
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
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-2jbrr-j8mxj","uid":"f288ba75-4358-42d5-8f89-e145e874b496","child":"DevMachine.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-2jbrr-j8mxj-zxbjz","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-6wf7j
    creationTimestamp: '2026-12-31T09:01:26Z'
    generation: 2
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f288ba75-4358-42d5-8f89-e145e874b496
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
      cluster.x-k8s.io/set-name: demo-md-0-2jbrr-j8mxj
      machine-template-hash: 41f9aeed5a5196a5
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
            f:machine-template-hash: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"06c5de23-b5f6-482a-8f16-ffabeb0456f3"}: {}
        f:spec:
          f:backend:
            f:inMemory: {}
      manager: capi-machineset
      operation: Apply
      time: '2026-12-31T09:01:26Z'
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:providerID: {}
      manager: clusters-provider/devmachine
      operation: Update
      time: '2026-12-31T09:01:26Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-2jbrr-j8mxj-zxbjz
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-2jbrr-j8mxj-zxbjz
      uid: 06c5de23-b5f6-482a-8f16-ffabeb0456f3
    resourceVersion: "580"
    uid: bcbf6a81-52aa-4780-b020-1c38445a0a51
  spec:
    backend:
      inMemory: {}
    providerID: in-memory://demo-md-0-2jbrr-j8mxj-zxbjz
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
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
    creationTimestamp: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
    name: demo
    namespace: clusters
    resourceVersion: "500"
    uid: 12c14629-2fbc-4cc2-aef6-1c87048bc000
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819","child":"DevMachineTemplate.infrastructure.cluster.x-k8s.io/clusters/demo-622cl","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-31T09:01:25Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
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
            k:{"uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-31T09:01:25Z'
    name: demo-622cl
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
    resourceVersion: "509"
    uid: 4375fcc3-265b-467f-80fe-ba2321ebd7ca
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819","child":"DevMachineTemplate.infrastructure.cluster.x-k8s.io/clusters/demo-md-0-6wf7j","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-31T09:01:26Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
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
            k:{"uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:backend:
                .: {}
                f:inMemory: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-6wf7j
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
    resourceVersion: "543"
    uid: 2e5a8f6b-906a-44d3-ac1d-6f5263925f0b
  spec:
    template:
      spec:
        backend:
          inMemory: {}
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-lr78j","uid":"f107ca86-4e6a-4aba-adfa-ef2b15319782","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-lr78j-bx5gb","tie":"retained"}'
    creationTimestamp: '2026-12-31T09:01:25Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-lr78j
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
            k:{"uid":"a972db39-d12f-48e6-a266-3f7f3048a0d1"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: clusters/kubeadmcontrolplane
      operation: Apply
      time: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
    name: demo-lr78j-bx5gb
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-lr78j-bx5gb
      uid: a972db39-d12f-48e6-a266-3f7f3048a0d1
    resourceVersion: "526"
    uid: 05a9dbc7-0b38-4a0f-ae2f-ab03362cc98e
  spec:
    preKubeadmCommands:
    - echo control plane
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-lr78j-bx5gb-ht26qzhm
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-2jbrr-j8mxj","uid":"f288ba75-4358-42d5-8f89-e145e874b496","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-2jbrr-j8mxj-ztd54","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-4vzrg
    creationTimestamp: '2026-12-31T09:01:26Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f288ba75-4358-42d5-8f89-e145e874b496
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
      cluster.x-k8s.io/set-name: demo-md-0-2jbrr-j8mxj
      machine-template-hash: 41f9aeed5a5196a5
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
            f:machine-template-hash: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"ed7ac09b-d0bb-4eb7-90ad-3eedc4c205a2"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: capi-machineset
      operation: Apply
      time: '2026-12-31T09:01:26Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-2jbrr-j8mxj-ztd54
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-2jbrr-j8mxj-ztd54
      uid: ed7ac09b-d0bb-4eb7-90ad-3eedc4c205a2
    resourceVersion: "558"
    uid: 454f5089-2a8a-4f21-9661-3e716049653a
  spec:
    preKubeadmCommands:
    - echo HELLO
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-md-0-2jbrr-j8mxj-ztd54-c7nsravs
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfig
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-2jbrr-j8mxj","uid":"f288ba75-4358-42d5-8f89-e145e874b496","child":"KubeadmConfig.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-2jbrr-j8mxj-zxbjz","tie":"retained"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo-md-0-4vzrg
    creationTimestamp: '2026-12-31T09:01:26Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f288ba75-4358-42d5-8f89-e145e874b496
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
      cluster.x-k8s.io/set-name: demo-md-0-2jbrr-j8mxj
      machine-template-hash: 41f9aeed5a5196a5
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
            f:machine-template-hash: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"06c5de23-b5f6-482a-8f16-ffabeb0456f3"}: {}
        f:spec:
          f:preKubeadmCommands: {}
      manager: capi-machineset
      operation: Apply
      time: '2026-12-31T09:01:26Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-2jbrr-j8mxj-zxbjz
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Machine
      name: demo-md-0-2jbrr-j8mxj-zxbjz
      uid: 06c5de23-b5f6-482a-8f16-ffabeb0456f3
    resourceVersion: "565"
    uid: 26061664-bd93-4103-b708-15f51f1df0b5
  spec:
    preKubeadmCommands:
    - echo HELLO
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Ready
    dataSecretName: demo-md-0-2jbrr-j8mxj-zxbjz-rwu5jaz5
    initialization:
      dataSecretCreated: true
    observedGeneration: 1
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata:
    creationTimestamp: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
    name: demo
    namespace: clusters
    resourceVersion: "502"
    uid: e70c1d40-d387-4a29-b2b8-bfed71ef9c2f
  spec:
    template:
      spec:
        preKubeadmCommands:
        - echo worker
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819","child":"KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io/clusters/demo-md-0-4vzrg","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
      clusters.caulk.dev/patched: ba3adb75e6cff2dc
    creationTimestamp: '2026-12-31T09:01:26Z'
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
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
            k:{"uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819"}: {}
        f:spec:
          f:template:
            f:spec:
              .: {}
              f:preKubeadmCommands: {}
      manager: capi-topology
      operation: Apply
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-4vzrg
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
    resourceVersion: "544"
    uid: fa04e876-a673-45a9-9f60-59e915e22b8e
  spec:
    template:
      spec:
        preKubeadmCommands:
        - echo HELLO
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlane
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819","child":"KubeadmControlPlane.controlplane.cluster.x-k8s.io/clusters/demo-lr78j","tie":"reference"}'
      cluster.x-k8s.io/cloned-from-groupkind: KubeadmControlPlaneTemplate.controlplane.cluster.x-k8s.io
      cluster.x-k8s.io/cloned-from-name: demo
    creationTimestamp: '2026-12-31T09:01:25Z'
    finalizers:
    - kubeadm.controlplane.cluster.x-k8s.io
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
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
            k:{"uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819"}: {}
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
      time: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-lr78j
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
    resourceVersion: "541"
    uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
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
          name: demo-622cl
    replicas: 1
    version: v1.33.0
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: Initialized
      status: "True"
      type: Initialized
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 1
      reason: NotRollingOut
      status: "False"
      type: RollingOut
    - lastTransitionTime: '2026-12-31T09:01:26Z'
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
    creationTimestamp: '2026-12-31T09:01:25Z'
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
      time: '2026-12-31T09:01:25Z'
    name: demo
    namespace: clusters
    resourceVersion: "501"
    uid: 53912d1d-2e57-44ca-a535-2d740e42697b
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
    uid: 2ca0b6f5-e781-417c-a165-517053e52b12
    resourceVersion: "591"
    creationTimestamp: '2026-12-31T09:01:25Z'
    managedFields:
    - manager: clusters
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-31T09:01:26Z'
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
    acquireTime: '2026-12-31T09:01:25.478845Z'
    renewTime: '2026-12-31T09:01:25.478845Z'
    leaseTransitions: 0
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    name: clusters-provider-85b61920
    namespace: clusters
    uid: 0f534ae6-c443-44b2-b5ab-3cca50e4e118
    resourceVersion: "592"
    creationTimestamp: '2026-12-31T09:01:24Z'
    managedFields:
    - manager: clusters-provider
      operation: Update
      apiVersion: coordination.k8s.io/v1
      time: '2026-12-31T09:01:26Z'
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
    acquireTime: '2026-12-31T09:01:24.836931Z'
    renewTime: '2026-12-31T09:01:26.493126Z'
    leaseTransitions: 0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-lr78j","uid":"f107ca86-4e6a-4aba-adfa-ef2b15319782","child":"Machine.cluster.x-k8s.io/clusters/demo-lr78j-bx5gb","tie":"reference"}'
      clusters.caulk.dev/revision: 28e76bcb3b89b59c
      clusters.caulk.dev/settings: e7672376bc3d0e97
    creationTimestamp: '2026-12-31T09:01:25Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/control-plane: ""
      cluster.x-k8s.io/control-plane-name: demo-lr78j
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
            k:{"uid":"f107ca86-4e6a-4aba-adfa-ef2b15319782"}: {}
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
      time: '2026-12-31T09:01:25Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            k:{"type":"UpToDate"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: clusters/kubeadmcontrolplane
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:25Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-31T09:01:26Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-lr78j-bx5gb
    namespace: clusters
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: KubeadmControlPlane
      name: demo-lr78j
      uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
    resourceVersion: "540"
    uid: a972db39-d12f-48e6-a266-3f7f3048a0d1
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-lr78j-bx5gb
      dataSecretName: demo-lr78j-bx5gb-ht26qzhm
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-lr78j-bx5gb
    providerID: in-memory://demo-lr78j-bx5gb
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    - lastTransitionTime: '2026-12-31T09:01:25Z'
      message: ""
      reason: UpToDate
      status: "True"
      type: UpToDate
    initialization:
      bootstrapDataSecretCreated: true
      infrastructureProvisioned: true
    nodeInfo:
      architecture: amd64
      bootID: 4cc645d7-5351-4d09-a891-d5869154220d
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: 4cc645d7-5351-4d09-a891-d5869154220d
      operatingSystem: linux
      osImage: simulated
      systemUUID: 4cc645d7-5351-4d09-a891-d5869154220d
    nodeRef:
      name: demo-lr78j-bx5gb
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-2jbrr-j8mxj","uid":"f288ba75-4358-42d5-8f89-e145e874b496","child":"Machine.cluster.x-k8s.io/clusters/demo-md-0-2jbrr-j8mxj-ztd54","tie":"reference"}'
      clusters.caulk.dev/revision: 807d2cf3bc532dfa
      clusters.caulk.dev/settings: 74cd8f87102db227
    creationTimestamp: '2026-12-31T09:01:26Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f288ba75-4358-42d5-8f89-e145e874b496
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
      cluster.x-k8s.io/set-name: demo-md-0-2jbrr-j8mxj
      machine-template-hash: 41f9aeed5a5196a5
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
            f:machine-template-hash: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"f288ba75-4358-42d5-8f89-e145e874b496"}: {}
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
      manager: capi-machineset
      operation: Apply
      time: '2026-12-31T09:01:26Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            k:{"type":"UpToDate"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: capi-machineset
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:26Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-31T09:01:26Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-2jbrr-j8mxj-ztd54
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineSet
      name: demo-md-0-2jbrr-j8mxj
      uid: f288ba75-4358-42d5-8f89-e145e874b496
    resourceVersion: "581"
    uid: ed7ac09b-d0bb-4eb7-90ad-3eedc4c205a2
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-md-0-2jbrr-j8mxj-ztd54
      dataSecretName: demo-md-0-2jbrr-j8mxj-ztd54-c7nsravs
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-md-0-2jbrr-j8mxj-ztd54
    providerID: in-memory://demo-md-0-2jbrr-j8mxj-ztd54
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      reason: UpToDate
      status: "True"
      type: UpToDate
    initialization:
      bootstrapDataSecretCreated: true
      infrastructureProvisioned: true
    nodeInfo:
      architecture: amd64
      bootID: cc436bdf-8edd-40e4-aa13-6e240d3405a3
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: cc436bdf-8edd-40e4-aa13-6e240d3405a3
      operatingSystem: linux
      osImage: simulated
      systemUUID: cc436bdf-8edd-40e4-aa13-6e240d3405a3
    nodeRef:
      name: demo-md-0-2jbrr-j8mxj-ztd54
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machineset","owner":"clusters/demo-md-0-2jbrr-j8mxj","uid":"f288ba75-4358-42d5-8f89-e145e874b496","child":"Machine.cluster.x-k8s.io/clusters/demo-md-0-2jbrr-j8mxj-zxbjz","tie":"reference"}'
      clusters.caulk.dev/revision: 807d2cf3bc532dfa
      clusters.caulk.dev/settings: 74cd8f87102db227
    creationTimestamp: '2026-12-31T09:01:26Z'
    finalizers:
    - machine.cluster.x-k8s.io
    generation: 3
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f288ba75-4358-42d5-8f89-e145e874b496
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
      cluster.x-k8s.io/set-name: demo-md-0-2jbrr-j8mxj
      machine-template-hash: 41f9aeed5a5196a5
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
            f:machine-template-hash: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"f288ba75-4358-42d5-8f89-e145e874b496"}: {}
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
      manager: capi-machineset
      operation: Apply
      time: '2026-12-31T09:01:26Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            k:{"type":"UpToDate"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: capi-machineset
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:26Z'
    - apiVersion: cluster.x-k8s.io/v1beta2
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:bootstrap:
            f:dataSecretName: {}
          f:providerID: {}
      manager: clusters/machine
      operation: Update
      time: '2026-12-31T09:01:26Z'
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
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-2jbrr-j8mxj-zxbjz
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineSet
      name: demo-md-0-2jbrr-j8mxj
      uid: f288ba75-4358-42d5-8f89-e145e874b496
    resourceVersion: "585"
    uid: 06c5de23-b5f6-482a-8f16-ffabeb0456f3
  spec:
    bootstrap:
      configRef:
        apiGroup: bootstrap.cluster.x-k8s.io
        kind: KubeadmConfig
        name: demo-md-0-2jbrr-j8mxj-zxbjz
      dataSecretName: demo-md-0-2jbrr-j8mxj-zxbjz-rwu5jaz5
    clusterName: demo
    deletion:
      nodeDeletionTimeoutSeconds: 10
    infrastructureRef:
      apiGroup: infrastructure.cluster.x-k8s.io
      kind: DevMachine
      name: demo-md-0-2jbrr-j8mxj-zxbjz
    providerID: in-memory://demo-md-0-2jbrr-j8mxj-zxbjz
    version: v1.33.0
  status:
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: BootstrapConfigReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: InfrastructureReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: NodeReady
      status: "True"
      type: NodeReady
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Available
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      reason: UpToDate
      status: "True"
      type: UpToDate
    initialization:
      bootstrapDataSecretCreated: true
      infrastructureProvisioned: true
    nodeInfo:
      architecture: amd64
      bootID: bcbf6a81-52aa-4780-b020-1c38445a0a51
      containerRuntimeVersion: in-memory://0
      kernelVersion: simulated
      kubeProxyVersion: ""
      kubeletVersion: v1.33.0
      machineID: bcbf6a81-52aa-4780-b020-1c38445a0a51
      operatingSystem: linux
      osImage: simulated
      systemUUID: bcbf6a81-52aa-4780-b020-1c38445a0a51
    nodeRef:
      name: demo-md-0-2jbrr-j8mxj-zxbjz
    observedGeneration: 3
    phase: Running
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"topology","owner":"clusters/demo","uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819","child":"MachineDeployment.cluster.x-k8s.io/clusters/demo-md-0-2jbrr","tie":"reference"}'
    creationTimestamp: '2026-12-31T09:01:26Z'
    finalizers:
    - cluster.x-k8s.io/machinedeployment
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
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
            k:{"uid":"45ccdc1d-814b-449d-95e1-2d3d151a1819"}: {}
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
      time: '2026-12-31T09:01:26Z'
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
      manager: capi-machinedeployment
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-2jbrr
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Cluster
      name: demo
      uid: 45ccdc1d-814b-449d-95e1-2d3d151a1819
    resourceVersion: "588"
    uid: 108f0493-a752-4b15-929d-dbf1ae4d5d70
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
            name: demo-md-0-4vzrg
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-md-0-6wf7j
        version: v1.33.0
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotRollingOut
      status: "False"
      type: RollingOut
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Available
    observedGeneration: 1
    phase: Running
    readyReplicas: 2
    replicas: 2
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/deployment-name=demo-md-0-2jbrr
    upToDateReplicas: 2
    versions:
    - replicas: 2
      version: v1.33.0
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"machinedeployment","owner":"clusters/demo-md-0-2jbrr","uid":"108f0493-a752-4b15-929d-dbf1ae4d5d70","child":"MachineSet.cluster.x-k8s.io/clusters/demo-md-0-2jbrr-j8mxj","tie":"reference"}'
      machinedeployment.clusters.x-k8s.io/desired-replicas: "2"
    creationTimestamp: '2026-12-31T09:01:26Z'
    finalizers:
    - cluster.x-k8s.io/machineset
    generation: 1
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 108f0493-a752-4b15-929d-dbf1ae4d5d70
      cluster.x-k8s.io/cluster-name: demo
      cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
      machine-template-hash: 41f9aeed5a5196a5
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
            f:machine-template-hash: {}
            f:topology.cluster.x-k8s.io/deployment-name: {}
            f:topology.cluster.x-k8s.io/owned: {}
          f:ownerReferences:
            k:{"uid":"108f0493-a752-4b15-929d-dbf1ae4d5d70"}: {}
        f:spec:
          f:clusterName: {}
          f:replicas: {}
          f:selector:
            f:matchLabels:
              f:cluster.x-k8s.io/cluster-name: {}
              f:cluster.x-k8s.io/deployment-name: {}
              f:machine-template-hash: {}
          f:template:
            f:metadata:
              f:annotations: {}
              f:labels:
                f:cluster.x-k8s.io/cluster-name: {}
                f:cluster.x-k8s.io/deployment-name: {}
                f:machine-template-hash: {}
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
      manager: capi-machinedeployment
      operation: Apply
      time: '2026-12-31T09:01:26Z'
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
      manager: capi-machineset
      operation: Update
      subresource: status
      time: '2026-12-31T09:01:26Z'
    name: demo-md-0-2jbrr-j8mxj
    namespace: clusters
    ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: MachineDeployment
      name: demo-md-0-2jbrr
      uid: 108f0493-a752-4b15-929d-dbf1ae4d5d70
    resourceVersion: "587"
    uid: f288ba75-4358-42d5-8f89-e145e874b496
  spec:
    clusterName: demo
    replicas: 2
    selector:
      matchLabels:
        cluster.x-k8s.io/cluster-name: demo
        cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
        machine-template-hash: 41f9aeed5a5196a5
    template:
      metadata:
        annotations: {}
        labels:
          cluster.x-k8s.io/cluster-name: demo
          cluster.x-k8s.io/deployment-name: demo-md-0-2jbrr
          machine-template-hash: 41f9aeed5a5196a5
          topology.cluster.x-k8s.io/deployment-name: md-0
          topology.cluster.x-k8s.io/owned: ""
      spec:
        bootstrap:
          configRef:
            apiGroup: bootstrap.cluster.x-k8s.io
            kind: KubeadmConfigTemplate
            name: demo-md-0-4vzrg
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: DevMachineTemplate
          name: demo-md-0-6wf7j
        version: v1.33.0
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotPaused
      status: "False"
      type: Paused
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingDown
      status: "False"
      type: ScalingDown
    - lastTransitionTime: '2026-12-31T09:01:26Z'
      message: ""
      observedGeneration: 1
      reason: NotScalingUp
      status: "False"
      type: ScalingUp
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/set-name=demo-md-0-2jbrr-j8mxj
    upToDateReplicas: 2
    versions:
    - replicas: 2
      version: v1.33.0
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-ca
    namespace: clusters
    uid: 45fbf246-30c6-42ae-bba0-95ecd68c0aa5
    resourceVersion: "515"
    creationTimestamp: '2026-12-31T09:01:25Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-lr78j","uid":"f107ca86-4e6a-4aba-adfa-ef2b15319782","child":"Secret/clusters/demo-ca","tie":"reference"}'
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: demo-lr78j
      uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmcontrolplane
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:25Z'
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
            k:{"uid":"f107ca86-4e6a-4aba-adfa-ef2b15319782"}: {}
        f:type: {}
  data:
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRxZ0F3SUJBZ0lVVGcrSGZ4OUV2V2tmdlM1d0JBd3B1c2pWMkFjd0NnWUlLb1pJemowRUF3SXcKRlRFVE1CRUdBMVVFQXd3S2EzVmlaWEp1WlhSbGN6QWdGdzAzTnpBeE1USXdPVEF4TWpWYUdBOHlNRGMyTVRJeApPREE1TURFeU5Wb3dGVEVUTUJFR0ExVUVBd3dLYTNWaVpYSnVaWFJsY3pCWk1CTUdCeXFHU000OUFnRUdDQ3FHClNNNDlBd0VIQTBJQUJLSlVDYXA4NVdCVDY2WG0xS1lrTE1OSzY3WUE4QXNvOEIwSWs3ZjJGNE5vcmgyaGxoWlEKWE9LZnFRSEdYTFV6b2ppS0N4WFRrVWl0VEJEYnB0TG5YLytqWmpCa01CMEdBMVVkRGdRV0JCUyt4RnNJUVFUSApMUVVlZUozMmRRb1dPYTcxSERBZkJnTlZIU01FR0RBV2dCUyt4RnNJUVFUSExRVWVlSjMyZFFvV09hNzFIREFTCkJnTlZIUk1CQWY4RUNEQUdBUUgvQWdFQU1BNEdBMVVkRHdFQi93UUVBd0lDaERBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpRUFvT3lGcEM1SVE2VmRsaHlzNWcxRC9FZFhDRkFrdURtUGxzSmVjZzZzazRvQ0lHa1hybHhETzE1Mgpjbm5PQ2VFY2dLbzhreWtBVGtvQkx4MFVKRE5zYml2TwotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUl6d3pON2V5QUJpeGFGNjE2Z2MvVFU5SVZYMy8yWTRKQm9jN04yeVI5VHhvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFb2xRSnFuemxZRlBycGViVXBpUXN3MHJydGdEd0N5andIUWlUdC9ZWGcyaXVIYUdXRmxCYwo0cCtwQWNaY3RUT2lPSW9MRmRPUlNLMU1FTnVtMHVkZi93PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-kubeconfig
    namespace: clusters
    uid: b7596eee-7d4e-471d-b048-bea6ea7c4cb6
    resourceVersion: "535"
    creationTimestamp: '2026-12-31T09:01:26Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmcontrolplane","owner":"clusters/demo-lr78j","uid":"f107ca86-4e6a-4aba-adfa-ef2b15319782","child":"Secret/clusters/demo-kubeconfig","tie":"reference"}'
      clusters.caulk.dev/revision: 8e6bc3354721d59e
    ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: demo-lr78j
      uid: f107ca86-4e6a-4aba-adfa-ef2b15319782
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmcontrolplane
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:26Z'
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
            k:{"uid":"f107ca86-4e6a-4aba-adfa-ef2b15319782"}: {}
        f:type: {}
  data:
    value: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6IGRlbW8KICBjbHVzdGVyOgogICAgc2VydmVyOiBodHRwczovLzEyNy4wLjAuMToxOTQ0MwogICAgY2VydGlmaWNhdGUtYXV0aG9yaXR5LWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUpzUkVORFFWUnhaMEYzU1VKQlowbFZWR2NyU0daNE9VVjJWMnRtZGxNMWQwSkJkM0IxYzJwV01rRmpkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MyRXpWbWxhV0VwMVdsaFNiR042UVdkR2R6QXpUbnBCZUUxVVNYZFBWRUY0VFdwV1lVZEJPSGxOUkdNeVRWUkplQXBQUkVFMVRVUkZlVTVXYjNkR1ZFVlVUVUpGUjBFeFZVVkJkM2RMWVROV2FWcFlTblZhV0ZKc1kzcENXazFDVFVkQ2VYRkhVMDAwT1VGblJVZERRM0ZIQ2xOTk5EbEJkMFZJUVRCSlFVSkxTbFZEWVhBNE5WZENWRFkyV0cweFMxbHJURTFPU3pZM1dVRTRRWE52T0VJd1NXczNaakpHTkU1dmNtZ3lhR3hvV2xFS1dFOUxabkZSU0VkWVRGVjZiMnBwUzBONFdGUnJWV2wwVkVKRVluQjBURzVZTHl0cVdtcENhMDFDTUVkQk1WVmtSR2RSVjBKQ1V5dDRSbk5KVVZGVVNBcE1VVlZsWlVvek1tUlJiMWRQWVRjeFNFUkJaa0puVGxaSVUwMUZSMFJCVjJkQ1V5dDRSbk5KVVZGVVNFeFJWV1ZsU2pNeVpGRnZWMDloTnpGSVJFRlRDa0puVGxaSVVrMUNRV1k0UlVORVFVZEJVVWd2UVdkRlFVMUJORWRCTVZWa1JIZEZRaTkzVVVWQmQwbERhRVJCUzBKblozRm9hMnBQVUZGUlJFRm5Ua2tLUVVSQ1JrRnBSVUZ2VDNsR2NFTTFTVkUyVm1Sc2FIbHpOV2N4UkM5RlpGaERSa0ZyZFVSdFVHeHpTbVZqWnpaemF6UnZRMGxIYTFoeWJIaEVUekUxTWdwamJtNVBRMlZGWTJkTGJ6aHJlV3RCVkd0dlFreDRNRlZLUkU1elltbDJUd290TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09CnVzZXJzOgotIG5hbWU6IGRlbW8tYWRtaW4KICB1c2VyOgogICAgY2xpZW50LWNlcnRpZmljYXRlLWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTVUozVkVORFFWZHBaMEYzU1VKQlowbFZUME5WYXpoSWRVeDFkamhrWlcxQlVqTkhUMlUzV0N0NWEwWnZkME5uV1VsTGIxcEplbW93UlVGM1NYY0tSbFJGVkUxQ1JVZEJNVlZGUVhkM1MyRXpWbWxhV0VwMVdsaFNiR042UVdkR2R6QXpUbnBCZUUxVVNYZFBWRUY0VFdwYVlVZEJPSGxOUkdNeVRWUkplQXBQUkVFMVRVUkZlVTVzYjNkT1JFVllUVUpWUjBFeFZVVkRaM2RQWXpOc2VtUkhWblJQYlRGb1l6TlNiR051VFhoSFZFRllRbWRPVmtKQlRVMUZSM1F4Q2xsdFZubGliVll3V2xoTmRGbFhVblJoVnpSM1YxUkJWRUpuWTNGb2EycFBVRkZKUWtKblozRm9hMnBQVUZGTlFrSjNUa05CUVZOdWVXTklZWGg2VG1vS2VVVnNkR1kwUlhWNGJWazJRV0UwU3pCRVRIQTBOV1ZZY2xCU2JtSjVhbXhCSzJ0bE9XZzRLeTl2Vlcxb2VFc3lTemxLTXpWVFoyZzJOblY1WTFWeVlRcFFhbXA1Vm5VNFQyNXZVSGh2TTFWM1kzcEJaRUpuVGxaSVVUUkZSbWRSVlVWR1JUTjZNR1ZaZGtaWk4xRkZaVzByUjFWblNVbGxZMjVsUVhkSWQxbEVDbFpTTUdwQ1FtZDNSbTlCVlhaelVtSkRSVVZGZUhrd1JraHVhV1E1YmxWTFJtcHRkVGxTZDNkRVFWbEVWbEl3VkVGUlNDOUNRVWwzUVVSQlQwSm5UbFlLU0ZFNFFrRm1PRVZDUVUxRFFqUkJkMFYzV1VSV1VqQnNRa0YzZDBObldVbExkMWxDUWxGVlNFRjNTWGREWjFsSlMyOWFTWHBxTUVWQmQwbEVVbmRCZHdwU1FVbG5URkZvVlUweFQyZEVkbGQ2YVhSSlVDc3hjRWt5TWtWdVNXZFBTVUpQVjBKR1JGcFZSRlpqV1V4a1JVTkpTSFZySzJOc1NFZHFVazVPUlZCSUNtMVVTSFJHZFhKNU5XZzBMMjVMVmtWWFdGaHNRMlIyT1ZNM1QxQUtMUzB0TFMxRlRrUWdRMFZTVkVsR1NVTkJWRVV0TFMwdExRbz0KICAgIGNsaWVudC1rZXktZGF0YTogTFMwdExTMUNSVWRKVGlCRlF5QlFVa2xXUVZSRklFdEZXUzB0TFMwdENrMUlZME5CVVVWRlNVRkxTVlphZVRsaVZXTjZhbFpNTkUxQ2JYWlRkR0ZoYms5MlMySmFiMFJMYWxwelRYWmlhRkpOY0hGdlFXOUhRME54UjFOTk5Ea0tRWGRGU0c5VlVVUlJaMEZGY0RodVFqSnpZM3BaT0doS1lsZ3JRa3h6V20xUFowZDFRM1JCZVRabFQxaHNObm93V2pJNGJ6VlJVSEJJZGxsbVVIWTJSZ3BLYjJOVGRHbDJVMlFyVlc5SlpYVnljMjVHU3pKcU5EUTRiR0oyUkhBMlJEaFJQVDBLTFMwdExTMUZUa1FnUlVNZ1VGSkpWa0ZVUlNCTFJWa3RMUzB0TFFvPQpjb250ZXh0czoKLSBuYW1lOiBkZW1vLWFkbWluQGRlbW8KICBjb250ZXh0OgogICAgY2x1c3RlcjogZGVtbwogICAgdXNlcjogZGVtby1hZG1pbgpjdXJyZW50LWNvbnRleHQ6IGRlbW8tYWRtaW5AZGVtbwo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-lr78j-bx5gb-ht26qzhm
    namespace: clusters
    uid: 2b8417d2-fc35-4bf8-b2f2-21a424d334dc
    resourceVersion: "523"
    creationTimestamp: '2026-12-31T09:01:25Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 05a9dbc7-0b38-4a0f-ae2f-ab03362cc98e
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-lr78j-bx5gb","uid":"05a9dbc7-0b38-4a0f-ae2f-ab03362cc98e","child":"Secret/clusters/demo-lr78j-bx5gb-ht26qzhm","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-lr78j-bx5gb
      uid: 05a9dbc7-0b38-4a0f-ae2f-ab03362cc98e
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:25Z'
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
            k:{"uid":"05a9dbc7-0b38-4a0f-ae2f-ab03362cc98e"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-md-0-2jbrr-j8mxj-ztd54-c7nsravs
    namespace: clusters
    uid: 0cc5fdff-c58e-4010-9d03-b41580c60d88
    resourceVersion: "556"
    creationTimestamp: '2026-12-31T09:01:26Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 454f5089-2a8a-4f21-9661-3e716049653a
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-md-0-2jbrr-j8mxj-ztd54","uid":"454f5089-2a8a-4f21-9661-3e716049653a","child":"Secret/clusters/demo-md-0-2jbrr-j8mxj-ztd54-c7nsravs","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-md-0-2jbrr-j8mxj-ztd54
      uid: 454f5089-2a8a-4f21-9661-3e716049653a
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:26Z'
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
            k:{"uid":"454f5089-2a8a-4f21-9661-3e716049653a"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
- apiVersion: v1
  kind: Secret
  metadata:
    name: demo-md-0-2jbrr-j8mxj-zxbjz-rwu5jaz5
    namespace: clusters
    uid: 3ebed1d8-02e0-4d8e-9bbd-b1255c8e5b2b
    resourceVersion: "563"
    creationTimestamp: '2026-12-31T09:01:26Z'
    labels:
      caulk.dev/operator: clusters
      caulk.dev/owner-uid: 26061664-bd93-4103-b708-15f51f1df0b5
      cluster.x-k8s.io/cluster-name: demo
    annotations:
      caulk.dev/child: '{"operator":"clusters","controller":"kubeadmconfig","owner":"clusters/demo-md-0-2jbrr-j8mxj-zxbjz","uid":"26061664-bd93-4103-b708-15f51f1df0b5","child":"Secret/clusters/demo-md-0-2jbrr-j8mxj-zxbjz-rwu5jaz5","tie":"reference"}'
    ownerReferences:
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
      name: demo-md-0-2jbrr-j8mxj-zxbjz
      uid: 26061664-bd93-4103-b708-15f51f1df0b5
      controller: true
      blockOwnerDeletion: true
    managedFields:
    - manager: clusters/kubeadmconfig
      operation: Apply
      apiVersion: v1
      time: '2026-12-31T09:01:26Z'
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
            k:{"uid":"26061664-bd93-4103-b708-15f51f1df0b5"}: {}
        f:type: {}
  data:
    format: Y2xvdWQtY29uZmln
    value: I2Nsb3VkLWNvbmZpZwojIEZvciBhIHNpbXVsYXRlZCBtYWNoaW5lLgo=
  type: cluster.x-k8s.io/secret
outside: {}
