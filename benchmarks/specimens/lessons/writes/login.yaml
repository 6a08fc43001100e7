apiVersion: v1
kind: Secret
metadata: {name: login, namespace: team-a}
stringData: {password: correct-horse}
