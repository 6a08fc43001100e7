"""The mail service that examples/mailboxes.py is written for."""

import itertools

from aiohttp import web


class MailService:
    def __init__(self):
        self.boxes, self.methods, self.transports = {}, [], set()
        self.token = "first-token"
        self.after_create = None
        self._ids = (f"id-{number}" for number in itertools.count(1))

    @property
    def writes(self):
        return [each for each in self.methods if each != "GET"]

    async def handle(self, request):
        self.transports.add(request.transport)
        self.methods.append(request.method)
        name = request.path.removeprefix("/mailboxes/")
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return web.json_response({"error": "wrong token"}, status=401)
        if request.method == "POST":
            if "@" not in (given := await request.json())["address"]:
                return web.json_response({"error": "not an address"}, status=400)
            self.boxes[name := next(self._ids)] = {**given, "quota": given["quota"] or 100}
            if self.after_create and (reply := await self.after_create()) is not None:
                return reply
        elif name not in self.boxes:
            return web.json_response({"error": "no such mailbox"}, status=404)
        elif request.method == "PUT":
            self.boxes[name] = await request.json()
        box = self.boxes.pop(name) if request.method == "DELETE" else self.boxes[name]
        return web.json_response({**box, "id": name, "host": "imap.example.com", "password": ""})
