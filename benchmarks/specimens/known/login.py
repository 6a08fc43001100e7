"""kopf logs in through other clients' libraries, unless it is told how."""

import json
import os
from pathlib import Path

import kopf


@kopf.on.login()
def login(**_):
    config = json.loads(Path(os.environ["KUBECONFIG"]).read_text())
    cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
    authority = cluster["certificate-authority-data"]
    return kopf.ConnectionInfo(server=cluster["server"], ca_data=authority, token=user["token"])
