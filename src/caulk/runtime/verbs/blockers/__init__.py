"""Removing the fields that keep a wanted change from being valid.

A *blocker* is a field that the wanted object does not mention, and beside which the server refuses
that object: the default ``rollingUpdate`` beside ``type: Recreate``, or a port that was edited by
hand and now shares its name with the wanted one. An apply never removes a field that it does not
own, so without help it would be refused for ever.
"""
