apiVersion: v1
kind: ServiceAccount
metadata: {name: inspector, namespace: inspector}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: inspector, namespace: inspector}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: inspector, namespace: inspector}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: inspector}
subjects: [{kind: ServiceAccount, name: inspector, namespace: inspector}]
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: inspector}
stringData: {user: ada, password: first-password}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: inspector}
data: {LEVEL: "2", config.yaml: "a: 1"}
---
apiVersion: v1
kind: Service
metadata: {name: front-door, namespace: inspector}
spec:
  selector: {app: inspector}
  ports: [{name: web, port: 80, targetPort: inspect}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: inspector, namespace: inspector}
spec:
  selector: {matchLabels: {app: inspector}}
  template:
    metadata: {labels: {app: inspector}}
    spec:
      serviceAccountName: inspector
      initContainers:
        - name: prepare
          image: example.com/prepare
          args: ["echo prepared > /scratch/note"]
          volumeMounts: [{name: scratch, mountPath: /scratch}]
      containers:
        - {name: kube-rbac-proxy, image: example.com/proxy}
        - name: inspector
          image: example.com/inspector
          command: [python, -m, inspector, --from-command]
          args: ["--namespace=$(NAMESPACE)", "$$(NAMESPACE)", "$(UNKNOWN)"]
          ports: [{name: inspect, containerPort: 8081}]
          readinessProbe: {httpGet: {path: /readyz, port: inspect}}
          resources: {limits: {cpu: 1500m, memory: 1Gi}, requests: {cpu: 10m, memory: 1Mi}}
          securityContext: {readOnlyRootFilesystem: true, runAsUser: 1234}
          envFrom: [{configMapRef: {name: settings}, prefix: APP_}]
          env:
            - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
            - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
            - {name: MIB, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: login, key: password}}}
            - {name: ABSENT, valueFrom: {secretKeyRef: {name: absent, key: a, optional: true}}}
            - {name: GREETING, value: "$(APP) at level $(APP_LEVEL)"}
          volumeMounts:
            - {name: login, mountPath: /etc/login}
            - {name: settings, mountPath: /config.yaml, subPath: config.yaml}
            - {name: everything, mountPath: /usr/share/inspector}
            - {name: later, mountPath: /tmp/later}
            - {name: scratch, mountPath: /tmp}
            - {name: machine, mountPath: /machine}
      volumes:
        - {name: login, secret: {secretName: login, defaultMode: 0400}}
        - {name: settings, configMap: {name: settings}}
        - {name: later, secret: {secretName: later, optional: true}}
        - {name: scratch, emptyDir: {}}
        - {name: machine, hostPath: {path: /}}
        - name: everything
          projected:
            sources:
              - secret: {name: login, items: [{key: user, path: deep/name}]}
              - serviceAccountToken: {path: token, audience: vault}
              - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
