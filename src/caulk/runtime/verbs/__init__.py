"""The verbs of a pass: reading, writing children, editing others' objects and setting the status.

`api/context.py` lists them for users, and `cluster_verbs` is where a new one is added.
"""
