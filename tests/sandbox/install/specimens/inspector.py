"""Evaluates what a test sends, inside its container. Usage: inspector.py PORT [ARGUMENT...]"""

import json
import os
import socket
import ssl
import sys
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


def read(path):
    return Path(path).read_text()


def connect(address):
    family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
    with socket.socket(family) as connection:
        connection.connect(address)
    return "connected"


def api(path, body=None, *, host="", accept="application/json"):
    """Calls the API server as a pod does, and returns the status."""
    host = host or "{KUBERNETES_SERVICE_HOST}:{KUBERNETES_SERVICE_PORT}".format(**os.environ)
    headers = {"Authorization": f"Bearer {read(ACCOUNT / 'token')}", "Accept": accept}
    headers["Content-Type"] = "application/json"
    request = urllib.request.Request(
        f"https://{host}{path}", body and json.dumps(body).encode(), headers
    )
    try:
        trust = ssl.create_default_context(cafile=ACCOUNT / "ca.crt")
        return urllib.request.urlopen(request, context=trust).status
    except urllib.error.HTTPError as error:
        return error.code


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def do_POST(self):
        try:
            answer = eval(self.rfile.read(int(self.headers["Content-Length"])))
        except OSError as error:
            answer = error.strerror or str(error)
        self.do_GET()
        self.wfile.write(json.dumps(answer).encode())


HTTPServer(("", int(sys.argv[1])), Handler).serve_forever()
