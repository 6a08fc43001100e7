"""What a Server is made of. These functions only build objects."""

import re
from typing import Any

import caulk

from .kinds import ConfigMap, Server, Service, StatefulSet

LABEL = "postgres.example.com/server"
PORT = 5432

ACCESS = """\
local all all trust
host all all all scram-sha-256
host replication postgres all scram-sha-256
"""

# A standby starts as a copy of the primary. The rename keeps half a copy from passing for a whole.
CLONE = """\
if [ "$ORDINAL" != 0 ] && [ ! -e "$PGDATA" ]; then
    rm -rf "$PGDATA.partial"
    pg_basebackup --pgdata="$PGDATA.partial" --checkpoint=fast --write-recovery-conf
    mv "$PGDATA.partial" "$PGDATA"
fi
"""


def superuser_secret(server: Server) -> str:
    return f"{server.metadata.name}-superuser"


def labels(server: Server) -> dict[str, str]:
    return {LABEL: server.metadata.name}


def configuration(server: Server) -> dict[str, Any]:
    ours = {"listen_addresses": "*", "port": str(PORT), "hba_file": "/etc/postgresql/pg_hba.conf"}
    lines = []
    for name, value in sorted((server.spec.settings | ours).items()):
        if not re.fullmatch(r"[A-Za-z_][\w.]*", name, re.ASCII):
            raise caulk.Fail(f"{name!r} is not the name of a setting")
        quoted = value.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n")
        lines.append(f"{name} = '{quoted}'\n")
    files = {"postgresql.conf": "".join(lines), "pg_hba.conf": ACCESS}
    return ConfigMap(server.metadata.name, data=files)


def service(server: Server) -> dict[str, Any]:
    """It is headless, so it gives each replica a host name."""
    spec = {"clusterIP": "None", "selector": labels(server), "ports": [{"port": PORT}]}
    return Service(server.metadata.name, spec=spec)


def stateful_set(server: Server, *, restart_on: str) -> dict[str, Any]:
    """Kubernetes restarts replicas from the last to the first, so the primary goes last."""
    volume = {
        "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": f"{server.spec.storage}Gi"}},
    }
    annotations = {"postgres.example.com/configuration": restart_on}
    return StatefulSet(
        server.metadata.name,
        spec={
            "replicas": server.spec.replicas,
            "serviceName": server.metadata.name,
            # With the default policy, a replica that bad settings have broken is never replaced.
            "podManagementPolicy": "Parallel",
            "selector": {"matchLabels": labels(server)},
            "template": {
                "metadata": {"labels": labels(server), "annotations": annotations},
                "spec": _pod(server),
            },
            "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": volume}],
            "persistentVolumeClaimRetentionPolicy": {"whenDeleted": server.spec.deletion_policy},
        },
    )


def _pod(server: Server) -> dict[str, Any]:
    name = server.metadata.name
    password = {"secretKeyRef": {"name": superuser_secret(server), "key": "password"}}
    ordinal = {"fieldRef": {"fieldPath": "metadata.labels['apps.kubernetes.io/pod-index']"}}
    data = {"name": "PGDATA", "value": "/var/lib/postgresql/data"}
    mounts = [
        {"name": "data", "mountPath": "/var/lib/postgresql"},
        {"name": "configuration", "mountPath": "/etc/postgresql"},
    ]
    clone = {
        "name": "clone",
        "command": ["sh", "-ec", CLONE],
        "env": [
            data,
            {"name": "ORDINAL", "valueFrom": ordinal},
            {"name": "PGHOST", "value": f"{name}-0.{name}"},
            {"name": "PGPASSWORD", "valueFrom": password},
        ],
    }
    postgres = {
        "name": "postgres",
        "args": ["-c", "config_file=/etc/postgresql/postgresql.conf"],
        "env": [data, {"name": "POSTGRES_PASSWORD", "valueFrom": password}],
        "readinessProbe": {"exec": {"command": ["pg_isready", "--host=127.0.0.1"]}},
    }
    common = {"image": server.spec.image, "volumeMounts": mounts}
    return {
        "securityContext": {"runAsUser": 999, "runAsGroup": 999, "fsGroup": 999},
        "initContainers": [clone | common],
        "containers": [postgres | common],
        "volumes": [{"name": "configuration", "configMap": {"name": name}}],
    }
