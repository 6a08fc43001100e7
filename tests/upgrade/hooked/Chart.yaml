# Saved releases hold a hash of this folder's files, so change none of them.
apiVersion: v2
name: banner
version: 1.0.0
