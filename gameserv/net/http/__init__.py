"""Reading requests and writing answers, for every Klein app here."""

from gameserv.net.http.answers import (
    allow_credentials,
    answer,
    answer_json,
    answer_preflight,
    answer_problem,
    answer_redirect,
    set_headers,
)
from gameserv.net.http.dispatch import routes
from gameserv.net.http.reading import (
    accepts_gzip,
    argument,
    bearer,
    has_body,
    header,
    is_cached,
    natural,
    number,
    read_json,
    read_upload,
    room_password,
    root_of,
    wants_page,
    wants_socket,
    whole_number,
)
from gameserv.net.http.request import Request

__all__ = [
    "Request",
    "accepts_gzip",
    "allow_credentials",
    "answer",
    "answer_json",
    "answer_preflight",
    "answer_problem",
    "answer_redirect",
    "argument",
    "bearer",
    "has_body",
    "header",
    "is_cached",
    "natural",
    "number",
    "read_json",
    "read_upload",
    "room_password",
    "root_of",
    "routes",
    "set_headers",
    "wants_page",
    "wants_socket",
    "whole_number",
]
