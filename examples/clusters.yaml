# A class of simulated clusters, and one cluster of it. See docs/clusters.md.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevClusterTemplate
metadata: {name: demo}
spec:
  template:
    spec:
      backend: {inMemory: {}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {name: demo}
spec:
  template:
    spec:
      backend:
        inMemory:
          vm: {provisioning: {startupDuration: 1s}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: demo}
spec:
  template:
    spec:
      kubeadmConfigSpec: {preKubeadmCommands: [echo control plane]}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: demo}
spec:
  template:
    spec: {preKubeadmCommands: [echo worker]}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: demo}
spec:
  infrastructure:
    templateRef:
      {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevClusterTemplate, name: demo}
  controlPlane:
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: demo
    machineInfrastructure:
      templateRef: &hosts
        {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: demo}
  workers:
    machineDeployments:
      - class: worker
        infrastructure: {templateRef: *hosts}
        bootstrap:
          templateRef:
            {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: demo}
  variables:
    - name: greeting
      required: true
      schema:
        openAPIV3Schema: {type: string, default: hello, pattern: "^[a-z ]+$"}
  patches:
    - name: greeting
      definitions:
        - selector:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            matchResources: {machineDeploymentClass: {names: [worker]}}
          jsonPatches:
            - op: replace
              path: /spec/template/spec/preKubeadmCommands
              valueFrom: {template: "[echo {{ .greeting | upper }}]"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: demo}
spec:
  topology:
    classRef: {name: demo}
    version: v1.33.0
    controlPlane: {replicas: 1}
    workers:
      machineDeployments:
        - {class: worker, name: md-0, replicas: 2}
