# An init container would copy the default package out of its image.
defaultPackage: {enabled: false}
app: {trust: {namespace: default}}
