"""The programs under measurement: each `caulk_WORK.py` has its twin in `kopf_WORK.py`, if any.

They run as scripts, and so import their neighbours by bare name.
"""
