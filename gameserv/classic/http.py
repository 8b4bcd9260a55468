"""HTTP for a classic wire: routes, reading requests and writing answers."""

from gameserv.net.http import (
    Request,
    answer,
    answer_json,
    argument,
    bearer,
    header,
    natural,
    read_upload,
    room_password,
    routes,
    set_headers,
)
from gameserv.net.http.problems import headers_of, status_of

__all__ = [
    "Request",
    "answer",
    "answer_json",
    "argument",
    "bearer",
    "header",
    "headers_of",
    "natural",
    "read_upload",
    "room_password",
    "routes",
    "set_headers",
    "status_of",
]
