crds: {enabled: true}
