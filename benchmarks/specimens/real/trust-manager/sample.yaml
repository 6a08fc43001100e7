apiVersion: trust.cert-manager.io/v1alpha1
kind: Bundle
metadata: {name: authorities}
spec:
  sources:
    - configMap: {name: kube-root-ca.crt, key: ca.crt}
  target:
    configMap: {key: bundle.pem}
