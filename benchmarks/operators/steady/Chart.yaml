apiVersion: v2
name: steady
description: Renders the same each time, since operator-sdk upgrades any other chart at every pass
version: 1.0.0
