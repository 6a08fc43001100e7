apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: self-signed}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web}
spec:
  secretName: web
  dnsNames: [web.example.com]
  issuerRef: {name: self-signed}
  privateKey: {algorithm: ECDSA, size: 256}
