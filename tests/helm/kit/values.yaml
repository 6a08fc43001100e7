text: default
objects: []
