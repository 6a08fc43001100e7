"""Whether the scheduler, the controllers and the kubelet have anything left to do.

Each object's status is compared with the objects that it counts, so a slow machine delays the
answer and does not change it.
"""
