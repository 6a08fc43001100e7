apiVersion: v2
name: kit
description: Makes whatever its values ask for
version: 1.0.0
