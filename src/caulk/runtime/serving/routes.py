"""A table of paths, which is all the routing that these servers need."""

from collections.abc import Mapping
from http import HTTPStatus

from caulk.runtime.serving.messages import Handler, HttpError, HttpRequest, HttpResponse


def route(table: Mapping[tuple[str, str], Handler]) -> Handler:
    """Returns a handler that dispatches by method and path.

    HEAD counts as GET, and a final slash is ignored.
    """

    async def handle(request: HttpRequest) -> HttpResponse:
        path = request.path.removesuffix("/")
        if handler := table.get(("GET" if request.method == "HEAD" else request.method, path)):
            return await handler(request)
        if methods := ", ".join(method for method, known in table if known == path):
            raise HttpError(HTTPStatus.METHOD_NOT_ALLOWED, f"use {methods}", {"Allow": methods})
        paths = ", ".join(dict.fromkeys(known for _, known in table))
        raise HttpError(HTTPStatus.NOT_FOUND, f"this server has {paths}")

    return handle
