# For `caulk soak`: a rolling restart, and a rotation.
nodes: 1
edits:
  - {kind: Server, patch: {spec: {settings: {work_mem: 16MB}}}}
  - {kind: LoginRole, patch: {spec: {passwordVersion: 2}}}
