"""A table of paths, which is all the routing that these servers need."""

from collections.abc import Mapping

from aiohttp import web

from caulk.runtime.serving.listener import Handler

_NEVER_A_PAGE = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def route(table: Mapping[tuple[str, str], Handler]) -> Handler:
    """Keys are a method and a path. HEAD counts as GET, and a final slash does not count."""

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        path = request.path.removesuffix("/")
        if handler := table.get(("GET" if request.method == "HEAD" else request.method, path)):
            response = await handler(request)
            response.headers.update(_NEVER_A_PAGE)
            return response
        if methods := [method for method, known in table if known == path]:
            raise web.HTTPMethodNotAllowed(request.method, methods)
        paths = ", ".join(dict.fromkeys(known for _, known in table))
        raise web.HTTPNotFound(text=f"this server has {paths}\n")

    return handle
